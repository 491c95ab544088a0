"""Figures with one named row for each thing: bars, waterfalls and forest plots."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.common.picked_row import Waterfall
from analysis.linear.coefficients import Coefficient
from figures.theme import (
    ACCENT,
    INK,
    MUTED,
    Trace,
    axis,
    dots,
    figure,
    line,
    named_axis,
    plain,
    rule,
)
from text.numbers import number, ratio

MOST_ROWS = 30
WIDEST_RATIO = math.log(1e6)


def _rows_figure(
    traces: list[Trace],
    names: Sequence[str],
    x: dict[str, Any],
    kind: str,
    title: str,
    **layout: Any,
) -> go.Figure:
    rows = named_axis(kind, names, range=[len(names) - 0.4, -0.6], fixedrange=True)
    return figure(
        traces,
        x,
        rows,
        title,
        height=max(200, 100 + min(24 * len(names), 150 + 13 * len(names))),
        meta={"narrowest": 340},
        **layout,
    )


def _bars(
    names: Sequence[str],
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


def _padded(values: Sequence[float], title: str, *, from_zero: bool = False) -> dict[str, Any]:
    """Leaves room for the labels at the bars' ends."""
    low, high = min(0, *values), max(0, *values)
    room = 0.22 * (high - low) or 1
    return axis(
        title, range=[low - room * (not from_zero), high + room], zeroline=True, zerolinecolor=MUTED
    )


def bar_figure(
    names: Sequence[str],
    values: Sequence[float],
    x: str,
    kind: str,
    title: str = "",
    colours: str | Sequence[str] = ACCENT,
) -> go.Figure:
    bars = _bars(names, values, colours, [number(value, 3) for value in values])
    return _rows_figure([bars], names, _padded(values, x, from_zero=min(values) >= 0), kind, title)


def waterfall_figure(
    waterfall: Waterfall, falling: str, rising: str, x: str, title: str
) -> go.Figure:
    """Steps take the colour of the class that they favour."""
    names = [waterfall.start_name, *(name for name, _ in waterfall.steps), "Total"]
    steps = [amount for _, amount in waterfall.steps]
    ends = np.cumsum([waterfall.start, *steps]).tolist()
    colours = [MUTED, *(rising if step > 0 else falling for step in steps), ACCENT]
    texts = [
        number(waterfall.start, 3),
        *("+" * (step > 0) + number(step, 3) for step in steps),
        number(waterfall.total, 4),
    ]
    bars = _bars(
        names, [waterfall.start, *steps, waterfall.total], colours, texts, base=[0, *ends[:-1], 0]
    )
    return _rows_figure([bars], names, _padded(ends, x), "Step", title)


def forest_figure(rows: Sequence[Coefficient], colour: str, title: str) -> go.Figure:
    """Drawn in log-odds and labelled in ratios, so that halving is as long as doubling."""
    names = [
        row.term if row.per.startswith("against") else f"{row.term} ({row.per})" for row in rows
    ]
    centres = np.clip([row.log_ratio for row in rows], -WIDEST_RATIO, WIDEST_RATIO)
    ends = np.clip(
        [row.log_interval or (row.log_ratio,) * 2 for row in rows], -WIDEST_RATIO, WIDEST_RATIO
    )
    places = np.arange(len(rows))
    gaps = np.full(len(rows), np.nan)
    whiskers = line(
        np.column_stack([ends, gaps]).ravel(), np.repeat(places, 3), colour=colour, hoverinfo="skip"
    )
    hover = [f"{plain(row.term, 600)}: × {plain(ratio(row.log_ratio))}" for row in rows]
    points = dots(
        centres, places, colour=colour, hovertext=hover, hovertemplate="%{hovertext}<extra></extra>"
    )
    low, high = min(0.0, ends.min()), max(0.0, ends.max())
    room = 0.07 * (high - low) or 0.1
    ticks = _ratio_ticks(low - room, high + room)
    x = axis(
        "Odds ratio; 1 is no difference",
        range=[low - room, high + room],
        tickvals=np.log(ticks).tolist(),
        ticktext=[f"{tick:,.7g}" for tick in ticks],
    )
    return _rows_figure([whiskers, points], names, x, "Term", title, shapes=[rule(x=0, colour=INK)])


def _ratio_ticks(low: float, high: float) -> list[float]:
    if high - low < 1.5:
        step = 10 ** math.floor(math.log10((high - low) / 2))
        step *= math.ceil((high - low) / step / 7)
        ticks = [1 + step * n for n in range(-20, 21)]
    else:
        digits = (1, 2, 5) if high - low < 6 else (1,)
        ticks = [
            digit * 10.0**power
            for power in range(-6, 7, 1 if high - low < 14 else 2)
            for digit in digits
        ]
    return [tick for tick in ticks if math.exp(low) <= tick <= math.exp(high)]
