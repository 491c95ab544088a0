"""Rows in the order of their scores: what each threshold takes, and the ROC area."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Bools, Floats, Ints
from core.cases import Weights, counts_at, tally
from core.rows import Estimate, Rows


@dataclass(frozen=True)
class Ranking:
    """Tied rows are one step, since no threshold parts them. Step 0 takes nobody."""

    scores: Floats  # the distinct ones, highest first; step k takes the first k
    found: Array  # the positives taken by each step, by weight
    false_alarms: Array  # and the negatives

    @property
    def positives(self) -> float:
        return float(self.found[-1])

    @property
    def negatives(self) -> float:
        return float(self.false_alarms[-1])

    @property
    def cases(self) -> float:
        return self.positives + self.negatives

    @property
    def prevalence(self) -> float:
        return self.positives / self.cases

    @property
    def has_both_classes(self) -> bool:
        return self.positives > 0 and self.negatives > 0

    @property
    def taken(self) -> Array:
        return self.found + self.false_alarms

    def steps_at(self, thresholds: Floats | float) -> Ints:
        """A score that equals the threshold is taken."""
        return np.asarray(len(self.scores) - np.searchsorted(self.scores[::-1], thresholds))

    def taken_at(self, threshold: float) -> float:
        return float(self.taken[self.steps_at(threshold)])

    def share_at(self, threshold: float) -> float:
        return self.taken_at(threshold) / self.cases

    def first_score_past(self, most: float) -> float | None:
        """The highest threshold that takes more cases than this, if any does."""
        step = int(np.searchsorted(self.taken, most, side="right"))
        return float(self.scores[step - 1]) if step <= len(self.scores) else None

    def confusion_at(self, threshold: float) -> Array:
        step = self.steps_at(threshold)
        tp, fp = self.found[step], self.false_alarms[step]
        return np.array([[self.false_alarms[-1] - fp, fp], [self.found[-1] - tp, tp]])

    def gains(self, shares: Floats | float) -> Floats:
        """The share of the positives in each top share. A tie is parted in proportion."""
        return np.asarray(np.interp(shares, self.taken / self.cases, self.found / self.positives))


def ranking(actual: Bools, scores: Floats, weights: Weights = None) -> Ranking:
    distinct, steps = np.unique(-scores, return_inverse=True)
    found, false_alarms = (
        tally(steps[rows] + 1, counts_at(weights, rows), len(distinct) + 1).cumsum()
        for rows in (actual, ~actual)
    )
    return Ranking(-distinct, found, false_alarms)


def roc_influence(rows: Rows, scores: Floats) -> tuple[float, Floats]:
    """The ROC area of rows with both classes, and how much each row moves it (DeLong's terms).

    The area is the share of the pairs of a positive and a negative that are ranked rightly; a tie
    counts half. Only rows of one fold are paired. Across folds the luck of the split would decide
    between rows that are alike, and always against the model.

    The terms are NaN if a class has a single unit, whose spread cannot be known.
    """
    actual, right, partners = rows.y == 1, np.zeros(len(scores)), np.zeros(len(scores))
    for own in _folds_of(rows):
        ranked = ranking(actual[own], scores[own], counts_at(rows.weights, own))
        step = ranked.steps_at(scores[own])
        below = ranked.negatives - (ranked.false_alarms[step - 1] + ranked.false_alarms[step]) / 2
        above = (ranked.found[step - 1] + ranked.found[step]) / 2
        right[own] = np.where(actual[own], below, above)
        partners[own] = np.where(actual[own], ranked.negatives, ranked.positives)
    weights = actual if rows.weights is None else actual * rows.weights
    pairs = weights @ partners
    area = float(weights @ right / pairs)
    influence = (right - area * partners) / pairs
    for own in (actual, ~actual):
        units = rows.where(own & (partners > 0)).units
        influence[own] *= np.sqrt(units / (units - 1)) if units > 1 else np.nan
    return area, influence


def _folds_of(rows: Rows) -> list[Bools]:
    """The rows of each fold that has both classes; or all rows, if there is no such fold."""
    folds = [] if rows.folds is None else [rows.folds == k for k in np.unique(rows.folds)]
    return [own for own in folds if np.ptp(rows.y[own])] or [np.ones(len(rows.y), dtype=bool)]


def roc_area(rows: Rows, area: float, influence: Floats) -> Estimate:
    """An area, or a difference of areas, with DeLong's error; for groups, as Obuchowski has it."""
    error = float(np.sqrt(rows.scatter(influence[:, None])[0, 0]))
    return Estimate(area, error if error > 1e-12 else None)
