"""Rows in the order of their scores: what each threshold takes, and the ROC area's interval."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from core.arrays import Bools, Floats, Ints
from core.cases import Counts, counts_at, tally


@dataclass(frozen=True)
class Ranking:
    """Tied rows are one step, since no threshold parts them. Step 0 takes nobody."""

    scores: Floats  # the distinct ones, highest first; step k takes the first k
    found: Ints  # the positives taken by each step
    false_alarms: Ints  # and the negatives

    @property
    def positives(self) -> int:
        return int(self.found[-1])

    @property
    def negatives(self) -> int:
        return int(self.false_alarms[-1])

    @property
    def cases(self) -> int:
        return self.positives + self.negatives

    @property
    def prevalence(self) -> float:
        return self.positives / self.cases

    @property
    def has_both_classes(self) -> bool:
        return self.positives > 0 and self.negatives > 0

    @property
    def taken(self) -> Ints:
        return self.found + self.false_alarms

    def steps_at(self, thresholds: Floats | float) -> Ints:
        """A score that equals the threshold is taken."""
        return np.asarray(len(self.scores) - np.searchsorted(self.scores[::-1], thresholds))

    def taken_at(self, threshold: float) -> int:
        return int(self.confusion_at(threshold)[:, 1].sum())

    def share_at(self, threshold: float) -> float:
        return self.taken_at(threshold) / self.cases

    def first_score_past(self, most: int) -> float | None:
        """The highest threshold that takes more cases than this, if any does."""
        step = int(np.searchsorted(self.taken, most, side="right"))
        return float(self.scores[step - 1]) if step <= len(self.scores) else None

    def confusion_at(self, threshold: float) -> Ints:
        step = self.steps_at(threshold)
        tp, fp = self.found[step], self.false_alarms[step]
        return np.array([[self.negatives - fp, fp], [self.positives - tp, tp]])

    def gains(self, shares: Floats | float) -> Floats:
        """The share of the positives in each top share. A tie is parted in proportion."""
        return np.asarray(np.interp(shares, self.taken / self.cases, self.found / self.positives))


def ranking(actual: Bools, scores: Floats, counts: Counts = None) -> Ranking:
    distinct, steps = np.unique(-scores, return_inverse=True)
    found, false_alarms = (
        tally(steps[rows] + 1, counts_at(counts, rows), len(distinct) + 1).cumsum()
        for rows in (actual, ~actual)
    )
    return Ranking(-distinct, found, false_alarms)


def roc_area_interval(ranked: Ranking) -> tuple[float, float] | None:
    """DeLong's, at 95%: area ± z·√(var(V₁)/m + var(V₀)/n), cut off at 0 and 1.

    V₁ is the share of the n negatives that a positive outscores, and V₀ the share of the m
    positives that outscore a negative; a tie counts half. None if they show no spread.
    """
    m, n = ranked.positives, ranked.negatives
    if min(m, n) < 2:
        return None
    positives, negatives = np.diff(ranked.found), np.diff(ranked.false_alarms)
    v1 = 1 - (ranked.false_alarms[1:] - negatives / 2) / n
    v0 = (ranked.found[1:] - positives / 2) / m
    area = positives @ v1 / m
    variance = positives @ (v1 - area) ** 2 / (m - 1) / m
    variance += negatives @ (v0 - area) ** 2 / (n - 1) / n
    if variance == 0:
        return None
    reach = ndtri(0.975) * np.sqrt(variance)
    return max(0.0, float(area - reach)), min(1.0, float(area + reach))
