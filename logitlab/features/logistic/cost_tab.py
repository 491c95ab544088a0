"""The Cost tab: why cross-entropy is used, and how it follows from the likelihood."""

import math

from logitlab.features.linear.estimates_view import brief_warnings
from logitlab.features.linear.model import LinearModel, linear_of
from logitlab.features.linear.settings import LEVELS, LINEAR
from logitlab.features.linear.terms_view import level_notes
from logitlab.features.logistic import cost_examples_view
from logitlab.features.logistic.cost import (
    CostDerivation,
    CostSlice,
    cost_derivation,
    cost_slice_of,
)
from logitlab.features.logistic.cost_examples_view import LIKELIHOOD, row_cost_figure
from logitlab.features.logistic.settings import ACTUAL, COST_PART, LOG_ODDS, PROBABILITY, THETA
from logitlab.features.logistic.sigmoid_tab import one_feature_controls
from logitlab.kit import settings as S
from logitlab.kit.blocks import THREE_ABREAST, Block, Charts, Folded, Words
from logitlab.kit.charts.figure import Figure
from logitlab.kit.charts.theme import ACCENT, figure, line
from logitlab.kit.page import Part, Parts, Tab, controls_of
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.text.formula import added, chained, formula
from logitlab.text.lists import quoted
from logitlab.text.message import say, sentences
from logitlab.text.numbers import number, numeral, superscript
from logitlab.text.table import Cell, TextTable


def _slice_figures(costs: CostSlice) -> list[Figure]:
    x = say("θ of {name}, standardised", name=costs.schema.names[0])
    squared = [line(costs.weights, costs.squared_error, width=3)]
    entropy = [line(costs.weights, costs.cross_entropy, colour=ACCENT, width=3)]
    not_convex, convex = say("Squared error is not convex"), say("Cross-entropy is convex")
    return [
        figure(squared, x, say("Mean squared error"), not_convex, height=360),
        figure(entropy, x, say("Cross-entropy"), convex, height=360),
    ]


def _data_part(study: Study) -> list[Block]:
    data, costs = study.data, cost_slice_of(study)
    written = [Words(formula("J(θ) = 1 / m Σ (−y·log h − (1 − y)·log(1 − h))"), "formula")]
    likelihood = LIKELIHOOD
    if study.settings[S.BALANCE] or data.sampling.weights is not None:
        likelihood = formula("L(θ) = Π (h^y·(1 − h)^(1 − y))^w")
        written = [
            Words(formula("J(θ) = 1 / m Σ w·(−y·log h − (1 − y)·log(1 − h))"), "formula"),
            Words(say("w is a row's weight, from sampling weights or class balancing.")),
        ]
    if study.settings[S.BALANCE]:
        balancing = say(
            "Balancing gives both classes the same total weight. The log loss on other tabs is not"
            " balanced."
        )
        written.append(Words(balancing))
    lead = say(
        "A row costs −log of the probability given to its actual class. The average cost is"
        " convex (bowl-shaped), so gradient descent cannot get stuck in a local minimum."
    )
    flat = say(
        "Squared error through the sigmoid flattens out on both sides, and there descent barely"
        " moves."
    )
    same_optimum = say(
        "Whatever raises the likelihood raises its logarithm and lowers the cross-entropy, so all"
        " three have the same optimum."
    )
    scope = say(
        "The two curves over θ use only {name}, with an intercept of 0, no penalty, and at most"
        " 5,000 training rows.",
        name=quoted(costs.schema.names[0]),
    )
    notes = Words(sentences(scope, *level_notes(costs.schema)))
    return [
        Words(lead, "lead"),
        Charts([row_cost_figure(data), *_slice_figures(costs)], narrowest=THREE_ABREAST),
        Words(flat),
        Words(say("Likelihood, log-likelihood and cross-entropy (log loss)"), "heading"),
        Words(same_optimum),
        derivation_table(data, linear_of(study)),
        Folded(say("How this is computed"), [*written, Words(likelihood, "formula"), notes]),
    ]


def derivation_table(data: Dataset, model: LinearModel) -> TextTable:
    steps = cost_derivation(data, model)
    mean = formula("{loss} / {rows}", loss=number(-steps.log_likelihood), rows=str(steps.cases))
    lines: list[list[Cell]] = [
        *_likelihood_lines(steps),
        [say("Cross-entropy J"), formula("(−log L) / m"), mean, steps.cross_entropy],
    ]
    if model.options.lam:
        both = added([number(steps.cross_entropy), number(steps.penalty)])
        meaning = say("J + penalty, which this fit minimises")
        lines.append([say("Penalised cost"), meaning, both, steps.penalised])
    return TextTable([say("Name"), say("Meaning"), say("With this fit"), say("Value")], lines)


def _likelihood_lines(steps: CostDerivation) -> list[list[Cell]]:
    first = [number(p) for p in steps.first_probabilities]
    if steps.first_weights is None:
        meaning = say("the product of each row's probability for its own class")
        factors = [formula("{p}", p=p) for p in first]
        terms = [formula("log {p}", p=p) for p in first]
    else:
        meaning = say(
            "the product of each row's probability for its own class, raised to its weight"
        )
        pairs = list(zip(first, map(number, steps.first_weights), strict=True))
        factors = [formula("{p}^{w}", p=p, w=w) for p, w in pairs]
        terms = [formula("{w}·log {p}", p=p, w=w) for p, w in pairs]
    more = [formula("…")] if steps.has_more else []
    log, log_meaning = steps.log_likelihood, say("log L, so the product becomes a sum")
    return [
        [say("Likelihood L"), meaning, chained("×", factors + more), _exp_text(log)],
        [say("Log-likelihood"), log_meaning, chained("+", terms + more), log],
    ]


def _exp_text(log: float) -> str:
    """exp(log) as text, even where it is too small for a float."""
    power, fraction = divmod(log / math.log(10), 1)
    if power > -4:
        return number(math.exp(log))
    return numeral(f"{10**fraction:.3f} × 10{superscript(int(power))}", math.exp(log))


PARTS = Parts(
    COST_PART,
    {
        "data": Part(_data_part, one_feature_controls, brief_warnings),
        "minima": Part(cost_examples_view.two_minima_part, controls_of(THETA)),
        "row": Part(cost_examples_view.row_cost_part, controls_of(PROBABILITY, ACTUAL)),
        "likelihood": Part(cost_examples_view.likelihood_part, controls_of(THETA)),
        "gradient": Part(cost_examples_view.gradient_part, controls_of(LOG_ODDS, ACTUAL)),
    },
)
COST_TAB = Tab[Study](
    label=say("Cost"),
    view=PARTS.view,
    controls=PARTS.controls,
    settings=(COST_PART, S.ALONG, LEVELS, THETA, PROBABILITY, ACTUAL, LOG_ODDS),
    ignores=(S.THRESHOLD,),
    part=PARTS.setting,
    parts_ignore={name: (*LINEAR, S.BALANCE) for name in PARTS.parts if name != "data"},
    warnings=PARTS.warnings,
)
