"""The sigmoid, the costs, and what an odds ratio does to a probability."""

from collections.abc import Sequence

import numpy as np
import plotly.graph_objects as go

from analysis.linear.cost import CostSlice
from analysis.linear.straight_line import StraightLine
from core.arrays import Floats, Ints
from core.linear.losses import sigmoid, sigmoid_derivative
from core.linear.odds import OddsChange, shifted_probability
from data.dataset import Dataset
from figures.theme import (
    ACCENT,
    INK,
    MUTED,
    Trace,
    axis,
    class_colour,
    class_shape,
    dots,
    figure,
    line,
    rule,
)
from text.message import say, verbatim


def class_dots(data: Dataset, x: Floats, y: Ints, size: int = 7) -> list[Trace]:
    """Each row at the height 0 or 1."""
    return [
        dots(
            x[y == k],
            y[y == k],
            name,
            class_colour(number),
            symbol=class_shape(number),
            size=size,
            opacity=0.6,
        )
        for k, (name, number) in enumerate(zip(data.titles, data.class_numbers, strict=True))
    ]


def straight_line_figure(data: Dataset, lesson: StraightLine) -> go.Figure:
    traces = [
        line(lesson.grid, lesson.line, say("least squares")),
        line(lesson.grid, lesson.curve, say("sigmoid"), ACCENT, width=3),
    ]
    traces += class_dots(data, lesson.x, lesson.y)
    if lesson.outliers:
        x, k = lesson.outlier_at
        number = data.class_numbers[k]
        traces += [
            line(
                lesson.grid, lesson.line_before, say("line without the outlier"), MUTED, dash="dash"
            ),
            dots(
                [x],
                [k],
                say("outlier × {outliers:,}", outliers=lesson.outliers),
                class_colour(number),
                symbol=class_shape(number),
                size=16,
            ),
        ]
    y = axis(say("Probability of {positive}", positive=data.titles[1]), range=[-0.45, 1.45])
    return figure(
        traces,
        lesson.name,
        y,
        say("A line runs below 0 and above 1"),
        shapes=[rule(y=0), rule(y=1)],
        height=420,
    )


def sigmoid_figure() -> go.Figure:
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


def branches_figure(data: Dataset, *marks: Trace) -> go.Figure:
    h = np.linspace(0.004, 0.996, 249)
    low, high = map(class_colour, data.class_numbers)
    traces = [
        line(h, -np.log(h), verbatim("y = 1: −log h"), high, width=3),
        line(h, -np.log(1 - h), verbatim("y = 0: −log(1 − h)"), low, width=3, dash="dash"),
        *marks,
    ]
    return figure(
        traces,
        say("h, the probability of {positive}", positive=data.titles[1]),
        say("One row's cost"),
        say("Sure and wrong costs most"),
        height=360,
    )


def slice_figures(cut: CostSlice) -> list[go.Figure]:
    x = say("θ of {name}, standardised", name=cut.name)
    return [
        figure(
            [line(cut.weights, cut.squared_error, width=3)],
            x,
            say("Mean squared error"),
            say("Squared error is not convex"),
            height=360,
        ),
        figure(
            [line(cut.weights, cut.cross_entropy, colour=ACCENT, width=3)],
            x,
            say("Cross-entropy"),
            say("Cross-entropy is one bowl"),
            height=360,
        ),
    ]


def odds_figures(change: OddsChange) -> Sequence[go.Figure]:
    before = np.linspace(0.001, 0.999, 250)
    after = shifted_probability(before, change.log_odds_change)
    start, end = 100 * change.probability_before, 100 * change.probability_after
    x = axis(say("Probability before"), ticksuffix="%", range=[0, 100])
    moved = [
        line([0, 100], [0, 100], say("no change"), MUTED, dash="dot", width=1),
        line(100 * before, 100 * after, colour=ACCENT, width=3),
        line([start, start], [start, end], hoverinfo="skip"),
        dots([start], [end], say("this start"), size=11),
    ]
    gained = [
        line(100 * before, 100 * (after - before), colour=ACCENT, width=3),
        dots([start], [change.percentage_points], say("this start"), INK, size=11),
    ]
    return [
        figure(
            moved,
            x,
            axis(say("Probability after"), ticksuffix="%", range=[0, 100]),
            say("One odds ratio, at every start"),
            height=330,
        ),
        figure(
            gained,
            x,
            axis(say("Change in percentage points"), rangemode="tozero"),
            say("The change depends on the start"),
            height=330,
        ),
    ]
