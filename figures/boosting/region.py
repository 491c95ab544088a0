"""A node's region, lit on a small surface."""

import numpy as np
import plotly.graph_objects as go

from analysis.boosting.region import Region, Stretch
from analysis.common.surface import Plane
from figures.theme import ACCENT, PAPER, Trace, dots, faded, line

HEIGHT = 260
WHOLE_HEIGHT = Stretch(np.array([-1.0, 2.0]), np.array([True]))  # of a probability axis
Span = tuple[float, float]


def region_traces(plane: Plane, region: Region) -> list[Trace]:
    """The rest is veiled. Rules about other features show as rings on the rows that pass all."""
    across, up = (*region.stretches, WHOLE_HEIGHT)[:2]
    lit = [(x, y) for x in _spans(across, holds=True) for y in _spans(up, holds=True)]
    veiled = [(x, (up.edges[0], up.edges[-1])) for x in _spans(across, holds=False)]
    veiled += [(x, y) for x in _spans(across, holds=True) for y in _spans(up, holds=False)]
    glow = faded(ACCENT, 0.12 if region.on_axes else 0)
    traces = [
        _rectangles(veiled, width=0, fill="toself", fillcolor=PAPER, opacity=0.8),
        _rectangles(lit, width=2.5, fill="toself", fillcolor=glow),
    ]
    if region.elsewhere:
        x, y = plane.points[:, region.reached]
        traces.append(dots(x, y, colour=ACCENT, symbol="circle-open", size=13, hoverinfo="skip"))
    return traces


def _spans(stretch: Stretch, *, holds: bool) -> list[Span]:
    wanted = np.concatenate([[False], stretch.holds == holds, [False]])
    turns = stretch.edges[np.flatnonzero(np.diff(wanted))].tolist()
    return list(zip(turns[::2], turns[1::2], strict=True))


def _rectangles(spans: list[tuple[Span, Span]], width: float, **look: str | float) -> Trace:
    x = [each for (left, right), _ in spans for each in (left, right, right, left, left, None)]
    y = [each for _, (low, high) in spans for each in (low, low, high, high, low, None)]
    return line(x, y, colour=ACCENT, width=width, hoverinfo="skip") | look


def shrunk(surface: go.Figure) -> go.Figure:
    """For a narrow column: small points, and no keys, since the tree beside it has one."""
    # Plotly's own setters would take longer than the rest of the view.
    surface._layout |= {
        "height": HEIGHT,
        "showlegend": False,
        "margin": {"l": 36, "r": 4, "t": 22, "b": 34},
    }
    for trace in surface._data:
        if trace.get("showscale"):
            trace["showscale"] = False
        marker = trace.get("marker", {})
        if isinstance(marker.get("size"), int | float):
            marker["size"] *= 0.6
    return surface
