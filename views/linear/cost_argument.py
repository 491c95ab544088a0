"""Parts of “Cost” that argue for cross-entropy. They use no fit, only numbers of their own."""

import math

import numpy as np

from analysis import settings as S
from analysis.linear import eight_rows
from analysis.linear.eight_rows import COSTS, descent_on, minima_of
from analysis.study import Study
from core.linear.losses import sigmoid
from figures.linear.cost_argument import (
    distributions_figure,
    likelihood_figures,
    minima_figure,
    slope_figures,
)
from figures.linear.lessons import branches_figure
from figures.linear.reading import marked
from text.formula import bracketed, chained, formula
from text.message import Message, Phrase, say, sentences
from text.numbers import fixed, number
from text.table import Cell, TextTable
from views.blocks import THREE_ABREAST, Block, Charts, Words
from views.linear.reading import arithmetic

EIGHT_ROWS = say(
    "The model is h = σ(θx), on eight made-up rows: six at (x = 1, y = 1), one at (1, 0) and one at"
    " (10, 0)."
)
NEARLY = 0.005  # in θ


def two_minima(study: Study) -> list[Block]:
    start = study.settings[S.THETA]
    names = {"squared": say("Half the squared error"), "entropy": say("Cross-entropy")}
    titles = {
        "squared": say("Squared error has two minima"),
        "entropy": say("Cross-entropy is one bowl"),
    }
    formulas = {
        "squared": formula("1 / 2m Σ (h − y)²"),
        "entropy": formula("1 / m Σ (−y·log h − (1 − y)·log(1 − h))"),
    }

    def place(name: str, theta: float) -> Message:
        cost = fixed(float(COSTS[name].at(theta)), 4)
        return say("{cost} at θ = {theta}", cost=cost, theta=fixed(theta, 3))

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
        steps=eight_rows.STEPS,
        rate=eight_rows.RATE,
    )
    return [
        Words(_where_descent_ends(start), "lead"),
        Charts([minima_figure(name, start, titles[name], names[name]) for name in COSTS]),
        TextTable([say("Cost"), say("Formula"), say("Lowest"), say("Descent ends with")], rows),
        Words(sentences(EIGHT_ROWS, how), "small"),
    ]


def _where_descent_ends(start: float) -> Message:
    (best, worse), end = minima_of("squared"), descent_on("squared", start)[-1]
    if abs(end - worse) < NEARLY:
        return say(
            "From θ = {start}, descent on squared error is caught in the worse of its two minima.",
            start=number(start),
        )
    if abs(end - best) < NEARLY:
        return say(
            "From θ = {start}, descent on squared error happens to reach the better of its two"
            " minima.",
            start=number(start),
        )
    return say(
        "From θ = {start}, descent on squared error has reached neither of its two minima.",
        start=number(start),
    )


def one_rows_cost(study: Study) -> list[Block]:
    h, y = study.settings[S.PROBABILITY], int(study.settings[S.ACTUAL])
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
    mark = marked([h], [-math.log(q[y])], "top right" if y else "top left")
    return [
        Words(lead, "lead"),
        Charts([branches_figure(study.data, mark), distributions_figure(y, h)]),
        Words(joined, "formula"),
        Words(formula("J(θ) = 1 / m Σ (−y·log h − (1 − y)·log(1 − h))"), "formula"),
        TextTable(header, terms),
        Words(formula("H(p, q) = −Σₖ pₖ·log qₖ = −log {own} = {cost}", **shown), "formula"),
    ]


def likelihood(study: Study) -> list[Block]:
    theta = study.settings[S.THETA]
    log, rows = float(eight_rows.log_likelihood(theta)), len(eight_rows.X)
    common, *others = map(number, eight_rows.own_probabilities(theta)[-3:])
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
            formula("Π P(y | x)"),
            chained("×", [formula("{p}⁶", p=common), *others]),
            values["likelihood"],
        ],
        [say("Log-likelihood"), formula("Σ log P(y | x)"), chained("+", logs), log],
        [
            say("Cross-entropy J"),
            formula("(−log L) / m"),
            formula("{loss} / {rows}", loss=number(-log), rows=rows),
            values["cost"],
        ],
    ]
    return [
        Words(lead, "lead"),
        Charts(likelihood_figures(theta), narrowest=THREE_ABREAST),
        arithmetic(lines),
        Words(EIGHT_ROWS, "small"),
    ]


def gradient(study: Study) -> list[Block]:
    z, y = study.settings[S.LOG_ODDS], int(study.settings[S.ACTUAL])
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
            say("The cost's slope in h"),
            formula("−y / h + (1 − y) / (1 − h)"),
            formula("−1 / {h}" if y else "1 / {rest}", **shown),
            by_h,
        ],
        [say("h's slope in z"), formula("σ′ = h(1 − h)"), formula("{h} × {rest}", **shown), by_z],
        [
            say("Their product"),
            formula("−y(1 − h) + (1 − y)h = h − y"),
            chained("×", [bracketed(number(by_h)), number(by_z)]),
            by_h * by_z,
        ],
    ]
    whole = say(
        "z's slope in θⱼ is xⱼ, so over all rows {gradient}",
        gradient=formula("∂J / ∂θⱼ = 1 / m Σ (h − y)·xⱼ"),
    )
    return [
        Words(lead, "lead"),
        Charts(slope_figures(z, y)),
        arithmetic(lines),
        Words(whole, "formula"),
    ]
