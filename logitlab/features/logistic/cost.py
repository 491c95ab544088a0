"""Numbers of the Cost tab: the cost along one weight, its derivation, and an eight-row example."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq

from core.arrays import Floats
from core.linear.losses import cross_entropy, sigmoid, sigmoid_derivative, squared_error
from core.linear.penalties import ElasticNet
from logitlab.features.linear.design_matrix import LinearOptions, design_for
from logitlab.features.linear.model import LinearModel
from logitlab.features.linear.small_models import lesson_data, one_term_each
from logitlab.kit import settings as S
from logitlab.kit.model import log_predictions
from logitlab.kit.study import Study
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.schema import Schema

# Eight made-up rows, on which the squared error of h = σ(θx) has two minima.
EXAMPLE_X = np.array([1.0, 1, 1, 1, 1, 1, 1, 10])
EXAMPLE_Y = np.array([1, 1, 1, 1, 1, 1, 0, 0])
THETA_GRID = np.linspace(-2, 4, 301)
EXAMPLE_RATE, EXAMPLE_STEPS = 0.5, 3000


@dataclass(frozen=True)
class CostSlice:
    schema: Schema
    weights: Floats
    cross_entropy: Floats
    squared_error: Floats


def cost_slice_of(study: Study) -> CostSlice:
    options = replace(one_term_each(study), balance=study.settings[S.BALANCE])
    return _cost_slice(lesson_data(study), options)


@cached
def _cost_slice(alone: Dataset, options: LinearOptions) -> CostSlice:
    """Both costs along the weight of one standardised feature, with the intercept at 0."""
    design = design_for(alone, options)
    sample = design.sample(5000)
    weights = np.linspace(-10, 10, 161)
    z, y = np.outer(weights, sample.X[:, 0]), sample.y
    return CostSlice(
        design.schema,
        weights,
        np.average(cross_entropy(z, y), axis=1, weights=sample.weights),
        np.average(squared_error(z, y), axis=1, weights=sample.weights),
    )


@dataclass(frozen=True, kw_only=True)
class CostDerivation:
    """The steps from the likelihood to the cost that the fit minimised."""

    first_probabilities: Floats  # of a few rows, each for its own class
    first_weights: Floats | None
    log_likelihood: float
    cases: int
    has_more: bool  # there are more rows than those
    penalty: float

    @property
    def cross_entropy(self) -> float:
        return -self.log_likelihood / self.cases

    @property
    def penalised(self) -> float:
        return self.cross_entropy + self.penalty


def cost_derivation(data: Dataset, model: LinearModel) -> CostDerivation:
    rows, weights = len(data.train), design_for(data, model.options).row_weights
    logs = log_predictions(data, model, "training")[np.arange(rows), data.y[data.train]]
    penalty = ElasticNet.of(model.options.lam, model.options.mix, 1 / model.scaling.scale, 1)
    return CostDerivation(
        first_probabilities=np.exp(logs[:3]),
        first_weights=None if weights is None else weights[:3],
        log_likelihood=float(logs.sum() if weights is None else weights @ logs),
        cases=data.training_cases,
        has_more=rows > 3,
        penalty=penalty.value(model.theta),
    )


@dataclass(frozen=True)
class ExampleCost:
    """A cost on the example rows, given as each row's cost at z = θx and its derivative."""

    of_row: Callable[[Floats], Floats]
    slope_of_row: Callable[[Floats], Floats]

    def at(self, theta: Floats | float) -> Floats:
        return np.asarray(self.of_row(np.multiply.outer(theta, EXAMPLE_X)).mean(axis=-1))

    def slope(self, theta: float) -> float:
        return float(self.slope_of_row(theta * EXAMPLE_X) @ EXAMPLE_X) / len(EXAMPLE_X)


COSTS = {
    "squared": ExampleCost(
        lambda z: squared_error(z, EXAMPLE_Y) / 2,
        lambda z: (sigmoid(z) - EXAMPLE_Y) * sigmoid_derivative(z),
    ),
    "entropy": ExampleCost(lambda z: cross_entropy(z, EXAMPLE_Y), lambda z: sigmoid(z) - EXAMPLE_Y),
}


@cached
def minima_of(name: str) -> tuple[float, ...]:
    """The θ of each local minimum of an example cost, the lowest first."""
    cost = COSTS[name]
    slopes = np.array([cost.slope(theta) for theta in THETA_GRID])
    turns = np.flatnonzero((slopes[:-1] < 0) & (slopes[1:] >= 0))
    minima = (float(brentq(cost.slope, THETA_GRID[i], THETA_GRID[i + 1])) for i in turns)
    return tuple(sorted(minima, key=lambda theta: float(cost.at(theta))))


@cached
def descent_on(name: str, start: float) -> Floats:
    """θ at each step, until it no longer moves."""
    slope, path = COSTS[name].slope, [start]
    while len(path) <= EXAMPLE_STEPS and abs(step := EXAMPLE_RATE * slope(path[-1])) > 1e-7:
        path.append(path[-1] - step)
    return np.array(path)


def true_class_probabilities(theta: float) -> Floats:
    """The probability that θ gives to each example row's own class."""
    return sigmoid(theta * EXAMPLE_X * (2 * EXAMPLE_Y - 1))


def log_likelihood(theta: Floats | float) -> Floats:
    return -len(EXAMPLE_X) * COSTS["entropy"].at(theta)
