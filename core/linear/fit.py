"""The three linear classifiers, fitted to their optimum."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import log_expit

from core import progress
from core.arrays import Floats, as_finite_matrix, as_labels, as_weights
from core.linear.losses import class_probabilities, one_hot, sigmoid, softmax
from core.linear.newton import Solution, Stop, minimise, minimise_from_scratch
from core.linear.penalties import ElasticNet
from core.linear.problem import Problem
from core.linear.ties import break_lasso_ties
from core.progress import Task

TOLERANCE = 1e-10
LARGE_VALUES, LARGE_TOLERANCE = 2e6, 1e-9  # saves a pass over the data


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
        """Each binary model's own probability. These need not sum to 1."""
        return sigmoid(self.logits(X))

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Raw scores over their sum, taken through logs in case every score underflows."""
        return softmax(np.asarray(log_expit(self.logits(X))))


def fit_logistic(
    X: ArrayLike,
    y: ArrayLike,
    *,
    lam: float = 0,
    l1_ratio: float = 0,
    weights: ArrayLike | None = None,
    start: Floats | None = None,
) -> LogisticFit:
    """Minimise mean cross-entropy + lam·(a‖β‖₁ + (1−a)/2·‖β‖²), with a = l1_ratio.

    `start` is a guess at the optimum: a row of [intercept, coefficients] for each output.
    """
    matrix = as_finite_matrix(X)
    labels, classes = as_labels(y, len(matrix))
    if classes != 2:
        raise ValueError(f"y holds {classes} classes; use fit_softmax or fit_one_vs_rest.")
    problem = Problem(matrix, labels[None].astype(float), as_weights(weights, len(matrix)))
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
    """One free vector for each class. Intercepts, and unpenalised coefficients, sum to 0."""
    matrix = as_finite_matrix(X)
    labels, classes = as_labels(y, len(matrix))
    problem = Problem(matrix, one_hot(labels, classes), as_weights(weights, len(matrix)))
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
    """One logistic regression for each class, against all the others."""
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
