"""What an unpenalised fit owes to its columns, and to single rows."""

import numpy as np
from scipy import linalg

from core.arrays import Bools, Floats, Ints, as_weights, row_blocks
from core.cases import Counts, cases_in, weighted_moments
from core.linear.losses import losses_and_probabilities, one_hot, targets_for
from core.linear.newton import minimise
from core.linear.penalties import ElasticNet
from core.linear.problem import Problem

TOLERANCE = 1e-9


def least_deviance(X: Floats, y: Ints, start: Floats, counts: Counts = None) -> float | None:
    """From `start`, rows of [intercept, coefficients]. None if the search did not converge.

    The intercepts are set anew, since they may have made up for columns that are now gone.
    """
    problem = _problem(X, y, len(start), counts)
    cold = problem.intercept_only()
    warm = np.column_stack([cold[:, 0], problem.in_own_units(start)[:, 1:]])
    theta = min(warm, cold, key=lambda each: problem.at(each).loss)
    found = minimise(problem, ElasticNet.of(0, 0, problem.scale, len(start)), theta, TOLERANCE)
    return 2 * cases_in(y, counts) * found.point.loss if found.stop == "converged" else None


def inflation_factors(X: Floats, groups: Ints, counts: Counts = None) -> dict[int, float]:
    """Fox and Monette's det(own)·det(rest)/det(all), which is det(own)·det(own in the inverse)."""
    weights = np.ones(len(X)) if counts is None else counts
    mean, deviation = weighted_moments(X, weights)
    correlation = np.zeros((X.shape[1], X.shape[1]))
    for rows in row_blocks(len(X), 8192):
        block = (X[rows] - mean) / deviation * np.sqrt(weights[rows] / weights.sum())[:, None]
        correlation += block.T @ block
    inverse = np.linalg.inv(correlation)

    def factor(own: Bools) -> float:
        block = np.ix_(own, own)
        return float(np.linalg.det(correlation[block] @ inverse[block]))

    return {group: factor(groups == group) for group in np.unique(groups).tolist()}


def case_influence(X: Floats, y: Ints, theta: Floats, counts: Counts = None) -> Floats:
    """How many standard errors θ moves, by one Newton step, without one case of each row.

    With two classes its square is Cook's distance times the number of parameters.
    """
    problem = _problem(X, y, len(theta), counts)
    own, free = problem.in_own_units(theta), np.ones(theta.shape, dtype=bool)
    if len(theta) > 1:
        free[0] = False
    classes = free[:, 0]
    size = int(classes.sum())
    information = cases_in(y, counts) * problem.hessian(own, free)
    covariance = linalg.cho_solve(linalg.cho_factor(information), np.eye(len(information)))
    by_class = covariance.reshape(size, theta.shape[1], size, theta.shape[1])
    moves = np.empty(len(X))
    for rows in row_blocks(len(X), max(16, 2**19 // (size**2 * theta.shape[1]))):
        design, targets = problem.design(rows), problem.targets[:, rows]
        p = losses_and_probabilities(problem.logits(own, rows), targets)[1][classes].T
        spread = np.einsum("iklb,ib->ikl", np.tensordot(design, by_class, (1, 1)), design)
        curvature = p[:, :, None] * (np.eye(size) - p[:, None, :])
        residuals = targets[classes].T - p
        pull = np.linalg.solve(np.eye(size) - curvature @ spread, residuals[:, :, None])
        moves[rows] = (pull.transpose(0, 2, 1) @ spread @ pull).ravel()
    return np.sqrt(np.maximum(moves, 0))


def _problem(X: Floats, y: Ints, outputs: int, counts: Counts) -> Problem:
    targets = targets_for(y, 2) if outputs == 1 else one_hot(y, outputs)
    return Problem(X, targets, as_weights(counts, len(X)))
