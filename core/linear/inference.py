"""Wald standard errors and likelihood summaries for unpenalised fits."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, special

from core.arrays import Bools, Floats, Ints, as_weights, row_blocks
from core.cases import Counts, cases_in, tally
from core.linear.losses import targets_for
from core.linear.problem import Problem, column_moments


@dataclass(frozen=True)
class Likelihood:
    log_likelihood: float
    null_log_likelihood: float
    parameters: int

    @classmethod
    def of(cls, y: Ints, mean_loss: float, parameters: int, counts: Counts = None) -> "Likelihood":
        totals, cases = tally(y, counts), cases_in(y, counts)
        return cls(-cases * mean_loss, float(totals @ np.log(totals / cases)), parameters)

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
        """McFadden's."""
        return 1 - self.log_likelihood / self.null_log_likelihood


def p_values(z: Floats) -> Floats:
    return np.asarray(2 * special.ndtr(-np.abs(z)))


def standard_errors(
    X: Floats, y: Ints, theta: Floats, reference: int = 0, counts: Counts = None
) -> Floats:
    """Square roots of the inverse information's diagonal, shaped like θ: [intercept, coefficients].

    With several rows of θ, they are the errors of each row minus the reference's.
    """
    problem = Problem(X, targets_for(y, max(2, len(theta))), as_weights(counts, len(X)))
    # Rows of θ in the units of X are this matrix times rows in standardised coordinates.
    to_given = np.diag(np.concatenate([[1.0], 1 / problem.scale]))
    to_given[0, 1:] = -problem.mean / problem.scale
    free = np.ones(theta.shape, dtype=bool)
    if len(theta) > 1:
        free[reference] = False
    standardised = np.column_stack(
        [theta[:, 0] + theta[:, 1:] @ problem.mean, theta[:, 1:] * problem.scale]
    )
    information = cases_in(X, counts) * problem.hessian(standardised, free)
    covariance = linalg.cho_solve(linalg.cho_factor(information), np.eye(len(information)))
    errors = np.zeros(theta.shape)
    blocks = row_blocks(len(covariance), theta.shape[1])
    for row, block in zip(np.flatnonzero(free[:, 0]), blocks, strict=True):
        errors[row] = np.sqrt(((to_given @ covariance[block, block]) * to_given).sum(axis=1))
    return errors


def redundant_columns(X: Floats) -> Bools:
    """Columns that a constant and the columns before them reproduce, by a Cholesky in order."""
    mean, spread = column_moments(X)
    scale = np.where(spread > 0, spread, 1.0)
    correlation = np.zeros((X.shape[1], X.shape[1]))
    for rows in row_blocks(len(X), 8192):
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
