"""Telling comment lines from names and rows of data, which may begin with the same signs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from statistics import mode

from core import progress
from logitlab.limits import sizes
from logitlab.reading.header import find_start
from logitlab.reading.header_evidence import ColumnKinds, filled_cells, is_units, looks_like_value
from logitlab.reading.missing import SPREADSHEET_ERRORS
from logitlab.reading.rows import Row, cells_of, is_blank, used_width

MARKED = r'^[ \t]*"?(?:#+|%+|!+|//+)'
SIGN = re.compile(MARKED)
LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
SAMPLE_ROWS, SAMPLE_CHARACTERS = 200, 500_000
MOST_MARKED_LINES = 200_000


@dataclass(frozen=True)
class FirstLines:
    """A file's first lines, divided by whether they begin as a comment does."""

    plain: list[str]
    marked: dict[int, str]  # by line, from 0
    above: list[int]  # the marked lines that come before all plain ones

    @property
    def typical(self) -> list[str]:
        """The plain lines, or the marked ones too if every row has a sign, as #1 and #2 do."""
        below = [line for place, line in self.marked.items() if place >= len(self.above)]
        if sum(bool(line.strip()) for line in self.plain) > 2:
            return self.plain
        return [*self.plain, *(below or self.marked.values())][:SAMPLE_ROWS]


def first_lines_of(text: str) -> FirstLines:
    first_lines, size, has_begun = FirstLines([], {}, []), 0, False
    for place, found in enumerate(LINE.finditer(text)):
        if not place % 10_000:
            progress.checkpoint()
            sizes.check_file_lines(place)
        line = found[0][:SAMPLE_CHARACTERS]
        if SIGN.match(line):
            first_lines.marked[place] = line
            if not has_begun:
                first_lines.above.append(place)
        elif has_begun or line.strip():
            first_lines.plain.append(line)
            size, has_begun = size + len(line), True
        if len(first_lines.plain) == SAMPLE_ROWS or size >= SAMPLE_CHARACTERS:
            break
        if len(first_lines.marked) == MOST_MARKED_LINES:
            break
    return first_lines


class CommentFinder:
    """Tells comments from rows by what the file's plain lines look like."""

    def __init__(self, first_lines: FirstLines, separator: str) -> None:
        self._first_lines, self._separator = first_lines, separator
        self._all_marked = first_lines.typical is not first_lines.plain
        rows = (cells_of(line, separator) for line in first_lines.typical)
        self._rows = [[cell.strip() for cell in row] for row in rows if not is_blank(row)] or [[""]]
        self._width = mode(map(len, reversed(self._rows)))
        self._first_cells = {row[0] for row in self._rows}

    @cached_property
    def _columns(self) -> ColumnKinds:
        return ColumnKinds(self._rows, self._rows[len(self._rows) // 3 :])

    def is_comment(self, line: str) -> bool:
        if not SIGN.match(line):
            return False
        cells = cells_of(line, self._separator)
        opens_cell = line.count('"') % 2 and not re.match(r"\s*[#%!/]+\s", line)
        if opens_cell and not self._columns.holds_numbers(0):
            return False  # the row goes on in the next line
        return self.holds_comment(cells)

    def holds_comment(self, cells: list[str]) -> bool:
        cells = [cell.strip() for cell in cells]
        if cells[0] in SPREADSHEET_ERRORS:
            return False
        if filled_cells(cells) < 2 or not used_width(cells) <= self._width <= len(cells):
            return True
        if not (rest := SIGN.sub("", cells[0])):
            return self._separator == "space"  # elsewhere, a column called # or %
        if self._columns.evidence(["", *cells[1 : self._width]]).words_above_numbers:
            return True
        if self._all_marked:
            return False
        is_set_off = bool(re.match(r"(#+|!+|//+) (?!of )", cells[0]))
        return is_set_off or self._columns.holds_numbers(0) or rest.strip() in self._first_cells

    def header_line(self) -> int | None:
        """The line, from 0, of a header that looks like a comment, as NumPy's does."""
        last = self._first_lines.above[-3:]
        if not last or self._has_plain_header():
            return None
        for place in reversed(last):
            cells = cells_of(self.as_header(self._first_lines.marked[place]), self._separator)
            names = [cell.strip() for cell in cells if re.search(r"\w", cell)]
            fits = len(cells) == self._width and 2 * len(names) > self._width
            if fits and not is_units(names) and not all(map(looks_like_value, names)):
                return place
        return None

    def as_header(self, line: str) -> str:
        """The line without its comment sign, unless that may be part of the first name."""
        if self._separator == "space":
            return SIGN.sub("", line)
        among_comments = len(self._first_lines.above) > 1
        return re.sub(r"^\s*(#+|//+) (?!of )", "", line) if among_comments else line

    def _has_plain_header(self) -> bool:
        start = find_start([Row(number, row) for number, row in enumerate(self._rows, start=1)])
        names = [] if start.header is None else self._rows[start.header]
        return bool(names) and not is_units(names) and not any(map(looks_like_value, names))


def without_comments(rows: Iterable[list[str]], skipped: list[Row]) -> Iterator[list[str]]:
    """A sheet's rows, with each comment emptied and added to `skipped`."""
    for number, cells in enumerate(rows, start=1):
        is_marked = cells and SIGN.match(cells[0]) and cells[0] not in SPREADSHEET_ERRORS
        if is_marked and filled_cells(cells) == 1:
            skipped.append(Row(number, cells))
            yield []
        else:
            yield cells
