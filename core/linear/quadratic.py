"""Newton's inner problem: minimise g·(b − θ) + ½(b − θ)ᵀH(b − θ) + Σ l1·|b| over b."""

from contextlib import suppress

import numpy as np
from scipy.linalg import lapack

from core import progress
from core.arrays import Floats
from core.compiled import interpretable, vectorised_kernel


def solve_positive(hessian: Floats, right: Floats) -> Floats:
    """H⁻¹·right by Cholesky, with as little damping as makes a singular H solvable."""
    diagonal = np.maximum(hessian.diagonal(), 1e-14)
    for damping in (1e-13, 1e-10, 1e-7, 1e-4, 1e-1):
        damped = hessian.copy()
        damped.flat[:: len(damped) + 1] = diagonal * (1 + damping)
        # NumPy's Cholesky: SciPy's has a BLAS of its own, and the two sets of threads would fight.
        with suppress(np.linalg.LinAlgError):
            return np.asarray(lapack.dpotrs(np.linalg.cholesky(damped).T, right)[0])
    return np.asarray(right / diagonal)


@interpretable
@vectorised_kernel
def coordinate_descent(
    hessian: Floats, slope: Floats, b: Floats, l1: Floats, tolerance: float, sweeps: int
) -> bool:
    """Soft-threshold each coordinate in turn, updating `b` and its `slope`. True if settled."""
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
    """Jump to the optimum for the present signs, dropping any coefficient that reaches zero."""
    for _ in range(20):
        support = np.flatnonzero((b != 0) | (l1 == 0))
        progress.pulse()
        start = b[support]
        rows = hessian[support]
        step = -solve_positive(rows[:, support], slope[support] + l1[support] * np.sign(start))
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
    if not l1.any():
        return theta - solve_positive(hessian, gradient)
    b, slope = theta.copy(), gradient.copy()
    # Coordinate descent finds the signs quickly, but crawls when columns are correlated.
    for _ in range(10):
        if coordinate_descent(hessian, slope, b, l1, tolerance, 30):
            break
        _solve_on_support(hessian, slope, b, l1)
    return b
