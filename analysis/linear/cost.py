"""The cost along one weight, and the way to it from the likelihood."""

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


def _penalty(model: LinearModel) -> float:
    options, scale = model.options, model.scaling.scale
    return ElasticNet.of(options.lam, options.mix, 1 / scale, 1).value(model.theta)


@dataclass(frozen=True, kw_only=True)
class CostChain:
    """From the likelihood to the cost that the fit lowered."""

    first_probabilities: Floats  # of a few rows, each for its own class
    first_weights: Floats | None
    log_likelihood: float
    total_weight: float  # the number of rows, unless they carry weights of their own
    penalty: float

    @property
    def cross_entropy(self) -> float:
        return -self.log_likelihood / self.total_weight

    @property
    def penalised(self) -> float:
        return self.cross_entropy + self.penalty


def cost_chain(data: Dataset, model: LinearModel) -> CostChain:
    rows, weights = len(data.train), design_for(data, model.options).weights
    logs = log_predictions(data, model, "training")[np.arange(rows), data.y[data.train]]
    return CostChain(
        first_probabilities=np.exp(logs[:3]),
        first_weights=None if weights is None else weights[:3],
        log_likelihood=float(logs.sum() if weights is None else weights @ logs),
        total_weight=rows if data.weights is None else float(data.weights[data.train].sum()),
        penalty=_penalty(model),
    )
