"""The formulas that pick a class and give the cost, with one point's numbers in them."""

from collections.abc import Sequence

from logitlab.features.linear.softmax import ProbabilitySteps
from logitlab.kit.blocks import Words
from logitlab.text.formula import chained, formula
from logitlab.text.message import Phrase, strung
from logitlab.text.numbers import number

MOST_WRITTEN_OUT = 5  # classes
MEAN_COST = Words(formula("J(θ) = −1 / m Σᵢ Σₖ yᵢₖ·log pᵢₖ"), "formula")


def argmax_formula(classes: Sequence[Phrase], steps: ProbabilitySteps, method: str) -> Words:
    """The class with the largest softmax probability, or with the largest one-vs-rest score."""
    rule, values = formula("argmaxₖ P(k)"), steps.probabilities
    if method == "one-vs-rest":
        rule, values = formula("argmaxₖ σ(zₖ)"), steps.scores
    parts: list[Phrase] = [rule]
    if len(values) <= MOST_WRITTEN_OUT:
        parts.append(formula("argmax({values})", values=strung(", ", map(number, values))))
    return Words(
        chained("=", [*parts, strung(", ", (classes[k] for k in steps.leaders))]), "formula"
    )


def row_cost_formula(steps: ProbabilitySteps, label: int) -> Words:
    """The inner sum of `MEAN_COST`, for a row of this class."""
    parts: list[Phrase] = [formula("−Σₖ yₖ·log pₖ")]
    # A probability that is too small for a float has no logarithm to show.
    if len(steps.logits) <= MOST_WRITTEN_OUT and steps.probabilities.all():
        terms = (
            formula("{y}·log {p}", y=int(k == label), p=number(p))
            for k, p in enumerate(steps.probabilities)
        )
        parts.append(formula("−{terms}", terms=chained("−", terms)))
    return Words(chained("=", [*parts, number(steps.losses[label])]), "formula")
