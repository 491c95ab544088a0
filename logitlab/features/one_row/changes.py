"""The smallest change in each of a row's values that gives it another predicted class."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Bools, Floats, Ints, row_blocks
from core.metrics import predicted_classes
from core.weighted_statistics import tally
from logitlab.kit.model import Model
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Observations

TRIED_AT_ONCE = 64  # of a number's values, evenly spaced by rank
MOST_ROWS = 20_000  # that are searched for a combination of categories
EXPECTED_ROWS = 20  # a combination that chance would give this often, and none has, is impossible


@dataclass(frozen=True)
class ColumnValues:
    """The values that occur in a column, in rising order and without blanks."""

    values: Floats
    ranks: Floats  # the share of the cases below each, with half of its own

    def rank_of(self, value: float) -> float:
        return float(np.interp(value, self.values, self.ranks))

    def origin(self, value: float) -> float:
        """The value that a change is measured from: this one, or for a blank the median."""
        return float(np.interp(0.5, self.ranks, self.values)) if math.isnan(value) else value


@cached
def column_values(data: Observations) -> list[ColumnValues]:
    found = []
    for feature, column in zip(data.features, data.values.T, strict=True):
        known = np.flatnonzero(column < (feature.unseen if feature.levels else np.inf))
        values, which = np.unique(column[known], return_inverse=True)
        cases = tally(which, data.counts_of(known))
        found.append(ColumnValues(values, (np.cumsum(cases) - cases / 2) / max(1, cases.sum())))
    return found


@dataclass(frozen=True, kw_only=True)
class Change:
    feature: int
    value: float
    probabilities: Floats  # of each class, after it
    predicted: int
    distance: float  # the share of the cases between the two values; infinite for a category


def smallest_changes(
    data: Observations, model: Model, row: Floats, threshold: float
) -> list[Change]:
    """A change for each feature that has one among the values that occur, the smallest first.

    A number goes to the nearest such value, and a category to the one that only just does it.
    """
    columns = column_values(data)
    before = int(predicted_classes(model.probabilities(row[None]), threshold)[0])
    tried = {
        j: _first_places(model, row, j, columns[j])
        for j in sorted(model.schema.in_use)
        if len(columns[j].values)
    }
    changes: dict[int, Change] = {}
    while tried:
        points = {j: columns[j].values[places] for j, places in tried.items()}
        for j, p in _probabilities_with(model, row, points).items():
            predicted = predicted_classes(p, threshold)
            places, differs = tried.pop(j), predicted != before
            if data.features[j].levels:
                differs[differs] = [_is_possible(data, row, j, x) for x in points[j][differs]]
            if len(finer := _refined(places, differs)) > len(places):
                tried[j] = finer
            elif differs.any():
                column, is_category = columns[j], bool(data.features[j].levels)
                origin = column.origin(row[j])
                sizes = -p[:, before] if is_category else np.abs(points[j] - origin)
                best = np.where(differs, sizes, np.inf).argmin()
                crossed = abs(column.rank_of(points[j][best]) - column.rank_of(origin))
                changes[j] = Change(
                    feature=j,
                    value=float(points[j][best]),
                    probabilities=p[best],
                    predicted=int(predicted[best]),
                    distance=math.inf if is_category else crossed,
                )
    return sorted(changes.values(), key=lambda each: (round(each.distance, 9), each.feature))


def _is_possible(data: Observations, row: Floats, feature: int, level: float) -> bool:
    """Whether a level can go with the row's other categories, as “pregnant” cannot with “male”."""
    rows = data.values[:: 1 + len(data.values) // MOST_ROWS]
    others = [j for j, each in enumerate(data.features) if each.levels and j != feature]
    alike, has_level = rows[:, others] == row[others], rows[:, feature] == level
    expected = alike.mean(axis=0) * has_level.sum()
    return bool((alike[has_level].any(axis=0) | (expected < EXPECTED_ROWS)).all())


def _first_places(model: Model, row: Floats, feature: int, column: ColumnValues) -> Ints:
    """Every category; or a grid of numbers, and those beside the row's and the model's steps."""
    last = len(column.values) - 1
    if model.schema.features[feature].levels:
        return np.arange(last + 1)
    marks = [column.origin(row[feature]), *model.cuts(row, (feature,)).get(feature, ())]
    # Two on each side, since trees compare in single precision.
    beside = np.searchsorted(column.values, marks)[:, None] + np.arange(-2, 2)
    return np.union1d(_grid(0, last), beside.clip(0, last))


def _grid(first: int, last: int) -> Ints:
    return np.linspace(first, last, TRIED_AT_ONCE).round().astype(np.intp)


def _refined(places: Ints, differs: Bools) -> Ints:
    """The places, with more between any two neighbours of which only one changes the class."""
    edges = np.flatnonzero(differs[1:] != differs[:-1])
    return np.unique(np.concatenate([places, *(_grid(*places[at : at + 2]) for at in edges)]))


def _probabilities_with(model: Model, row: Floats, points: dict[int, Floats]) -> dict[int, Floats]:
    """For each feature, the row's probabilities with that feature alone at each of its points."""
    lengths = [len(each) for each in points.values()]
    features, values = np.repeat(list(points), lengths), np.concatenate(list(points.values()))
    parts = []
    for block in row_blocks(len(values), model.schema.rows_at_once):
        rows = np.tile(row, (len(values[block]), 1))
        rows[np.arange(len(rows)), features[block]] = values[block]
        parts.append(model.probabilities(rows))
    return dict(zip(points, np.split(np.concatenate(parts), np.cumsum(lengths)[:-1]), strict=True))
