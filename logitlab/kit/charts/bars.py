"""Figures with one named row for each thing: bars and waterfalls."""

from collections.abc import Sequence
from typing import Any

from logitlab.kit.charts.figure import Figure, Trace
from logitlab.kit.charts.ghosts import with_ghost
from logitlab.kit.charts.labels import plain
from logitlab.kit.charts.theme import ACCENT, MUTED, axis, figure, named_axis
from logitlab.text.message import Phrase
from logitlab.text.numbers import number

MOST_ROWS = 30
MOST_WRAPPED = 10  # more rows than this leave no height for a label's second line
ONE_LINE, TWO_LINES = 270, 190  # a label's pixels; wider ones would leave a phone no plot


def rows_figure(
    traces: list[Trace],
    names: Sequence[Phrase],
    x: dict[str, Any],
    kind: Phrase,
    title: Phrase,
    **layout: Any,
) -> Figure:
    height = max(200, 100 + min(24 * len(names), 150 + 13 * len(names)))
    rows = named_axis(kind, names, TWO_LINES, range=[len(names) - 0.4, -0.6], fixedrange=True)
    if len(names) > MOST_WRAPPED:
        rows |= {"ticktext": [plain(name, ONE_LINE) for name in names], "tickfont": {"size": 11}}
    elif any("<br>" in label for label in rows["ticktext"]):
        height = max(height, 100 + 34 * len(names))
    return figure(traces, x, rows, title, height=height, meta={"narrowest": 330}, **layout)


def bar_trace(
    names: Sequence[Phrase],
    values: Sequence[float],
    colours: str | Sequence[str],
    texts: Sequence[str],
    **more: Any,
) -> Trace:
    return {
        "type": "bar",
        "orientation": "h",
        "y": list(range(len(names))),
        "x": list(values),
        "marker": {"color": colours},
        "text": list(texts),
        "textposition": "outside",
        "cliponaxis": False,
        "constraintext": "none",
        "textfont": {"size": 11},
        "hovertext": [plain(name, 600) for name in names],
        "hovertemplate": "%{hovertext}: %{text}<extra></extra>",
        **more,
    }


def padded(values: Sequence[float], title: Phrase, *, from_zero: bool = False) -> dict[str, Any]:
    """A value axis with room for the labels at the bars' ends."""
    low, high = float(min(0, *values)), max(0, *values)
    room = (0.22 if from_zero else 0.35) * (high - low) or 1
    return axis(
        title,
        range=[low if from_zero else low - room, high + room],
        zeroline=True,
        zerolinecolor=MUTED,
    )


def bar_figure(
    names: Sequence[Phrase],
    values: Sequence[float],
    x: Phrase,
    kind: Phrase,
    title: Phrase = "",
    colours: str | Sequence[str] = ACCENT,
) -> Figure:
    """A horizontal bar chart."""
    bars = bar_trace(names, values, colours, [number(value, 3) for value in values])
    across = padded(values, x, from_zero=min(values) >= 0)
    return with_ghost(rows_figure([bars], names, across, kind, title), [bars], rows=names)
