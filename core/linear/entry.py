"""The exact λ at which each column enters a path, which lies between two of the path's own."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy.optimize import brentq

from core import progress
from core.arrays import Bools, Floats
from core.linear.newton import Curvature, minimise
from core.linear.penalties import ElasticNet
from core.linear.problem import Problem
from core.progress import Task

TOLERANCE = 1e-5  # relative to λ
BARRED = 1e6  # an L1 strength that no gradient can overcome


def entry_lambdas(problem: Problem, l1_ratio: float, lams: Floats, thetas: Floats) -> Floats:
    """NaN for a column that never enters. `thetas` is a path in the units of X, by falling λ.

    A column stays at zero while its |gradient| is at most λ·a. With the columns that are still
    to enter barred, that is smooth in λ, so a root finder needs few fits.
    """
    used = np.logical_or.accumulate(thetas[:, :, 1:].any(axis=1))
    entries, curvature = np.where(used[0], lams[0], np.nan), Curvature(problem)
    for index in range(1, len(lams)):
        progress.report(Task.FINDING_ENTRIES, index / len(lams))
        barred, above = ~used[index - 1], lams[index - 1]
        start = problem.in_own_units(thetas[index - 1])
        while (due := used[index] & barred).any():
            search = _Search(problem, curvature, l1_ratio, barred=barred, start=start)
            # A column that is due only later may come and go before one that is due now.
            above, column = search.first_to_enter(used[-1] & barred, due, lams[index], above)
            entries[column], barred[column], start = above, False, search.theta
    return entries


class _Search:
    def __init__(
        self, problem: Problem, curvature: Curvature, l1_ratio: float, barred: Bools, start: Floats
    ) -> None:
        self.problem, self.curvature, self.l1_ratio = problem, curvature, l1_ratio
        self.barred, self.theta = np.append(False, barred), start

    def first_to_enter(
        self, waiting: Bools, due: Bools, below: float, above: float
    ) -> tuple[float, int]:
        pulls = cache(self._pulls)

        def excess(lam: float) -> float:
            return float(pulls(lam)[waiting].max() - lam * self.l1_ratio)

        if excess(above) >= 0:
            lam = above
        elif excess(below) <= 0:
            lam, waiting = below, due
        else:
            lam = brentq(excess, below, above, xtol=TOLERANCE * below)
        return lam, int(np.where(waiting, pulls(lam), -1).argmax())

    def _pulls(self, lam: float) -> Floats:
        """Each column's largest |gradient| at the fit for λ, in the units of X."""
        problem = self.problem
        penalty = ElasticNet.of(lam, self.l1_ratio, problem.scale, problem.outputs)
        penalty = replace(penalty, l1=np.where(self.barred, BARRED, penalty.l1))
        tolerance = max(TOLERANCE * lam * self.l1_ratio / problem.scale.max() / 10, 1e-12)
        self.theta = minimise(problem, penalty, self.theta, tolerance, self.curvature).point.theta
        gradient = problem.at(self.theta).gradient  # the solver's own may predate its last step
        return np.asarray(np.abs(gradient[:, 1:]).max(axis=0) * problem.scale)
