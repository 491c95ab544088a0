"""Finding the header among a file's first rows, whether they came from text or a workbook."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median, mode

from data.reading.missing import MISSING_AMONG_NUMBERS

VALUE = re.compile(r"[\W원]*\d[\d\W_]*([eET][\d\W]+Z?)?[\W원]*")
UNIT = re.compile(r"[(\[].*[)\]]|[-%$€£₩]|[kcmµ°]?[gmlsCF]|years?|days?|units?|[명원톤편세개건]")
LONGEST_PREAMBLE = 50


@dataclass(frozen=True)
class Start:
    """Positions among the rows that are not blank."""

    header: int | None
    first_data: int


@dataclass(frozen=True)
class _Evidence:
    words_above_numbers: int = 0
    numbers: int = 0
    new_labels: int = 0
    known_labels: int = 0

    @property
    def for_names(self) -> int:
        return 2 * (self.words_above_numbers - self.numbers) + self.new_labels - self.known_labels


@dataclass(frozen=True)
class _UsualRow:
    filled: float
    width: int


def looks_like_value(cell: str) -> bool:
    return bool(VALUE.fullmatch(cell))


def find_start(rows: list[list[str]]) -> Start:
    """A row of names has words where its columns hold numbers, and labels that never recur."""
    rows = [[cell.strip() for cell in row] for row in rows]
    body = rows[min(len(rows) // 3, LONGEST_PREAMBLE) :]
    usual = _UsualRow(filled=median(map(_filled, body)), width=mode(map(len, reversed(body))))
    columns = _Columns(rows, body)
    candidates = _candidates(rows, columns, usual)
    if not candidates:
        return Start(None, next((i for i, row in enumerate(rows) if not _is_title(row, usual)), 0))

    def rank(index: int) -> tuple[bool, int, int, int]:
        row = rows[index]
        return not _is_units(row), len(set(row) - {""}), candidates[index].for_names, index

    header = max(candidates, key=rank)
    following = header + 1
    while following < len(rows) - 1 and _continues_header(rows[following], columns):
        following += 1
    return Start(header, following)


def _candidates(
    rows: list[list[str]], columns: "_Columns", usual: _UsualRow
) -> dict[int, _Evidence]:
    """The rows that could be the header, by position."""
    candidates: dict[int, _Evidence] = {}
    data_rows = 0
    for index, row in enumerate(rows[:LONGEST_PREAMBLE]):
        if not _spans_table(row, usual):
            continue
        evidence = columns.evidence(row)
        if evidence.for_names > 0 and (not data_rows or evidence.words_above_numbers):
            candidates[index], data_rows = evidence, 0
        elif evidence == _Evidence() and not candidates and not data_rows:
            candidates[index] = evidence  # nothing to go by, and most files have a header
        elif len(row) >= usual.width and (data_rows := data_rows + 1) == 3:
            break
    # A stray word in an early data row does not make it a header.
    first = next((i for i, row in enumerate(rows) if _spans_table(row, usual)), 0)
    return {
        index: evidence
        for index, evidence in candidates.items()
        if index == first or not evidence.known_labels or evidence.words_above_numbers > 1
    }


class _Columns:
    def __init__(self, rows: list[list[str]], body: list[list[str]]) -> None:
        self._counts = [Counter(column) for column in zip_longest(*rows, fillvalue="")]
        self._numeric, self._repeating = set(), set()
        for position, column in enumerate(zip_longest(*body, fillvalue="")):
            cells = [cell for cell in column if cell not in MISSING_AMONG_NUMBERS]
            if cells and sum(map(looks_like_value, cells)) >= 0.7 * len(cells):
                self._numeric.add(position)
            elif cells and 2 * len(set(cells)) <= len(cells):
                self._repeating.add(position)

    def evidence(self, row: list[str]) -> _Evidence:
        cells = {i: cell for i, cell in enumerate(row) if cell not in MISSING_AMONG_NUMBERS}
        recurs = {i: self._counts[i][cell] > 1 for i, cell in cells.items()}
        numbers = [i for i in cells if i in self._numeric and looks_like_value(cells[i])]
        words = len(self._numeric & cells.keys()) - len(numbers)
        labels = [recurs[i] for i in cells if i in self._repeating]
        if _is_series([cells[i] for i in numbers]) and not any(labels):
            if (words or labels or cells[numbers[0]] == "0") and not all(
                recurs[i] for i in numbers
            ):
                words, numbers = words + len(numbers), []
        return _Evidence(words, len(numbers), labels.count(False), labels.count(True))


def _is_series(cells: list[str]) -> bool:
    """Columns named for years, months, or 0, 1, 2."""
    if len(cells) >= 2 and all(re.fullmatch(r"(19|20)\d\d([-./]\s?\d\d?)?", c) for c in cells):
        return all(a < b for a, b in pairwise(cells))
    if len(cells) >= 3 and all(cell.isdecimal() and len(cell) < 9 for cell in cells):
        steps = {int(b) - int(a) for a, b in pairwise(cells)}
        return len(steps) == 1 and steps.pop() > 0
    return False


def _filled(row: list[str]) -> int:
    return sum(map(bool, row))


def _spans_table(row: list[str], usual: _UsualRow) -> bool:
    return 2 * _filled(row) > usual.filled or (len(row) >= usual.width and not row[0])


def _is_title(row: list[str], usual: _UsualRow) -> bool:
    sparse = len(row) < usual.width or 2 * _filled(row) <= usual.filled
    first = next(cell for cell in row if cell)
    return sparse and first == row[0] and not looks_like_value(first)


def _is_units(row: list[str]) -> bool:
    return 2 * sum(bool(UNIT.fullmatch(cell)) for cell in row) > _filled(row)


def _continues_header(row: list[str], columns: _Columns) -> bool:
    if set(row) <= {"", "-"}:  # units, where no column has any
        return True
    evidence = columns.evidence(row)
    if evidence.numbers or evidence.known_labels or not evidence.words_above_numbers:
        return False
    return evidence.words_above_numbers > 1 or _is_units(row)
