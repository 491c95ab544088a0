"""Conditions on rows, such as age>=50: reading them, and finding the rows that meet them."""

import math
import operator
import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Bools, Floats
from logitlab.errors import DataError
from logitlab.preparing.feature import Feature
from logitlab.preparing.labelling import LabelledColumn, Pairs, key_of_text, unlabelled, with_labels
from logitlab.reading.amounts import read_numbers
from logitlab.reading.column import Column
from logitlab.reading.days import typed_day
from logitlab.reading.labels import find_label, key_of_cell, place_of_label
from logitlab.reading.spellings import lone_cell
from logitlab.reading.table import Table
from logitlab.text.lists import quoted
from logitlab.text.message import MINUS, Message, say, verbatim

SIGNS = {"=": "=", "!=": "≠", "<": "<", "<=": "≤", ">": ">", ">=": "≥"}  # as typed, and as shown
TYPED_SIGNS = {shown: typed for typed, shown in SIGNS.items()}
ORDERED = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
SIGN = re.compile(r"(?=(!=|<=|>=|[=<>≠≤≥]))")  # looks ahead, so that it also finds the = of !=


@dataclass(frozen=True)
class Condition:
    """A comparison of a column's cells. It applies to that column in any file."""

    feature: Feature  # reads the cells as numbers, dates or categories
    sign: str
    values: tuple[float, ...]  # as `feature` reads them; none stands for a missing value
    shown_value: str
    labels: Pairs = ()  # if the value is one of them

    @property
    def column(self) -> str:
        return self.feature.name

    @property
    def text(self) -> Message:
        if self.values:
            parts = {"column": self.column, "sign": SIGNS[self.sign], "value": self.shown_value}
            return verbatim("{column} {sign} {value}", **parts)
        if self.sign == "=":
            return say("{column} is missing", column=self.column)
        return say("{column} is not missing", column=self.column)

    def _read(self, column: Column) -> Floats:
        coded = unlabelled(column)
        return self.feature.read(with_labels(coded, self.labels) if self.labels else coded)

    def missing_in(self, column: Column) -> Bools:
        return np.isnan(self._read(column))

    def met_in(self, column: Column) -> Bools:
        """Which rows meet it. A missing value meets no comparison with a value, not even ≠."""
        cells = self._read(column)
        if not self.values:
            return np.asarray(np.isnan(cells) == (self.sign == "="))
        if self.feature.is_date and not self.feature.has_time:
            cells = np.floor(cells)  # so that ≤ 2024-01-31 includes that afternoon
        if self.sign in ORDERED:
            return np.asarray(ORDERED[self.sign](cells, self.values[0]))
        return np.asarray((np.isin(cells, self.values) == (self.sign == "=")) & ~np.isnan(cells))


def splits_of_condition(text: str) -> list[tuple[str, str, str]]:
    """Every way to read the text as column, sign and value, from the shortest column up."""
    return [
        (name, TYPED_SIGNS.get(found[1], found[1]), text[found.end(1) :].strip())
        for found in SIGN.finditer(text)
        if (name := text[: found.start()].strip())
    ]


def column_of_condition(text: str, columns: Collection[str]) -> str | None:
    """The longest of the columns that the text could name; or else its shortest reading."""
    names = [name for name, _, _ in splits_of_condition(text)]
    return next((name for name in reversed(names) if name in columns), names[0] if names else None)


def split_condition(table: Table, text: str) -> tuple[Column, str, str]:
    """The column, sign and value. A name may hold a sign, so the longest that fits is taken."""
    if not (splits := splits_of_condition(text)):
        raise DataError(
            say(
                "Write a condition as COLUMN=VALUE, or with !=, <, <=, > or >=, not {text}.",
                text=quoted(text),
            )
        )
    for name, sign, value in reversed(splits[1:]):
        with suppress(DataError):
            return table.column(name), sign, value
    name, sign, value = splits[0]
    return table.column(name), sign, value


def read_condition(table: Table, text: str) -> Condition:
    """The condition that a text states. One that cannot apply to its column is refused."""
    column, sign, value = split_condition(table, text)
    if sign == "=" and value.startswith("=") and find_label(column.labels.names, value) is None:
        value = value[1:].strip()  # ==, as programmers write it
    if not value and sign not in ORDERED:
        return Condition(_usual_feature(unlabelled(column)), sign, (), "")
    if isinstance(column, LabelledColumn) and value and (found := _on_label(column, sign, value)):
        return found
    column = unlabelled(column)
    compare = _on_amounts if sign in ORDERED or not _usual_feature(column).levels else _on_category
    return compare(column, sign, value, of_some_rows=table.selection is not None)


def holds_dates(column: Column) -> bool:
    return column.kind == "date" and column.dates.is_readable


def has_order(column: Column) -> bool:
    """Whether < and > apply: the column holds dates, or mostly numbers, as 1, 2, 3 and 4+ are."""
    return holds_dates(column) or column.numbers.parsed > column.numbers.word_rows


def _usual_feature(column: Column) -> Feature:
    if column.kind == "number" or holds_dates(column):
        return Feature(column.name, is_date=holds_dates(column))
    return Feature(column.name, column.labels.names, column.labels.keys)


def _on_amounts(column: Column, sign: str, value: str, *, of_some_rows: bool) -> Condition:
    """A comparison of dates or numbers."""
    names = {"column": quoted(column.name), "cell": quoted(value)}
    if holds_dates(column):
        if math.isnan(day := typed_day(value, column.dates.shown_order)):
            raise DataError(say("{column} takes dates such as 2024-01-31, not {cell}.", **names))
        feature = Feature(column.name, is_date=True, has_time=":" in value or day % 1 > 0)
        return Condition(feature, sign, (day,), feature.written(day))
    if sign in ORDERED and not has_order(column):
        raise DataError(
            say("{column} holds categories, so compare it with = or !=.", column=names["column"])
        )
    if not math.isnan(number := _number_in(value, column)):
        return Condition(Feature(column.name), sign, (number,), value)
    if of_some_rows and sign == "!=":  # without the rows that had this word, the rest are numbers
        return _on_category(column, sign, value, of_some_rows=True)
    raise DataError(say("{column} takes numbers, not {cell}.", **names))


def _on_category(column: Column, sign: str, value: str, *, of_some_rows: bool) -> Condition:
    """A comparison of categories. Shared data lacks the category that a ≠ left out."""
    names, keys = column.labels.names, column.labels.keys
    key = key_of_cell(value, _number_in(value, column))
    if key not in keys and find_label(names, value) is None and of_some_rows and sign == "!=":
        names, keys = (*names, value), (*keys, key)
    place = keys.index(key) if key in keys else place_of_label(names, value, column.name)
    return Condition(Feature(column.name, names, keys), sign, (place,), names[place])


def _on_label(column: LabelledColumn, sign: str, value: str) -> Condition | None:
    """A comparison with a label, or with its only code. One of several codes means only itself."""
    label = column.label_of(value)
    if not label or (len(codes := column.codes_of(label)) > 1 and not column.codes_of(value)):
        return None
    if sign in ORDERED:
        code = codes[-1] if sign in ("<=", ">") else codes[0]
        return replace(_on_amounts(column.coded, sign, code, of_some_rows=False), shown_value=label)
    feature = Feature(column.name, (label,), (key_of_text(codes[0]),))
    return Condition(feature, sign, (0,), label, column.pairs)


def _number_in(text: str, column: Column) -> float:
    """The number, written plainly or as the column's cells are; NaN if the text is none."""
    with suppress(ValueError):
        return float(text.replace(MINUS, "-"))
    found = read_numbers(column.name, lone_cell(text), column.mark, lenient=True)
    return float(found.values[0]) if found.parsed else math.nan
