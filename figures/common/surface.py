"""Decision surfaces: shading, boundary and points. One feature gives curves instead."""

from collections.abc import Sequence
from typing import Any

import contourpy
import numpy as np
import plotly.graph_objects as go

from analysis.common.surface import Plane
from core.arrays import Bools, Floats
from core.linear.losses import logit
from figures.common.plane import plane_axes, probability_of
from figures.common.points import point_traces
from figures.common.shading import shading
from figures.theme import (
    ACCENT,
    INK,
    Trace,
    class_colour,
    dots,
    faded,
    figure,
    line,
    plain,
    rule,
    xy,
)
from text.message import Phrase, say


def surface_figure(
    plane: Plane,
    probabilities: Floats,
    threshold: float = 0.5,
    title: Phrase = "",
    *,
    wrong: Bools | None = None,
    extras: Sequence[Trace] = (),
    frames: Sequence[Floats] = (),
    height: int = 440,
    key: bool = True,
) -> go.Figure:
    """`key` adds the legend and the colour bar."""
    model = _model_traces(plane, probabilities, threshold)
    if key and len(plane.axes) == 2 and len(plane.classes) == 2:
        bar = {
            "title": {"text": plain(probability_of(plane), 250), "side": "right"},
            "thickness": 9,
            "outlinewidth": 0,
            "ticksuffix": "%",
            "xpad": 4,
        }
        model[0] |= {"showscale": True, "colorbar": bar}
    traces = [*model, *extras, *point_traces(plane, wrong)]
    changing: list[list[Trace]] = [
        [
            {name: trace[name] for name in ("type", "x", "y", "z") if name in trace}
            for trace in _model_traces(plane, p, threshold)
        ]
        for p in frames
    ]
    shapes = [rule(y=threshold)] if len(plane.axes) == 1 and len(plane.classes) == 2 else []
    hidden: dict[str, Any] = {} if key else {"showlegend": False}
    return figure(
        traces,
        *plane_axes(plane),
        title,
        frames=changing,
        height=height,
        shapes=shapes,
        hoverdistance=8,
        **hidden,
    )


def _model_traces(plane: Plane, probabilities: Floats, threshold: float) -> list[Trace]:
    if len(plane.axes) == 2:
        return [shading(plane, probabilities), boundary(plane, probabilities, threshold)]
    shown = [1] if len(plane.classes) == 2 else range(len(plane.classes))
    return [
        line(
            plane.axes[0].positions,
            probabilities[:, k],
            colour=class_colour(plane.class_numbers[k]),
            width=2.5,
        )
        for k in shown
    ]


def boundary(
    plane: Plane, probabilities: Floats, threshold: float, name: Phrase = "", **look: Any
) -> Trace:
    logs = np.log(np.maximum(probabilities, 1e-300))
    if len(plane.classes) == 2:
        margins = [logs[..., 1] - logs[..., 0] - logit(threshold) + 1e-12]  # a tie is positive
    else:
        second, first = np.moveaxis(np.partition(logs, -2, axis=-1)[..., -2:], -1, 0)
        winners = logs.argmax(axis=-1)
        margins = [
            np.where(winners == k, first - second, logs[..., k] - first)
            for k in np.unique(winners)[1:]
        ]
    if any(along.labels for along in plane.axes):  # nothing lies between two levels
        margins = [np.sign(margin) for margin in margins]
    across, up = (along.positions for along in plane.axes)
    x, y = _joined(
        [
            piece
            for margin in margins
            for piece in contourpy.contour_generator(across, up, margin).lines(0)
        ]
    )
    return line(x, y, name, hoverinfo="skip", width=1.8, **look)


def region(plane: Plane, inside: Bools, name: Phrase, colour: str = ACCENT) -> Trace:
    """With one feature, a band over the whole height."""
    flat = len(plane.axes) == 1
    up = np.array([-1.0, 2.0]) if flat else plane.axes[1].positions
    cells = np.tile(inside, (2, 1)) if flat else inside
    outlines: Any = contourpy.contour_generator(
        plane.axes[0].positions, up, cells, fill_type="OuterOffset"
    )
    points, offsets = outlines.filled(0.5, 2)
    rings = [
        ring
        for each, starts in zip(points, offsets, strict=True)
        for ring in np.split(each, starts[1:-1])
    ]
    shade = faded(colour, 0.55)
    return line(*_joined(rings), name, width=0, fill="toself", fillcolor=shade, hoverinfo="skip")


def _joined(pieces: Sequence[Any]) -> tuple[Floats, Floats]:
    """Lines as one, with a gap after each. The first gap keeps an empty one in the legend."""
    gap = np.full((1, 2), np.nan)
    return xy(np.concatenate([gap, *(part for piece in pieces for part in (piece, gap))]).T)


def chosen_point(plane: Plane, values: Floats) -> Trace:
    x, y = [*plane.place(values), 0.5][:2]
    ring = {"symbol": "circle-cross-open", "size": 19, "color": INK, "line": {"width": 2}}
    return dots([x], [y], say("chosen point"), marker=ring, hoverinfo="skip")
