"""Finding the row that the settings pick, applying typed values to it, and searching for rows."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from core.arrays import Bools, Floats
from logitlab.errors import DataError
from logitlab.features.scoring.listing import identifiers, unlabelled_of
from logitlab.features.scoring.scored import new_values
from logitlab.kit import settings as S
from logitlab.kit.plane import typical_row
from logitlab.kit.study import AnyStudy
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.reading.column import ID_NAME, Column
from logitlab.reading.table import Table
from logitlab.text.lists import joined, quoted
from logitlab.text.message import say

Origin = Literal["data", "unlabelled", "new"]
MOST_FOUND = 6


@dataclass(frozen=True, kw_only=True)
class PickedRow:
    values: Floats
    untyped: Floats | None = None  # its values before any were typed, if some were
    wanted: int  # the number that was asked for
    number: int  # 0 for the typical row
    last: int  # the highest number that a row has
    origin: Origin = "data"
    place: int | None = None  # among the data's rows
    label: int | None = None  # None once the values are no real row's, or if it has several
    class_cases: tuple[int, ...] = ()  # how many cases of each class the row stands for
    test_cases: int = 0
    only_blanks_dropped: bool = False  # whether a row can be missing only because of a blank
    lacks_new_file: bool = False  # whether a row of a new file was asked for in vain
    typed: tuple[int, ...] = ()  # the features whose values were replaced
    out_of_range: tuple[int, ...] = ()  # those of them that lie outside the data
    unusable: tuple[str, ...] = ()  # typed values that could not be used

    @property
    def is_past_the_end(self) -> bool:
        return self.wanted > self.last


def picked_row(study: AnyStudy) -> PickedRow:
    """The chosen row. A number past the file's end is refused."""
    row = nearest_row(study)
    if row.is_past_the_end:
        raise DataError(
            say(
                "There is no row {wanted:,}; choose a row up to {last:,}.",
                wanted=row.wanted,
                last=row.last,
            )
        )
    return row


def nearest_row(study: AnyStudy) -> PickedRow:
    """As `picked_row`, but the last row stands in for one past the end."""
    data, settings = study.data, study.settings
    if study.trained and not data.has_rows:
        row = PickedRow(values=study.trained.empty_row, wanted=1, number=1, last=1)
    else:
        row = _new_row(study) or _unlabelled_row(study) or _row_in_use(study)
    read = {text: _typed_value(data, text) for text in settings.names(S.TYPED)}
    typed, values = dict(filter(None, read.values())), row.values.copy()
    values[list(typed)] = list(typed.values())
    return replace(
        row,
        values=values,
        untyped=row.values if typed and data.has_rows else None,
        label=None if typed else row.label,
        lacks_new_file=settings[S.NEW_ROW] is not None and row.origin != "new",
        typed=tuple(typed),
        out_of_range=tuple(j for j in typed if _is_out_of_range(values[j], data.values[:, j])),
        unusable=tuple(text for text, found in read.items() if found is None),
    )


def _new_row(study: AnyStudy) -> PickedRow | None:
    wanted = study.settings[S.NEW_ROW]
    if wanted is None or (values := new_values(study)) is None:
        return None
    number = min(wanted, len(values))
    return PickedRow(
        values=values[number - 1], wanted=wanted, number=number, last=len(values), origin="new"
    )


def _unlabelled_row(study: AnyStudy) -> PickedRow | None:
    rows, wanted = unlabelled_of(study), study.settings[S.ROW]
    if wanted not in rows.row_numbers:
        return None
    values = rows.values[np.searchsorted(rows.row_numbers, wanted)]
    return PickedRow(
        values=values, wanted=wanted, number=wanted, last=_last_row(study), origin="unlabelled"
    )


def _last_row(study: AnyStudy) -> int:
    """The highest row number. Rows that the user added come after the file's."""
    return max(study.table.file_rows, int(study.data.row_numbers[-1]))


def _row_in_use(study: AnyStudy) -> PickedRow:
    """The chosen row of the data, or if it was dropped the next one that was kept."""
    data, settings, last = study.data, study.settings, _last_row(study)
    if not (wanted := settings[S.ROW]):
        return PickedRow(values=typical_row(data), wanted=0, number=0, last=last)
    place = min(int(np.searchsorted(data.row_numbers, wanted)), len(data.values) - 1)
    number = int(data.row_numbers[place])
    own = np.arange(*np.searchsorted(data.row_numbers, [number, number + 1]))
    class_cases = data.class_cases(own) if isinstance(data, Dataset) else np.zeros(0, np.intp)
    return PickedRow(
        values=data.values[place],
        wanted=wanted,
        number=number,
        last=last,
        place=place,
        label=int(class_cases.argmax()) if np.count_nonzero(class_cases) == 1 else None,
        class_cases=tuple(class_cases.tolist()),
        test_cases=data.cases(own[np.isin(own, data.test)]),
        only_blanks_dropped=data.counts is None
        and not (settings[S.DROP_REPEATS] or settings[S.WITHOUT_ROWS] or study.table.selection),
    )


def _is_out_of_range(value: float, column: Floats) -> bool:
    return bool(len(column) and (value < np.fmin.reduce(column) or value > np.fmax.reduce(column)))


def _typed_value(data: Observations, text: str) -> tuple[int, float] | None:
    for index, feature in enumerate(data.features):
        if not text.startswith(f"{feature.name}="):
            continue
        written = text[len(feature.name) + 1 :]
        if not written:
            return index, math.nan
        if written in feature.levels:
            return index, feature.levels.index(written)
        if not feature.levels and (value := feature.typed(written)) is not None:
            return index, value
    return None


def typed_setting_with(
    data: Observations, typed: Sequence[str], values: Mapping[int, float]
) -> tuple[str, ...]:
    """The `typed` setting after some features get new values."""
    merged = dict(filter(None, (_typed_value(data, text) for text in typed))) | dict(values)
    features = data.features
    return tuple(f"{features[j].name}={features[j].written(value)}" for j, value in merged.items())


def find_rows(table: Table, text: str) -> tuple[int, list[tuple[int, str]]]:
    """How many rows match the text; and the first ones' numbers and matching cells.

    Rows match if the text is their identifier; or, if it is none's, if a cell has all of its words.
    """
    hits = {each: _is_cell(each, text) for each in identifiers(table, ())}
    if not any(each.any() for each in hits.values()):
        hits = {each: _has_words(each, text) for each in table.columns.values()}
    cells: dict[int, str] = {}
    for column, found in hits.items():
        numbers = table.row_numbers[found][:MOST_FOUND].tolist()
        cells = {number: table.cell(column, number) for number in numbers} | cells
    return int(np.any(list(hits.values()), axis=0).sum()), sorted(cells.items())[:MOST_FOUND]


def _is_cell(column: Column, text: str) -> Bools:
    return np.asarray(pc.equal(pc.utf8_trim_whitespace(column.text), text.strip()))


def _has_words(column: Column, text: str) -> Bools:
    found = (pc.match_substring(column.text, word, ignore_case=True) for word in text.split())
    return np.asarray(np.all([each.to_numpy() for each in found], axis=0))


def rows_with(table: Table, name: str, cell: str) -> list[int]:
    """The numbers of the rows that have this cell in the named column."""
    if name not in table.columns:
        return []
    return list(table.row_numbers[_is_cell(table.columns[name], cell)].tolist())


def identifier_of(table: Table, number: int) -> list[str]:
    """A column's name and its cell that only this row has; empty if no identifier has one."""
    for column in identifiers(table, ()) if number in table.row_numbers else ():
        cell = str(column.text[int(table.places_of(np.array(number)))].as_py() or "").strip()
        # A running number would be another row's in another file.
        is_lasting = not cell.isdecimal() or ID_NAME.search(column.name)
        if cell and is_lasting and rows_with(table, column.name, cell) == [number]:
            return [column.name, cell]
    return []


def number_of_row(table: Table, text: str) -> int:
    """The number of the one row that `find_rows` finds, or that has the cell COLUMN=VALUE."""
    name, sign, value = text.partition("=")
    if sign and name in table.columns:
        numbers = rows_with(table, name, value)
        count = len(numbers)
    else:
        count, found = find_rows(table, text)
        numbers = [number for number, _ in found]
    if not count:
        raise DataError(say("No row matches {text}.", text=quoted(text)))
    if count > 1:
        raise DataError(
            say(
                "{count:,} rows match {text}, among them rows {numbers}; give one row's number or"
                " identifier.",
                count=count,
                text=quoted(text),
                numbers=joined(map(str, numbers[:MOST_FOUND])),
            )
        )
    return int(numbers[0])
