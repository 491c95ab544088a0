"""Starting points for `minimise` on small two-class problems, where NumPy's overhead dominates.

A kernel takes Newton's steps without safeguards. They only move the start, which `minimise` still
checks. Many points pass that check, and the start decides which is returned. So the steps are the
same whether or not they are compiled yet, and no choice among them is left to rounding.
"""

from contextlib import suppress

import numpy as np

from core.arrays import Floats, Ints
from core.compiled import interpretable, interpreted, vectorised_kernel
from core.linear.penalties import ElasticNet
from core.linear.problem import Problem, dot

MOST_COLUMNS, MOST_STEPS = 64, 40
MOST_VALUES = 50_000  # beyond these, BLAS is as quick
LONGEST_STEP = 2.0  # on standardised columns
ROUNDING = 1e-12  # of the terms of a sum


class WarmStarter:
    """Improves the start of each fit along one problem's path."""

    def __init__(self, problem: Problem) -> None:
        self._columns = np.ascontiguousarray(problem.design().T)
        self._y = problem.targets[0]
        weights = np.ones(problem.rows) if problem.weights is None else problem.weights
        self._shares = weights / problem.rows

    @staticmethod
    def suits(problem: Problem) -> bool:
        columns = len(problem.mean)
        is_small = columns <= MOST_COLUMNS and problem.rows * columns <= MOST_VALUES
        return problem.outputs == 1 and is_small and bool(problem.varies.all())

    def improve(self, start: Floats, penalty: ElasticNet, tolerance: float) -> Floats:
        """Returns a θ that is optimal within `tolerance`, or `start` if the steps fail."""
        (theta,), (l1,), (l2,) = start.copy(), penalty.l1, penalty.l2
        converged = _newton_or_plain(self._columns, self._y, self._shares, theta, l1, l2, tolerance)
        return theta[None] if converged else start


@vectorised_kernel
def _newton(
    columns: Floats, y: Floats, shares: Floats, theta: Floats, l1: Floats, l2: Floats, tol: float
) -> bool:
    """Moves `theta` in place, and returns whether it converged.

    The Hessian is reused while the same terms are nonzero.
    """
    gradient, signs = np.zeros(len(theta)), np.zeros(len(theta))
    slope, free = np.zeros(len(theta)), np.zeros(len(theta), np.intp)
    factor, before = np.zeros((len(theta), len(theta))), np.inf
    for _ in range(MOST_STEPS):
        errors, curvatures = _errors_and_curvatures(columns, y, shares, theta)
        for j in range(len(theta)):
            gradient[j] = dot(columns[j], errors) + l2[j] * theta[j]
        worst, entering = _worst_and_entering(theta, gradient, l1)
        if worst <= tol:
            return True
        count, same = 0, worst < before / 10 < np.inf
        for j in range(len(theta)):
            is_free = theta[j] != 0 or l1[j] == 0 or j == entering
            same &= is_free == (signs[j] != 0)
            signs[j] = 0.0
            if is_free:
                signs[j] = 1.0 if (theta[j] or -gradient[j]) > 0 else -1.0
                free[count], slope[count] = j, gradient[j] + l1[j] * signs[j]
                count += 1
        if not same:
            _factor_hessian(columns, curvatures, l2, free[:count], factor)
            for a in range(count):
                if not factor[a, a] ** 2 > ROUNDING * dot(factor[a, : a + 1], factor[a, : a + 1]):
                    return False  # singular, but for rounding
        _solve(factor, slope[:count])
        if not _advance(theta, slope, free[:count], signs, l1):
            return False
        before = worst
    return False


@vectorised_kernel
def _worst_and_entering(theta: Floats, gradient: Floats, l1: Floats) -> tuple[float, int]:
    """Returns the worst violation of optimality, and the term that should enter next or −1.

    A term enters once the others have nearly converged. Any sooner, it may get the wrong sign.
    """
    unsettled, strongest, entering = 0.0, 0.0, -1
    for j, slope in enumerate(gradient):
        if theta[j] != 0:
            unsettled = max(unsettled, abs(slope + (l1[j] if theta[j] > 0 else -l1[j])))
        elif abs(slope) - l1[j] > strongest + ROUNDING * l1[j]:
            strongest, entering = abs(slope) - l1[j], j
    return max(unsettled, strongest), entering if unsettled < strongest / 10 else -1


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
def _errors_and_curvatures(
    columns: Floats, y: Floats, shares: Floats, theta: Floats
) -> tuple[Floats, Floats]:
    """Returns h − y and h(1 − h), each times its row's share of the weight."""
    errors, curvatures = np.zeros(len(y)), np.zeros(len(y))
    for j in range(len(theta)):
        coefficient = theta[j]
        if coefficient != 0:
            for i in range(len(y)):
                errors[i] += coefficient * columns[j, i]
    for i in range(len(y)):
        h = 1 / (1 + np.exp(-errors[i]))
        errors[i], curvatures[i] = shares[i] * (h - y[i]), shares[i] * h * (1 - h)
    return errors, curvatures


@vectorised_kernel
def _factor_hessian(
    columns: Floats, curvatures: Floats, l2: Floats, free: Ints, factor: Floats
) -> None:
    """Writes the Hessian's lower Cholesky factor into `factor`. A singular one leaves NaN."""
    weighted = np.zeros(len(curvatures))
    for a in range(len(free)):
        column = columns[free[a]]
        for i in range(len(column)):
            weighted[i] = curvatures[i] * column[i]
        for b in range(a + 1):
            rest = dot(weighted, columns[free[b]]) - dot(factor[a, :b], factor[b, :b])
            factor[a, b] = np.sqrt(rest + l2[free[a]]) if a == b else rest / factor[b, b]


@vectorised_kernel
def _solve(factor: Floats, right: Floats) -> None:
    """Replaces `right` by H⁻¹·right, given the Cholesky factor of H."""
    for a in range(len(right)):
        right[a] = (right[a] - dot(factor[a, :a], right[:a])) / factor[a, a]
    for a in range(len(right) - 1, -1, -1):
        right[a] /= factor[a, a]
        for b in range(a):
            right[b] -= factor[a, b] * right[a]


def _plain_errors_and_curvatures(
    columns: Floats, y: Floats, shares: Floats, theta: Floats
) -> tuple[Floats, Floats]:
    h = 1 / (1 + np.exp(-(theta @ columns)))
    return shares * (h - y), shares * h * (1 - h)


def _plain_factor_hessian(
    columns: Floats, curvatures: Floats, l2: Floats, free: Ints, factor: Floats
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
        _errors_and_curvatures=_plain_errors_and_curvatures,
        _factor_hessian=_plain_factor_hessian,
    ),
)
