"""Newton's steps along the path of a narrow two-class problem, where NumPy's overhead dominates.

A kernel takes them without safeguards, and `minimise` takes over where they fail. Many points meet
the tolerance, so the steps are the same whether or not they are compiled yet, and no choice among
them is left to rounding.
"""

from contextlib import suppress

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import interpretable, interpreted, vectorised_kernel
from core.linear.kernels import dot
from core.linear.penalties import ElasticNet
from core.linear.problem import Problem

MOST_COLUMNS, MOST_STEPS = 64, 40
MOST_VALUES = 400_000  # beyond these, BLAS is as quick
POOR_STEP = 0.03  # it leaves more than this share of the violation
LONGEST_STEP = 2.0  # on standardised columns
ROUNDING = 1e-12  # of the terms of a sum


class PathSolver:
    """Makes the fits along one problem's path, with one Hessian for as many as it suits."""

    def __init__(self, problem: Problem) -> None:
        columns = np.ascontiguousarray(problem.design().T)
        weights = np.ones(problem.rows) if problem.weights is None else problem.weights
        self._rows = columns, problem.targets[0], weights / problem.rows
        self._kept = np.zeros(problem.rows), np.zeros((len(columns), len(columns)))

    @staticmethod
    def suits(problem: Problem) -> bool:
        columns = len(problem.mean)
        is_small = columns <= MOST_COLUMNS and problem.rows * columns <= MOST_VALUES
        return problem.outputs == 1 and is_small and bool(problem.varies.all())

    def solve(self, start: Floats, penalty: ElasticNet, tolerance: float) -> Floats | None:
        """Returns a θ that is optimal within `tolerance`, or None if the steps fail."""
        (theta,), (l1,), (l2,) = start.copy(), penalty.l1, penalty.l2
        if _newton_or_plain(*self._rows, *self._kept, theta, l1, l2, tolerance):
            return np.asarray(theta[None])
        self._kept[0].fill(0)
        return None


@vectorised_kernel
def _newton(
    columns: Floats,
    y: Floats,
    shares: Floats,
    curvatures: Floats,
    hessian: Floats,
    theta: Floats,
    l1: Floats,
    l2: Floats,
    tolerance: float,
) -> bool:
    """Moves `theta` in place, and returns whether it converged.

    `curvatures` are the rows' at an earlier θ, or zeros, and are renewed only after a poor step.
    `hessian` holds the entries that have been worked out from them, and NaN elsewhere.
    """
    gradient, signs = np.zeros(len(theta)), np.zeros(len(theta))
    slope, free = np.zeros(len(theta)), np.zeros(len(theta), np.intp)
    factor, before = np.zeros((len(theta), len(theta))), np.inf if curvatures.any() else -1.0
    for _ in range(MOST_STEPS):
        h, errors = _probabilities_and_errors(columns, y, shares, theta)
        for j in range(len(theta)):
            gradient[j] = dot(columns[j], errors) + l2[j] * theta[j]
        unsettled, strongest, entering = _violations(theta, gradient, l1)
        if max(unsettled, strongest) <= tolerance:
            return True
        if unsettled > POOR_STEP * before:
            for i in range(len(h)):
                curvatures[i] = shares[i] * h[i] * (1 - h[i])
            hessian.fill(np.nan)
        before, count = max(unsettled, strongest if entering >= 0 else 0.0), 0
        for j in range(len(theta)):
            if theta[j] != 0 or l1[j] == 0 or j == entering:
                signs[j] = 1.0 if (theta[j] or -gradient[j]) > 0 else -1.0
                free[count], slope[count] = j, gradient[j] + l1[j] * signs[j]
                count += 1
        _factor_hessian(columns, curvatures, hessian, l2, free[:count], factor)
        for a in range(count):
            if not factor[a, a] ** 2 > ROUNDING * dot(factor[a, : a + 1], factor[a, : a + 1]):
                return False  # singular, but for rounding
        _solve(factor, slope[:count])
        if not _advance(theta, slope, free[:count], signs, l1):
            return False
    return False


@vectorised_kernel
def _violations(theta: Floats, gradient: Floats, l1: Floats) -> tuple[float, float, int]:
    """Returns the worst violation among nonzero terms and among zeros, and the next to enter or −1.

    A term enters once the others have nearly converged. Any sooner, it may get the wrong sign.
    """
    unsettled, strongest, entering = 0.0, 0.0, -1
    for j, slope in enumerate(gradient):
        if theta[j] != 0:
            unsettled = max(unsettled, abs(slope + (l1[j] if theta[j] > 0 else -l1[j])))
        elif abs(slope) - l1[j] > strongest + ROUNDING * l1[j]:
            strongest, entering = abs(slope) - l1[j], j
    return unsettled, strongest, entering if unsettled < strongest / 10 else -1


@vectorised_kernel
def _advance(theta: Floats, step: Floats, free: Ints, signs: Floats, l1: Floats) -> bool:
    """Subtracts as much of the step as is safe, stopping where a coefficient reaches zero.

    Returns False if the step is not finite.
    """
    share = 1.0
    for place, j in enumerate(free):
        if not np.isfinite(step[place]):
            return False
        share = min(share, LONGEST_STEP / abs(step[place]))
        if l1[j] > 0 and theta[j] * step[place] > 0:
            share = min(share, 1.000001 * theta[j] / step[place])
    for place, j in enumerate(free):
        theta[j] -= share * step[place]
        if l1[j] > 0 and theta[j] * signs[j] < 0:
            theta[j] = 0.0
    return True


@vectorised_kernel
def _probabilities_and_errors(
    columns: Floats, y: Floats, shares: Floats, theta: Floats
) -> tuple[Floats, Floats]:
    """Returns h, and h − y times each row's share of the weight."""
    h, errors = np.zeros(len(y)), np.empty(len(y))
    for j in range(len(theta)):
        coefficient = theta[j]
        if coefficient != 0:
            for i in range(len(y)):
                h[i] += coefficient * columns[j, i]
    for i in range(len(y)):
        errors[i] = np.exp(-h[i])  # in a loop of its own, since it has no SIMD form
    for i in range(len(y)):
        h[i] = 1 / (1 + errors[i])
        errors[i] = shares[i] * (h[i] - y[i])
    return h, errors


@vectorised_kernel
def _factor_hessian(
    columns: Floats, curvatures: Floats, hessian: Floats, l2: Floats, free: Ints, factor: Floats
) -> None:
    """Writes the Hessian's lower Cholesky factor into `factor`. A singular one leaves NaN."""
    for a, j in enumerate(free):
        for b, k in enumerate(free[: a + 1]):
            if np.isnan(hessian[j, k]):
                total = 0.0
                for i in range(len(curvatures)):
                    total += curvatures[i] * columns[j, i] * columns[k, i]
                hessian[j, k] = total
            rest = hessian[j, k] - dot(factor[a, :b], factor[b, :b])
            factor[a, b] = np.sqrt(rest + l2[j]) if a == b else rest / factor[b, b]


@vectorised_kernel
def _solve(factor: Floats, right: Floats) -> None:
    """Replaces `right` by H⁻¹·right, given the Cholesky factor of H."""
    for a in range(len(right)):
        right[a] = (right[a] - dot(factor[a, :a], right[:a])) / factor[a, a]
    for a in range(len(right) - 1, -1, -1):
        right[a] /= factor[a, a]
        for b in range(a):
            right[b] -= factor[a, b] * right[a]


def _plain_probabilities_and_errors(
    columns: Floats, y: Floats, shares: Floats, theta: Floats
) -> tuple[Floats, Floats]:
    h = 1 / (1 + np.exp(-(theta @ columns)))
    return h, shares * (h - y)


def _plain_factor_hessian(
    columns: Floats, curvatures: Floats, _: Floats, l2: Floats, free: Ints, factor: Floats
) -> None:
    hessian = (columns[free] * curvatures) @ columns[free].T + np.diag(l2[free])
    factor[:] = np.nan
    with suppress(np.linalg.LinAlgError):
        factor[: len(free), : len(free)] = np.linalg.cholesky(hessian)


_newton_or_plain = interpretable(
    _newton,
    plain=interpreted(
        _newton,
        dot=np.dot,
        _probabilities_and_errors=_plain_probabilities_and_errors,
        _factor_hessian=_plain_factor_hessian,
    ),
)
