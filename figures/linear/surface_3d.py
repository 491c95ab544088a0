"""A two-class surface with the probability as its height."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.common.outlines import knots
from analysis.common.surface import Axis, Plane
from core.arrays import Floats, Ints
from figures.common.plane import plane_axes, probability_of
from figures.common.points import counted_sizes
from figures.labels import plain
from figures.theme import CLEAR, GRID, INK, Trace, axis, class_colour, class_shape, figure


def surface_3d(plane: Plane, probabilities: Floats, threshold: float) -> go.Figure:
    (across, columns), (up, rows) = map(_sparse_knots, plane.axes)
    low, high = (class_colour(number) for number in plane.class_numbers)
    level = {"show": True, "start": threshold, "end": threshold + 1e-3, "size": 1, "color": INK}
    sheet = {
        "type": "surface",
        "x": across,
        "y": up,
        "z": probabilities[rows][:, columns, 1].astype(np.float32),
        "cmin": 0,
        "cmax": 1,
        "opacity": 0.85,
        "colorscale": [[0, low], [0.5, "#eeeeee"], [1, high]],
        "showscale": False,
        "contours": {"z": level},
        "hovertemplate": "%{z:.1%}<extra></extra>",
    }
    flat = [*plane_axes(plane), axis(probability_of(plane))]
    scene: dict[str, Any] = {
        f"{name}axis": {key: each[key] for key in ("tickvals", "ticktext") if key in each}
        | {"title": {"text": each["title"]["text"]}, "gridcolor": GRID, "backgroundcolor": CLEAR}
        for name, each in zip("xyz", flat, strict=True)
    }
    scene |= {
        "camera": {"eye": {"x": 0.9, "y": -1.6, "z": 0.5}, "center": {"z": -0.15}},
        "aspectratio": {"x": 1.1, "y": 1.1, "z": 0.7},
    }
    return figure(
        [sheet, *_points(plane)],
        flat[0],
        flat[1],
        scene=scene,
        height=520,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
    )


def _sparse_knots(along: Axis) -> tuple[Floats, Ints]:
    places, cells = knots(along)
    if along.edges is None:
        return places[::2], cells[::2]
    # Plotly cannot light a wall that has no width.
    return places + 0.01 * (along.positions[cells] - places), cells


def _points(plane: Plane) -> list[Trace]:
    # Plotly has only a few shapes in three dimensions.
    shapes = {0: "circle", 2: "diamond", 1: "square", 3: "cross"}
    sizes = None if plane.counts is None else counted_sizes(plane.counts, 6)
    return [
        {
            "type": "scatter3d",
            "mode": "markers",
            "name": plain(name),
            "showlegend": True,
            "hoverinfo": "skip",
            "x": plane.points[0, plane.y == k],
            "y": plane.points[1, plane.y == k],
            "z": plane.y[plane.y == k],
            "marker": {
                "size": 3 if sizes is None else sizes[plane.y == k],
                "color": class_colour(number),
                "symbol": shapes.get(class_shape(number), "circle"),
            },
        }
        for k, (name, number) in enumerate(zip(plane.classes, plane.class_numbers, strict=True))
    ]
