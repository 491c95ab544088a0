"""A figure: the plain dictionaries that Plotly's script draws, and what else can be had from it.

Plotly's own class takes longer to make than most fits, so only the Python interface makes one.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import plotly.graph_objects as go

from logitlab.text.message import Phrase
from logitlab.text.table import Cell, TextTable

Trace = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Ghost:
    """The traces by which a figure shows its model, and what they can be laid over."""

    traces: Sequence[Trace]
    axes: Hashable  # equal for two figures only if a point means the same in both
    rows: Sequence[str]  # the names down the vertical axis, if it has names
    layout: dict[str, Any]  # of the figure that the traces come from, for its horizontal range
    depends_on_rows: bool  # as a score does, unlike a boundary or a coefficient


@dataclass(eq=False)
class Figure:
    """A chart. Its traces and its layout's values may be shared, so replace them to change it."""

    data: list[Trace]
    layout: dict[str, Any]
    frames: list[dict[str, list[Trace]]]
    ghost: Ghost | None = None  # what stays of it if its model is pinned
    whole: Callable[[], "Figure"] | None = None  # saved in its place, if it is abridged to fit
    tables: list[Callable[[], TextTable]] = field(default_factory=list)  # for `View.tables`

    def to_plotly(self) -> go.Figure:
        """The figure as Plotly's own, which checks every property."""
        return go.Figure(self.data, self.layout, self.frames)


def with_table(
    figure: Figure, header: Sequence[Phrase], rows: Callable[[], Iterable[Sequence[Cell]]]
) -> Figure:
    """The figure, with one more table of its numbers. The rows are made only when asked for."""
    figure.tables.append(lambda: TextTable(header, list(rows())))
    return figure
