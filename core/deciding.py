"""What a threshold is worth, and which one is worth most."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from core.arrays import Floats, Ints
from core.ranking import Ranking

DUST = 1e-12  # of the amounts that are added up; a smaller difference is rounding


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
