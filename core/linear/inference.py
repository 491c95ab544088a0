"""The covariance of an unpenalised fit, and summaries of its likelihood."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy import linalg, special

from core.arrays import Bools, Floats, Ints, row_blocks
from core.linear.kernels import column_moments
from core.linear.losses import against_reference, losses_and_probabilities
from core.linear.problem import Problem
from core.rows import Rows
from core.weighted_statistics import Weights, tally

BLOCK_ROWS = 8192


@dataclass(frozen=True)
class Likelihood:
    """The log-likelihoods of a fit and of the intercept alone, and the statistics from them."""

    log_likelihood: float
    null_log_likelihood: float
    parameters: int

    @classmethod
    def of(
        cls, y: Ints, mean_loss: float, parameters: int, weights: Weights = None
    ) -> "Likelihood":
        totals = tally(y, weights)
        total = float(totals.sum())
        return cls(-total * mean_loss, float(totals @ np.log(totals / total)), parameters)

    @property
    def deviance(self) -> float:
        return -2 * self.log_likelihood

    @property
    def null_deviance(self) -> float:
        return -2 * self.null_log_likelihood

    @property
    def aic(self) -> float:
        return self.deviance + 2 * self.parameters

    @property
    def pseudo_r2(self) -> float:
        """McFadden's pseudo-R²."""
        return 1 - self.log_likelihood / self.null_log_likelihood


def p_values(z: Floats) -> Floats:
    """Returns the two-sided p-values of standard normal statistics."""
    return np.asarray(2 * special.ndtr(-np.abs(z)))


@dataclass(frozen=True, kw_only=True)
class Uncertainty:
    """The covariance of each class's θ minus the reference class's (class 0, if there are two).

    It is kept for standardised columns, (x − mean) / scale, where it is well conditioned.
    """

    reference: int
    mean: Floats
    scale: Floats
    covariance: Floats
    design_effect: float  # its mean ratio to the covariance that the likelihood implies

    def error(self, gradient: Floats) -> float:
        """Returns the standard error of a function of θ, by the delta method.

        The function's `gradient` is (classes, 1 + columns).
        """
        free = np.delete(gradient, self.reference, axis=0)
        own = np.column_stack([free[:, 0], (free[:, 1:] - free[:, :1] * self.mean) / self.scale])
        return math.sqrt(max(0.0, float(own.ravel() @ self.covariance @ own.ravel())))

    def standard_errors(self) -> Floats:
        """Returns (classes, 1 + columns) errors, intercept first. The reference class's are 0."""
        width, to_intercept = 1 + len(self.mean), np.append(1.0, -self.mean / self.scale)
        variances = self.covariance.diagonal().reshape(-1, width) / np.append(1.0, self.scale) ** 2
        for row, own in zip(variances, row_blocks(len(self.covariance), width), strict=True):
            row[0] = to_intercept @ self.covariance[own, own] @ to_intercept
        return np.asarray(np.insert(np.sqrt(variances.clip(0)), self.reference, 0, axis=0))

    def of_unscaled(self, shift: Floats, scale: Floats) -> "Uncertainty":
        """Returns the uncertainty for the columns x, given this one for (x − shift) / scale."""
        return replace(self, mean=shift + scale * self.mean, scale=scale * self.scale)

    def wald(self, theta: Floats, columns: Ints, contrasts: Floats) -> float | None:
        """Returns Wald's χ² for `contrasts` @ each class's standardised `columns` being 0.

        Returns None if their covariance has no inverse, as with fewer groups than contrasts.
        """
        theta = np.delete(against_reference(theta, self.reference), self.reference, axis=0)
        places = (1 + columns + theta.shape[1] * np.arange(len(theta))[:, None]).ravel()
        tested = np.kron(np.eye(len(theta)), contrasts)
        estimates = tested @ (theta[:, 1:] * self.scale)[:, columns].ravel()
        values, axes = np.linalg.eigh(tested @ self.covariance[np.ix_(places, places)] @ tested.T)
        if values[0] <= 1e-13 * self.covariance.diagonal()[places].max():
            return None
        return float(((estimates @ axes) ** 2 / values).sum())


def free_parameters(theta: Floats, reference: int) -> Bools:
    """Marks the parameters that can be estimated: all but those of softmax's reference class."""
    free = np.ones(theta.shape, dtype=bool)
    if len(theta) > 1:
        free[reference] = False
    return free


def uncertainty_of(
    X: Floats, rows: Rows, theta: Floats, reference: int = 0, *, separated: bool = False
) -> Uncertainty:
    """Returns the inverse information B; with groups or sampling weights, the sandwich B·Σuuᵀ·B.

    Raises `LinAlgError` if the columns are too nearly alike.
    """
    problem = Problem.of(X, rows.y, len(theta), rows.weights)
    own, free = problem.in_own_units(theta), free_parameters(theta, reference)
    information = rows.total_weight * problem.hessian(own, free)
    root = linalg.solve_triangular(
        np.linalg.cholesky(information), np.eye(len(information)), lower=True
    )
    ratios = np.ones(len(root))
    if not rows.is_simple_sample:
        ratios, axes = np.linalg.eigh(root @ _score_covariance(problem, rows, own, free) @ root.T)
        # Separated rows have almost no residuals, so the sandwich alone would claim certainty.
        ratios = np.maximum(ratios, 1.0 if separated else 0.0)
        root = (axes * np.sqrt(ratios)).T @ root
    return Uncertainty(
        reference=reference if len(theta) > 1 else 0,
        mean=problem.mean,
        scale=problem.scale,
        covariance=root.T @ root,
        design_effect=float(ratios.mean()),
    )


def _score_covariance(problem: Problem, rows: Rows, theta: Floats, free: Bools) -> Floats:
    """Returns `rows.covariance` of the scores (y − p)·x, without holding them all at once."""
    total = np.zeros((free.sum(), free.sum()))
    for places, block in _blocks_of_whole_groups(rows):
        targets = problem.targets[:, places]
        _, p = losses_and_probabilities(problem.logits(theta, places), targets)
        scores = (targets - p)[free[:, 0]].T[:, :, None] * problem.design(places)[:, None, :]
        total += block.scatter(scores.reshape(len(places), -1))
    return np.asarray(total * rows.units / max(1, rows.units - 1))


def _blocks_of_whole_groups(rows: Rows) -> Iterator[tuple[Ints, Rows]]:
    """Yields positions and their rows in blocks that split no group. Each numbers groups from 0."""
    groups = np.arange(len(rows.y)) if rows.groups is None else rows.groups
    order = np.argsort(groups, kind="stable")
    starts = np.unique(np.searchsorted(groups[order], groups[order[::BLOCK_ROWS]]))
    for start, stop in pairwise([*starts, len(order)]):
        block = rows.where(order[start:stop])
        if block.groups is not None:
            block = replace(block, groups=np.unique(block.groups, return_inverse=True)[1])
        yield order[start:stop], block


def redundant_columns(X: Floats) -> Bools:
    """Marks each column that is a linear combination of a constant and the columns before it."""
    mean, spread = column_moments(X)
    scale = np.where(spread > 0, spread, 1.0)
    correlation = np.zeros((X.shape[1], X.shape[1]))
    for rows in row_blocks(len(X), BLOCK_ROWS):
        block = (X[rows] - mean) / scale
        correlation += block.T @ block / len(X)
    factor = np.zeros_like(correlation)
    redundant = np.zeros(X.shape[1], dtype=bool)
    for j in range(X.shape[1]):
        unexplained = correlation[j:, j] - factor[j:, :j] @ factor[j, :j]
        redundant[j] = unexplained[0] < 1e-9
        if not redundant[j]:
            factor[j:, j] = unexplained / np.sqrt(unexplained[0])
    return redundant
