"""Firth's logistic regression, which stays finite when the classes are separated."""

import numpy as np
from scipy import linalg

from core import progress
from core.arrays import Floats, Ints, row_blocks
from core.linear.fit import LogisticFit
from core.linear.losses import cross_entropy, sigmoid, sigmoid_derivative
from core.linear.newton import Stop
from core.linear.problem import Problem
from core.progress import Task
from core.weighted_statistics import Weights

MAX_ITERATIONS, ROWS_AT_ONCE = 500, 512
TOLERANCE = 1e-13  # on gᵀH⁻¹g: twice the fall in cost that one more step promises
ROUNDING = 1e-7  # nearly alike columns can hide a fall this small


def fit_firth(X: Floats, y: Ints, weights: Weights = None) -> LogisticFit:
    """Maximises log-likelihood + ½·log det(information) by BFGS. X needs independent columns.

    A row's weight is the number of cases that it is worth.
    """
    problem = Problem.of(X, y, 1, weights)
    cases = np.ones(len(y)) if weights is None else weights.astype(float)
    design = problem.design()
    theta = problem.intercept_only()[0]
    cost, gradient, information = _penalised(design, y, cases, theta)
    costs = [cost]
    stop: Stop = "iteration limit"
    for iteration in range(MAX_ITERATIONS):
        progress.report(Task.FIRTH, iteration / (iteration + 20))
        # Far from the optimum the information changes too fast for BFGS to follow.
        if iteration < 2 or costs[-2] - costs[-1] > 0.5:
            inverse: Floats = np.linalg.inv(information).astype(float)
        step = -inverse @ gradient
        is_stuck = iteration > 0 and costs[-1] >= costs[-2]
        if -gradient @ step < (ROUNDING if is_stuck else TOLERANCE):
            stop = "converged"
            break
        for _ in range(40):
            new_cost, new_gradient, information = _penalised(design, y, cases, theta + step)
            if new_cost <= cost + 1e-12 * max(1.0, abs(cost)):
                break
            step /= 2
        else:
            stop = "stalled"
            break
        inverse = _bfgs_update(inverse, step, new_gradient - gradient)
        theta = theta + step
        cost, gradient = new_cost, new_gradient
        costs.append(cost)
    intercept, coef = problem.in_given_units(theta[None])
    return LogisticFit(float(intercept[0]), coef[0], np.array(costs) / cases.sum(), stop)


def _penalised(
    design: Floats, y: Ints, cases: Floats, theta: Floats
) -> tuple[float, Floats, Floats]:
    """Returns the cost, its gradient Xᵀ(p − y − h(½ − p)) with leverages h, and the information."""
    progress.checkpoint()
    z = design @ theta
    variances = cases * sigmoid_derivative(z)
    blocks = list(row_blocks(len(y), ROWS_AT_ONCE))  # each stays in the CPU's cache
    weighted = (design[rows] * np.sqrt(variances[rows, None]) for rows in blocks)
    information = np.asarray(sum(each.T @ each for each in weighted))
    try:
        root = linalg.cholesky(information, lower=True)
    except linalg.LinAlgError:
        return np.inf, np.zeros_like(theta), information
    whitening = linalg.lapack.dtrtri(root, lower=1)[0].T
    whitened = (design[rows] @ whitening for rows in blocks)
    leverage = variances * np.concatenate([np.vecdot(each, each) for each in whitened])
    p = sigmoid(z)
    cost = (cases * cross_entropy(z, y)).sum() - np.log(root.diagonal()).sum()
    return float(cost), (cases * (p - y) - leverage * (0.5 - p)) @ design, information


def _bfgs_update(inverse: Floats, step: Floats, change: Floats) -> Floats:
    curvature = step @ change
    if curvature <= 0:
        return inverse
    mapped = inverse @ change / curvature
    stretch = (1 + change @ mapped) / curvature
    return (
        inverse + stretch * np.outer(step, step) - np.outer(mapped, step) - np.outer(step, mapped)
    )
