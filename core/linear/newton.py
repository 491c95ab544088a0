"""The solver: proximal Newton on a working set, and L-BFGS where a Hessian would be too large."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy import optimize
from scipy.linalg import blas

from core import progress
from core.arrays import Bools, Floats
from core.compiled import interpretable, vectorised_kernel
from core.linear.penalties import ElasticNet
from core.linear.problem import Point, Problem
from core.progress import Task

MAX_ITERATIONS = 200
MAX_LBFGS_ITERATIONS = 3000
MAX_DENSE_PARAMETERS = 2100
MAX_HESSIAN_WORK = 4e10
CHEAP_HESSIAN_WORK = 2e6
SAMPLE_ROWS_PER_PARAMETER = 150
# A Hessian costs about one gradient for each 12 parameters, so it is kept for as many steps.
PARAMETERS_PER_STEP, MOST_PATIENCE = 12, 20
# While convergence is fast, a step from within this many tolerances is the last, unchecked.
FINAL_STEP_TOLERANCES = 100

Stop = Literal["converged", "iteration limit", "stalled"]


class PositiveSolver:
    """Solves H·x = right by one Cholesky factor, and by any BFGS corrections made to H since."""

    def __init__(self, hessian: Floats) -> None:
        self._factor = _damped_cholesky(hessian)
        self._corrections: list[tuple[Floats, Floats, float]] = []

    def correct(self, step: Floats, change: Floats) -> None:
        """Takes in a step, and the change that it made to the gradient."""
        self._corrections.append((step, change, float(step @ change)))

    def solve(self, right: Floats) -> Floats:
        """Returns H⁻¹·right, by the two-loop recursion of L-BFGS."""
        shares = []
        for step, change, curvature in reversed(self._corrections):
            shares.append(step.dot(right) / curvature)
            right = right - shares[-1] * change
        solution: Floats = blas.dtrsv(self._factor.T, self._half_solved(right))
        if self._corrections:  # rescaled to the curvature along the last step
            _, change, curvature = self._corrections[-1]
            half = self._half_solved(change)
            solution *= curvature / (half @ half)
        for step, change, curvature in self._corrections:
            solution += step * (shares.pop() - change.dot(solution) / curvature)
        return solution

    def _half_solved(self, right: Floats) -> Floats:
        """Returns L⁻¹·right, where the uncorrected H is L·Lᵀ."""
        return np.asarray(blas.dtrsv(self._factor.T, right, trans=1))


def _damped_cholesky(hessian: Floats) -> Floats:
    """Returns H's lower Cholesky factor, with as little damping as gives a singular H one."""
    diagonal = np.maximum(hessian.diagonal(), 1e-14)
    for damping in (1e-13, 1e-10, 1e-7, 1e-4, 1e-1):
        damped = hessian.copy()
        damped.flat[:: len(damped) + 1] = diagonal * (1 + damping)
        # NumPy's Cholesky: SciPy's has a BLAS of its own, and the two sets of threads would fight.
        with suppress(np.linalg.LinAlgError):
            return np.asarray(np.linalg.cholesky(damped))
    return np.diag(np.sqrt(diagonal))


@interpretable
@vectorised_kernel
def coordinate_descent(
    hessian: Floats, slope: Floats, b: Floats, l1: Floats, tolerance: float, sweeps: int
) -> bool:
    """Soft-thresholds each coordinate, updating `b` and `slope`. Returns whether it converged."""
    for _ in range(sweeps):
        largest = 0.0
        for j in range(len(b)):
            curvature = max(hessian[j, j], 1e-14)
            pull = curvature * b[j] - slope[j]
            change = np.sign(pull) * max(abs(pull) - l1[j], 0.0) / curvature - b[j]
            if change != 0.0:
                b[j] += change
                for k in range(len(b)):
                    slope[k] += change * hessian[j, k]
                largest = max(largest, abs(change) * curvature)
        if largest < tolerance:
            return True
    return False


def _solve_on_support(hessian: Floats, slope: Floats, b: Floats, l1: Floats) -> None:
    """Moves `b` to the optimum for its present signs, dropping any coefficient that reaches 0."""
    for _ in range(20):
        support = np.flatnonzero((b != 0) | (l1 == 0))
        progress.checkpoint()
        start = b[support]
        rows = hessian[support]
        solver = PositiveSolver(rows[:, support])
        step = -solver.solve(slope[support] + l1[support] * np.sign(start))
        crossing = np.flatnonzero((l1[support] > 0) & (start * (start + step) < 0))
        if len(crossing):
            reach = -start[crossing] / step[crossing]
            step *= reach.min()
            step[crossing[reach.argmin()]] = -start[crossing[reach.argmin()]]
        b[support] += step
        slope += step @ rows
        if not len(crossing):
            return


def minimise_quadratic(
    hessian: Floats, gradient: Floats, theta: Floats, l1: Floats, tolerance: float
) -> Floats:
    """Returns the minimum of the quadratic approximation around `theta`, plus the L1 penalty."""
    b, slope = theta.copy(), gradient.copy()
    # Coordinate descent finds the signs quickly, but crawls when columns are correlated.
    for _ in range(10):
        if coordinate_descent(hessian, slope, b, l1, tolerance, 30):
            break
        _solve_on_support(hessian, slope, b, l1)
    return b


@dataclass(frozen=True)
class Solution:
    point: Point
    costs: Floats
    stop: Stop


class Curvature:
    """A Hessian that is kept, and corrected by BFGS, for as long as it gives fast progress.

    On large data it starts in float32 from a sample of rows. The gradient is always exact, so this
    changes the number of steps but never the optimum.
    """

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._matrix = np.zeros((0, 0))
        self._free: Bools | None = None
        self._solver: PositiveSolver | None = None  # for the matrix plus the ridge `_l2`
        self._l2 = np.zeros(0)
        self._age, self._every = 0, _thinning(problem)
        self._precise = self._cheap = False
        self.patience = 0  # the steps for which the Hessian is kept, however poor they are
        self.fast = False  # whether the last step cut the violation to a fraction

    def newton_step(self, point: Point, penalty: ElasticNet, wanted: Bools, worst: float) -> Floats:
        """Returns the step that minimises the quadratic approximation plus the penalty."""
        free = self._cover(point.theta, wanted)
        theta, l1, l2 = point.theta[free], penalty.l1[free], penalty.l2[free]
        slope, step = point.gradient[free] + l2 * theta, np.zeros_like(point.theta)
        if l1.any():
            hessian = self._matrix + np.diag(l2)
            step[free] = minimise_quadratic(hessian, slope, theta, l1, worst / 1e3) - theta
        else:
            if self._solver is None or not np.array_equal(l2, self._l2):
                self._solver, self._l2 = PositiveSolver(self._matrix + np.diag(l2)), l2
            step[free] = -self._solver.solve(slope)
        if len(step) > 1:
            # Softmax ignores a shift common to all classes, so rounding could drift along it.
            unpenalised = (penalty.l1[0] == 0) & (penalty.l2[0] == 0)
            step[:, unpenalised] -= step[:, unpenalised].mean(axis=0)
        return step

    def _cover(self, theta: Floats, wanted: Bools) -> Bools:
        """Makes the Hessian cover at least the wanted parameters, and returns those it covers."""
        rows, size = self._problem.rows, int(wanted.sum())
        cheap = self._cheap = rows * (size**2 + 8 * wanted.shape[1]) < CHEAP_HESSIAN_WORK
        if cheap or self._free is None or (wanted & ~self._free).any():
            # With few parameters, cover them all: one that enters later then needs no new Hessian.
            self._free = wanted
            if not cheap and wanted.size <= max(64, 2 * size):
                self._free = np.ones_like(wanted)
                self._free[:, 1:] = self._problem.varies
            if self._precise or cheap:
                self._matrix, self.patience = self._problem.hessian(theta, self._free), 0
            else:
                self._matrix = self._problem.hessian(
                    theta, self._free, every=self._every, dtype=np.float32
                )
                self._matrix.flat[:: len(self._matrix) + 1] *= 1 + 1e-5
                steps = len(self._matrix) // (PARAMETERS_PER_STEP * self._every)
                self.patience = min(steps, MOST_PATIENCE)
            self._age, self._solver = 0, None
        return self._free

    def learn(self, before: Point, after: Point, *, slow: bool, trusted: bool) -> None:
        """Corrects the Hessian by BFGS, or discards it after a poor step."""
        self.fast = trusted and not slow
        if self._free is None or self._cheap:  # the next step gets a new one anyway
            return
        if not trusted and self._age == 0 and self._every > 1:  # the sample misleads
            self._every, self._free = 1, None
            return
        if not self.fast and self._age >= self.patience:
            self._precise |= self._age == 0 and not trusted
            self._free = None
            return
        step = (after.theta - before.theta)[self._free]
        change = (after.gradient - before.gradient)[self._free]
        expected = self._matrix @ step
        found, foreseen = step @ change, step @ expected
        if min(found, foreseen) > 1e-24:
            both = np.stack([change, expected])
            self._matrix += (both.T / [found, -foreseen]) @ both
            if self._solver:
                self._solver.correct(step, change + self._l2 * step)
        self._age += 1

    def demand_precision(self) -> bool:
        """Asks for a new float64 Hessian from every row. Returns False if the last one was that."""
        could_improve = not self._precise or self._age > 0
        self._precise, self._free = True, None
        return could_improve


def _thinning(problem: Problem) -> int:
    """Returns n such that every nth row is enough for a rough Hessian."""
    if problem.uneven:  # a sample would miss the few rows that decide
        return 1
    return max(1, problem.rows // max(4000, SAMPLE_ROWS_PER_PARAMETER * (len(problem.mean) + 1)))


def minimise_from_scratch(problem: Problem, penalty: ElasticNet, tolerance: float) -> Solution:
    """Minimises from the intercept alone. On large data the first steps use a sample of rows."""
    start, curvature, every = problem.intercept_only(), Curvature(problem), _thinning(problem)
    if every >= 5:
        # A little ridge, because a sample can be separated where the whole is not.
        steadied = replace(penalty, l2=penalty.l2 + 1e-4 * (np.arange(start.shape[1]) > 0))
        start = minimise(problem.thinned(every), steadied, start, 3e-3, curvature).point.theta
    return minimise(problem, penalty, start, tolerance, curvature)


def minimise(
    problem: Problem,
    penalty: ElasticNet,
    start: Floats,
    tolerance: float,
    curvature: Curvature | None = None,
) -> Solution:
    """Steps from `start` until no optimality condition is violated by more than `tolerance`."""
    curvature = curvature or Curvature(problem)
    point = problem.at(start)
    violation = penalty.violation(point.theta, point.gradient)
    costs = [_cost(point, penalty)]
    for iteration in range(MAX_ITERATIONS):
        worst = float(violation.max())
        if worst <= tolerance:
            return Solution(point, np.array(costs), "converged")
        progress.report(Task.FITTING, max(0.0, math.log(worst) / math.log(tolerance)))
        wanted = _working_set(problem, penalty, point.theta, violation)
        if _too_large(problem, penalty, int(wanted.sum())):
            point, more = minimise_lbfgs(problem, penalty, point, tolerance)
            # L-BFGS compares costs, whose rounding hides any gradient much below 1e-8.
            reached = penalty.violation(point.theta, point.gradient).max() <= max(tolerance, 1e-6)
            return Solution(point, np.array(costs + more), "converged" if reached else "stalled")
        step = curvature.newton_step(point, penalty, wanted, worst)
        nearly = (
            worst < FINAL_STEP_TOLERANCES * tolerance
            and np.abs(step).max() < 10 * FINAL_STEP_TOLERANCES * tolerance
        )
        if nearly and curvature.fast:
            last = replace(point, theta=point.theta + step)
            return Solution(last, np.array(costs), "converged")
        found = _line_search(problem, penalty, point, step)
        if found is None:
            if curvature.demand_precision():
                continue
            return Solution(point, np.array(costs), "stalled")
        after, whole_step = found
        violation = penalty.violation(after.theta, after.gradient)
        curvature.learn(point, after, slow=violation.max() > 0.3 * worst, trusted=whole_step)
        if iteration >= 15 + 3 * curvature.patience:
            curvature.demand_precision()
        point = after
        costs.append(_cost(point, penalty))
    return Solution(point, np.array(costs), "iteration limit")


def _cost(point: Point, penalty: ElasticNet) -> float:
    return point.loss + penalty.value(point.theta)


def _too_large(problem: Problem, penalty: ElasticNet, size: int) -> bool:
    """Returns whether a Hessian of this size costs more than the L-BFGS steps it would save."""
    rows = min(problem.rows, SAMPLE_ROWS_PER_PARAMETER * (len(problem.mean) + 1))
    wide_ridge = size > max(500, problem.rows) and penalty.l2.any() and not penalty.l1.any()
    return bool(wide_ridge) or size > MAX_DENSE_PARAMETERS or rows * size**2 > MAX_HESSIAN_WORK


def _working_set(problem: Problem, penalty: ElasticNet, theta: Floats, violation: Floats) -> Bools:
    """Marks the parameters to move: those not held at zero, and the worst violators at zero."""
    wanted = np.asarray((theta != 0) | (penalty.l1 == 0))
    waiting = np.flatnonzero(~wanted & (violation > 0))
    room = max(50, int(wanted.sum()))
    wanted.flat[waiting[np.argsort(-violation.flat[waiting])[:room]]] = True
    wanted[:, 1:] &= problem.varies
    return wanted


def _line_search(
    problem: Problem, penalty: ElasticNet, point: Point, step: Floats
) -> tuple[Point, bool] | None:
    """Halves the step until the cost does not rise.

    Returns the new point and whether the whole step was taken, or None if no step helps.
    """
    cost = _cost(point, penalty)
    rounding = 1e-14 * max(1.0, cost)
    for halvings in range(40):
        trial = problem.at(point.theta + step / 2**halvings)
        if _cost(trial, penalty) <= cost + (rounding if halvings == 0 else -rounding):
            return trial, halvings == 0
    return None


def minimise_lbfgs(
    problem: Problem, penalty: ElasticNet, start: Point, tolerance: float
) -> tuple[Point, list[float]]:
    """Returns the optimum by L-BFGS, and the cost after each iteration.

    With an L1 penalty, θ = θ⁺ − θ⁻ with both ≥ 0. That is smooth, and its bounds give exact zeros.
    """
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
        options={"gtol": tolerance * unit.min() / 2, "ftol": 0, "maxiter": MAX_LBFGS_ITERATIONS},
    )
    return problem.at(theta_of(result.x)), costs
