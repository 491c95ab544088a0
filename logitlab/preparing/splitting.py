"""The one splitter: test rows, folds and the rows that early stopping watches all come from it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd

from core.arrays import Bools, Floats, Ints
from core.weighted_statistics import Counts, cases_in, rows_of_cases, tally
from logitlab.text.message import Message, say

FEWEST_ROWS_TO_SPLIT = 30
LATEST_SHARE = 0.25

Split = tuple[Ints, Ints]  # for each row: how many of its cases are fitted, and how many held out


# "all" is for a model that was trained elsewhere, to which no split of ours applies.
Part = Literal["training", "validation", "test", "folds", "latest", "all"]
# Training rows, each scored by a refit of the model that did not see it.
REFITTED: tuple[Part, ...] = ("folds", "latest")

PART_TITLES: dict[Part, Message] = {
    "training": say("Training"),
    "test": say("Test"),
    "folds": say("Held out"),
    "latest": say("Latest rows"),
    "all": say("All rows"),
}
PART_NAMES: dict[Part, Message] = {
    "training": say("training"),
    "validation": say("validation"),
    "test": say("test"),
    "folds": say("held out"),
    "latest": say("latest rows"),
    "all": say("all rows"),
}
PART_ROWS: dict[Part, Message] = {
    "training": say("training rows"),
    "test": say("test rows"),
    "folds": say("held-out rows"),
    "latest": say("latest rows"),
    "all": say("rows"),
}


@dataclass(frozen=True, kw_only=True)
class Splitter:
    """Divides rows into fitted and held-out ones, seeded and stratified by class.

    Every class keeps a fitted row, and a group stays on one side. Without groups, the cases of a
    counted row are divided one by one. With `times`, the held-out rows are the later ones.
    """

    y: Ints
    counts: Counts = None
    groups: Ints | None = None
    times: Floats | None = None  # NaN for a row that is never held out
    seed: int = 0

    def share(self, fraction: float) -> Split:
        """Holds out this share of the cases. Tiny data holds out none."""
        if not fraction or self._cases.sum() < FEWEST_ROWS_TO_SPLIT:
            return self._cases, np.zeros_like(self._cases)
        if self.times is not None:
            held = self._cases * _later(self._group_times(self.times), self._cases, 1 - fraction)
        elif self._divides_rows:
            held = _held_cases(self.y, self._cases, fraction, self.seed)
        else:
            held = self._cases * _held_units(self._unit_classes, fraction, self.seed)[self._units]
        return self._with_every_class(self._cases - held, held)

    def folds(self, count: int) -> Iterator[Split]:
        """`count` splits, or fewer if the rows are few. In time, slices of the later half."""
        if self.times is None:
            return self._usable((self._cases - held, held) for held in self._dealt(count))
        if self.groups is not None:  # a slice can hold every group, and leave none to fit
            return self.latest(count)
        starts = [_later(self.times, self._cases, (count + k) / (2 * count)) for k in range(count)]
        ends = [*starts[1:], np.zeros(len(self.y), dtype=bool)]
        slices = (self._after(start, start & ~end) for start, end in zip(starts, ends, strict=True))
        return self._usable(slices)

    def latest(self, count: int) -> Iterator[Split]:
        """The latest quarter, held out from the earlier rows; with groups, in `count` parts."""
        assert self.times is not None
        late = _later(self.times, self._cases, 1 - LATEST_SHARE)
        parts = [self._cases] if self.groups is None else self._dealt(count)
        return self._usable(self._after(late, late & (part > 0)) for part in parts)

    def _after(self, late: Bools, held: Bools) -> Split:
        """The split that holds out `held`, and fits neither late rows nor held-out groups."""
        fitted = ~late & ~np.isin(self._units, self._units[held])
        return self._cases * fitted, self._cases * held

    def _dealt(self, count: int) -> Iterator[Ints]:
        if self._divides_rows:
            return _dealt_cases(self.y, self._cases, count, self.seed)
        fold_of = _dealt_units(self._unit_classes, count, self.seed)[self._units]
        return (self._cases * (fold_of == fold) for fold in range(fold_of.max() + 1))

    def _usable(self, splits: Iterator[Split]) -> Iterator[Split]:
        whole = (self._with_every_class(*split) for split in splits)
        return ((fitted, held) for fitted, held in whole if held.any())

    def _with_every_class(self, fitted: Ints, held: Ints) -> Split:
        """The split, with the earliest row and its group fitted for any class that had none."""
        for label in np.flatnonzero((tally(self.y, fitted) == 0) & (np.bincount(self.y) > 0)):
            own = np.flatnonzero(self.y == label)
            first = own[0 if self.times is None else np.argmin(self.times[own])]
            returned = self._units == self._units[first]
            fitted, held = np.where(returned, self._cases, fitted), np.where(returned, 0, held)
        return fitted, held

    def _group_times(self, times: Floats) -> Floats:
        """The rank of each row's group by its mean time. Groups that tie get a random order."""
        if self.groups is None:
            return times
        known = np.bincount(self._units, ~np.isnan(times))
        means = np.bincount(self._units, np.nan_to_num(times)) / np.where(known, known, np.nan)
        order = np.lexsort((np.random.default_rng(self.seed).random(len(means)), means))
        return np.asarray(np.where(np.isnan(means), np.nan, np.argsort(order))[self._units])

    @property
    def _divides_rows(self) -> bool:
        return self.counts is not None and self.groups is None

    @cached_property
    def _cases(self) -> Ints:
        return np.ones(len(self.y), dtype=np.intp) if self.counts is None else self.counts

    @cached_property
    def _units(self) -> Ints:
        """Each row's group, or the row itself, numbered from 0."""
        if self.groups is None:
            return np.arange(len(self.y))
        return np.unique(self.groups, return_inverse=True)[1]

    @cached_property
    def _unit_classes(self) -> Ints:
        """Each unit's class to stratify by. A group with several takes the rarest."""
        if self.groups is None:
            return self.y
        classes, totals = np.zeros(self._units.max() + 1, np.intp), tally(self.y, self.counts)
        for label in np.argsort(-totals, kind="stable"):
            classes[self._units[self.y == label]] = label
        # A stratum of one is never held out, which is right only for a class's only group.
        sizes = np.bincount(classes)
        for label in np.flatnonzero(sizes == 1):
            if np.ptp(self._units[self.y == label]):
                classes[classes == label] = sizes.argmax()
        return classes


def _later(times: Floats, cases: Ints, share: float) -> Bools:
    """The rows after the earliest `share` of the cases. Rows of one time stay together."""
    known = ~np.isnan(times)
    distinct, places = np.unique(times[known], return_inverse=True)
    passed = np.cumsum(tally(places, cases[known]))
    if len(distinct) < 2:
        return np.zeros(len(times), dtype=bool)
    return np.asarray(times > distinct[np.abs(passed[:-1] - share * passed[-1]).argmin()])


def _held_size(totals: Ints, fraction: float) -> int:
    """How many to hold out of classes of these sizes; 0 if the classes are too small."""
    movable = int(totals[totals > 1].sum())
    held = max(math.ceil(fraction * movable), int((totals > 1).sum()))
    return held if held <= (movable + 1) // 2 else 0


def _held_units(y: Ints, fraction: float, seed: int) -> Bools:
    """Which units are held out: those of scikit-learn's stratified `train_test_split`.

    Each class is shuffled, and those past its quota of training units are held.
    """
    totals, is_held = np.bincount(y), np.zeros(len(y), dtype=bool)
    if size := _held_size(totals, fraction):
        generator, labels = np.random.RandomState(seed), np.flatnonzero(totals > 1)
        training = _quotas(totals[labels], int(totals[labels].sum()) - size, generator)
        held = _quotas(totals[labels] - training, size, generator)
        for label, first, count in zip(labels, training, held, strict=True):
            is_held[generator.permutation(np.flatnonzero(y == label))[first : first + count]] = True
    return is_held


def _quotas(totals: Ints, size: int, generator: np.random.RandomState) -> Ints:
    """`size` shared out in proportion, by largest remainder. Equal remainders draw lots."""
    remainders, quotas = np.modf(totals / totals.sum() * size)
    for remainder in np.unique(remainders)[::-1]:
        if lacking := size - int(quotas.sum()):
            quotas[generator.permutation(np.flatnonzero(remainders == remainder))[:lacking]] += 1
    return np.asarray(quotas, dtype=np.intp)


def _dealt_units(y: Ints, folds: int, seed: int) -> Ints:
    """Each unit's fold; −1 for a class's only unit.

    Each class in turn is dealt round the folds, and then shuffled. That gives the folds of
    scikit-learn's `StratifiedKFold`, which takes longer to import than a small report to write.
    """
    totals, fold_of = np.bincount(y), np.full(len(y), -1)
    folds = min(folds, int(totals.max()))
    if folds < 2:
        return fold_of
    generator, dealt = np.random.RandomState(seed), 0
    for label in pd.unique(y[totals[y] >= folds]):
        hand = np.sort(np.arange(dealt, dealt + totals[label]) % folds)
        fold_of[y == label] = generator.permutation(hand)
        dealt += totals[label]
    # Rarer classes are dealt out in turn, which leaves some of each in every fitted part.
    rare = np.flatnonzero((totals[y] < folds) & (totals[y] > 1))
    fold_of[rare[np.argsort(y[rare], kind="stable")]] = np.arange(len(rare)) % folds
    return fold_of


def _held_cases(y: Ints, counts: Ints, fraction: float, seed: int) -> Ints:
    totals = tally(y, counts)
    if not (size := _held_size(totals, fraction)):
        return np.zeros_like(counts)
    ends = np.cumsum(np.where(totals > 1, totals, 0))
    quotas = np.diff(np.floor(ends / ends[-1] * size).astype(int), prepend=0)
    quotas = np.minimum(quotas, np.maximum(totals - 1, 0))
    return _drawn_cases(y, counts, quotas, np.random.default_rng(seed))


def _dealt_cases(y: Ints, counts: Ints, folds: int, seed: int) -> Iterator[Ints]:
    totals = tally(y, counts)
    folds = min(folds, int(totals.max()))
    ends = np.cumsum(np.where(totals > 1, totals, 0))
    generator, left = np.random.default_rng(seed), counts
    for fold in range(folds):
        held = _drawn_cases(y, left, np.diff((ends + fold) // folds, prepend=0), generator)
        left = left - held
        yield held


def _drawn_cases(y: Ints, counts: Ints, quotas: Ints, generator: np.random.Generator) -> Ints:
    """Draws each class's quota without replacement, and writes no case out.

    A coin is tossed for each case, and the few too many or too few are then put right at random.
    NumPy's own hypergeometric draw stops at a billion cases.
    """
    drawn = np.zeros_like(counts)
    for label in np.flatnonzero(quotas):
        own = counts[y == label]
        tossed = generator.binomial(own, quotas[label] / own.sum())
        surplus = tossed.sum() - quotas[label]
        pool = np.cumsum(tossed if surplus > 0 else own - tossed)
        cases = generator.choice(pool[-1], abs(surplus), replace=False)
        moved = np.bincount(np.searchsorted(pool, cases, side="right"), minlength=len(own))
        drawn[y == label] = tossed - np.sign(surplus) * moved
    return drawn


def stratified_sample(y: Ints, most: int, counts: Counts = None) -> Ints:
    """About `most` positions, in proportion to the classes but with a few of even the rarest.

    Given `counts` it draws cases, so a position can repeat and each time stands for one case.
    """
    cases = cases_in(y, counts)
    if cases <= most:
        return np.arange(len(y)).repeat(1 if counts is None else counts)
    totals = tally(y, counts)
    floor = min(5, max(1, most // (2 * len(totals))))
    quotas = np.minimum(totals, np.maximum(totals * most // cases, floor))
    generator, drawn = np.random.default_rng(0), []
    for label, quota in enumerate(quotas):
        own = np.flatnonzero(y == label)
        chosen = generator.choice(totals[label], quota, replace=False)
        drawn.append(own[chosen if counts is None else rows_of_cases(chosen, counts[own])])
    return np.sort(np.concatenate(drawn))
