"""What the training rows say of a column: where its curve is taken, and the rates observed."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core import progress
from core.arrays import Array, Floats, Ints
from core.calibration import observed_rate
from core.weighted_statistics import rows_of_cases, tally
from logitlab.features.evaluation.scores import against_rest
from logitlab.kit.model import Model
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.feature import Feature
from logitlab.preparing.schema import Schema, group_value

MOST_LEVELS, BINS, CURVE_POINTS = 12, 10, 25


MOST_RATED_LEVELS, MOST_SHOWN, RANGES, MOST_VALUES = 60, 6, 4, 5
FEWEST_UNITS = 10  # a smaller group's rate would tell of single rows
BLANK, OTHER = -1, -2  # in place of a bin


@dataclass(frozen=True)
class Cases:
    """Distinct rows in order, so that a counted table and its cases written out are alike."""

    source: Floats  # the dataset's own values, since a copy of a million rows takes 160 MB
    rows: Ints
    y: Ints | None  # None without a target
    counts: Ints
    weights: Floats  # counts times sampling weights

    @classmethod
    def of(cls, data: Dataset, places: Ints) -> "Cases":
        rows, ones = data.rows(places), np.ones(len(places), dtype=np.intp)
        counts, weights = (ones if each is None else each for each in (rows.counts, rows.weights))
        return cls(data.values, places, rows.y, counts, weights.astype(float))

    @cached_property
    def values(self) -> Floats:
        return self.source[self.rows]

    def column(self, feature: int) -> Floats:
        return np.asarray(self.source[self.rows, feature])

    def where(self, places: Ints) -> "Cases":
        y = None if self.y is None else self.y[places]
        return Cases(self.source, self.rows[places], y, self.counts[places], self.weights[places])

    def sample(self, most: int) -> "Cases":
        if len(self.rows) <= most:
            return self
        # Drawn at random, one from each stretch: even steps could fall in with a designed table.
        shares = (np.arange(most) + np.random.default_rng(0).random(most)) / most
        places = rows_of_cases(shares * self.weights.sum(), self.weights)
        return replace(self.where(places), counts=np.ones(most, np.intp), weights=np.ones(most))

    @property
    def total(self) -> int:
        return int(self.counts.sum())

    @property
    def shares(self) -> Floats:
        return np.asarray(self.weights / self.weights.sum())


def training_cases(data: Observations) -> Cases:
    rows, counts, weights = _distinct_rows(data)
    y = data.y[rows] if isinstance(data, Dataset) else None
    return Cases(data.values, rows, y, counts, weights)


@cached
def _distinct_rows(data: Observations) -> tuple[Ints, Ints, Floats]:
    """The first of each set of equal training rows, with each set's cases and weight."""
    columns = [*data.values.T, data.strata]
    rows = data.train
    for column in progress.with_checkpoints(reversed(columns), 1):  # lexsort would copy them all
        rows = rows[np.argsort(column[rows], kind="stable")]
    is_new = np.arange(len(rows)) == 0
    for column in progress.with_checkpoints(columns, 1):
        ordered = np.nan_to_num(column[rows], nan=np.inf)
        is_new[1:] |= ordered[1:] != ordered[:-1]
    firsts, alike = rows[is_new], np.cumsum(is_new) - 1
    return firsts, tally(alike, data.counts_of(rows)), tally(alike, data.weights_of(rows))


@dataclass(frozen=True, kw_only=True)
class Bins:
    """A column's cases in groups: a category's commonest levels, or a number's ranges."""

    feature: Feature
    of_case: Array  # −1 for a case in none; small integers, since every column keeps one
    cases: Ints
    points: Floats  # a value that stands for each: its level, or its median
    lows: Floats
    highs: Floats
    names: tuple[str, ...] = ()  # none for a number
    is_exact: bool = True  # each holds one value


def bins_of(cases: Cases, schema: Schema, feature: int, ranges: int, levels: int) -> Bins:
    """A column's bins. A number with over `levels` values is cut into `ranges` of equal size."""
    if feature in schema.groupings:
        return _level_bins(cases, schema, feature, levels)
    x = cases.column(feature)
    present = ~np.isnan(x)
    distinct, place = np.unique(x[present], return_inverse=True)
    sizes = tally(place, cases.counts[present])
    before, starts = np.cumsum(sizes) - sizes, np.arange(len(distinct))
    if len(distinct) > levels:
        _, starts = np.unique((before + sizes / 2) * ranges // sizes.sum(), return_index=True)
    of_case: Array = np.full(len(x), -1, dtype=np.int16)
    of_case[present] = np.searchsorted(starts, place, side="right") - 1
    totals = tally(of_case[present], cases.counts[present])
    return Bins(
        feature=schema.features[feature],
        of_case=of_case,
        cases=totals,
        points=distinct[rows_of_cases(before[starts] + totals // 2, sizes)],
        lows=distinct[starts],
        highs=distinct[np.roll(starts, -1) - 1],
        is_exact=len(starts) == len(distinct),
    )


def _level_bins(cases: Cases, schema: Schema, feature: int, most: int) -> Bins:
    grouping = schema.groupings[feature]
    groups = grouping.group_of[np.nan_to_num(cases.column(feature), nan=-1).astype(np.intp)]
    sizes = tally(groups[groups >= 0], cases.counts[groups >= 0], len(grouping.names))
    kept = np.sort(np.argsort(-sizes, kind="stable")[: min(most, np.count_nonzero(sizes))])
    place = np.full(len(sizes) + 1, -1, dtype=np.int16)
    place[kept] = np.arange(len(kept))
    points = np.array([group_value(schema, feature, group) for group in kept])
    return Bins(
        feature=schema.features[feature],
        of_case=place[groups],
        cases=sizes[kept],
        points=points,
        lows=points,
        highs=points,
        names=tuple(grouping.names[group] for group in kept),
    )


def curve_points(bins: Bins) -> Floats:
    if bins.is_exact:
        return bins.points
    return np.union1d(np.linspace(bins.lows[0], bins.highs[-1], CURVE_POINTS), bins.points)


@dataclass(frozen=True)
class Group:
    bin: int
    cases: int
    rate: float
    interval: tuple[float, float]  # at 95%
    has_others: bool  # a few rows that are too few to show apart


@dataclass(frozen=True, kw_only=True)
class Rates:
    bins: Bins
    groups: list[Group]  # every row is in one
    contrast: tuple[Group, Group] | None  # the higher first; None if chance explains every gap

    @property
    def gap(self) -> float:
        return self.contrast[0].rate - self.contrast[1].rate if self.contrast else 0.0


@cached
def rates_of(data: Dataset, model: Model, feature: int, label: int) -> Rates:
    used = np.concatenate([data.train, data.test])
    rows, values = against_rest(data.rows(used), label), data.values[used, feature]
    most = MOST_RATED_LEVELS if feature in model.schema.groupings else MOST_VALUES
    bins = bins_of(Cases.of(data, used), model.schema, feature, RANGES, most)
    places = np.where(np.isnan(values), BLANK, np.where(bins.of_case < 0, OTHER, bins.of_case))

    def is_small(place: int) -> bool:
        return 0 < rows.where(places == place).units < FEWEST_UNITS

    def groups(host: int | None) -> list[Group]:
        found = []
        for place in sorted(np.unique(places).tolist(), key=lambda each: (each < 0, abs(each))):
            own = rows.where(places == place)
            rate, low, high = observed_rate(own)
            found.append(Group(place, own.cases, rate, (low, high), has_others=place == host))
        return found

    places[np.isin(places, list(filter(is_small, np.unique(places))))] = OTHER
    if bins.names:
        hidden = _bins_to_hide(groups(None), observed_rate(rows)[0])
        places[np.isin(places, hidden)] = OTHER
    host = None
    # Left out, their outcomes would follow from the totals.
    if is_small(OTHER) and (shown := [each for each in groups(None) if each.bin != OTHER]):
        host = places[places == OTHER] = max(shown, key=lambda group: group.cases).bin
    found = groups(host)
    if bins.names:
        found.sort(key=lambda group: (group.bin == OTHER, -group.rate))
    return Rates(bins=bins, groups=found, contrast=_contrast(found))


def _bins_to_hide(groups: list[Group], overall: float) -> list[int]:
    """The bins that there is no room for: those whose rates differ least clearly from the rest."""
    if len(groups) <= MOST_SHOWN + 1:
        return []
    quoted = _contrast(groups) or ()
    named = [group for group in groups if group.bin != OTHER]
    named.sort(key=lambda each: (each not in quoted, -each.cases * (each.rate - overall) ** 2))
    return [group.bin for group in named[MOST_SHOWN:]]


def _contrast(groups: list[Group]) -> tuple[Group, Group] | None:
    """The widest gap between two groups whose intervals do not meet."""
    named = [group for group in groups if group.bin != OTHER]
    pairs = [(high, low) for high in named for low in named if high.interval[0] > low.interval[1]]
    return max(pairs, key=lambda pair: pair[0].rate - pair[1].rate, default=None)
