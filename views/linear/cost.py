"""The cost: why cross-entropy, and what it has to do with the likelihood."""

import math

from analysis import settings as S
from analysis.linear.cost import cost_chain, cost_lesson
from analysis.linear.model import LinearModel, linear_of
from analysis.study import Study
from data.dataset import Dataset
from figures.linear.lessons import (
    branches_figure,
    slice_figures,
)
from text.message import say, sentences, verbatim
from text.numbers import number, superscript
from text.table import Cell, TextTable
from views.blocks import Block, Charts, Folded, Words
from views.declaring import LESSONS, Tab
from views.linear.levels import level_notes, one_feature


def cost(study: Study) -> list[Block]:
    data, cut = study.data, cost_lesson(study)
    notes = level_notes(cut.schema)
    formula = say("J(θ) = mean of −y·log h − (1 − y)·log(1 − h)")
    if study.settings[S.BALANCE]:
        formula = say("J(θ) = mean of w·(−y·log h − (1 − y)·log(1 − h))")
        notes.append(
            say(
                "The classes are balanced, so each row has the weight w = m / (2 × the rows of its"
                " class). The log loss on other tabs counts every row the same."
            )
        )
    return [
        Charts([branches_figure(data), *slice_figures(cut)], narrowest=300),
        Words(
            say(
                "A row costs −log of the probability given to its own class. Averaged, that is one"
                " bowl, so descent cannot get stuck. Squared error through the sigmoid flattens"
                " out on both sides, and there descent barely moves."
            )
        ),
        Words(sentences(*notes), "small"),
        Words(say("Three names for one quantity"), "heading"),
        Words(
            say(
                "Whatever raises the likelihood raises its logarithm and lowers the cross-entropy,"
                " so all three have the same optimum."
            )
        ),
        one_quantity(data, linear_of(study)),
        Folded(
            say("The formula"),
            [
                Words(formula, "formula"),
                Words(
                    say(
                        "The slices hold the intercept at 0, have no penalty, and use at most"
                        " 5,000 training rows."
                    ),
                    "small",
                ),
            ],
        ),
    ]


def one_quantity(data: Dataset, model: LinearModel) -> TextTable:
    chain = cost_chain(data, model)
    first = [number(p) for p in chain.first_probabilities]
    if chain.first_weights is None:
        meaning = say("the product of each row's probability for its own class")
        factors, terms = first, [f"log {p}" for p in first]
    else:
        meaning = say(
            "the product of each row's probability for its own class, to its weight's power"
        )
        pairs = list(zip(first, map(number, chain.first_weights), strict=True))
        factors, terms = [f"{p}^{w}" for p, w in pairs], [f"{w}·log {p}" for p, w in pairs]
    more = ["…"] if len(data.train) > len(first) else []
    mean = f"{number(-chain.log_likelihood, 6)} / {number(chain.total_weight, 6)}"
    lines: list[list[Cell]] = [
        [
            say("Likelihood L"),
            meaning,
            " × ".join(factors + more),
            _exponential(chain.log_likelihood),
        ],
        [
            say("Log-likelihood"),
            "log L, so the product becomes a sum",
            " + ".join(terms + more),
            chain.log_likelihood,
        ],
        [say("Cross-entropy J"), verbatim("−log L / m"), mean, chain.cross_entropy],
    ]
    if model.options.lam:
        added = f"{number(chain.cross_entropy, 6)} + {number(chain.penalty, 6)}"
        lines.append(
            [
                say("Penalised cost"),
                say("J + penalty, which this fit lowers"),
                added,
                chain.penalised,
            ]
        )
    return TextTable(
        [say("Name"), say("Meaning"), say("With this fit"), say("Value")], lines, digits=6
    )


def _exponential(log: float) -> str:
    """A likelihood is soon too small for a float."""
    power, fraction = divmod(log / math.log(10), 1)
    if power > -4:
        return number(math.exp(log))
    return f"{10**fraction:.3f} × 10{superscript(int(power))}"


COST_TAB = Tab[Study](
    label=say("Cost"),
    view=cost,
    controls=one_feature,
    settings=(S.ALONG, S.LEVELS),
    ignores=(S.THRESHOLD,),
    group=LESSONS,
)
