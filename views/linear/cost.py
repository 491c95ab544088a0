"""The cost: why cross-entropy, and what it has to do with the likelihood."""

from analysis import settings as S
from analysis.linear.cost import cost_lesson, one_quantity
from analysis.linear.model import linear_of
from analysis.study import Study
from figures.linear.lessons import (
    branches_figure,
    slice_figures,
)
from views.blocks import Block, Charts, Folded, Words
from views.linear.levels import level_notes


def cost(study: Study) -> list[Block]:
    data, cut = study.data, cost_lesson(study)
    notes = level_notes(cut.schema)
    formula = "J(θ) = mean of −y·log h − (1 − y)·log(1 − h)"
    if study.settings[S.BALANCE]:
        formula = "J(θ) = mean of w·(−y·log h − (1 − y)·log(1 − h))"
        notes.append(
            "The classes are balanced, so each row has the weight w = m / (2 × the rows of its"
            " class). The log loss on other tabs counts every row the same."
        )
    return [
        Charts([branches_figure(data), *slice_figures(cut)], narrowest=300),
        Words(
            "A row costs −log of the probability given to its own class. Averaged, that is one"
            " bowl, so descent cannot get stuck. Squared error through the sigmoid flattens out on"
            " both sides, and there descent barely moves."
        ),
        Words(" ".join(notes), "small"),
        Words("Three names for one quantity", "heading"),
        Words(
            "Whatever raises the likelihood raises its logarithm and lowers the cross-entropy, so"
            " all three have the same optimum."
        ),
        one_quantity(data, linear_of(study)),
        Folded(
            "The formula",
            [
                Words(formula, "formula"),
                Words(
                    "The slices hold the intercept at 0, have no penalty, and use at most 5,000"
                    " training rows.",
                    "small",
                ),
            ],
        ),
    ]
