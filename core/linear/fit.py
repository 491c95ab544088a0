"""The three linear classifiers, fitted to their optimum."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit

from core import progress
from core.arrays import Floats, as_finite_matrix, as_labels
from core.linear.losses import class_probabilities, sigmoid, softmax
from core.linear.newton import Solution, Stop, minimise, minimise_from_scratch
from core.linear.penalties import ElasticNet
from core.linear.problem import Problem
from core.progress import Task

TOLERANCE = 1e-10
LARGE_VALUES, LARGE_TOLERANCE = 2e6, 1e-9  # saves a pass over the data


def break_lasso_ties(X: Floats, theta: Floats) -> None:
    """Moves `theta`, in place, to one standard choice among lasso solutions of equal cost.

    `theta` is (…, outputs, intercept + centred columns). Of duplicate columns, the first gets the
    whole coefficient.
    """
    coef = theta[..., 1:]
    for column, first, sign in _duplicate_columns(X):
        coef[..., first] += sign * coef[..., column]
        coef[..., column] = 0
    # Softmax ignores a shift common to all classes, and Σ|β| is flat between the middle two.
    if coef.shape[-2] % 2 == 0:
        coef -= np.median(coef, axis=-2, keepdims=True)


def _duplicate_columns(X: Floats) -> list[tuple[int, int, float]]:
    """Returns (column, original, ±1) for each column that is an earlier one, shifted or negated."""
    # Duplicates project alike on any direction, so only neighbours in that order need comparing.
    direction = np.random.default_rng(0).standard_normal(len(X))
    projection = (direction - direction.mean()) @ X
    size = np.abs(projection)
    order = np.argsort(size)
    gaps = np.flatnonzero(np.diff(size[order]) > 1e-9 * size[order][1:])
    duplicates = []
    for group in np.split(order, gaps + 1):
        first, *others = np.sort(group).tolist()
        for column in others:
            sign = float(np.sign(projection[first] * projection[column]))
            original, copy = (X[:, j] - X[0, j] for j in (first, column))
            if np.abs(copy - sign * original).max() < 1e-12 * np.abs(original).max():
                duplicates.append((column, first, sign))
    return duplicates


@dataclass(frozen=True)
class LogisticFit:
    intercept: float
    coef: Floats
    costs: Floats
    stop: Stop

    def logits(self, X: ArrayLike) -> Floats:
        return as_finite_matrix(X, columns=len(self.coef)) @ self.coef + self.intercept

    def predict_proba(self, X: ArrayLike) -> Floats:
        return class_probabilities(self.logits(X)[None])


@dataclass(frozen=True)
class _ClassVectors:
    intercept: Floats
    coef: Floats
    stop: Stop

    def logits(self, X: ArrayLike) -> Floats:
        # Computed class by class, the layout in which sums across classes are fast.
        by_class = self.coef @ as_finite_matrix(X, columns=self.coef.shape[1]).T
        return np.asarray(by_class + self.intercept[:, None]).T


@dataclass(frozen=True)
class SoftmaxFit(_ClassVectors):
    costs: Floats

    def predict_proba(self, X: ArrayLike) -> Floats:
        return softmax(self.logits(X))


@dataclass(frozen=True)
class OneVsRestFit(_ClassVectors):
    models: tuple[LogisticFit, ...]

    def raw_scores(self, X: ArrayLike) -> Floats:
        """Returns each binary model's own probability. These need not sum to 1."""
        return sigmoid(self.logits(X))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Returns the raw scores over their sum, through logarithms in case all underflow."""
        return softmax(np.asarray(log_expit(self.logits(X))))


def theta_of(fit: LogisticFit | SoftmaxFit | OneVsRestFit) -> Floats:
    """Returns the fit as (outputs, 1 + columns), intercept first."""
    return np.column_stack([np.atleast_1d(fit.intercept), np.atleast_2d(fit.coef)])


def fit_logistic(
    X: ArrayLike,
    y: ArrayLike,
    *,
    lam: float = 0,
    l1_ratio: float = 0,
    weights: ArrayLike | None = None,
    start: Floats | None = None,
) -> LogisticFit:
    """Minimises mean cross-entropy + lam·(a‖β‖₁ + (1−a)/2·‖β‖²), with a = l1_ratio.

    `start` is a guess at the optimum: a row of [intercept, coefficients] for each output.
    """
    matrix = as_finite_matrix(X)
    labels, classes = as_labels(y, len(matrix))
    if classes != 2:
        raise ValueError(f"y holds {classes} classes; use fit_softmax or fit_one_vs_rest.")
    problem = Problem.of(matrix, labels, 1, weights)
    solution = _solve(matrix, problem, lam, l1_ratio, start)
    intercept, coef = problem.in_given_units(solution.point.theta)
    return LogisticFit(float(intercept[0]), coef[0], solution.costs, solution.stop)


def fit_softmax(
    X: ArrayLike,
    y: ArrayLike,
    *,
    lam: float = 0,
    l1_ratio: float = 0,
    weights: ArrayLike | None = None,
    start: Floats | None = None,
) -> SoftmaxFit:
    """Fits one vector for each class. Intercepts, and unpenalised coefficients, sum to 0."""
    matrix = as_finite_matrix(X)
    labels, classes = as_labels(y, len(matrix))
    problem = Problem.of(matrix, labels, classes, weights)
    solution = _solve(matrix, problem, lam, l1_ratio, start)
    return SoftmaxFit(*problem.in_given_units(solution.point.theta), solution.stop, solution.costs)


def fit_one_vs_rest(
    X: ArrayLike,
    y: ArrayLike,
    *,
    lam: float = 0,
    l1_ratio: float = 0,
    weights: ArrayLike | None = None,
    start: Floats | None = None,
) -> OneVsRestFit:
    """Fits one logistic regression for each class, against all the others."""
    matrix = as_finite_matrix(X)
    labels, classes = as_labels(y, len(matrix))
    fit = partial(fit_logistic, matrix, lam=lam, l1_ratio=l1_ratio, weights=weights)
    models = progress.in_threads(
        lambda k: fit(labels == k, start=None if start is None else start[[k]]),
        range(classes),
        Task.FITTING_EACH_CLASS,
        worthwhile=matrix.size > 500_000,
    )
    return OneVsRestFit(
        np.array([model.intercept for model in models]),
        np.array([model.coef for model in models]),
        next((model.stop for model in models if model.stop != "converged"), "converged"),
        tuple(models),
    )


def _solve(
    X: Floats, problem: Problem, lam: float, l1_ratio: float, start: Floats | None
) -> Solution:
    penalty = ElasticNet.of(lam, l1_ratio, problem.scale, problem.outputs)
    large = problem.rows * len(problem.mean) > LARGE_VALUES
    tolerance = LARGE_TOLERANCE if large else TOLERANCE
    if start is None:
        solution = minimise_from_scratch(problem, penalty, tolerance)
    else:
        solution = minimise(problem, penalty, problem.in_own_units(start), tolerance)
    if lam and l1_ratio == 1:
        break_lasso_ties(X, solution.point.theta)
    return solution
