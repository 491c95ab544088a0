"""L-BFGS, for fits with too many parameters to hold a Hessian."""

import numpy as np
from scipy import optimize

from core import progress
from core.arrays import Floats
from core.linear.penalties import ElasticNet
from core.linear.problem import Point, Problem
from core.progress import Task

MAX_ITERATIONS = 3000


def minimise_lbfgs(
    problem: Problem, penalty: ElasticNet, start: Point, tolerance: float
) -> tuple[Point, list[float]]:
    """With L1, θ = θ⁺ − θ⁻, both ≥ 0. That is smooth, and its bounds give exact zeros."""
    shape, sparse = start.theta.shape, bool(penalty.l1.any())
    # A strong ridge would leave the intercepts far flatter than the coefficients.
    unit = 1 / np.sqrt(0.25 + penalty.l2)
    costs: list[float] = []

    def theta_of(flat: Floats) -> Floats:
        parts = flat.reshape(-1, *shape) * unit
        return np.asarray(parts[0] - parts[1] if sparse else parts[0])

    def cost_and_gradient(flat: Floats) -> tuple[float, Floats]:
        theta = theta_of(flat)
        point = problem.at(theta)
        cost = point.loss + np.vdot(penalty.l2 * theta, theta) / 2
        slope = point.gradient + penalty.l2 * theta
        if not sparse:
            return cost, (slope * unit).ravel()
        cost += (flat.reshape(2, *shape) * unit * penalty.l1).sum()
        return cost, (np.stack([penalty.l1 + slope, penalty.l1 - slope]) * unit).ravel()

    def record(intermediate_result: optimize.OptimizeResult) -> None:
        costs.append(float(intermediate_result.fun))
        progress.report(Task.FITTING, len(costs) / (len(costs) + 100))

    first = start.theta / unit
    result = optimize.minimize(
        cost_and_gradient,
        (np.maximum(np.stack([first, -first]), 0) if sparse else first).ravel(),
        jac=True,
        method="L-BFGS-B",
        bounds=optimize.Bounds(0, np.inf) if sparse else None,
        callback=record,
        options={"gtol": tolerance * unit.min() / 2, "ftol": 0, "maxiter": MAX_ITERATIONS},
    )
    return problem.at(theta_of(result.x)), costs
