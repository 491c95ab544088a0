"""A linear model's cost over the steps of descent, and over two parameters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from logitlab.features.evaluation.scores import thinned
from logitlab.features.linear.descent import DescentRun, Landscape
from logitlab.features.linear.estimates_view import parameter_names
from logitlab.kit.charts.theme import ACCENT, MUTED, Trace, axis, dots, figure, hover, line, xy
from logitlab.text.message import Phrase, say

CONTOUR_LEVELS = 16


@dataclass(frozen=True)
class CostCurve:
    name: Phrase
    colour: str
    course: DescentRun


def descent_figure(
    curves: Sequence[CostCurve],
    title: Phrase,
    steps: Sequence[int] = (),
) -> go.Figure:
    """With `steps`, a frame marks each on the first curve."""
    first = curves[0].course.descent.costs
    frames = [[dots([step], [first[step]], size=11)] for step in steps]
    traces = list(frames[-1]) if frames else []
    for curve in curves:
        traces.append(line(None, curve.course.descent.costs, curve.name, curve.colour))
    if len(curves) == 1:
        lowest = curves[0].course.lowest_cost
        traces.append(
            line([0, len(first) - 1], [lowest] * 2, say("lowest possible"), MUTED, dash="dot")
        )
    exploded = max(curve.course.descent.costs.max() for curve in curves) > 1000 * first[0]
    return figure(
        traces,
        say("Step"),
        axis(say("Cost J"), type="log" if exploded else "linear"),
        title,
        frames=frames,
    )


def axis_names(landscape: Landscape) -> list[Phrase]:
    names = parameter_names(landscape.terms)
    return [names[place] for place in landscape.parameters]


def cost_contours(landscape: Landscape, only: float | None = None) -> Trace:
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
        "hovertemplate": hover(say("cost {cost}", cost="%{z:.4f}")),
    }


def landscape_figure(landscape: Landscape, course: DescentRun, steps: Sequence[int]) -> go.Figure:
    path = course.descent.thetas[:, 0, list(landscape.parameters)]

    def walked(step: int) -> list[Trace]:
        shown = np.union1d(np.arange(min(step + 1, 100)), thinned(step + 1, 100))
        return [line(*xy(path[shown].T), say("path"), ACCENT), dots(*xy(path[[step]].T), size=11)]

    frames = [walked(step) for step in steps]
    traces = [*frames[-1], cost_contours(landscape)]
    if course.best_theta is not None:
        traces.append(
            dots(
                *xy(course.best_theta[:, list(landscape.parameters)].T),
                say("optimum"),
                symbol="star-open",
                size=16,
            )
        )
    x, y = (
        axis(say("θ of {term}", term=name), range=grid[[0, -1]].tolist(), showgrid=False)
        for name, grid in zip(axis_names(landscape), (landscape.across, landscape.up), strict=True)
    )
    return figure(traces, x, y, say("The path over the cost contours"), frames=frames)
