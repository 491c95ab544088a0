"""Whether a row reads as names or as data, judged by the columns beneath it."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, zip_longest

from logitlab.reading.missing import MISSING_AMONG_NUMBERS

VALUE = re.compile(r"[\W원]*\d[\d\W_]*([eET][\d\W]+Z?)?[\W원]*")

# 12 kg or 1.2K. It is a value only above others of its kind, since 2024년 can name a column.
SUFFIXED = re.compile(r"\W*\d[\d.,]* ?[^\d\s]{1,6}(?: ?[\d,]+[^\d\s]{0,3})?")

PERIOD = re.compile(r"(19|20)\d\d([-./]\s?\d\d?)?")  # a year or a month
UNIT = re.compile(r"[(\[].*[)\]]|[-%$€£₩]|[kcmµ°]?[gmlsCF]|years?|days?|units?|[명원톤편세개건]")


@dataclass(frozen=True)
class Evidence:
    """Counts of a row's cells, by how they compare with the rest of their columns."""

    words_above_numbers: int = 0
    numbers: int = 0
    new_labels: int = 0
    known_labels: int = 0

    @property
    def for_names(self) -> int:
        """A score that is positive if the row reads as names, and not as data."""
        return 2 * (self.words_above_numbers - self.numbers) + self.new_labels - self.known_labels


def looks_like_value(cell: str) -> bool:
    return bool(VALUE.fullmatch(cell))


class ColumnKinds:
    """Which columns of a file's first rows hold numbers, and which hold recurring labels."""

    def __init__(self, rows: list[list[str]], body: list[list[str]]) -> None:
        self._counts = [Counter(column) for column in zip_longest(*rows, fillvalue="")]
        self._numeric, self._suffixed, self._repeating = set(), set(), set()
        for position, column in enumerate(zip_longest(*body, fillvalue="")):
            cells = [cell for cell in column if cell not in MISSING_AMONG_NUMBERS]
            words = [cell for cell in cells if not looks_like_value(cell)]
            if len(set(filter(SUFFIXED.fullmatch, words))) > max(2, len(set(cells)) / 5):
                self._suffixed.add(position)
            if cells and sum(self._is_value(position, cell) for cell in cells) >= 0.7 * len(cells):
                self._numeric.add(position)
            elif cells and 2 * len(set(cells)) <= len(cells):
                self._repeating.add(position)

    def _is_value(self, position: int, cell: str) -> bool:
        has_suffix = position in self._suffixed and SUFFIXED.fullmatch(cell)
        return bool(has_suffix) or looks_like_value(cell)

    def holds_numbers(self, position: int) -> bool:
        return position in self._numeric

    def evidence(self, row: list[str]) -> Evidence:
        cells = {i: cell for i, cell in enumerate(row) if cell not in MISSING_AMONG_NUMBERS}
        recurs = {
            i: i < len(self._counts) and self._counts[i][cell] > 1 for i, cell in cells.items()
        }
        numbers = [i for i in cells if i in self._numeric and self._is_value(i, cells[i])]
        words = len(self._numeric & cells.keys()) - len(numbers)
        labels = [recurs[i] for i in cells if i in self._repeating]
        if _is_series([cells[i] for i in numbers]) and not any(labels):
            all_recur = all(recurs[i] for i in numbers)
            if (words or labels or cells[numbers[0]] == "0") and not all_recur:
                words, numbers = words + len(numbers), []
        return Evidence(words, len(numbers), labels.count(False), labels.count(True))


def _is_series(cells: list[str]) -> bool:
    """Whether these numbers could name columns, as years, months or 0, 1, 2 do."""
    if len(cells) >= 2 and all(map(PERIOD.fullmatch, cells)):
        return all(a < b for a, b in pairwise(cells))
    if len(cells) >= 3 and all(cell.isdecimal() and len(cell) < 9 for cell in cells):
        steps = {int(b) - int(a) for a, b in pairwise(cells)}
        return len(steps) == 1 and steps.pop() > 0
    return False


def filled_cells(row: list[str]) -> int:
    return sum(map(bool, row))


def is_units(row: list[str]) -> bool:
    return 2 * sum(bool(UNIT.fullmatch(cell)) for cell in row) > filled_cells(row)
