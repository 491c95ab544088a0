"""Regularization paths: the coefficients along a falling λ, and where each column enters."""

import math
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import brentq

from core import progress
from core.arrays import (
    Bools,
    Floats,
    as_finite_matrix,
    as_labels,
    as_weights,
    check_count,
    check_number,
)
from core.linear.fit import break_lasso_ties
from core.linear.losses import class_probabilities, targets_for
from core.linear.newton import Curvature, minimise
from core.linear.path_solver import PathSolver
from core.linear.penalties import ElasticNet, lambda_max
from core.linear.problem import Problem
from core.progress import Task

PATH_LENGTH = 100
TOLERANCE = 1e-7
ENTRY_TOLERANCE = 1e-5  # relative to λ
BARRED = 1e6  # an L1 strength that no gradient can overcome


@dataclass(frozen=True)
class RegularizationPath:
    lams: Floats
    intercepts: Floats
    coefs: Floats
    converged: Bools

    def predict_proba(self, X: ArrayLike, index: int) -> Floats:
        """Returns the probabilities from the model at `lams[index]`."""
        matrix = as_finite_matrix(X, columns=self.coefs.shape[-1])
        logits = np.atleast_2d(self.coefs[index]) @ matrix.T
        return class_probabilities(logits + np.reshape(self.intercepts[index], (-1, 1)))


def regularization_path(
    X: ArrayLike,
    y: ArrayLike,
    *,
    l1_ratio: float = 1,
    lams: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    count: int = PATH_LENGTH,
) -> RegularizationPath:
    """Fits a model at each λ: logistic for two classes, softmax for more.

    Each fit starts from those at the larger values. Given `lams` keep their order in the result.
    """
    matrix = as_finite_matrix(X)
    labels, classes = as_labels(y, len(matrix))
    check_number("l1_ratio", l1_ratio, 0, 1)
    check_count("count", count, 2)
    problem = Problem(matrix, targets_for(labels, classes), as_weights(weights, len(matrix)))
    values = _default_lams(problem, l1_ratio, count) if lams is None else _checked_lams(lams)
    # The tolerance is meant in the units of X, where a gradient can be this much larger.
    tolerance = max(TOLERANCE / max(1.0, (np.abs(problem.mean) + problem.scale).max()), 1e-12)

    curvature = Curvature(problem)
    solver = PathSolver(problem) if PathSolver.suits(problem) else None
    falling = np.argsort(-values, kind="stable")
    thetas: list[Floats] = []
    converged, ordered_lams = np.ones(len(values), dtype=bool), values[falling].tolist()
    unit = ElasticNet.of(1.0, l1_ratio, problem.scale, problem.outputs)
    for done, lam in enumerate(ordered_lams):
        progress.report(Task.FOLLOWING_PATH, done / len(values))
        penalty = ElasticNet(lam * unit.l1, lam * unit.l2)
        start = _extrapolated(thetas, ordered_lams) if thetas else problem.intercept_only()
        theta = solver.solve(start, penalty, tolerance) if solver else None
        if theta is None:
            with progress.step_of(Task.FOLLOWING_PATH, done, len(values)):
                solution = minimise(problem, penalty, start, tolerance, curvature)
            theta, converged[falling[done]] = solution.point.theta, solution.stop == "converged"
        thetas.append(theta)

    ordered = np.array(thetas)[np.argsort(falling)]
    if l1_ratio == 1:
        break_lasso_ties(matrix, ordered)
    fits = [problem.in_given_units(theta) for theta in ordered]
    intercepts, coefs = (np.array(part) for part in zip(*fits, strict=True))
    if classes == 2:
        intercepts, coefs = intercepts[:, 0], coefs[:, 0]
    return RegularizationPath(values, intercepts, coefs, converged)


def _default_lams(problem: Problem, l1_ratio: float, count: int) -> Floats:
    gradient = problem.at(problem.intercept_only()).gradient[:, 1:] * problem.scale
    largest = lambda_max(gradient, l1_ratio)
    if np.abs(gradient / problem.scale).max() < 1e-12:
        largest = 1.0  # no column leans either way, so every λ gives the same fit
    # Wide data is fitted perfectly long before λ gets small; ridge starts 1,000 times higher.
    span = 1e-2 if len(problem.mean) >= problem.rows else 1e-4
    return np.asarray(np.geomspace(largest, largest * span * max(l1_ratio, 1e-2), count))


def _checked_lams(lams: ArrayLike) -> Floats:
    values = np.array(lams, dtype=float)
    if values.ndim != 1 or not len(values) or not (np.isfinite(values) & (values >= 0)).all():
        raise ValueError("lams must be a non-empty list of numbers, each at least 0.")
    return values


def _extrapolated(thetas: list[Floats], lams: list[float]) -> Floats:
    """Returns a start that continues the last fits' curve. No coefficient crosses zero."""
    recent = lams[max(0, len(thetas) - 3) : len(thetas) + 1]
    if len(recent) < 4 or recent[-1] <= 0 or not 1e-6 < math.log(recent[0] / recent[-1]) < 1:
        return thetas[-1]
    ratios = [larger / smaller for larger, smaller in pairwise(recent)]
    if max(ratios) - min(ratios) > 1e-6:
        return thetas[-1]
    oldest, older, last = thetas[-3:]
    guess = np.where(oldest != 0, 3 * last - 3 * older + oldest, 2 * last - older)
    guess[:, 1:] *= guess[:, 1:] * last[:, 1:] > 0
    return guess


def entry_lambdas(problem: Problem, l1_ratio: float, lams: Floats, thetas: Floats) -> Floats:
    """Returns the λ at which each column first gets a coefficient, or NaN if it never does.

    `thetas` is a path in the units of X, by falling λ. A column stays at zero while its |gradient|
    is at most λ·a. With the columns that are still to enter held at zero, that is smooth in λ, so a
    root finder needs few fits.
    """
    used = np.logical_or.accumulate(thetas[:, :, 1:].any(axis=1))
    entries, curvature = np.where(used[0], lams[0], np.nan), Curvature(problem)
    for index in range(1, len(lams)):
        progress.report(Task.FINDING_ENTRIES, index / len(lams))
        barred, above = ~used[index - 1], lams[index - 1]
        start = problem.in_own_units(thetas[index - 1])
        while (due := used[index] & barred).any():
            search = _EntrySearch(problem, curvature, l1_ratio, barred=barred, start=start)
            # A column that is due only later may come and go before one that is due now.
            above, column = search.first_to_enter(used[-1] & barred, due, lams[index], above)
            entries[column], barred[column], start = above, False, search.theta
    return entries


class _EntrySearch:
    """Fits at any λ with the `barred` columns held at zero, to find which would enter first."""

    def __init__(
        self, problem: Problem, curvature: Curvature, l1_ratio: float, barred: Bools, start: Floats
    ) -> None:
        self.problem, self.curvature, self.l1_ratio = problem, curvature, l1_ratio
        self.barred, self.theta = np.append(False, barred), start

    def first_to_enter(
        self, waiting: Bools, due: Bools, below: float, above: float
    ) -> tuple[float, int]:
        """Returns the largest λ in the range at which a waiting column enters, and that column."""
        gradients = cache(self._largest_gradients)

        def excess(lam: float) -> float:
            return float(gradients(lam)[waiting].max() - lam * self.l1_ratio)

        if excess(above) >= 0:
            lam = above
        elif excess(below) <= 0:
            lam, waiting = below, due
        else:
            lam = brentq(excess, below, above, xtol=ENTRY_TOLERANCE * below)
        return lam, int(np.where(waiting, gradients(lam), -1).argmax())

    def _largest_gradients(self, lam: float) -> Floats:
        """Returns each column's largest |gradient| at the fit for λ, in the units of X."""
        problem = self.problem
        penalty = ElasticNet.of(lam, self.l1_ratio, problem.scale, problem.outputs)
        penalty = replace(penalty, l1=np.where(self.barred, BARRED, penalty.l1))
        tolerance = max(ENTRY_TOLERANCE * lam * self.l1_ratio / problem.scale.max() / 10, 1e-12)
        self.theta = minimise(problem, penalty, self.theta, tolerance, self.curvature).point.theta
        gradient = problem.at(self.theta).gradient  # the solver's own may predate its last step
        return np.asarray(np.abs(gradient[:, 1:]).max(axis=0) * problem.scale)
