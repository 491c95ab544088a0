"""Diagnostics of an unpenalised fit: refits without some columns, VIFs and influential rows."""

import numpy as np
from scipy import linalg

from core.arrays import Bools, Floats, Ints, row_blocks
from core.linear.inference import free_parameters
from core.linear.losses import losses_and_probabilities
from core.linear.newton import MAX_DENSE_PARAMETERS, Curvature, minimise
from core.linear.penalties import ElasticNet
from core.linear.problem import Problem
from core.rows import Rows
from core.weighted_statistics import Counts, Weights, cases_in, weighted_moments

TOLERANCE = 1e-9
RIDGE = 1e-7  # separation, and softmax's common shift, leave a Hessian singular


class Refits:
    """Fits on some of the columns, each started from `theta`, the optimum on all of them."""

    def __init__(self, X: Floats, y: Ints, theta: Floats, counts: Counts = None) -> None:
        self._X, self._y, self._counts = X, y, counts
        problem = Problem.of(X, y, len(theta), counts)
        self._theta, self._hessian = problem.in_own_units(theta), None
        if theta.size <= MAX_DENSE_PARAMETERS:
            self._hessian = problem.hessian(self._theta, np.ones(theta.shape, dtype=bool))

    def start(self, kept: Bools) -> Floats:
        """Returns a starting θ for the kept columns, in standardised units: θₖ + Hₖₖ⁻¹·Hₖₒ·θₒ."""
        stays = np.tile(np.append(True, kept), len(self._theta))
        start: Floats = self._theta.ravel()[stays]
        if self._hessian is not None:
            own = self._hessian[np.ix_(stays, stays)] + RIDGE * np.eye(len(start))
            lost = self._hessian[np.ix_(stays, ~stays)] @ self._theta.ravel()[~stays]
            start += np.linalg.solve(own, lost)
        return start.reshape(len(self._theta), -1)

    def deviance(self, kept: Bools) -> float | None:
        """Returns the deviance of the fit on the kept columns, or None if it did not converge."""
        outputs = len(self._theta)
        problem = Problem.of(self._X.compress(kept, axis=1), self._y, outputs, self._counts)
        start = min(self.start(kept), problem.intercept_only(), key=lambda t: problem.at(t).loss)
        curvature = Curvature(problem)
        curvature.demand_precision()  # this near the optimum, a rough Hessian only adds steps
        no_penalty = ElasticNet.of(0, 0, problem.scale, outputs)
        found = minimise(problem, no_penalty, start, TOLERANCE, curvature)
        if found.stop != "converged":
            return None
        return 2 * cases_in(self._y, self._counts) * found.point.loss


def inflation_factors(X: Floats, groups: Ints, weights: Weights = None) -> dict[int, float]:
    """Returns the generalised variance inflation factor of each group of columns.

    That is Fox and Monette's det(own)·det(rest)/det(all), or det(own)·det(own in the inverse).
    """
    weights = np.ones(len(X)) if weights is None else weights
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


def case_influence(X: Floats, sample: Rows, theta: Floats) -> Floats:
    """Returns how many standard errors θ moves, in one Newton step, without one case of each row.

    The errors are those that the likelihood implies. With two classes the move's square is Cook's
    distance times the number of parameters.
    """
    problem = Problem.of(X, sample.y, len(theta), sample.weights)
    own, free = problem.in_own_units(theta), free_parameters(theta, 0)
    classes = free[:, 0]
    size = int(classes.sum())
    information = sample.total_weight * problem.hessian(own, free)
    covariance = linalg.cho_solve(linalg.cho_factor(information), np.eye(len(information)))
    by_class = covariance.reshape(size, theta.shape[1], size, theta.shape[1])
    moves = np.empty(len(X))
    for rows in row_blocks(len(X), max(16, 2**19 // (size**2 * theta.shape[1]))):
        design, targets = problem.design(rows), problem.targets[:, rows]
        p = losses_and_probabilities(problem.logits(own, rows), targets)[1][classes].T
        spread = np.einsum("iklb,ib->ikl", np.tensordot(design, by_class, (1, 1)), design)
        curvature = p[:, :, None] * (np.eye(size) - p[:, None, :])
        residuals = targets[classes].T - p
        if sample.case_weights is not None:
            curvature *= sample.case_weights[rows, None, None]
            residuals *= sample.case_weights[rows, None]
        pull = np.linalg.solve(np.eye(size) - curvature @ spread, residuals[:, :, None])
        moves[rows] = (pull.transpose(0, 2, 1) @ spread @ pull).ravel()
    return np.sqrt(np.maximum(moves, 0))
