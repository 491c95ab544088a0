"""What was learnt of a model's columns. It applies to any table, and reports what is new."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from core import progress
from core.arrays import Array, Bools, Floats, Ints, row_blocks
from data import memory
from data.feature import Feature
from data.spline import spline_bend
from data.table import Table
from data.terms import Bend, Code, Factor, Grouping, Indicator, Term
from text.message import Message

VALUES_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Reading:
    """A table's rows as a schema's features, with what did not match. Both go by column."""

    values: Floats
    unseen: dict[str, dict[str, int]]  # each level that the schema lacks, and its rows
    unreadable: dict[str, int]  # cells of a number that hold words, and were taken as blank
    blanks: dict[str, int]  # with those


def read_features(
    features: Sequence[Feature], table: Table, at_zero: Collection[str] = ()
) -> Reading:
    """Columns are found by name, and a missing one is refused unless it is `at_zero`."""
    reading = Reading(np.zeros((table.rows, len(features)), order="F"), {}, {}, {})
    for place, feature in enumerate(features):
        if feature.name in at_zero:
            continue
        column = table.column(feature.name)
        reading.values[:, place] = values = feature.read(column)
        if blanks := int(np.isnan(values).sum()):
            reading.blanks[feature.name] = blanks
        if feature.levels and (new := values == feature.unseen).any():
            reading.unseen[feature.name] = column.labels.tally(new)
        elif not feature.levels and column.numbers.word_rows:
            reading.unreadable[feature.name] = column.numbers.word_rows
    return reading


@dataclass(frozen=True, kw_only=True)
class Schema:
    features: tuple[Feature, ...]
    terms: tuple[Term, ...]
    groupings: Mapping[int, Grouping]
    fills: Mapping[int, float]  # a number's stand-in for blanks; empty when blanks are kept
    # For each logged number, what stands in for anything smaller: zero has no logarithm.
    floors: Mapping[int, float] = field(default_factory=dict)
    keeps_blanks: bool
    blank_value: float | None = None  # a number that an opened model takes for a blank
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

    def sees_blanks(self, feature: int) -> bool:
        """Whether a blank reaches the model as one."""
        filled = feature in self.groupings and self.groupings[feature].fills_blanks
        return self.keeps_blanks and not filled

    @property
    def rows_at_once(self) -> int:
        return min(8192, VALUES_AT_ONCE // max(1, len(self.terms)))

    def keeping(self, kept: Bools, note: Message) -> "Schema":
        terms = tuple(term for term, keep in zip(self.terms, kept, strict=True) if keep)
        return replace(self, terms=terms, notes=(*self.notes, note))

    def indicators(self, feature: int) -> list[Term]:
        """One for each group of a category, its reference too."""
        return indicator_terms(self.features[feature], feature, self.groupings[feature])

    def read(self, table: Table) -> Reading:
        return read_features(self.features, table)

    def transform(self, values: Floats, rows: Ints | None = None) -> Array:
        """Model columns in the file's units: float32 with NaN for trees, float64 otherwise."""
        count = len(values) if rows is None else len(rows)
        # With what is made of it: bins for trees, and a copy for a linear model.
        memory.claim(count * len(self.terms) * (5 if self.keeps_blanks else 16))
        matrix = np.empty((count, len(self.terms)), np.float32 if self.keeps_blanks else np.float64)
        for block in row_blocks(count, self.rows_at_once):
            progress.pulse()
            matrix[block] = self._columns(values[block if rows is None else rows[block]].T.copy()).T
        if self.blank_value is not None:
            matrix[matrix == self.blank_value] = np.nan
        return matrix

    def _columns(self, values: Floats) -> Floats:
        blank = np.isnan(values)
        for feature, fill in self.fills.items():
            values[feature, blank[feature]] = fill
        for feature, floor in self.floors.items():
            values[feature] = np.log(np.maximum(values[feature], floor))
        for feature, grouping in self.groupings.items():
            levels = np.where(blank[feature], -1, values[feature]).astype(np.intp)
            values[feature] = grouping.group_of[levels]
            if grouping.fills_blanks:
                blank[feature] = False
        columns = np.empty((len(self.terms), values.shape[1]))
        for column, term in zip(columns, self.terms, strict=True):
            first, *others = term.factors
            column[:] = _factor(first, values)
            for factor in others:
                column *= _factor(factor, values)
            if self.keeps_blanks:
                column[blank[list(term.features)].any(axis=0)] = np.nan
        return columns


def _factor(factor: Factor, values: Floats) -> Array:
    """A category's row of `values` holds its groups, and a logged number's its logarithms."""
    x: Floats = values[factor.feature]
    if isinstance(factor, Indicator):
        return np.asarray(x == factor.group)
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
