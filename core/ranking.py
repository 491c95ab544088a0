"""Rows ranked by score: the counts at each threshold, the ROC area, and the best threshold.

A threshold *takes* the rows that it classifies as positive.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Array, Bools, Floats, Ints
from core.rows import Estimate, Rows
from core.weighted_statistics import Weights, counts_at, tally

ROUNDING = 1e-12  # of the amounts that are added up; a smaller difference is rounding


@dataclass(frozen=True)
class Ranking:
    """Cumulative counts of positives and negatives, from the highest score down.

    Tied rows are one step, since no threshold separates them. Step 0 takes no row.
    """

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
        """Returns the step for each threshold. A score that equals the threshold is taken."""
        return np.asarray(len(self.scores) - np.searchsorted(self.scores[::-1], thresholds))

    def taken_at(self, threshold: float) -> float:
        return float(self.taken[self.steps_at(threshold)])

    def share_at(self, threshold: float) -> float:
        return self.taken_at(threshold) / self.cases

    def first_score_past(self, most: float) -> float | None:
        """Returns the highest threshold that takes more than `most` cases, if any does."""
        step = int(np.searchsorted(self.taken, most, side="right"))
        return float(self.scores[step - 1]) if step <= len(self.scores) else None

    def confusion_at(self, threshold: float) -> Array:
        step = self.steps_at(threshold)
        tp, fp = self.found[step], self.false_alarms[step]
        return np.array([[self.false_alarms[-1] - fp, fp], [self.found[-1] - tp, tp]])

    def gains(self, shares: Floats | float) -> Floats:
        """Returns the share of all positives in each top share of the cases, interpolating ties."""
        return np.asarray(np.interp(shares, self.taken / self.cases, self.found / self.positives))


def ranking(actual: Bools, scores: Floats, weights: Weights = None) -> Ranking:
    distinct, steps = np.unique(-scores, return_inverse=True)
    found, false_alarms = (
        tally(steps[rows] + 1, counts_at(weights, rows), len(distinct) + 1).cumsum()
        for rows in (actual, ~actual)
    )
    return Ranking(-distinct, found, false_alarms)


def roc_influence(rows: Rows, scores: Floats) -> tuple[float, Floats]:
    """Returns the ROC area, and each row's influence on it (DeLong's terms). Needs both classes.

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
    """Returns a mask for each fold that has both classes; if none has, one mask of all rows."""
    folds = [] if rows.folds is None else [rows.folds == k for k in np.unique(rows.folds)]
    return [own for own in folds if np.ptp(rows.y[own])] or [np.ones(len(rows.y), dtype=bool)]


def roc_area(rows: Rows, area: float, influence: Floats) -> Estimate:
    """Returns an area, or a difference of areas, with DeLong's error (Obuchowski's for groups)."""
    error = float(np.sqrt(rows.scatter(influence[:, None])[0, 0]))
    return Estimate(area, error if error > 1e-12 else None)


@dataclass(frozen=True, kw_only=True)
class Worths:
    """The payoff of one case in each cell of the confusion matrix. A cost is negative."""

    tp: float
    fp: float
    fn: float
    tn: float

    @property
    def gain(self) -> float:
        """What is gained by taking a positive instead of leaving it."""
        return self.tp - self.fn

    @property
    def loss(self) -> float:
        """What is lost by taking a negative instead of leaving it."""
        return self.tn - self.fp

    @property
    def are_indifferent(self) -> bool:
        return self.gain == self.loss == 0

    @property
    def break_even(self) -> float | None:
        """The true probability p above which p·gain > (1 − p)·loss, if there is one."""
        return self.loss / (self.gain + self.loss) if min(self.gain, self.loss) > 0 else None


def mean_values(ranked: Ranking, worths: Worths, steps: Ints) -> Floats:
    """Returns the payoff per case at each step: (TP·tp + FP·fp + FN·fn + TN·tn) / cases."""
    tp, fp = ranked.found[steps], ranked.false_alarms[steps]
    fn, tn = ranked.positives - tp, ranked.negatives - fp
    amounts = np.array([tp * worths.tp, fp * worths.fp, fn * worths.fn, tn * worths.tn])
    total = amounts.sum(axis=0)
    return np.where(abs(total) > ROUNDING * abs(amounts).sum(axis=0), total / ranked.cases, 0.0)


@dataclass(frozen=True, kw_only=True)
class Best:
    """The threshold with the highest payoff, and whom it is best to take."""

    threshold: float | None  # None if every candidate takes too many, or nothing is at stake
    take: Literal["some", "nobody", "everybody"]  # "some" only if that beats both others
    beyond: float | None  # a score outside the candidates' range that is a better threshold


def best_threshold(ranked: Ranking, worths: Worths, candidates: Floats, most: float) -> Best:
    """Returns the best of the ascending `candidates` that take at most `most` cases.

    Among equally good ones it picks the middle one, which is furthest from doing worse. If it is
    best to take nobody or everybody, it picks the one at that end.
    """
    if worths.are_indifferent:
        return Best(threshold=None, take="nobody", beyond=None)
    gains, losses = worths.gain * ranked.found, worths.loss * ranked.false_alarms
    payoffs = np.where(ranked.taken <= most, gains - losses, -np.inf)
    rounding = ROUNDING * (abs(gains[-1]) + abs(losses[-1]))
    offered = payoffs[ranked.steps_at(candidates)]
    equals = candidates[np.isfinite(offered) & (offered >= offered.max() - rounding)].tolist()

    outside = (ranked.scores < candidates[0]) | (ranked.scores > candidates[-1])
    unoffered = np.where(outside, payoffs[1:], -np.inf)
    to_beat = max(offered.max(), payoffs[0], payoffs[-1]) + rounding
    beyond = float(ranked.scores[unoffered.argmax()]) if unoffered.max() > to_beat else None

    if beyond is None and payoffs[0] >= max(offered.max(), payoffs[-1]) - rounding:
        return Best(threshold=max(equals, default=None), take="nobody", beyond=None)
    if beyond is None and payoffs[-1] >= offered.max() - rounding:
        return Best(threshold=min(equals), take="everybody", beyond=None)
    return Best(threshold=equals[len(equals) // 2] if equals else None, take="some", beyond=beyond)
