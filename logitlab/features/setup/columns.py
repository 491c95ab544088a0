"""Each column's role, a summary of its values, and the classes' shares across its values."""

import hashlib
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.weighted_statistics import Counts, Weights, tally
from logitlab.kit import settings as S
from logitlab.kit.setting_types import Setting, Settings
from logitlab.kit.study import choices_of, usual_features
from logitlab.limits.cache import cached
from logitlab.preparing.choices import NONE, kinds
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.preparing.roles import left_out_reasons
from logitlab.reading.column import Column, Kind, LeftOut
from logitlab.reading.labels import Labels
from logitlab.reading.table import Table

BARS, MOST_NAMED, MOST_PARTS = 16, 3, 8
# The roles that one column at most can have. Of two that a column has, the later one is shown.
SPECIAL_ROLES: dict[str, Setting[str | None]] = {
    "time": S.TIME,
    "group": S.GROUP,
    "weight": S.WEIGHTS,
    "count": S.COUNT,
    "trials": S.TRIALS,
    "outcome": S.TARGET,
}


@dataclass(frozen=True, kw_only=True)
class Profile:
    """A summary of a column's values in all of the table's rows."""

    missing: int
    distinct: int = 0  # not of a number
    bars: tuple[int, ...] = ()  # a histogram, or the counts of the commonest levels
    mean: float | None = None  # not of dates
    feature: Feature | None = None  # only of a number or a date
    extent: tuple[float, float] | None = None
    commonest: tuple[tuple[str, float], ...] = ()  # levels, with their shares

    def written(self, *values: float) -> list[str]:
        """Values of a number or a date, as they are shown."""
        assert self.feature
        return [self.feature.shown(value, 4) for value in values]


@dataclass(frozen=True, kw_only=True)
class Role:
    name: str
    kind: Kind
    used: bool  # as a predictor
    special: str | None  # one of SPECIAL_ROLES
    left_out: LeftOut | None  # why it is not a predictor by default

    @property
    def can_predict(self) -> bool:
        return self.special in (None, "group", "time")

    @property
    def shown(self) -> str:
        return self.special or ("predictor" if self.used else "left out")


@dataclass(frozen=True, kw_only=True)
class Outcomes:
    """The rows in use and their classes. Unlike a Dataset's, its key ignores the predictors."""

    key: str
    rows: Ints  # places in the table
    y: Ints
    classes: int
    counts: Counts
    weights: Weights

    @staticmethod
    def of(table: Table, data: Dataset) -> "Outcomes":
        weights = data.weights_of(np.arange(len(data.y)))
        arrays = (data.row_numbers, data.y, data.counts, weights)
        digest = hashlib.sha256(b"|".join(b"" if a is None else a.tobytes() for a in arrays))
        return Outcomes(
            key=digest.hexdigest(),
            rows=table.places_of(data.row_numbers),
            y=data.y,
            classes=len(data.classes),
            counts=data.counts,
            weights=weights,
        )


@dataclass(frozen=True, kw_only=True)
class Breakdown:
    """A column's rows in parts: each category or range, the other categories, and the missing."""

    categories: tuple[str, ...] = ()
    ranges: tuple[tuple[float, float], ...] = ()
    cases: Ints  # (parts,)
    weights: Floats  # (parts, classes)


def special_roles(table: Table, settings: Settings) -> dict[str, str]:
    """The column that has each of SPECIAL_ROLES, if any has."""
    return {
        role: table.column(name).name
        for role, setting in SPECIAL_ROLES.items()
        if (name := settings[setting]) and not (name == NONE and role in ("group", "time"))
    }


def default_predictors(table: Table, settings: Settings) -> tuple[str, ...]:
    """The usual predictors; before there is an outcome, every column that could be one."""
    if settings[S.TARGET]:
        return usual_features(table, settings)
    taken = special_roles(table, settings).values()
    return tuple(n for n, each in table.columns.items() if not each.left_out and n not in taken)


def roles(table: Table, settings: Settings) -> list[Role]:
    choices = choices_of(settings)
    reasons = {name: column.left_out for name, column in table.columns.items()}
    if choices.target:
        reasons = _reasons(table, choices)
    features = choices.features or default_predictors(table, settings)
    used = {table.column(name).name for name in features}
    special = {name: role for role, name in special_roles(table, settings).items()}
    return [
        Role(
            name=name,
            kind=kind,
            used=name in used,
            special=special.get(name),
            left_out=reasons.get(name),
        )
        for name, kind in kinds(table, choices).items()
    ]


_reasons = cached(left_out_reasons)


@cached
def profile(table: Table, name: str, kind: Kind) -> Profile:
    column = table.columns[name]
    if feature := _number_or_date(column, kind):
        return _number_profile(feature, feature.read(column))
    if kind == "category":
        return _level_profile(column.labels)
    return Profile(missing=column.missing, distinct=column.distinct)


def _number_or_date(column: Column, kind: Kind) -> Feature | None:
    """The feature that reads the column as numbers or days; None for labels and unclear dates."""
    if kind == "date" and column.dates.is_readable and column.dates.order:
        return Feature(column.name, is_date=True)
    return Feature.of_numbers(column) if kind == "number" else None


def _number_profile(feature: Feature, values: Floats) -> Profile:
    present = values[~np.isnan(values)]
    if not len(present):
        return Profile(missing=len(values), feature=feature)
    low, high = float(present.min()), float(present.max())
    bins = np.minimum((present - low) / (high - low or 1) * BARS, BARS - 1).astype(np.intp)
    return Profile(
        missing=len(values) - len(present),
        bars=tuple(np.bincount(bins, minlength=BARS).tolist()),
        mean=None if feature.is_date else float(present.mean()),
        feature=feature,
        extent=(low, high),
    )


def _level_profile(labels: Labels) -> Profile:
    rows = np.bincount(labels.codes[labels.codes >= 0], minlength=len(labels.names))
    order = np.argsort(-rows, kind="stable")
    drawn, named = order[:BARS], order[:MOST_NAMED]
    if labels.keys != labels.spelt.keys:  # they have an order of their own, as months do
        drawn, named = np.sort(drawn), np.sort(named)
    return Profile(
        missing=int((labels.codes < 0).sum()),
        distinct=len(order),
        bars=tuple(rows[drawn].tolist()),
        commonest=tuple((labels.names[k], rows[k] / rows.sum()) for k in named),
    )


@cached
def breakdown(table: Table, name: str, kind: Kind, outcomes: Outcomes) -> Breakdown | None:
    """The classes in each of a column's categories or ranges; None for text or unclear dates."""
    column = table.columns[name]
    categories: tuple[str, ...] = ()
    ranges: tuple[tuple[float, float], ...] = ()
    if kind == "category":
        categories, parts = _commonest_categories(column.labels, outcomes.rows)
    elif feature := _number_or_date(column, kind):
        ranges, parts = _ranges(feature.read(column)[outcomes.rows])
    else:
        return None
    size, classes = len(categories or ranges) + 2, outcomes.classes
    weights = tally(parts * classes + outcomes.y, outcomes.weights, size * classes)
    return Breakdown(
        categories=categories,
        ranges=ranges,
        cases=tally(parts, outcomes.counts, size),
        weights=weights.reshape(size, classes).astype(float),
    )


def _commonest_categories(labels: Labels, rows: Ints) -> tuple[tuple[str, ...], Ints]:
    """The commonest categories in their own order, and each row's part of the Breakdown."""
    codes = labels.codes[rows]
    sizes = np.bincount(codes[codes >= 0], minlength=len(labels.names))
    named = np.sort(np.argsort(-sizes, kind="stable")[:MOST_PARTS])
    part_of = np.full(len(sizes) + 1, len(named))
    part_of[named], part_of[-1] = np.arange(len(named)), len(named) + 1
    return tuple(labels.names[code] for code in named), part_of[codes]


def _ranges(values: Floats) -> tuple[tuple[tuple[float, float], ...], Ints]:
    """Ranges with about equally many rows, and each row's part of the Breakdown."""
    distinct, sizes = np.unique(values[~np.isnan(values)], return_counts=True)
    starts = np.arange(len(distinct))
    if len(distinct) > MOST_PARTS:
        # By the rows below each value, so that one as common as 0 can be a range of its own.
        below = np.cumsum(sizes) - sizes
        starts = np.unique(below * MOST_PARTS // sizes.sum(), return_index=True)[1]
    lows, highs = distinct[starts], distinct[np.roll(starts, -1) - 1]
    parts = np.searchsorted(lows, values, side="right") - 1
    ranges = tuple(zip(lows.tolist(), highs.tolist(), strict=True))
    return ranges, np.where(np.isnan(values), len(ranges) + 1, parts)
