"""A linear model's cost over the steps of descent, and over two parameters."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np

from logitlab.features.evaluation.scores import thinned
from logitlab.features.linear.descent import DescentRun, Landscape
from logitlab.features.linear.estimates_view import parameter_names
from logitlab.kit.charts.figure import Figure, Trace, with_table
from logitlab.kit.charts.theme import ACCENT, MUTED, axis, dots, figure, hover, line, xy
from logitlab.text.message import Message, Phrase, say

CONTOUR_LEVELS = 16


@dataclass(frozen=True)
class CostCurve:
    name: Phrase
    colour: str
    run: DescentRun


def descent_figure(curves: Sequence[CostCurve], title: Phrase, steps: Sequence[int] = ()) -> Figure:
    """The cost at each step. An animation frame marks each of `steps` on the first curve."""
    costs = [curve.run.descent.costs for curve in curves]
    first = costs[0]
    frames = [[dots([step], [first[step]], size=11)] for step in steps]
    traces = list(frames[-1]) if frames else []
    for curve in curves:
        traces.append(line(None, curve.run.descent.costs, curve.name, curve.colour))
    if len(curves) == 1:
        lowest = curves[0].run.lowest_cost
        traces.append(
            line([0, len(first) - 1], [lowest] * 2, say("lowest possible"), MUTED, dash="dot")
        )
    exploded = max(curve.run.descent.costs.max() for curve in curves) > 1000 * first[0]
    y = axis(say("Cost J"), type="log" if exploded else "linear")
    return with_table(
        figure(traces, say("Step"), y, title, frames=frames),
        [say("Step"), *(curve.name or say("Cost J") for curve in curves)],
        lambda: zip_longest(range(max(map(len, costs))), *costs),
    )


def landscape_axes(
    landscape: Landscape, title: Callable[[Phrase], Message], **style: Any
) -> list[dict[str, Any]]:
    """The x and y axes of a landscape. `title` makes an axis's title from its term's name."""
    names, grids = parameter_names(landscape.terms), (landscape.across, landscape.up)
    return [
        axis(title(names[place]), range=grid[[0, -1]].tolist(), showgrid=False, **style)
        for place, grid in zip(landscape.parameters, grids, strict=True)
    ]


def cost_contours(landscape: Landscape, only: float | None = None) -> Trace:
    """Contour lines of the cost; with `only`, the single line at that cost."""
    low, high = float(landscape.costs.min()), float(landscape.costs.max())
    # Left to choose the levels, Plotly would keep those of the last picture.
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


def landscape_figure(landscape: Landscape, run: DescentRun, steps: Sequence[int]) -> Figure:
    path = run.descent.thetas[:, 0, list(landscape.parameters)]

    def walked(step: int) -> list[Trace]:
        shown = np.union1d(np.arange(min(step + 1, 100)), thinned(step + 1, 100))
        return [line(*xy(path[shown].T), say("path"), ACCENT), dots(*xy(path[[step]].T), size=11)]

    frames = [walked(step) for step in steps]
    traces = [*frames[-1], cost_contours(landscape)]
    if run.best_theta is not None:
        optimum = run.best_theta[:, list(landscape.parameters)].T
        traces.append(dots(*xy(optimum), say("optimum"), symbol="star-open", size=16))
    x, y = landscape_axes(landscape, lambda term: say("θ of {term}", term=term))
    return figure(traces, x, y, say("The path over the cost contours"), frames=frames)
