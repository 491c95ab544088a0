"""Rows in the order of their scores: what each threshold takes, and the ROC area."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Array, Bools, Floats, Ints
from core.cases import Weights, counts_at, tally
from core.rows import Estimate, Rows

DUST = 1e-12  # of the amounts that are added up; a smaller difference is rounding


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


@dataclass(frozen=True, kw_only=True)
class Worths:
    """Of one case with each outcome. A cost is negative."""

    tp: float
    fp: float
    fn: float
    tn: float

    @property
    def gain(self) -> float:
        """From taking a positive instead of leaving it."""
        return self.tp - self.fn

    @property
    def loss(self) -> float:
        """From taking a negative instead of leaving it."""
        return self.tn - self.fp

    @property
    def are_indifferent(self) -> bool:
        return self.gain == self.loss == 0

    @property
    def break_even(self) -> float | None:
        """The true probability p above which p·gain > (1 − p)·loss, if there is one."""
        return self.loss / (self.gain + self.loss) if min(self.gain, self.loss) > 0 else None


def mean_values(ranked: Ranking, worths: Worths, steps: Ints) -> Floats:
    """(TP·tp + FP·fp + FN·fn + TN·tn) / cases, at each step."""
    tp, fp = ranked.found[steps], ranked.false_alarms[steps]
    fn, tn = ranked.positives - tp, ranked.negatives - fp
    amounts = np.array([tp * worths.tp, fp * worths.fp, fn * worths.fn, tn * worths.tn])
    total = amounts.sum(axis=0)
    return np.where(abs(total) > DUST * abs(amounts).sum(axis=0), total / ranked.cases, 0.0)


@dataclass(frozen=True, kw_only=True)
class Best:
    threshold: float | None  # None if every candidate takes too many, or nothing is at stake
    take: Literal["some", "nobody", "everybody"]  # "some" only if that beats both others
    beyond: float | None  # a score outside the candidates' range that is a better threshold


def best_threshold(ranked: Ranking, worths: Worths, candidates: Floats, most: float) -> Best:
    """Of the rising `candidates` that take at most `most` cases.

    Of equally good ones it is the middle one, which is furthest from doing worse; but the end one
    where it is best to take nobody, or everybody.
    """
    if worths.are_indifferent:
        return Best(threshold=None, take="nobody", beyond=None)
    gains, losses = worths.gain * ranked.found, worths.loss * ranked.false_alarms
    merits = np.where(ranked.taken <= most, gains - losses, -np.inf)
    dust = DUST * (abs(gains[-1]) + abs(losses[-1]))
    offered = merits[ranked.steps_at(candidates)]
    equals = candidates[np.isfinite(offered) & (offered >= offered.max() - dust)].tolist()

    outside = (ranked.scores < candidates[0]) | (ranked.scores > candidates[-1])
    unoffered = np.where(outside, merits[1:], -np.inf)
    to_beat = max(offered.max(), merits[0], merits[-1]) + dust
    beyond = float(ranked.scores[unoffered.argmax()]) if unoffered.max() > to_beat else None

    if beyond is None and merits[0] >= max(offered.max(), merits[-1]) - dust:
        return Best(threshold=max(equals, default=None), take="nobody", beyond=None)
    if beyond is None and merits[-1] >= offered.max() - dust:
        return Best(threshold=min(equals), take="everybody", beyond=None)
    return Best(threshold=equals[len(equals) // 2] if equals else None, take="some", beyond=beyond)
