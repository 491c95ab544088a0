"""Turning a click, a drag or a typed table into the settings that hold the edits."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import TypeGuard

import numpy as np

from logitlab.errors import DataError
from logitlab.kit import settings as S
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import AnyStudy, Study, edited_data, unedited
from logitlab.preparing.edits import Edit, csv_line
from logitlab.reading.column import Column
from logitlab.reading.file import read_table
from logitlab.reading.table import Dialect
from logitlab.text.lists import listed
from logitlab.text.message import say

MOST_LISTED = 300
MOST_EDITS = 1000


def can_edit(study: AnyStudy) -> TypeGuard[Study]:
    data = study.data
    return len(data.features) <= 2 and data.counts is None and data.is_for_training


def added(study: Study, values: Mapping[int, float], label: str) -> Changes:
    return _changes_with(study, [Edit(_next_row(study), _cells(study, values), label)])


def moved(study: Study, row: int, values: Mapping[int, float]) -> Changes:
    earlier = _edits(study).get(row, Edit(row))
    return _changes_with(study, [Edit(row, _cells(study, values), earlier.label)])


def removed(study: Study, row: int) -> Changes:
    return _changes_with(study, [Edit(row)])


def lists_all_rows(study: Study) -> bool:
    """Whether the table lists every row. Of larger data it lists only those that were added."""
    return len(study.whole.y) <= MOST_LISTED


def table_text(study: Study) -> str:
    return "\n".join(csv_line(line) for line in _listed_rows(study).values())


def retyped(study: Study, text: str) -> Changes:
    """The changes for the table's new text. Lines that are unchanged stay out of the link."""
    places, listed_rows = defaultdict(list), _listed_rows(study)
    for row, line in listed_rows.items():
        places[line].append(row)
    new = []
    for line in _lines_in(study, text):
        if places[line]:
            places[line].pop(0)
        else:
            new.append(line)
    gone = sorted(row for rows in places.values() for row in rows)
    if len(gone) == len(new):  # they were changed in place
        rows, removals = gone, []
    else:
        rows, removals = [_next_row(study) + n for n in range(len(new))], list(map(Edit, gone))
    changed = [Edit(row, line[:-1], line[-1]) for row, line in zip(rows, new, strict=True)]
    return _changes_with(study, [*removals, *changed])


def _listed_rows(study: Study) -> dict[int, tuple[str, ...]]:
    """By row number: each feature's cell, and then the class."""
    data = edited_data(unedited(study), study.settings)
    shown = np.flatnonzero(lists_all_rows(study) | (data.row_numbers > study.table.file_rows))
    return {
        int(data.row_numbers[place]): (
            *_cells(study, dict(enumerate(data.values[place]))),
            data.classes[data.y[place]],
        )
        for place in shown
    }


def _lines_in(study: Study, text: str) -> list[tuple[str, ...]]:
    """The cells of each line. The text is read as a file is, so spreadsheet cells work too."""
    names = [*study.data.feature_names, study.data.target]
    first, _, others = text.strip("\r\n").partition("\n")
    if all(name in first for name in names):
        text = others
    if not text.strip():
        return []
    columns = list(read_table(text.encode(), Dialect(header_row=0)).columns.values())
    if len(columns) != len(names):
        raise DataError(say("Each line needs {columns}, in that order.", columns=listed(names)))
    numeric = [not (feature.levels or feature.is_date) for feature in study.data.features] + [False]
    return list(zip(*map(_column_cells, columns, numeric), strict=True))


def _column_cells(column: Column, is_number: bool) -> list[str]:
    cells = [cell.strip() for cell in column.text.to_pylist()]
    if not is_number:
        return cells
    pairs = zip(cells, column.numbers.values, strict=True)
    return [cell if np.isnan(value) else f"{value:.12g}" for cell, value in pairs]


def _cells(study: Study, values: Mapping[int, float]) -> tuple[str, ...]:
    return tuple(feature.written(values[j]) for j, feature in enumerate(study.data.features))


def _next_row(study: Study) -> int:
    return max(study.table.file_rows, *_edits(study), 0) + 1


def _edits(study: Study) -> dict[int, Edit]:
    """The edits in force, by row, with their cells in the order of the current features."""
    if not study.data.edited_rows:
        return {}
    columns, edits = study.settings.names(S.EDITED), map(Edit.read, study.settings.names(S.EDITS))
    order = [columns.index(name) for name in study.data.feature_names]
    return {
        edit.row: replace(edit, cells=tuple(edit.cells[j] for j in order)) if edit.cells else edit
        for edit in edits
    }


def _changes_with(study: Study, news: Iterable[Edit]) -> Changes:
    """The changes that add these edits. Edits that the data cannot take are refused."""
    merged = _edits(study) | {edit.row: edit for edit in news}
    edits = [edit for edit in merged.values() if edit.cells or edit.row <= study.table.file_rows]
    if len(edits) > MOST_EDITS:
        raise DataError(
            say("At most {most:,} rows can be edited; upload the table instead.", most=MOST_EDITS)
        )
    changes: Changes = {S.EDITS: tuple(map(str, edits)), S.EDITED: tuple(study.data.feature_names)}
    edited_data(unedited(study), study.settings.changed(changes))
    return changes
