"""A linear model's cost over the steps of descent, and over two parameters."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import plotly.graph_objects as go

from analysis.common.evaluation import thinned
from analysis.linear.budget import Contact, Geometry
from analysis.linear.descent import Course
from analysis.linear.landscape import Landscape
from core.arrays import Floats
from figures.linear.names import parameter_names
from figures.theme import (
    ACCENT,
    INK,
    MUTED,
    Trace,
    axis,
    dots,
    faded,
    figure,
    hover,
    line,
    rule,
    xy,
)
from text.message import Message, Phrase, say

CONTOUR_LEVELS = 16


@dataclass(frozen=True)
class CostCurve:
    name: Phrase
    colour: str
    course: Course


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


def _axis_names(landscape: Landscape) -> list[Phrase]:
    names = parameter_names(landscape.terms)
    return [names[place] for place in landscape.parameters]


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
        "hovertemplate": hover(say("cost {cost}", cost="%{z:.4f}")),
    }


def landscape_figure(landscape: Landscape, course: Course, steps: Sequence[int]) -> go.Figure:
    path = course.descent.thetas[:, 0, list(landscape.parameters)]

    def walked(step: int) -> list[Trace]:
        shown = np.union1d(np.arange(min(step + 1, 100)), thinned(step + 1, 100))
        return [line(*xy(path[shown].T), say("path"), ACCENT), dots(*xy(path[[step]].T), size=11)]

    frames = [walked(step) for step in steps]
    traces = [*frames[-1], _contours(landscape)]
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
        for name, grid in zip(_axis_names(landscape), (landscape.across, landscape.up), strict=True)
    )
    return figure(traces, x, y, say("The path over the cost contours"), frames=frames)


def _free_name(geometry: Geometry) -> Message:
    return say("almost no penalty") if geometry.separated else say("no penalty")


def geometry_figures(geometry: Geometry) -> list[go.Figure]:
    turn = np.linspace(0, 2 * np.pi, 121)
    diamond = np.array([[1, 0, -1, 0, 1], [0, 1, 0, -1, 0]])
    circle = np.array([np.cos(turn), np.sin(turn)])
    return [
        _contact_figure(geometry, geometry.lasso, diamond, say("Lasso: a diamond has corners")),
        _contact_figure(geometry, geometry.ridge, circle, say("Ridge: a circle has none")),
    ]


def _contact_figure(
    geometry: Geometry, contact: Contact, outline: Floats, title: Message
) -> go.Figure:
    landscape = geometry.landscape
    x, y = (
        axis(
            say("β of {term}", term=name),
            range=grid[[0, -1]].tolist(),
            showgrid=False,
            constrain="domain",
        )
        for name, grid in zip(_axis_names(landscape), (landscape.across, landscape.up), strict=True)
    )
    traces = [
        _contours(landscape),
        _contours(landscape, only=contact.cost) | {"line": {"color": INK, "width": 2}},
        line(
            *xy(contact.budget * outline),
            say("within budget"),
            ACCENT,
            fill="toself",
            fillcolor=faded(ACCENT, 0.2),
            hoverinfo="skip",
        ),
        dots(*xy(geometry.free[:, None]), _free_name(geometry), symbol="star-open", size=15),
        dots(*xy(contact.coef[:, None]), say("best within budget"), size=11),
    ]
    return figure(
        traces, x, y | {"scaleanchor": "x"}, title, shapes=[rule(x=0), rule(y=0)], height=460
    )
