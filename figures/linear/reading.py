"""One value followed along a curve: from a feature to a probability, odds and a logit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from analysis.linear.one_feature import Reading
from core.arrays import Floats
from core.linear.losses import logit, sigmoid
from data.dataset import Dataset
from figures.labels import plain
from figures.linear.lessons import class_dots
from figures.theme import ACCENT, INK, MUTED, Trace, axis, dots, figure, line, rule
from text.message import Phrase, say
from text.numbers import number, ratio

HEIGHT = 400
MOST_ODDS = 1e6


def marked(x: Sequence[float], y: Sequence[float], side: str = "top left") -> Trace:
    """Points on a curve, each with its height written beside it."""
    texts = [number(float(value), 3) for value in y]
    look: dict[str, Any] = {"mode": "markers+text", "textposition": side, "textfont": {"size": 13}}
    return dots(list(x), list(y), colour=INK, size=11, text=texts, cliponaxis=False, **look)


def curve_figure(
    x: Floats,
    y: Floats,
    marks: Trace,
    axes: tuple[Phrase | dict[str, Any], Phrase | dict[str, Any]],
    title: Phrase,
    *more: Trace,
) -> go.Figure:
    traces = [line(x, y, colour=ACCENT, width=3), *more, marks]
    return figure(traces, *axes, title, height=HEIGHT)


def classes_figure(data: Dataset, reading: Reading) -> go.Figure:
    y = axis("y", range=[-0.25, 1.25], tickvals=[0, 1])
    traces = class_dots(data, reading.x, reading.y, size=11)
    return figure(traces, reading.name, y, say("Each row's class, as a number"), height=HEIGHT)


def _grid(reading: Reading, *reaching: float) -> Floats:
    ends = [reading.at.low, reading.at.high, *reaching]
    margin = 0.08 * float(np.ptp(ends))
    return np.linspace(min(ends) - margin, max(ends) + margin, 200)


def reading_figure(data: Dataset, reading: Reading) -> go.Figure:
    grid, at = _grid(reading), reading.at.value
    h = float(sigmoid(reading.logit(at)))
    traces = [
        line(grid, sigmoid(reading.logit(grid)), "h", ACCENT, width=3),
        line([at, at, grid[0]], [0, h, h], dash="dot", width=1.5, hoverinfo="skip"),
        *class_dots(data, reading.x, reading.y, size=9),
        marked([at], [h]),
    ]
    y = axis(say("Probability of {positive}", positive=data.titles[1]), range=[-0.08, 1.12])
    return figure(traces, reading.name, y, height=HEIGHT)


def scales_figures(p: float) -> list[go.Figure]:
    grid, odds = np.linspace(0.004, 0.996, 249), p / (1 - p)
    x = axis(say("Probability p"), range=[0, 1])
    up = axis(say("Odds"), range=[0, max(10, 1.15 * odds)])
    figures = [
        curve_figure(
            grid, grid / (1 - grid), marked([p], [odds]), (x, up), say("Odds run from 0 to ∞")
        ),
        curve_figure(
            grid,
            logit(grid),
            marked([p], [float(logit(p))]),
            (x, say("Logit, or log-odds")),
            say("The logit runs from −∞ to ∞"),
        ),
    ]
    for each, even in zip(figures, (1, 0), strict=True):
        each.layout.shapes = [rule(x=0.5), rule(y=even)]
    return figures


def logit_figures(reading: Reading) -> list[go.Figure]:
    """The same two rows on each scale."""
    at = [reading.at.value, reading.at.value + reading.unit]
    grid, name = _grid(reading, *at), reading.name
    z, own = reading.logit(grid), reading.logit(np.array(at))
    side = "top left" if reading.theta[1] > 0 else "top center"
    odds, own_odds = (np.exp(np.minimum(each, np.log(MOST_ODDS) + 1)) for each in (z, own))
    shown = own_odds <= MOST_ODDS
    up = axis(say("Odds"), range=[0, min(MOST_ODDS, max(2.0, 1.5 * own_odds.max()))])
    return [
        curve_figure(
            grid, z, marked(at, own.tolist(), side), (name, say("Logit")), say("The logit: a line")
        ),
        curve_figure(
            grid,
            odds,
            marked(np.array(at)[shown].tolist(), own_odds[shown].tolist(), side),
            (name, up),
            say("The odds: exponential"),
        ),
        curve_figure(
            grid,
            sigmoid(z),
            marked(at, sigmoid(own).tolist(), side),
            (name, axis(say("Probability"), range=[-0.05, 1.1])),
            say("The probability: a sigmoid"),
        ),
    ]


def multiplying_figure(terms: Sequence[tuple[float, str]]) -> go.Figure:
    """What each further unit of a term does to the odds."""
    units = np.arange(4)
    traces: list[Trace] = [
        {
            "type": "bar",
            "x": units,
            "y": np.exp(np.minimum(weight * units, np.log(MOST_ODDS))),
            "name": plain(name),
            "showlegend": True,
            "marker": {"color": colour},
            "text": [f"× {plain(ratio(weight * each))}" for each in units],
            "textposition": "outside",
            "cliponaxis": False,
            "hoverinfo": "skip",
        }
        for (weight, name), colour in zip(terms, (ACCENT, MUTED), strict=False)
    ]
    across = axis(say("Units added"), tickvals=units.tolist(), showgrid=False)
    title = say("Each unit multiplies the odds again")
    return figure(traces, across, say("Odds, relative to the start"), title, height=360)
