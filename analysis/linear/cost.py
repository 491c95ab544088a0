"""The cost along one weight, and the way to it from the likelihood."""

from dataclasses import dataclass, replace

import numpy as np

from analysis import settings as S
from analysis.cache import cached
from analysis.common.held_out import log_predictions
from analysis.linear.lessons import lesson_feature, one_term_each
from analysis.linear.matrix import LinearOptions, design_for
from analysis.linear.model import LinearModel
from analysis.study import Study, on_axes
from core.arrays import Floats
from core.linear.losses import cross_entropy, squared_error
from core.linear.penalties import ElasticNet
from data.dataset import Dataset
from data.schema import Schema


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
    drawn = design.sample(5000)
    weights = np.linspace(-10, 10, 161)
    z, y = np.outer(weights, drawn.X[:, 0]), drawn.y
    return CostSlice(
        design.schema,
        weights,
        np.average(cross_entropy(z, y), axis=1, weights=drawn.weights),
        np.average(squared_error(z, y), axis=1, weights=drawn.weights),
    )


def _penalty(model: LinearModel) -> float:
    options, scale = model.options, model.scaling.scale
    return ElasticNet.of(options.lam, options.mix, 1 / scale, 1).value(model.theta)


@dataclass(frozen=True, kw_only=True)
class CostChain:
    """From the likelihood to the cost that the fit lowered."""

    first_probabilities: Floats  # of a few rows, each for its own class
    first_weights: Floats | None
    log_likelihood: float
    cases: int
    has_more: bool  # than those first rows
    penalty: float

    @property
    def cross_entropy(self) -> float:
        return -self.log_likelihood / self.cases

    @property
    def penalised(self) -> float:
        return self.cross_entropy + self.penalty


def cost_chain(data: Dataset, model: LinearModel) -> CostChain:
    rows, weights = len(data.train), design_for(data, model.options).row_weights
    logs = log_predictions(data, model, "training")[np.arange(rows), data.y[data.train]]
    return CostChain(
        first_probabilities=np.exp(logs[:3]),
        first_weights=None if weights is None else weights[:3],
        log_likelihood=float(logs.sum() if weights is None else weights @ logs),
        cases=data.training_cases,
        has_more=rows > 3,
        penalty=_penalty(model),
    )
