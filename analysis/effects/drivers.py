"""The columns that a model leans on most, each with plain rates by group over all rows."""

from dataclasses import dataclass

import numpy as np

from analysis.effects.averages import Averager
from analysis.effects.columns import Bins, Cases, bins_of
from analysis.effects.curves import ranking
from core.arrays import Floats, Ints
from core.cases import tally
from data.dataset import Dataset

MOST_DRIVERS, MOST_LEVELS, RANGES = 6, 5, 4
LEAST_SHIFT = 0.5  # in percentage points: a column that moves the prediction less is no driver
LEAST_SHARE = 0.03  # of the cases: a smaller group's rate is too unsteady to quote


@dataclass(frozen=True, kw_only=True)
class Driver:
    feature: int
    bins: Bins
    cases: Ints  # in each bin, and last in none of them, if there are such
    rates: Floats
    high: int  # the two groups to quote
    low: int

    @property
    def gap(self) -> float:
        return float(self.rates[self.high] - self.rates[self.low])


def drivers(data: Dataset, averager: Averager, label: int) -> list[Driver]:
    """The model picks them, and the plainest to see comes first."""
    ranked = ranking(data, averager, label)
    counts = np.ones(len(data.y), dtype=np.intp) if data.counts is None else data.counts
    used = np.concatenate([data.train, data.test])
    cases = Cases(data.values, data.y, counts).where(used)
    weighty = [
        feature
        for feature, shift in zip(ranked.features, ranked.points, strict=True)
        if shift >= LEAST_SHIFT
    ]
    found = [
        _driver(cases, bins_of(cases, averager.schema, j, RANGES, MOST_LEVELS), j, label)
        for j in weighty[:MOST_DRIVERS]
    ]
    return sorted(found, key=lambda driver: -driver.gap)


def _driver(cases: Cases, bins: Bins, feature: int, label: int) -> Driver:
    groups = np.where(bins.of_case < 0, len(bins.points), bins.of_case)
    sizes = tally(groups, cases.counts)
    rates = tally(groups, cases.counts * (cases.y == label)) / sizes
    quotable = np.flatnonzero(bins.cases >= LEAST_SHARE * cases.total)
    if len(quotable) < 2:
        quotable = np.arange(len(bins.points))
    return Driver(
        feature=feature,
        bins=bins,
        cases=sizes,
        rates=rates,
        high=int(quotable[rates[quotable].argmax()]),
        low=int(quotable[rates[quotable].argmin()]),
    )
