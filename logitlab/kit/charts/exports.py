"""What can be taken out of a figure besides what it draws. Each is made only when asked for."""

from collections.abc import Callable, Iterable, Sequence

import plotly.graph_objects as go

from logitlab.text.message import Phrase
from logitlab.text.table import Cell, TextTable

# Plotly lets a figure have attributes of our own only if their names begin with an underscore.


def with_table(
    figure: go.Figure, header: Sequence[Phrase], rows: Callable[[], Iterable[Sequence[Cell]]]
) -> go.Figure:
    """The figure, with one more table of its numbers for Python's `View.tables`."""
    figure._tables = [*getattr(figure, "_tables", ()), (header, rows)]
    return figure


def tables_of(figure: go.Figure) -> list[TextTable]:
    return [TextTable(header, list(rows())) for header, rows in getattr(figure, "_tables", ())]


def with_whole(figure: go.Figure, whole: Callable[[], go.Figure]) -> go.Figure:
    """A figure that is abridged to fit the screen, with the `whole` that is saved in its place."""
    figure._whole = whole
    return figure


def whole_of(figure: go.Figure) -> go.Figure | None:
    return figure._whole() if hasattr(figure, "_whole") else None
