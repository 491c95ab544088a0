"""A column's observed rates by group over all rows, with the widest gap that is not chance."""

from dataclasses import dataclass

import numpy as np

from analysis.cache import cached
from analysis.common.evaluation import against_rest
from analysis.common.model import Model
from analysis.effects.columns import Bins, Cases, bins_of
from core.calibration import observed_rate
from data.dataset import Dataset

MOST_LEVELS, MOST_SHOWN, RANGES, MOST_VALUES = 60, 6, 4, 5
FEWEST_UNITS = 10  # a smaller group's rate would tell of single rows
BLANK, OTHER = -1, -2  # in place of a bin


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
    most = MOST_LEVELS if feature in model.schema.groupings else MOST_VALUES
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
        hidden = _least_telling(groups(None), observed_rate(rows)[0])
        places[np.isin(places, hidden)] = OTHER
    host = None
    # Left out, their outcomes would follow from the totals.
    if is_small(OTHER) and (shown := [each for each in groups(None) if each.bin != OTHER]):
        host = places[places == OTHER] = max(shown, key=lambda group: group.cases).bin
    found = groups(host)
    if bins.names:
        found.sort(key=lambda group: (group.bin == OTHER, -group.rate))
    return Rates(bins=bins, groups=found, contrast=_contrast(found))


def _least_telling(groups: list[Group], overall: float) -> list[int]:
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
    apart = [(high, low) for high in named for low in named if high.interval[0] > low.interval[1]]
    return max(apart, key=lambda pair: pair[0].rate - pair[1].rate, default=None)
