"""The rows at the head of a list of predictions, and how all of the probabilities are spread."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from core.arrays import Ints
from figures.common.bars import rows_figure
from figures.labels import plain
from figures.theme import Trace, axis, figure, hover, rule
from text.message import Message, Phrase, say
from text.numbers import percent

HEIGHT = 340


def leading_rows_figure(
    names: Sequence[Phrase],
    numbers: Sequence[int],
    probabilities: Sequence[float],
    *,
    colours: Sequence[str],
    scale: Message,
    kind: Phrase,
    title: Message,
) -> go.Figure:
    """A click on a bar reports its row's number."""
    bars = {
        "type": "bar",
        "orientation": "h",
        "y": list(range(len(names))),
        "x": list(probabilities),
        "marker": {"color": list(colours)},
        "text": [plain(percent(p)) for p in probabilities],
        "textposition": "outside",
        "textfont": {"size": 11},
        "cliponaxis": False,
        "customdata": list(numbers),
        "hovertemplate": hover(f"{say('Row {number}', number='%{customdata}')}<br>%{{text}}"),
    }
    x = axis(scale, range=[0, 1.22], tickvals=[0, 0.5, 1], ticktext=["0%", "50%", "100%"])
    return rows_figure([bars], names, x, kind, title)


def spread_figure(
    cases: Ints, colours: Sequence[str], scale: Message, threshold: float | None
) -> go.Figure:
    """`cases` has a row of equal bins for each colour, and they are stacked."""
    width = 1 / cases.shape[1]

    def bars(heights: Ints, colour: str) -> Trace:
        return {
            "type": "bar",
            "x": (np.arange(len(heights)) + 0.5) * width,
            "y": heights,
            "width": 0.92 * width,
            "marker": {"color": colour},
            "hovertemplate": hover("%{y:,}"),
        }

    return figure(
        list(map(bars, cases, colours)),
        axis(scale, range=[0, 1], tickformat=".0%"),
        axis(say("Rows"), tickformat=",d", dtick=1 if cases.sum(axis=0).max() < 8 else None),
        say("All of the rows"),
        height=HEIGHT,
        barmode="stack",
        shapes=[] if threshold is None else [rule(x=threshold)],
    )
