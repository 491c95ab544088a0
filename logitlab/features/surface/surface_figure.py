"""Decision surfaces: shading, boundary and points. One feature gives curves instead."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from core.arrays import Bools, Floats
from logitlab.features.surface.outlines import boundary_lines
from logitlab.features.surface.plane_figure import plane_axes, point_traces, probability_title
from logitlab.kit.charts.labels import plain
from logitlab.kit.charts.theme import (
    ACCENT,
    INK,
    LEGEND,
    Trace,
    class_colour,
    dots,
    faded,
    figure,
    flowing,
    hover,
    line,
    rule,
    xy,
)
from logitlab.kit.plane import Axis, Plane
from logitlab.text.message import Phrase, say

DEEPEST_SHADE = 0.5


CURVE_POINTS = 300


def _heatmap(plane: Plane, cells: Floats, **more: Any) -> Trace:
    grid: Trace = {}
    for name, along in zip("xy", plane.axes, strict=False):
        if along.edges is None:
            first, second = along.positions[:2]
            grid |= {f"{name}0": first, f"d{name}": second - first}
        else:
            grid[name] = along.edges
    smooth = "fast" if all(along.edges is None for along in plane.axes) else False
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


def shading(plane: Plane, probabilities: Floats) -> Trace:
    colours = [class_colour(number) for number in plane.class_numbers]
    if len(colours) == 2:
        low, high = colours
        scale = [
            [0, faded(low, DEEPEST_SHADE)],
            [0.5, faded(low, 0)],
            [0.5, faded(high, 0)],
            [1, faded(high, DEEPEST_SHADE)],
        ]
        chance = hover(f"{plain(probability_title(plane))}: %{{z}}%")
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


def _colour_bar(plane: Plane) -> Trace:
    """For two classes' shading. Its title stands in for the middle tick, so both take one line."""
    bar = {
        "thickness": 7,
        "outlinewidth": 0,
        "x": 1,
        "xpad": 4,
        "ypad": 14,
        "tickvals": [0, 50, 100],
        "ticktext": ["0%", plain(probability_title(plane), 250), "100%"],
        "tickangle": -90,
        "tickfont": {"size": 11},
        "ticklabeloverflow": "allow",
    }
    return {"showscale": True, "colorbar": bar}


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
        model[0] |= _colour_bar(plane)
    traces = [*model, *extras, *point_traces(plane, wrong)]
    changing: list[list[Trace]] = [
        [
            {name: trace[name] for name in ("type", "x", "y", "z") if name in trace}
            for trace in _model_traces(plane, p, threshold)
        ]
        for p in frames
    ]
    shapes = []
    if len(plane.axes) == 1 and len(plane.classes) == 2:
        crossings = [] if len(frames) else _crossings(plane, probabilities[:, 1], threshold)
        shapes = [rule(y=threshold), *(rule(x=x, colour=INK, dash="solid") for x in crossings)]
    legend: dict[str, Any] = {"legend": LEGEND} if key else {"showlegend": False}
    return figure(
        flowing(traces),
        *plane_axes(plane),
        title,
        frames=changing,
        height=height,
        shapes=shapes,
        hoverdistance=8,
        **legend,
    )


def _crossings(plane: Plane, heights: Floats, threshold: float) -> list[float]:
    """The boundary on one feature. Steps and levels show theirs by themselves."""
    (along,) = plane.axes
    if along.edges is not None or along.levels:
        return []
    x, above = along.positions, heights - threshold
    before = np.flatnonzero(np.diff(above >= 0))
    found = x[before] - above[before] * np.diff(x)[before] / np.diff(above)[before]
    return list(map(float, _rounded_positions(found, along)))


def _rounded_positions(values: Floats, along: Axis) -> Floats:
    """A fit's last digits depend on where it started, and one link should draw one picture."""
    return values.round(7 - int(np.log10(np.ptp(along.positions) or 1)))


def _model_traces(plane: Plane, probabilities: Floats, threshold: float) -> list[Trace]:
    if len(plane.axes) == 2:
        return [shading(plane, probabilities), boundary(plane, probabilities, threshold)]
    shown = [1] if len(plane.classes) == 2 else range(len(plane.classes))
    return [
        curve(plane, probabilities[:, k], colour=class_colour(plane.class_numbers[k]), width=2.5)
        for k in shown
    ]


def curve(plane: Plane, heights: Floats, name: Phrase = "", **look: Any) -> Trace:
    """Along a plane of one feature."""
    (along,) = plane.axes
    if along.edges is None:
        return line(along.positions, heights, name, **look)
    # Only points can be hovered or clicked, so each step has several, all within its own cell.
    each = max(2, CURVE_POINTS // len(heights))
    starts, ends = np.nextafter(along.edges[:-1], np.inf), np.nextafter(along.edges[1:], -np.inf)
    x = np.linspace(starts, ends, each, axis=1).ravel()
    return line(x, np.repeat(heights, each), name, **look)


def boundary(
    plane: Plane, probabilities: Floats, threshold: float, name: Phrase = "", **look: Any
) -> Trace:
    pieces = _joined(boundary_lines(plane, probabilities, threshold))
    x, y = (
        _rounded_positions(values, along) for values, along in zip(pieces, plane.axes, strict=True)
    )
    return line(x, y, name, hoverinfo="skip", width=1.8, **look)


def region(rings: Sequence[Floats], name: Phrase, colour: str = ACCENT) -> Trace:
    """Fills what the rings wind round. Simplified, two rings' shared edges would not cancel."""
    look: Trace = {"fill": "toself", "fillcolor": faded(colour, 0.55), "hoverinfo": "skip"}
    return line(*_joined(rings), name, line={"width": 0, "simplify": False}, **look)


def _joined(pieces: Sequence[Any]) -> tuple[Floats, Floats]:
    """Lines as one, with a gap after each. The first gap keeps an empty one in the legend."""
    gap = np.full((1, 2), np.nan)
    return xy(np.concatenate([gap, *(part for piece in pieces for part in (piece, gap))]).T)


def chosen_point(plane: Plane, values: Floats) -> Trace:
    x, y = [*plane.place(values), 0.5][:2]
    ring = {"symbol": "circle-cross-open", "size": 19, "color": INK, "line": {"width": 2}}
    return dots([x], [y], say("chosen point"), marker=ring, hoverinfo="skip")
