"""Rows that are alike in every column, and whether chance explains them."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from core.arrays import Array, Bools, Floats, Ints
from logitlab.preparing.shaping import unshaped
from logitlab.reading.column import Column, LeftOut
from logitlab.reading.table import Table, fields_of

FEWEST_REPEATED, LEAST_SHARE = 5, 0.02  # fewer hardly move a score
BEYOND_CHANCE = 3  # times as many as expected, since that is a rough figure

# Every choice about a table prepares it anew, and a large one takes a second to search.
_copied: WeakKeyDictionary[Table, Ints | None] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False, kw_only=True)
class Repeats:
    rows: Ints  # the places of those that repeat an earlier row in every column of the file
    originals: Ints | None  # as `copied_rows` gives them

    def among(self, kept: Bools) -> "Repeats":
        """The repeats among some rows. A condition keeps a repeat only along with its first row."""
        places, originals = np.cumsum(kept) - 1, None
        if self.originals is not None:
            _, firsts, groups = np.unique(
                self.originals[kept], return_index=True, return_inverse=True
            )
            originals = firsts[groups] if len(firsts) < len(groups) else None
        return Repeats(rows=places[self.rows[kept[self.rows]]], originals=originals)


@dataclass(frozen=True, eq=False, kw_only=True)
class Excerpt(Table):
    """Some of a table's columns, with the repeats that were found in all of them."""

    repeats: Repeats


def excerpt(table: Table, repeats: Repeats) -> Excerpt:
    return Excerpt(**fields_of(table, Table), repeats=repeats)


def known_repeats(table: Table) -> Repeats | None:
    """An excerpt's stored repeats, since its own columns are too few to find them again."""
    source = unshaped(table)
    return source.repeats if isinstance(source, Excerpt) else None


def first_occurrences(table: Table) -> Bools:
    """Which rows do not repeat an earlier one in every column."""
    if known := known_repeats(table):
        return ~np.isin(np.arange(table.rows), known.rows)
    groups = groups_of(list(table.columns.values()))
    return np.diff(np.maximum.accumulate(groups), prepend=-1) > 0


def groups_of(columns: list[Column]) -> Ints:
    """A number for each row, the same for rows with the same cells, in order of appearance."""
    rows = len(columns[0].text)
    groups, size = np.zeros(rows, dtype=np.intp), 1
    for column in sorted(columns, key=lambda column: -column.distinct):
        codes = _codes(column)
        width = int(codes.max()) + 1
        if size * width >= 2**62:
            groups = _renumbered(groups)
            if (size := int(groups.max()) + 1) == rows:
                return groups
        groups, size = groups * width + codes, size * width
    return _renumbered(groups)


def unexplained_repeats(table: Table) -> int:
    """How many rows repeat an earlier one in every column; 0 if chance explains them."""
    return 0 if copied_rows(table) is None else int((~first_occurrences(table)).sum())


def copied_rows(table: Table) -> Ints | None:
    """For each row, the first row that it is a copy of, or else itself.

    None if copies are few, or chance explains them. Copies may have been given new row numbers.
    """
    if known := known_repeats(table):
        return known.originals
    if table not in _copied:
        columns = [each for each in table.columns.values() if not _numbers_the_rows(each)]
        _copied[table] = _beyond_chance(columns, table.rows) if columns else None
    return _copied[table]


def _numbers_the_rows(column: Column) -> bool:
    is_identifier = column.left_out in (LeftOut.RUNNING_COUNT, LeftOut.IDENTIFIER_NAME)
    return is_identifier and column.distinct == len(column.text)


def _beyond_chance(columns: list[Column], rows: int) -> Ints | None:
    if rows - max(column.distinct for column in columns) < LEAST_SHARE * rows:
        return None
    groups = groups_of(columns)
    _, firsts, sizes = np.unique(groups, return_index=True, return_counts=True)
    repeated = int((sizes > 1).sum())
    if rows - len(sizes) < LEAST_SHARE * rows or repeated < FEWEST_REPEATED:
        return None
    expected = -np.expm1(-_copies_by_chance(columns, groups, sizes)).sum()
    return firsts[groups] if repeated > BEYOND_CHANCE * expected + FEWEST_REPEATED - 1 else None


def _copies_by_chance(columns: list[Column], groups: Ints, sizes: Ints) -> Floats:
    """For each different row, how many copies chance would give it.

    Columns taken as independent predict too few wherever answers go together. But then rows that
    differ in just one column are common too, which copying does not bring about: the row's value
    of that column should turn up among those near misses at its usual odds.
    """
    one_of_each = np.empty(len(sizes), dtype=np.intp)
    one_of_each[groups] = np.arange(len(groups))
    codes = [_codes(column)[one_of_each] for column in columns if column.distinct]
    whole = np.zeros(len(sizes), dtype=np.uint64)
    for place, own in enumerate(codes):
        whole += _hashes(own, place)
    independent, near = np.full(len(sizes), float(len(groups))), np.zeros(len(sizes))
    for place, own in enumerate(codes):
        share = np.bincount(own, sizes)[own] / len(groups)
        alike = _renumbered(whole - _hashes(own, place))
        misses = np.bincount(alike, sizes)[alike] - sizes
        near = np.maximum(near, misses * share / np.maximum(1 - share, 1e-12))
        independent *= share
    return np.asarray(np.maximum(independent, near))


def _hashes(codes: Array, seed: int) -> Array:
    drawn = np.random.default_rng(seed).integers(2**64, size=codes.max() + 1, dtype=np.uint64)
    return np.asarray(drawn[codes])


def _codes(column: Column) -> Array:
    return np.asarray(pc.dictionary_encode(column.text).combine_chunks().indices)


def _renumbered(keys: Array) -> Ints:
    return np.asarray(pd.factorize(keys)[0])
