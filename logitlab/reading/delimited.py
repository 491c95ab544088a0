"""Reading delimited text: finding its separator, and cutting its lines into rows of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from core import progress
from core.progress import Task
from logitlab.errors import DataError
from logitlab.limits import sizes
from logitlab.reading.comments import (
    MARKED,
    MOST_MARKED_LINES,
    SAMPLE_ROWS,
    CommentFinder,
    first_lines_of,
)
from logitlab.reading.rows import MARKS, QUOTED, SEPARATORS, Row, cells_of, rows_of, single_spaced
from logitlab.text.message import say

PIECE_BYTES, LONGEST_LINE = 2**20, 20_000_000
NUMBER = r"[-+]?[\d.,]*\d[\d.]*"
LINE_END = re.compile(rb"\r\n?|\n")


class DelimitedRows:
    """The file's rows, as lists. Once `width` is set, regular stretches come as Arrow tables.

    Only `csv` can read titles and ragged rows, but alone it is far slower on a large file.
    A comment comes as an empty row, and is kept in `comments`.
    """

    def __init__(self, text: str, separator: str | None, header_row: int | None) -> None:
        first_lines = first_lines_of(text)
        self.separator = separator or find_separator(first_lines.typical)
        self.width: int | None = None
        self.comments: list[Row] = []
        self._delimiter = delimiter = SEPARATORS[self.separator]
        for line in first_lines.typical[:1]:
            sizes.check_file_columns(len(cells_of(line.strip(f"{delimiter}\r\n"), self.separator)))
        self._comment_finder = CommentFinder(first_lines, self.separator)
        self._header_line = (
            self._comment_finder.header_line() if header_row is None else header_row - 1
        )
        self._spaced_quotes = self.separator != "space" and f'{delimiter} "' in text
        self._content = text.encode(errors="replace")
        self._between_rows, self._ended = True, False
        self._rows_read = 0
        self._table: pa.Table | None = None

    def __iter__(self) -> Iterator[list[str] | pa.Table]:
        reader = csv.reader(
            self._lines(), delimiter=self._delimiter, skipinitialspace=self._spaced_quotes
        )
        with suppress(csv.Error):  # a cell longer than any real one
            for row in reader:
                if self._ended:
                    if not row:
                        return
                    break
                item, self._table, self._between_rows = self._table or row, None, True
                self._rows_read += 1 if item is row else len(item)
                yield item
        raise DataError(
            say("Row {row:,} opens a quotation mark that is never closed.", row=self._rows_read + 1)
        )

    def _lines(self) -> Iterator[str]:
        start, size = 0, len(self._content)
        while start < size:
            progress.report(Task.READING_FILE, start / size)
            sizes.check_file_lines(self._rows_read)
            length = PIECE_BYTES if self.width else PIECE_BYTES // 16
            found = LINE_END.search(self._content, start + length, start + length + LONGEST_LINE)
            end = found.end() if found else size
            if end - start >= length + LONGEST_LINE:
                raise DataError(
                    say(
                        "This file has a line of more than {limit:,.0f} MB, which cannot be a row"
                        " of a table.",
                        limit=LONGEST_LINE / 1e6,
                    )
                )
            piece, start = self._content[start:end], end
            if table := self._as_table(piece):
                self._table, self._between_rows = table, False
                yield "\n"  # the table takes the place of this empty row
                continue
            for line in progress.with_checkpoints(io.StringIO(piece.decode(), newline=""), 100):
                if self._between_rows and line[0] in '#%!/" \t':
                    line = self._uncommented(line)
                self._between_rows = False
                yield single_spaced(line) if self.separator == "space" else line
        self._ended = True
        yield "\n"  # comes out as an empty row, unless an open quote swallows it

    def _uncommented(self, line: str) -> str:
        if not self._comment_finder.is_comment(line):
            return line
        if self._rows_read == self._header_line:
            return self._comment_finder.as_header(line)
        self.comments.append(Row(self._rows_read + 1, [line.strip(f"{self._delimiter}\r\n")]))
        if len(self.comments) > MOST_MARKED_LINES:
            raise DataError(
                say(
                    "This file has more than {limit:,} comment lines; delete them.",
                    limit=MOST_MARKED_LINES,
                )
            )
        return "\n"

    def _as_table(self, piece: bytes) -> pa.Table | None:
        """The piece as Arrow parses it, or None unless every line is one whole row of data."""
        if not self.width or not self._between_rows or self._spaced_quotes:
            return None
        if b"\r" in piece and piece.count(b"\r") != piece.count(b"\r\n"):
            return None
        if self.separator == "space":
            if b'"' in piece:
                return None
            piece = b"\n".join(b" ".join(line.split()) for line in piece.split(b"\n"))
        names = list(map(str, range(self.width)))
        try:
            table = arrow_csv.read_csv(
                pa.BufferReader(piece),
                arrow_csv.ReadOptions(
                    column_names=names, use_threads=False, block_size=len(piece) + 1
                ),
                arrow_csv.ParseOptions(delimiter=self._delimiter),
                arrow_csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()), check_utf8=False
                ),
            )
        except pa.ArrowInvalid:
            return None
        if len(table) != piece.count(b"\n") or not piece.endswith(b"\n"):
            return None
        is_marked = any(sign in piece for sign in b"#%!/")
        is_cut_short = "\n" in table.column(self.width - 1)[-1].as_py()
        return None if is_cut_short or (is_marked and self._has_comment(table)) else table

    def _has_comment(self, table: pa.Table) -> bool:
        marked = table.filter(pc.match_substring_regex(table.column(0), MARKED))
        rows = progress.with_checkpoints(rows_of(marked))
        return any(map(self._comment_finder.holds_comment, rows))


def find_separator(lines: list[str]) -> str:
    """The separator that cuts the most of the first rows into the same number of cells."""
    regularity = {name: _regularity(lines, mark) for name, mark in MARKS.items()}
    best = max(regularity, key=regularity.__getitem__)
    regular_rows, _ = regularity[best]
    if _is_spaced([line for line in lines if line.strip()], best, regular_rows):
        return "space"
    if not regular_rows:
        raise DataError(
            say(
                "This file has only one column: its values are not separated by commas, semicolons,"
                " tabs or the same number of spaces in every row."
            )
        )
    return best


def _regularity(lines: list[str], mark: str) -> tuple[int, int]:
    """How many rows share the commonest width, and minus the cells that are cut inside quotes."""
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True)
    rows = [row for row in islice(reader, SAMPLE_ROWS) if row]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if 2 * widths.total() < len(rows) - 10:
        return 0, 0
    cut_inside_quotes = sum(cell.count('"') % 2 for row in rows for cell in row)
    return max(widths.values(), default=0), -cut_inside_quotes


def _is_spaced(lines: list[str], rival: str, rival_rows: int) -> bool:
    """Whether spaces separate the cells, and `rival`, the best other separator, cannot."""
    rows = [re.sub(QUOTED, "q", line).split() for line in lines]
    if not rows:
        return False
    width, regular = Counter(map(len, rows)).most_common(1)[0]
    regular += len(rows[0]) == width - 1  # the header above R's row names
    is_one_column = width < 2 or (width == 2 and len(rows[0]) < 2)
    if is_one_column or regular < max(0.6 * len(rows), 0.9 * len(rows) - 30, rival_rows):
        return False
    if 2 * rival_rows < regular:
        return True
    if rival == "tab":
        lined_up = rf"(?:^|\s){NUMBER}(?: {{2,}}\S|(?: +{NUMBER}){{3}}\s)"
        lined_up_rows = sum(bool(re.search(lined_up, line)) for line in lines)
        return regular > rival_rows + 2 or 2 * lined_up_rows > len(lines)
    # Only as a decimal mark, or between thousands, can the rival be part of a cell.
    cells = [cell for row in rows if len(row) == width for cell in row if MARKS[rival] in cell]
    return all(re.fullmatch(r"[-+]?(\d[\d.]*,\d+|\d{1,3}(,\d{3})+(\.\d+)?)", c) for c in cells)
