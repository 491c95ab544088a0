"""A linear model's cost over the steps of descent, and over two parameters."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from analysis.common.evaluation import thinned
from analysis.linear.budget import Geometry
from analysis.linear.descent import Course
from analysis.linear.landscape import Landscape
from figures.theme import ACCENT, INK, MUTED, Trace, axis, dots, faded, figure, line, rule, xy

CONTOUR_LEVELS = 16


def descent_figure(
    courses: Sequence[tuple[str, str, Course]],
    title: str,
    steps: Sequence[int] = (),
    height: int = 400,
) -> go.Figure:
    """Each course comes with its name and colour. With `steps`, a frame marks each on the first."""
    first = courses[0][2].descent.costs
    frames = [[dots([step], [first[step]], size=11)] for step in steps]
    traces = list(frames[-1]) if frames else []
    for name, colour, course in courses:
        traces.append(line(None, course.descent.costs, name, colour))
    if len(courses) == 1:
        lowest = courses[0][2].lowest_cost
        traces.append(line([0, len(first) - 1], [lowest] * 2, "lowest possible", MUTED, dash="dot"))
    exploded = max(course.descent.costs.max() for *_, course in courses) > 1000 * first[0]
    return figure(
        traces,
        "Step",
        axis("Cost J", type="log" if exploded else "linear"),
        title,
        frames=frames,
        height=height,
    )


def _contours(landscape: Landscape, only: float | None = None) -> Trace:
    """The levels are always given: left to choose, Plotly keeps those of the last picture."""
    low, high = float(landscape.costs.min()), float(landscape.costs.max())
    gap = (high - low) / CONTOUR_LEVELS or 1.0
    start, end = (low + gap / 2, high) if only is None else (only, only)
    return {
        "type": "contour",
        "x": landscape.across,
        "y": landscape.up,
        "z": landscape.costs,
        "showscale": False,
        "showlegend": False,
        "autocontour": False,
        "contours": {"coloring": "none", "start": start, "end": end, "size": gap},
        "line": {"color": MUTED, "width": 0.8},
        "hovertemplate": "cost %{z:.4f}<extra></extra>",
    }


def landscape_figure(landscape: Landscape, course: Course, steps: Sequence[int]) -> go.Figure:
    path = course.descent.thetas[:, 0, list(landscape.parameters)]

    def walked(step: int) -> list[Trace]:
        shown = np.union1d(np.arange(min(step + 1, 100)), thinned(step + 1, 100))
        return [line(*xy(path[shown].T), "path", ACCENT), dots(*xy(path[[step]].T), size=11)]

    frames = [walked(step) for step in steps]
    traces = [*frames[-1], _contours(landscape)]
    if course.best_theta is not None:
        traces.append(
            dots(
                *xy(course.best_theta[:, list(landscape.parameters)].T),
                "optimum",
                symbol="star-open",
                size=16,
            )
        )
    x, y = (
        axis(f"θ of {name}", range=grid[[0, -1]].tolist(), showgrid=False)
        for name, grid in zip(landscape.names, (landscape.across, landscape.up), strict=True)
    )
    return figure(traces, x, y, "The path over the cost contours", frames=frames)


def free_name(geometry: Geometry) -> str:
    return "almost no penalty" if geometry.separated else "no penalty"


def geometry_figures(geometry: Geometry) -> list[go.Figure]:
    landscape = geometry.landscape
    turn = np.linspace(0, 2 * np.pi, 121)
    outlines = {
        "Lasso: a diamond has corners": (
            geometry.lasso,
            np.array([[1, 0, -1, 0, 1], [0, 1, 0, -1, 0]]),
        ),
        "Ridge: a circle has none": (geometry.ridge, np.array([np.cos(turn), np.sin(turn)])),
    }
    x, y = (
        axis(f"β of {name}", range=grid[[0, -1]].tolist(), showgrid=False, constrain="domain")
        for name, grid in zip(landscape.names, (landscape.across, landscape.up), strict=True)
    )
    figures = []
    for title, (contact, outline) in outlines.items():
        touching = _contours(landscape, only=contact.cost) | {"line": {"color": INK, "width": 2}}
        traces = [
            _contours(landscape),
            touching,
            line(
                *xy(contact.budget * outline),
                "within budget",
                ACCENT,
                fill="toself",
                fillcolor=faded(ACCENT, 0.2),
                hoverinfo="skip",
            ),
            dots(*xy(geometry.free[:, None]), free_name(geometry), symbol="star-open", size=15),
            dots(*xy(contact.coef[:, None]), "best within budget", size=11),
        ]
        figures.append(
            figure(
                traces,
                x,
                y | {"scaleanchor": "x"},
                title,
                shapes=[rule(x=0), rule(y=0)],
                height=460,
            )
        )
    return figures
