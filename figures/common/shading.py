"""A decision surface's colours."""

from typing import Any

import numpy as np

from analysis.common.surface import Plane
from core.arrays import Floats
from figures.common.plane import probability_of
from figures.labels import plain
from figures.theme import Trace, class_colour, faded, hover

DEEPEST_SHADE = 0.5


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


def colour_bar(plane: Plane) -> Trace:
    """For two classes' shading. Its title stands in for the middle tick, so both take one line."""
    bar = {
        "thickness": 7,
        "outlinewidth": 0,
        "x": 1,
        "xpad": 4,
        "ypad": 14,
        "tickvals": [0, 50, 100],
        "ticktext": ["0%", plain(probability_of(plane), 250), "100%"],
        "tickangle": -90,
        "tickfont": {"size": 11},
        "ticklabeloverflow": "allow",
    }
    return {"showscale": True, "colorbar": bar}
