"""Decision surfaces: shading, boundary and points. One feature gives curves instead."""

from collections.abc import Sequence
from typing import Any

import contourpy
import numpy as np
import plotly.graph_objects as go

from analysis.common.surface import Axis, Plane
from core.arrays import Bools, Floats
from core.linear.losses import logit
from figures.theme import (
    ACCENT,
    INK,
    MUTED,
    OPEN,
    Trace,
    axis,
    class_colour,
    class_shape,
    dots,
    faded,
    figure,
    hover,
    line,
    named_axis,
    plain,
    rule,
    xy,
)
from text.message import Message, Phrase, say

DEEPEST_SHADE = 0.5
POINT_SIZES = ((30, 11), (250, 7), (np.inf, 6))  # for up to so many points, in pixels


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


def plane_axes(plane: Plane) -> tuple[dict[str, Any], dict[str, Any]]:
    if len(plane.axes) == 2:
        return _axis(plane.axes[0]), _axis(plane.axes[1])
    return _axis(plane.axes[0]), axis(
        probability_of(plane), range=[-0.14, 1.08], tickvals=[0, 0.25, 0.5, 0.75, 1]
    )


def probability_of(plane: Plane) -> Message:
    if len(plane.classes) == 2:
        return say("Probability of {label}", label=plane.classes[1])
    return say("Probability")


def _axis(along: Axis) -> dict[str, Any]:
    if along.labels:
        return named_axis(along.name, along.labels, 110, range=[-0.5, len(along.labels) - 0.5])
    ticks = {"tickvals": along.ticks} if along.ticks else {}
    return axis(along.name, range=along.positions[[0, -1]].tolist(), showgrid=False, **ticks)


def _model_traces(plane: Plane, probabilities: Floats, threshold: float) -> list[Trace]:
    if len(plane.axes) == 2:
        return [_shading(plane, probabilities), boundary(plane, probabilities, threshold)]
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


def _heatmap(plane: Plane, cells: Floats, **more: Any) -> Trace:
    grid: Trace = {}
    for name, along in zip("xy", plane.axes, strict=False):
        grid |= {
            f"{name}0": along.positions[0],
            f"d{name}": along.positions[1] - along.positions[0],
        }
    smooth = "fast" if not any(along.labels for along in plane.axes) else False
    z = cells.astype(np.uint8)
    return {
        "type": "heatmap",
        "z": z,
        "zmin": 0,
        "zsmooth": smooth,
        "showscale": False,
        **grid,
        **more,
    }


def _shading(plane: Plane, probabilities: Floats) -> Trace:
    colours = [class_colour(number) for number in plane.class_numbers]
    if len(colours) == 2:
        low, high = colours
        scale = [
            [0, faded(low, DEEPEST_SHADE)],
            [0.5, faded(low, 0)],
            [0.5, faded(high, 0)],
            [1, faded(high, DEEPEST_SHADE)],
        ]
        chance = hover(f"{plain(probability_of(plane))}: %{{z}}%")
        return _heatmap(
            plane,
            np.round(100 * probabilities[..., 1]),
            zmax=100,
            colorscale=scale,
            hovertemplate=chance,
        )
    # One byte holds both the winning class and its confidence.
    levels = min(40, 255 // len(colours))
    even = 1 / len(colours)
    confidence = np.round((probabilities.max(axis=-1) - even) / (1 - even) * (levels - 1))
    top = levels * len(colours) - 1
    scale = [
        [(levels * k + level) / top, faded(colour, opacity)]
        for k, colour in enumerate(colours)
        for level, opacity in ((0, 0.05), (levels - 1, DEEPEST_SHADE))
    ]
    return _heatmap(
        plane,
        levels * probabilities.argmax(axis=-1) + confidence,
        zmax=top,
        colorscale=scale,
        hoverinfo="none",
    )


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


def _places(plane: Plane) -> tuple[Floats, Floats]:
    if len(plane.axes) == 2:
        return plane.points[0], plane.points[1]
    last = len(plane.classes) - 1
    return plane.points[0], plane.y.astype(float) if last == 1 else -0.03 - 0.08 * plane.y / last


def point_traces(plane: Plane, wrong: Bools | None = None) -> list[Trace]:
    x, y = _places(plane)
    size = next(size for most, size in POINT_SIZES if len(x) <= most)
    order = np.argsort(plane.is_test, kind="stable")  # the legend shows a trace's first point
    traces = []
    for k, (name, number) in enumerate(zip(plane.classes, plane.class_numbers, strict=True)):
        own = order[plane.y[order] == k]
        if not len(own):
            traces.append(_legend_entry(name, class_colour(number), class_shape(number)))
            continue
        symbols = class_shape(number) + OPEN * plane.is_test[own]
        row = say("Row {number}: {label}", number="%{customdata}", label=plain(name))
        traces.append(
            dots(
                x[own],
                y[own],
                name,
                class_colour(number),
                symbol=symbols.tolist(),
                size=size,
                legendrank=k,
                customdata=plane.row_numbers[own],
                hovertemplate=hover(row),
            )
        )
    if plane.is_test.any():
        traces.append(_legend_entry(say("test row"), MUTED, "circle-open"))
    if wrong is not None and wrong.any():
        traces.append(
            dots(
                x[wrong],
                y[wrong],
                say("misclassified"),
                symbol="x-thin",
                size=size,
                hoverinfo="skip",
            )
        )
    return traces


def _legend_entry(name: Phrase, colour: str, symbol: str | int) -> Trace:
    return dots([None], [None], name, colour, symbol=symbol, hoverinfo="skip")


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
