"""The steps of the argument for cross-entropy, each on numbers small enough to check."""

import numpy as np
import plotly.graph_objects as go

from analysis.linear.eight_rows import COSTS, THETAS, descent_on, log_likelihood, minima_of
from core.linear.losses import cross_entropy, sigmoid, sigmoid_derivative
from figures.linear.reading import HEIGHT, curve_figure, marked
from figures.theme import ACCENT, INK, MUTED, Trace, axis, dots, figure, line, named_axis, rule
from text.message import Message, say
from text.numbers import number

MOST_STEPS_DRAWN = 40


def minima_figure(name: str, start: float, title: Message, y: Message) -> go.Figure:
    cost, path, minima = COSTS[name], descent_on(name, start), np.array(minima_of(name))
    # Evenly along the way, since steps crowd where the cost is flat.
    way = path[np.unique(np.round(path / 0.06), return_index=True)[1]][:MOST_STEPS_DRAWN]
    traces = [
        line(THETAS, cost.at(THETAS), colour=ACCENT, width=3),
        dots(minima, cost.at(minima), say("minimum"), MUTED, symbol="circle-open", size=20),
        dots(way, cost.at(way), size=5, hoverinfo="skip"),
        dots(path[:1], cost.at(path[:1]), say("start"), symbol="square", size=10),
        dots(path[-1:], cost.at(path[-1:]), say("end"), symbol="star", size=14),
    ]
    return figure(traces, "θ", y, title, height=HEIGHT, shapes=[rule(y=float(cost.at(minima[0])))])


def distributions_figure(y: int, h: float) -> go.Figure:
    def bars(name: Message, of_one: float, colour: str) -> Trace:
        heights = [1 - of_one, of_one]
        return {
            "type": "bar",
            "x": [0, 1],
            "y": heights,
            "name": str(name),
            "showlegend": True,
            "marker": {"color": colour},
            "text": list(map(number, heights)),
            "textposition": "outside",
            "hoverinfo": "skip",
        }

    traces = [bars(say("p, the truth"), y, MUTED), bars(say("q, the prediction"), h, ACCENT)]
    up = axis(say("Probability"), range=[0, 1.12])
    across = named_axis(say("Class"), ["0", "1"])
    return figure(traces, across, up, say("Two distributions"), height=HEIGHT)


def likelihood_figures(theta: float) -> list[go.Figure]:
    logs, own = log_likelihood(THETAS), float(log_likelihood(theta))
    costs = COSTS["entropy"]
    curves = [
        (np.exp(logs), np.exp(own), "L", say("Likelihood L"), "top right"),
        (logs, own, "log L", say("Log-likelihood"), "top right"),
        (costs.at(THETAS), costs.at(theta), "J", say("Cross-entropy J"), "top left"),
    ]
    return [
        curve_figure(THETAS, curve, marked([theta], [float(at)], side), ("θ", up), title)
        for curve, at, up, title, side in curves
    ]


def slope_figures(z: float, y: int) -> list[go.Figure]:
    grid, h = np.linspace(-6.5, 6.5, 131), float(sigmoid(z))
    across = axis(say("Log-odds z = θᵀx"), range=[-6.5, 6.5])

    def tangent(height: float, slope: float) -> Trace:
        name = say("slope {slope}", slope=number(slope))
        return line(
            [z - 2, z + 2], [height - 2 * slope, height + 2 * slope], name, INK, dash="dash"
        )

    cost = float(cross_entropy(np.array(z), y))
    return [
        curve_figure(
            grid,
            sigmoid(grid),
            marked([z], [h]),
            (across, axis("h = σ(z)", range=[-0.1, 1.1])),
            say("The sigmoid's slope is h(1 − h)"),
            tangent(h, float(sigmoid_derivative(np.array(z)))),
        ),
        curve_figure(
            grid,
            cross_entropy(grid, y),
            marked([z], [cost], "top right" if y else "top left"),
            (across, axis(say("One row's cost"), range=[-0.6, 7])),
            say("The cost's slope is h − y"),
            tangent(cost, h - y),
        ),
    ]
