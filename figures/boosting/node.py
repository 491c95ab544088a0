"""A node's residuals, and the gain of each split that was tried there."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from analysis.boosting.node import Residuals
from analysis.boosting.splits import GainCurve
from analysis.common.evaluation import thinned
from core.arrays import Floats
from data.dataset import Dataset
from figures.theme import (
    ACCENT,
    INK,
    MUTED,
    axis,
    class_colour,
    class_shape,
    dots,
    faded,
    figure,
    line,
    named_axis,
    plain,
)


def residuals_figure(
    data: Dataset,
    label: int,
    rows: Residuals,
    *,
    bars: bool = True,
    earlier_p: Floats | None = None,
) -> go.Figure:
    few = len(rows.x) <= 12
    gaps = np.full(len(rows.x), np.nan)
    traces = []
    for k in np.unique(rows.y):
        own, number = rows.y == k, data.class_numbers[k]
        if bars:
            ends = np.column_stack([rows.p, rows.target, gaps])[own].ravel()
            traces.append(
                line(
                    np.repeat(rows.x[own], 3),
                    ends,
                    colour=faded(class_colour(number), 0.5),
                    width=7 if few else 3,
                    hoverinfo="skip",
                )
            )
        hover = "Row %{customdata}<extra></extra>"
        traces.append(
            dots(
                rows.x[own],
                rows.target[own],
                data.titles[k],
                class_colour(number),
                symbol=class_shape(number),
                size=12 if few else 6,
                customdata=rows.row_numbers[own],
                hovertemplate=hover,
            )
        )
    for name, p, colour in (("p before", earlier_p, MUTED), ("prediction p", rows.p, INK)):
        if p is not None:
            tick = {
                "symbol": "line-ew",
                "size": 22 if few else 6,
                "line": {"color": colour, "width": 2.5},
            }
            traces.append(
                dots(rows.x, p, name, marker=tick, hovertemplate="p = %{y:.6f}<extra></extra>")
            )
    ticks = thinned(len(rows.x), 12 if few else 7)
    x = axis(
        rows.name if few else f"Rows in order of {rows.name}",
        tickvals=rows.x[ticks].tolist(),
        ticktext=[plain(rows.values[i], 80) for i in ticks],
        showgrid=False,
    )
    title = "Labels y and predictions p"
    if bars:
        title = "Residuals: from p to y" if rows.weight is None else "From p to y, before weighting"
    return figure(
        traces,
        x,
        axis(f"Probability of {data.titles[label]}", range=[-0.08, 1.08]),
        title,
        height=330,
    )


def gain_figures(curves: Sequence[GainCurve]) -> list[go.Figure]:
    """On one scale, so that the features can be compared."""
    blanks = [curve.blank_gain for curve in curves if curve.blank_gain is not None]
    gains = np.concatenate([[0.0], blanks, *(curve.gain for curve in curves)])
    room = 0.1 * float(np.ptp(gains)) or 1.0
    y = axis("Gain", range=[gains.min() - room, gains.max() + room])
    figures = []
    for curve in curves:
        if isinstance(curve.x, list):
            x, across = (
                np.arange(float(len(curve.x))),
                named_axis("Split", curve.x, 100, range=[-0.6, len(curve.x) - 0.4]),
            )
        else:
            x, across = curve.x, axis("Threshold")
        size, refused = 9 if len(x) <= 20 else 3, ~curve.allowed
        mode = "markers" if isinstance(curve.x, list) else "lines+markers"
        traces = [
            dots(
                x[curve.allowed], curve.gain[curve.allowed], "allowed", ACCENT, size=size, mode=mode
            )
        ]
        if refused.any():
            traces.append(
                dots(
                    x[refused],
                    curve.gain[refused],
                    "too little cover",
                    MUTED,
                    symbol="x-thin",
                    size=7,
                )
            )
        if curve.blank_gain is not None:
            ends = [x.min(), x.max()]
            traces.append(
                line(
                    ends, [curve.blank_gain] * 2, "is blank", INK, dash="dot", mode="lines+markers"
                )
            )
        if curve.winner is not None:
            traces.append(
                dots(x[[curve.winner]], curve.gain[[curve.winner]], "best", symbol="star", size=13)
            )
        figures.append(figure(traces, across, y, curve.name, height=330))
    return figures
