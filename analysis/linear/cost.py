"""The cost along one weight, and the way to it from the likelihood."""

import math
from dataclasses import dataclass, replace

import numpy as np

from analysis import settings as S
from analysis.cache import cached
from analysis.common.evaluation import log_predictions
from analysis.linear.lessons import lesson_feature, one_term_each
from analysis.linear.matrix import LinearOptions, design_for
from analysis.linear.model import LinearModel
from analysis.study import Study, on_axes
from core.arrays import Floats
from core.linear.losses import cross_entropy, squared_error
from core.linear.penalties import ElasticNet
from data.dataset import Dataset
from data.schema import Schema
from data.splitting import stratified_sample
from text.numbers import number, superscript
from text.table import Cell, TextTable


@dataclass(frozen=True)
class CostSlice:
    schema: Schema
    weights: Floats
    cross_entropy: Floats
    squared_error: Floats

    @property
    def name(self) -> str:
        return self.schema.names[0]


def cost_lesson(study: Study) -> CostSlice:
    alone = on_axes(study.data, (lesson_feature(study),))
    return _cost_slice(alone, replace(one_term_each(study), balance=study.settings[S.BALANCE]))


@cached
def _cost_slice(alone: Dataset, options: LinearOptions) -> CostSlice:
    """Both costs along the weight of one standardised feature, with the intercept at 0."""
    design = design_for(alone, options)
    rows = stratified_sample(design.y, 5000)
    row_weights = None if design.weights is None else design.weights[rows]
    weights = np.linspace(-10, 10, 161)
    z, y = np.outer(weights, design.X[rows, 0]), design.y[rows]
    return CostSlice(
        design.schema,
        weights,
        np.average(cross_entropy(z, y), axis=1, weights=row_weights),
        np.average(squared_error(z, y), axis=1, weights=row_weights),
    )


def one_quantity(data: Dataset, model: LinearModel) -> TextTable:
    """From the likelihood to the cost that the fit lowered, with its weights and its penalty."""
    rows, weights = len(data.train), design_for(data, model.options).weights
    logs = log_predictions(data, model, "training")[np.arange(rows), data.y[data.train]]
    first = [number(p) for p in np.exp(logs[:3])]
    if weights is None:
        meaning = "the product of each row's probability for its own class"
        log_likelihood, factors, terms = float(logs.sum()), first, [f"log {p}" for p in first]
    else:
        meaning = "the product of each row's probability for its own class, to its weight's power"
        log_likelihood = float(weights @ logs)
        factors = [f"{p}^{number(w)}" for p, w in zip(first, weights, strict=False)]
        terms = [f"{number(w)}·log {p}" for p, w in zip(first, weights, strict=False)]
    more = ["…"] if rows > len(first) else []
    cost = -log_likelihood / rows
    lines: list[list[Cell]] = [
        ["Likelihood L", meaning, " × ".join(factors + more), _exponential(log_likelihood)],
        [
            "Log-likelihood",
            "log L, so the product becomes a sum",
            " + ".join(terms + more),
            log_likelihood,
        ],
        ["Cross-entropy J", "−log L / m", f"{number(-log_likelihood, 6)} / {rows:,}", cost],
    ]
    if model.options.lam:
        penalty = _penalty(model)
        sum_ = f"{number(cost, 6)} + {number(penalty, 6)}"
        lines.append(["Penalised cost", "J + penalty, which this fit lowers", sum_, cost + penalty])
    return TextTable(["Name", "Meaning", "With this fit", "Value"], lines, digits=6)


def _penalty(model: LinearModel) -> float:
    options, scale = model.options, model.scaling.scale
    return ElasticNet.of(options.lam, options.mix, 1 / scale, 1).value(model.theta)


def _exponential(log: float) -> str:
    """A likelihood is soon too small for a float."""
    power, fraction = divmod(log / math.log(10), 1)
    if power > -4:
        return number(math.exp(log))
    return f"{10**fraction:.3f} × 10{superscript(int(power))}"
