"""Rows that the user added, moved or removed. They change a Dataset, never the file."""

import csv
import hashlib
import io
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Ints
from logitlab.errors import DataError
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.preparing.splitting import FEWEST_ROWS_TO_SPLIT
from logitlab.reading.labels import place_of_label
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import say


@dataclass(frozen=True)
class Edit:
    """A change to one row. A row number that the data lacks adds a row."""

    row: int
    cells: tuple[str, ...] = ()  # one for each feature; none to remove the row
    label: str = ""  # the class, unless it stays

    @classmethod
    def read(cls, text: str) -> "Edit":
        """The edit that is written as ROW, or as ROW,CLASS,VALUE… in a line of CSV."""
        row, *rest = next(csv.reader([" ".join(text.splitlines())]))
        if not row.isdecimal() or not 0 < int(row) < 10**9 or len(rest) == 1:
            raise DataError(say("{text} is not a valid row edit.", text=quoted(text)))
        return cls(int(row), tuple(rest[1:]), rest[0] if rest else "")

    def __str__(self) -> str:
        return csv_line([str(self.row), self.label, *self.cells] if self.cells else [str(self.row)])


def csv_line(cells: Sequence[str]) -> str:
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(cells)
    return line.getvalue()


def edited(data: Dataset, columns: Sequence[str], edits: Sequence[Edit]) -> Dataset:
    """The data after the edits, whose cells are in the order of `columns`.

    A row keeps its side of the split, and a new one is a training row.
    """
    if data.counts is not None:
        raise DataError(
            say(
                "Rows with a count or trials column cannot be edited; change the file, or stop"
                " using that column."
            )
        )
    by_row = {edit.row: edit for edit in edits}
    numbers = np.union1d(data.row_numbers, np.array(list(by_row), dtype=np.intp))
    old = np.searchsorted(numbers, data.row_numbers)
    values, y = np.zeros((len(numbers), len(columns))), np.full(len(numbers), -1)
    sources = np.full(len(numbers), -1)
    values[old], y[old], sources[old] = data.values, data.y, np.arange(len(old))
    kept, is_test = np.ones(len(numbers), dtype=bool), np.isin(numbers, data.row_numbers[data.test])
    for place, edit in zip(np.searchsorted(numbers, list(by_row)), by_row.values(), strict=True):
        kept[place] = bool(edit.cells)
        if edit.cells:
            values[place] = _values(data, columns, edit)
        if edit.cells and (edit.label or y[place] < 0):
            y[place] = place_of_label(data.classes, edit.label, data.target)
    is_test = is_test[kept] & (kept.sum() >= FEWEST_ROWS_TO_SPLIT)
    _check_classes(data, y[kept][~is_test])
    digest = hashlib.sha256(repr((columns, edits)).encode()).hexdigest()
    return replace(
        data,
        key=f"{data.key} edited {digest}",
        values=values[kept],
        y=y[kept],
        row_numbers=numbers[kept],
        sampling=data.sampling.at(sources[kept]),
        train=np.flatnonzero(~is_test),
        test=np.flatnonzero(is_test),
        edited_rows=tuple(sorted(by_row)),
    )


def _values(data: Dataset, columns: Sequence[str], edit: Edit) -> list[float]:
    if len(edit.cells) != len(columns):
        raise DataError(say("A row needs a value for each of {columns}.", columns=listed(columns)))
    cells = dict(zip(columns, edit.cells, strict=True))
    return [cell_value(feature, cells[feature.name]) for feature in data.features]


def cell_value(feature: Feature, cell: str) -> float:
    """The feature's value for a typed cell, which is refused if it does not fit."""
    if not cell:
        return np.nan
    if feature.levels:
        return place_of_label(feature.levels, cell, feature.name)
    if (value := feature.typed(cell)) is not None:
        return value
    names = {"column": quoted(feature.name), "cell": quoted(cell)}
    if feature.is_date:
        raise DataError(say("{column} takes dates such as 2024-01-31, not {cell}.", **names))
    raise DataError(say("{column} takes numbers, not {cell}.", **names))


def _check_classes(data: Dataset, y: Ints) -> None:
    rows = np.bincount(y, minlength=len(data.classes))
    if not rows.all():
        raise DataError(
            say(
                "That would leave no training row of the class {label}.",
                label=quoted(data.classes[rows.argmin()]),
            )
        )


def without_rows(data: Dataset, numbers: Sequence[int]) -> Dataset:
    """The data without the rows of these numbers. A counted row takes all its cases with it."""
    kept, notes = ~np.isin(data.row_numbers, numbers), data.notes
    if absent := np.setdiff1d(numbers, data.row_numbers).tolist():
        rows = joined(map(str, absent))
        notes += (say("These rows were to be left out, but are not in use: {rows}.", rows=rows),)
    if not (cases := data.class_cases(data.train[kept[data.train]])).all():
        raise DataError(
            say(
                "Without the rows that are left out, the class {label} has no training row.",
                label=quoted(data.classes[cases.argmin()]),
            )
        )
    places = np.flatnonzero(kept)
    fewer = data.taking(places, np.isin(places, data.test))
    return replace(fewer, key=f"{data.key} without {sorted(numbers)}", notes=notes)
