"""The figures of “Why a sigmoid”, and the curve with labelled points that “Cost” also uses."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from core.arrays import Floats, Ints
from core.linear.losses import logit, sigmoid, sigmoid_derivative
from logitlab.features.logistic.sigmoid import LineAndSigmoid, OneFeatureFit
from logitlab.kit.charts.figure import Figure, Trace
from logitlab.kit.charts.labels import plain
from logitlab.kit.charts.theme import (
    ACCENT,
    INK,
    MUTED,
    axis,
    class_dots,
    dots,
    feature_axis,
    figure,
    line,
    rule,
)
from logitlab.preparing.dataset import Dataset
from logitlab.text.message import Message, Phrase, say
from logitlab.text.numbers import number

HEIGHT = 400
MOST_ODDS = 1e6


def _class_dots(data: Dataset, x: Floats, y: Ints, size: int = 7) -> list[Trace]:
    """A dot for each drawn row, at the height 0 or 1. The legend says if they are a sample."""
    traces = []
    for k, cases in enumerate(data.class_cases(data.train).tolist()):
        name, drawn = data.titles[k], int((y == k).sum())
        if drawn < cases:
            name = say("{label} ({drawn:,} of {rows:,} drawn)", label=name, drawn=drawn, rows=cases)
        traces.append(class_dots(data, k, x[y == k], y[y == k], name, size=size, opacity=0.6))
    return traces


def straight_line_figure(data: Dataset, lesson: LineAndSigmoid) -> Figure:
    traces = [
        line(lesson.grid, lesson.line, say("least squares")),
        line(lesson.grid, lesson.curve, say("sigmoid"), ACCENT, width=3),
    ]
    traces += _class_dots(data, lesson.x, lesson.y)
    if lesson.outliers:
        x, k = lesson.outlier_at
        name = say("outlier × {outliers:,}", outliers=lesson.outliers)
        traces += [
            line(
                lesson.grid, lesson.line_before, say("line without the outlier"), MUTED, dash="dash"
            ),
            class_dots(data, k, [x], [k], name, size=16),
        ]
    y = axis(say("Probability of {positive}", positive=data.titles[1]), range=[-0.45, 1.45])
    return figure(
        traces,
        feature_axis(lesson.feature),
        y,
        say("A line runs below 0 and above 1"),
        shapes=[rule(y=0), rule(y=1)],
        height=420,
    )


def sigmoid_figure() -> Figure:
    z = np.linspace(-7, 7, 141)
    traces = [
        line(z, sigmoid(z), "σ(z)", ACCENT, width=3),
        line(z, sigmoid_derivative(z), say("its slope, σ(1 − σ)"), dash="dash"),
    ]
    return figure(
        traces,
        say("Log-odds z = θᵀx"),
        say("Value"),
        say("The sigmoid and its derivative"),
        height=420,
    )


def labelled_points(x: Sequence[float], y: Sequence[float], side: str = "top left") -> Trace:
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
) -> Figure:
    traces = [line(x, y, colour=ACCENT, width=3), *more, marks]
    return figure(traces, *axes, title, height=HEIGHT)


def labelled_bars(heights: Sequence[float], texts: list[str], name: Phrase, colour: str) -> Trace:
    """Upright bars at 0, 1, 2…, each with a text above it."""
    return {
        "type": "bar",
        "x": list(range(len(heights))),
        "y": list(heights),
        "name": plain(name),
        "showlegend": True,
        "marker": {"color": colour},
        "text": texts,
        "textposition": "outside",
        "cliponaxis": False,
        "hoverinfo": "skip",
    }


def classes_figure(data: Dataset, fit: OneFeatureFit) -> Figure:
    y = axis("y", range=[-0.25, 1.25], tickvals=[0, 1])
    traces = _class_dots(data, fit.x, fit.y, size=11)
    return figure(
        traces, feature_axis(fit.feature), y, say("The classes, as numbers"), height=HEIGHT
    )


def _grid(fit: OneFeatureFit, *included: float) -> Floats:
    ends = [fit.at.low, fit.at.high, *included]
    margin = 0.08 * float(np.ptp(ends))
    return np.linspace(min(ends) - margin, max(ends) + margin, 200)


def reading_figure(data: Dataset, fit: OneFeatureFit) -> Figure:
    grid, at = _grid(fit), fit.at.value
    h = float(sigmoid(fit.logit(at)))
    traces = [
        line(grid, sigmoid(fit.logit(grid)), "h", ACCENT, width=3),
        line([at, at, grid[0]], [0, h, h], dash="dot", width=1.5, hoverinfo="skip"),
        *_class_dots(data, fit.x, fit.y, size=9),
        labelled_points([at], [h]),
    ]
    y = axis(say("Probability of {positive}", positive=data.titles[1]), range=[-0.08, 1.12])
    return figure(traces, feature_axis(fit.feature), y, height=HEIGHT)


def scales_figures(p: float) -> list[Figure]:
    grid, odds = np.linspace(0.004, 0.996, 249), p / (1 - p)
    x = axis(say("Probability p"), range=[0, 1])
    up = axis(say("Odds"), range=[0, max(10, 1.15 * odds)])
    scales: list[tuple[Callable[[Any], Any], dict[str, Any], Message]] = [
        (lambda p: p / (1 - p), up, say("Odds run from 0 to ∞")),
        (logit, axis(say("Logit, or log-odds")), say("The logit runs from −∞ to ∞")),
    ]
    figures = []
    for scale, y, title in scales:
        mark = labelled_points([p], [float(scale(p))])
        figures.append(curve_figure(grid, scale(grid), mark, (x, y), title))
        figures[-1].layout["shapes"] = [rule(x=0.5), rule(y=float(scale(0.5)))]
    return figures


def logit_figures(fit: OneFeatureFit) -> list[Figure]:
    """The same two points on the scales of logit, odds and probability."""
    at = np.array([fit.at.value, fit.at.value + fit.unit])
    grid, name = _grid(fit, *at), feature_axis(fit.feature)
    z, z_at = fit.logit(grid), fit.logit(at)
    side = "top left" if fit.theta[1] > 0 else "top center"
    odds, odds_at = (np.exp(np.minimum(each, np.log(MOST_ODDS) + 1)) for each in (z, z_at))
    shown = odds_at <= MOST_ODDS
    up = axis(say("Odds"), range=[0, min(MOST_ODDS, max(2.0, 1.5 * odds_at.max()))])
    probability = axis(say("Probability"), range=[-0.05, 1.1])
    panels = [
        (z, at, z_at, axis(say("Logit")), say("The logit: a line")),
        (odds, at[shown], odds_at[shown], up, say("The odds: exponential")),
        (sigmoid(z), at, sigmoid(z_at), probability, say("The probability: a sigmoid")),
    ]
    return [
        curve_figure(grid, curve, labelled_points(x.tolist(), y.tolist(), side), (name, up), title)
        for curve, x, y, up, title in panels
    ]
