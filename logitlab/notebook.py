"""A tab's view, for a notebook."""

from collections.abc import Sequence
from html import escape

import plotly.graph_objects as go
from markupsafe import Markup

from sharing.document import document
from text.languages import translations
from text.message import Message, speaking, spoken
from views.blocks import Block, OnlyOffline, Words, charts_in, for_offline
from views.markup import html_of


class View:
    """As a cell's last value it draws itself, with no network."""

    def __init__(self, title: Message, blocks: Sequence[Block]) -> None:
        self._title, self._language = title, translations(spoken())
        self._blocks = [each for each in blocks if not isinstance(each, OnlyOffline)]

    @property
    def figures(self) -> list[go.Figure]:
        """Its charts, in the order in which they are drawn."""
        return [go.Figure(each) for charts in charts_in(self._blocks) for each in charts.figures]

    def __repr__(self) -> str:
        leads = (b.text for b in self._blocks if isinstance(b, Words) and b.tone == "lead")
        with speaking(self._language):
            return f"{self._title}: {next(leads, '…')}"

    def _repr_html_(self) -> str:
        """In a frame, so that neither its style nor its scripts meet the notebook's."""
        with speaking(self._language):
            title, view = str(self._title), Markup(html_of(for_offline(self._blocks)))
            page = document("view", title=title, view=view)
        # Only these two have to be escaped there, and the chart library is long enough.
        inside = page.replace("&", "&amp;").replace('"', "&quot;")
        return (
            f'<iframe title="{escape(title)}" srcdoc="{inside}"'
            ' style="width:100%;height:560px;border:0"></iframe>'
        )
