"""A tab as Python gets it: its figures, its tables, and its drawing in a notebook."""

from collections.abc import Sequence
from html import escape

import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup

from logitlab.api.options import check_among, in_language
from logitlab.api.tables import frames_in
from logitlab.kit.blocks import Block, OnlyOffline, Words, charts_in, for_offline
from logitlab.kit.html.markup import document, html_of, packed_plotly
from logitlab.text.message import Message, say, spoken

NO_PLOTLY = say(
    "The charts cannot be drawn, because the output that held their library is gone. Run any cell"
    " that shows a view. If that does not help, show this one with view.show(standalone=True)."
)
NOT_TRUSTED = say("To see this view, open the notebook in Jupyter and trust it, or run this cell.")


class View:
    """One tab of a page. As a notebook cell's last value it draws itself, with no network."""

    def __init__(self, title: Message, blocks: Sequence[Block]) -> None:
        self._title, self._language = title, spoken()
        self._blocks = [each for each in blocks if not isinstance(each, OnlyOffline)]

    @property
    def figures(self) -> list[go.Figure]:
        """Its charts, in the order in which they are drawn. A tree is whole, however deep."""
        drawn = (each for charts in charts_in(self._blocks) for each in charts.figures)
        with in_language(self._language):
            return [(each.whole() if each.whole else each).to_plotly() for each in drawn]

    @property
    def tables(self) -> list[pd.DataFrame]:
        """Its tables, folded ones too, and the numbers in its charts, unrounded and in order."""
        with in_language(self._language):
            return list(frames_in(self._blocks))

    def table(self, column: str) -> pd.DataFrame:
        """The first of `tables` that has this column, or an index of this name."""
        found: dict[str, pd.DataFrame] = {}
        for frame in self.tables:
            for name in filter(None, (*frame.index.names, *frame.columns)):
                found.setdefault(str(name), frame)
        with in_language(self._language):
            check_among("column", column, found)
        return found[column]

    def show(self, *, standalone: bool = False) -> None:
        """Draws it in a notebook. A `standalone` view holds its own copy of Plotly."""
        from IPython.display import display  # only a notebook is sure to have IPython

        from logitlab.api import notebook

        is_shared = not standalone and notebook.outputs_share_a_page()
        if is_shared and charts_in(self._blocks):
            notebook.shared_plotly().move_here()
        html = self._html(standalone=not is_shared)
        display({"text/html": html, "text/plain": repr(self)}, raw=True)

    def _ipython_display_(self) -> None:
        self.show()

    def _repr_html_(self) -> str:
        return self._html(standalone=True)

    def __repr__(self) -> str:
        leads = (b.text for b in self._blocks if isinstance(b, Words) and b.tone == "lead")
        with in_language(self._language):
            return f"{self._title}: {next(leads, '…')}"

    def _html(self, *, standalone: bool) -> str:
        """The view in an iframe, so that neither its style nor its scripts meet the notebook's."""
        with in_language(self._language):
            title = str(self._title)
            page = document(
                "api/view",
                title=title,
                view=Markup(html_of(for_offline(self._blocks))),
                own_plotly=packed_plotly() if standalone and charts_in(self._blocks) else "",
                no_plotly=str(NO_PLOTLY),
            )
            instead = escape(f"{self!r} {NOT_TRUSTED}")
        inside = page.replace("&", "&amp;").replace('"', "&quot;")  # `escape` would be longer
        # Whatever removes the iframe as unsafe leaves the paragraph.
        return (
            f'<iframe title="{escape(title)}" srcdoc="{inside}"'
            ' style="width:100%;height:560px;border:0"'
            f' onload="this.nextElementSibling.hidden = true"></iframe><p>{instead}</p>'
        )
