"""The parts of the Cost tab that explain cross-entropy with made-up numbers."""

import math

import numpy as np

from core.linear.losses import cross_entropy, sigmoid, sigmoid_derivative
from logitlab.features.logistic.cost import (
    COSTS,
    EXAMPLE_RATE,
    EXAMPLE_STEPS,
    EXAMPLE_X,
    THETA_GRID,
    descent_on,
    log_likelihood,
    minima_of,
    true_class_probabilities,
)
from logitlab.features.logistic.settings import ACTUAL, LOG_ODDS, PROBABILITY, THETA
from logitlab.features.logistic.sigmoid_figure import (
    HEIGHT,
    curve_figure,
    labelled_bars,
    labelled_points,
)
from logitlab.features.logistic.sigmoid_tab import arithmetic_table
from logitlab.kit.blocks import THREE_ABREAST, Block, Charts, Words, method_fold
from logitlab.kit.charts.figure import Figure, Trace
from logitlab.kit.charts.theme import (
    ACCENT,
    INK,
    MUTED,
    axis,
    class_colour,
    dots,
    figure,
    line,
    named_axis,
    rule,
)
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.text.formula import bracketed, chained, formula
from logitlab.text.message import Message, Phrase, as_figure, say, verbatim
from logitlab.text.numbers import fixed, number
from logitlab.text.table import Cell, TextTable

MOST_STEPS_DRAWN = 40
EIGHT_ROWS = say(
    "The model is h = σ(θx), on eight made-up rows: six at (x = 1, y = 1), one at (1, 0) and one"
    " at (10, 0)."
)
LIKELIHOOD = formula("L(θ) = Π h^y·(1 − h)^(1 − y)")
THETA_TOLERANCE = 0.005  # descent that ends this near a minimum has reached it


def row_cost_figure(data: Dataset, *marks: Trace) -> Figure:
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
        say("Confident mistakes cost most"),
        height=360,
    )


def _minima_figure(name: str, start: float, title: Message, y: Message) -> Figure:
    cost, path, minima = COSTS[name], descent_on(name, start), np.array(minima_of(name))
    # Evenly along the way, since steps crowd where the cost is flat.
    way = path[np.unique(np.round(path / 0.06), return_index=True)[1]][:MOST_STEPS_DRAWN]
    traces = [
        line(THETA_GRID, cost.at(THETA_GRID), colour=ACCENT, width=3),
        dots(minima, cost.at(minima), say("minimum"), MUTED, symbol="circle-open", size=20),
        dots(way, cost.at(way), size=5, hoverinfo="skip"),
        dots(path[:1], cost.at(path[:1]), say("start"), symbol="square", size=10),
        dots(path[-1:], cost.at(path[-1:]), say("end"), symbol="star", size=14),
    ]
    return figure(traces, "θ", y, title, height=HEIGHT, shapes=[rule(y=float(cost.at(minima[0])))])


def _distributions_figure(y: int, h: float) -> Figure:
    def bars(name: Message, of_one: float, colour: str) -> Trace:
        heights = [1 - of_one, of_one]
        return labelled_bars(heights, list(map(number, heights)), name, colour)

    traces = [bars(say("p, the truth"), y, MUTED), bars(say("q, the prediction"), h, ACCENT)]
    up = axis(say("Probability"), range=[0, 1.12])
    across = named_axis(say("Class"), ["0", "1"])
    return figure(traces, across, up, say("Two distributions"), height=HEIGHT)


def _likelihood_figures(theta: float) -> list[Figure]:
    logs, marked_log = log_likelihood(THETA_GRID), float(log_likelihood(theta))
    costs = COSTS["entropy"]
    curves = [
        (np.exp(logs), np.exp(marked_log), "L", say("Likelihood L"), "top right"),
        (logs, marked_log, "log L", say("Log-likelihood"), "top right"),
        (costs.at(THETA_GRID), costs.at(theta), "J", say("Cross-entropy J"), "top left"),
    ]
    return [
        curve_figure(
            THETA_GRID, curve, labelled_points([theta], [float(at)], side), ("θ", up), title
        )
        for curve, at, up, title, side in curves
    ]


def _slope_figures(z: float, y: int) -> list[Figure]:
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
            labelled_points([z], [h]),
            (across, axis("h = σ(z)", range=[-0.1, 1.1])),
            say("The sigmoid's slope is h(1 − h)"),
            tangent(h, float(sigmoid_derivative(np.array(z)))),
        ),
        curve_figure(
            grid,
            cross_entropy(grid, y),
            labelled_points([z], [cost], "top right" if y else "top left"),
            (across, axis(say("One row's cost"), range=[-0.6, 7])),
            say("The cost's slope is h − y"),
            tangent(cost, h - y),
        ),
    ]


def two_minima_part(study: Study) -> list[Block]:
    start = study.settings[THETA]
    names = {"squared": say("Half the squared error"), "entropy": say("Cross-entropy")}
    titles = {
        "squared": say("Squared error has two minima"),
        "entropy": say("Cross-entropy is convex"),
    }
    formulas = {
        "squared": formula("1 / 2m Σ (h − y)²"),
        "entropy": formula("1 / m Σ (−y·log h − (1 − y)·log(1 − h))"),
    }

    def place(name: str, theta: float) -> Message:
        cost = float(COSTS[name].at(theta))
        where = say("{cost} at θ = {theta}", cost=fixed(cost, 4), theta=fixed(theta, 3))
        return as_figure(where, value=cost)

    rows: list[list[Cell]] = [
        [
            names[name],
            formulas[name],
            place(name, minima_of(name)[0]),
            place(name, descent_on(name, start)[-1]),
        ]
        for name in COSTS
    ]
    how = say(
        "Descent takes up to {steps:,} steps at α = {rate:g}.",
        steps=EXAMPLE_STEPS,
        rate=EXAMPLE_RATE,
    )
    return [
        Words(_where_descent_ends(start), "lead"),
        Charts([_minima_figure(name, start, titles[name], names[name]) for name in COSTS]),
        TextTable([say("Cost"), say("Formula"), say("Lowest"), say("Descent ends with")], rows),
        Words(EIGHT_ROWS, "small"),
        *method_fold(how),
    ]


def _where_descent_ends(start: float) -> Message:
    (best, worse), end = minima_of("squared"), descent_on("squared", start)[-1]
    if abs(end - worse) < THETA_TOLERANCE:
        return say(
            "From θ = {start}, descent on squared error is caught in the worse of its two minima.",
            start=number(start),
        )
    if abs(end - best) < THETA_TOLERANCE:
        return say(
            "From θ = {start}, descent on squared error happens to reach the better of its two"
            " minima.",
            start=number(start),
        )
    return say(
        "From θ = {start}, descent on squared error has reached neither of its two minima.",
        start=number(start),
    )


def row_cost_part(study: Study) -> list[Block]:
    h, y = study.settings[PROBABILITY], int(study.settings[ACTUAL])
    p, q = (1 - y, y), (1 - h, h)
    shown = {"y": y, "h": number(h), "own": number(q[y]), "cost": number(-math.log(q[y]))}
    lead = say(
        "With y = {y} and h = {h}, the row's own class gets {own}, so it costs"
        " −log {own} = {cost}.",
        **shown,
    )
    joined = formula(
        "−y·log h − (1 − y)·log(1 − h) = −{y}·log {h} − {other}·log {rest} = {cost}",
        other=1 - y,
        rest=number(1 - h),
        **shown,
    )
    terms: list[list[Cell]] = [
        [k, p[k], q[k], formula("−{p}·log {q}", p=p[k], q=number(q[k])), -p[k] * math.log(q[k])]
        for k in (0, 1)
    ]
    header: list[Phrase] = [
        say("Class"),
        say("p, the truth"),
        say("q, the prediction"),
        "−p·log q",
        say("Value"),
    ]
    mark = labelled_points([h], [-math.log(q[y])], "top right" if y else "top left")
    return [
        Words(lead, "lead"),
        Charts([row_cost_figure(study.data, mark), _distributions_figure(y, h)]),
        Words(joined, "formula"),
        Words(formula("J(θ) = 1 / m Σ (−y·log h − (1 − y)·log(1 − h))"), "formula"),
        TextTable(header, terms),
        Words(formula("H(p, q) = −Σₖ pₖ·log qₖ = −log {own} = {cost}", **shown), "formula"),
    ]


def likelihood_part(study: Study) -> list[Block]:
    theta = study.settings[THETA]
    log, rows = float(log_likelihood(theta)), len(EXAMPLE_X)
    common, *others = map(number, true_class_probabilities(theta)[-3:])
    values = {"likelihood": number(math.exp(log)), "cost": number(-log / rows)}
    lead = say(
        "At θ = {theta} the likelihood is {likelihood} and the cost {cost}. Both are best at"
        " θ = {best}.",
        theta=number(theta),
        best=fixed(minima_of("entropy")[0], 3),
        **values,
    )
    logs = [formula("6·log {p}", p=common), *(formula("log {p}", p=p) for p in others)]
    lines: list[list[Cell]] = [
        [
            say("Likelihood L"),
            LIKELIHOOD,
            chained("×", [formula("{p}⁶", p=common), *others]),
            values["likelihood"],
        ],
        [
            say("Log-likelihood"),
            formula("Σ (y·log h + (1 − y)·log(1 − h))"),
            chained("+", logs),
            log,
        ],
        [
            say("Cross-entropy J"),
            formula("(−log L) / m"),
            formula("{loss} / {rows}", loss=number(-log), rows=rows),
            values["cost"],
        ],
    ]
    return [
        Words(lead, "lead"),
        Charts(_likelihood_figures(theta), narrowest=THREE_ABREAST),
        arithmetic_table(lines),
        Words(EIGHT_ROWS, "small"),
    ]


def gradient_part(study: Study) -> list[Block]:
    z, y = study.settings[LOG_ODDS], int(study.settings[ACTUAL])
    h = float(sigmoid(np.array(z)))
    by_h, by_z = -1 / h if y else 1 / (1 - h), h * (1 - h)
    shown = {"y": y, "h": number(h), "rest": number(1 - h), "cost": say("cost")}
    lead = say(
        "At z = {z}, h is {h}; so with y = {y} the cost's slope is h − y = {slope}.",
        z=number(z),
        slope=number(h - y),
        **shown,
    )
    lines: list[list[Cell]] = [
        [
            say("Derivative of the cost by h"),
            formula("−y / h + (1 − y) / (1 − h)"),
            formula("−1 / {h}" if y else "1 / {rest}", **shown),
            by_h,
        ],
        [
            say("Derivative of h by z"),
            formula("σ′ = h(1 − h)"),
            formula("{h} × {rest}", **shown),
            by_z,
        ],
        [
            say("Their product"),
            formula("−y(1 − h) + (1 − y)h = h − y"),
            chained("×", [bracketed(number(by_h)), number(by_z)]),
            by_h * by_z,
        ],
    ]
    whole = say(
        "The derivative of z by θⱼ is xⱼ, so over all rows {gradient}",
        gradient=formula("∂J / ∂θⱼ = 1 / m Σ (h − y)·xⱼ"),
    )
    return [
        Words(lead, "lead"),
        Charts(_slope_figures(z, y)),
        arithmetic_table(lines),
        Words(whole, "formula"),
    ]
