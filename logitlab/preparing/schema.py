"""The Schema, which turns features into a model's columns, and reading any table as features."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import compress
from operator import mul

import numpy as np

from core import progress
from core.arrays import Array, Bools, Floats, Ints, row_blocks
from core.linear.filling import DeferredFiller, Filler
from logitlab.limits import jobs
from logitlab.preparing.feature import Feature
from logitlab.preparing.terms import (
    Bend,
    Blank,
    Code,
    Factor,
    Grouping,
    Indicator,
    Term,
    spline_bend,
)
from logitlab.reading.table import Table
from logitlab.text.message import Message

VALUES_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Reading:
    """A table's rows as values of features, with counts by column of the cells that did not fit."""

    values: Floats
    unseen: dict[str, dict[str, int]]  # each level that the schema lacks, and its rows
    blanks: dict[str, int]  # with the cells that could not be read


def read_features(
    features: Sequence[Feature], table: Table, at_zero: Collection[str] = ()
) -> Reading:
    """The table's values of the features, found by name. Those in `at_zero` are set to 0."""
    reading = Reading(np.zeros((table.rows, len(features)), order="F"), {}, {})
    for place, feature in enumerate(features):
        if feature.name in at_zero:
            continue
        column = table.column(feature.name)
        reading.values[:, place] = values = feature.read(column)
        if blanks := int(np.isnan(values).sum()):
            reading.blanks[feature.name] = blanks
        if feature.levels and (new := values == feature.unseen).any():
            reading.unseen[feature.name] = column.labels.tally(new)
    return reading


@dataclass(frozen=True)
class Fills:
    """How a linear model fills blanks. Each factor has its own fill: x² is not x's fill squared."""

    factors: tuple[Factor, ...]  # the filler's columns
    filler: Filler | DeferredFiller

    @property
    def has_predictors(self) -> bool:
        """Whether other features predict a blank. A lone feature's blanks get its mean."""
        return len({factor.feature for factor in self.factors}) > 1


@dataclass(frozen=True, kw_only=True)
class Schema:
    """A model's columns, and all that was learnt from the training rows to compute them."""

    features: tuple[Feature, ...]
    terms: tuple[Term, ...]
    groupings: Mapping[int, Grouping]
    fills: Fills | None = None  # None when blanks are kept
    # For each logged number, what stands in for anything smaller: zero has no logarithm.
    floors: Mapping[int, float] = field(default_factory=dict)
    keeps_blanks: bool
    notes: tuple[Message, ...]

    @property
    def names(self) -> list[str]:
        return [term.name for term in self.terms]

    @property
    def sources(self) -> Ints:
        return np.array([term.feature for term in self.terms], dtype=np.intp)

    @property
    def in_use(self) -> set[int]:
        """The features that have a term."""
        return {place for term in self.terms for place in term.features}

    @property
    def fill_terms(self) -> set[str]:
        """The terms that give blank rows their own intercept and slopes. None is a finding."""
        blank = [term for term in self.terms if term.is_blank]
        sloped = {term.feature for term in blank if len(term.factors) > 1}
        return {term.name for term in blank if term.feature in sloped}

    def sees_blanks(self, feature: int) -> bool:
        """Whether a blank reaches the model as one."""
        filled = feature in self.groupings and self.groupings[feature].fills_blanks
        return self.keeps_blanks and not filled

    @property
    def rows_at_once(self) -> int:
        return min(8192, VALUES_AT_ONCE // max(1, len(self.terms)))

    def keeping(self, kept: Bools, note: Message) -> "Schema":
        return replace(self, terms=tuple(compress(self.terms, kept)), notes=(*self.notes, note))

    def indicators(self, feature: int) -> list[Term]:
        """An indicator term for each group of a category, including its reference."""
        return indicator_terms(self.features[feature], feature, self.groupings[feature])

    def read(self, table: Table) -> Reading:
        return read_features(self.features, table)

    def matrix_bytes(self, rows: int) -> int:
        """Returns the size of `transform`'s matrix, with its bins (trees) or one copy (linear)."""
        return rows * len(self.terms) * (5 if self.keeps_blanks else 16)

    def transform(self, values: Floats, rows: Ints | None = None) -> Array:
        """Model columns in the file's units: float32 with NaN for trees, float64 otherwise."""
        count = len(values) if rows is None else len(rows)
        jobs.check_memory(self.matrix_bytes(count))
        matrix = np.empty((count, len(self.terms)), np.float32 if self.keeps_blanks else np.float64)
        for block in row_blocks(count, self.rows_at_once):
            progress.checkpoint()
            factors = self.factors(values[block if rows is None else rows[block]])
            matrix[block] = self._columns(factors, block.stop - block.start).T
        return matrix

    def factors(self, values: Floats) -> dict[Factor, Array]:
        """What the terms multiply, for each row. A linear model's have their blanks filled."""
        columns = dict(enumerate(values.T.copy()))
        wanted = [factor for term in self.terms for factor in term.factors]
        if self.fills is None or not np.isnan(values).any():
            return self.factors_at(columns, wanted)
        found = self.factors_at(columns, (*wanted, *self.fills.factors))
        known = np.array([found[factor] for factor in self.fills.factors], dtype=float)
        rows = np.flatnonzero(np.isnan(known).any(axis=0))
        if len(rows):
            known[:, rows] = self.fills.filler.fill(known[:, rows].T).T
        return found | dict(zip(self.fills.factors, known, strict=True))

    def factors_at(
        self, columns: Mapping[int, Floats], factors: Iterable[Factor]
    ) -> dict[Factor, Array]:
        """From their features' values, of any shape. A blank stays NaN."""
        found, encoded = dict.fromkeys(factors, np.empty(0)), {}
        for factor in found:
            if factor.feature not in encoded:
                x = self._encoded(factor.feature, columns[factor.feature])
                encoded[factor.feature] = x, np.isnan(x)
            found[factor] = _factor(factor, *encoded[factor.feature])
        return found

    def _encoded(self, feature: int, x: Floats) -> Floats:
        """A category's groups, a logged number's logarithms, or else the values themselves."""
        if feature in self.floors:
            return np.asarray(np.log(np.maximum(x, self.floors[feature])))
        if (grouping := self.groupings.get(feature)) is None:
            return x
        groups = grouping.group_of.astype(float)
        if not grouping.fills_blanks:
            groups[-1] = np.nan
        return groups[np.fmax(x, -1).astype(np.intp)]

    def _columns(self, factors: Mapping[Factor, Array], rows: int) -> Floats:
        columns = np.empty((len(self.terms), rows))
        for column, term in zip(columns, self.terms, strict=True):
            column[:] = product_of(term, factors)
            if term.recoding:
                column[:] = term.recoding.apply(column)
        return columns


def product_of(term: Term, factors: Mapping[Factor, Array]) -> Array:
    return reduce(mul, (factors[factor] for factor in term.factors))


def _factor(factor: Factor, x: Floats, blank: Bools) -> Array:
    if isinstance(factor, Blank):
        return blank
    if isinstance(factor, Indicator):
        return np.where(blank, x, x == factor.group) if blank.any() else np.equal(x, factor.group)
    if isinstance(factor, Code):
        return x
    if isinstance(factor, Bend):
        return np.asarray(spline_bend(x, factor.knots, factor.knot))
    return (x - factor.centre) ** factor.power if factor.centre or factor.power > 1 else x


def indicator_terms(feature: Feature, place: int, grouping: Grouping) -> list[Term]:
    return [
        Term(f"{feature.name}={name}", (Indicator(place, group),))
        for group, name in enumerate(grouping.names)
    ]


def group_value(schema: Schema, feature: int, group: int) -> float:
    """A value that the schema reads as this group."""
    group_of = schema.groupings[feature].group_of
    level = int(np.argmax(group_of == group))
    return np.nan if level == len(group_of) - 1 else float(level)


def column_shares(schema: Schema) -> Floats:
    """(terms, features). A product goes equally to its columns."""
    shares = np.zeros((len(schema.terms), len(schema.features)))
    for row, term in zip(shares, schema.terms, strict=True):
        row[list(term.features)] = 1 / len(term.features)
    return shares
