"""Rows of text from a delimited file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import pyarrow as pa
from pyarrow import csv as arrow_csv

from core import progress
from core.progress import Task
from data import limits
from data.errors import DataError
from data.reading.decoding import NOT_A_TABLE
from text.message import say

# In order of preference: decimal commas can make a semicolon file look comma-separated too.
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|"}
PIECE_BYTES = 2**20
SAMPLE_CHARACTERS = 500_000

csv.field_size_limit(2**24)


def find_separator(text: str) -> str:
    """The separator that cuts the most of the first rows into the same number of cells."""
    sample = text[:SAMPLE_CHARACTERS]
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", sample[:2000])) > max(2, len(sample[:2000]) // 25):
        raise DataError(NOT_A_TABLE)

    def regularity(name: str) -> tuple[int, int]:
        lines = io.StringIO(sample, newline="")
        reader = csv.reader(lines, delimiter=SEPARATORS[name], skipinitialspace=True)
        rows = [row for row in islice(reader, 200) if row]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if 2 * widths.total() < len(rows) - 10:
            return 0, 0
        cut_inside_quotes = sum(cell.count('"') % 2 for row in rows for cell in row)
        return max(widths.values(), default=0), -cut_inside_quotes

    best = max(SEPARATORS, key=regularity)
    if not regularity(best)[0]:
        raise DataError(
            say(
                "This file has only one column: its values are not separated by commas, semicolons"
                " or tabs."
            )
        )
    return best


class DelimitedRows:
    """The file's rows, as lists. Once `width` is set, regular stretches come as Arrow tables.

    Only `csv` can read titles and ragged rows, but alone it is far slower on a large file.
    """

    def __init__(self, text: str, separator: str) -> None:
        self.width: int | None = None
        self._delimiter = delimiter = SEPARATORS[separator]
        first_line = re.split(r"[\r\n]", text[:SAMPLE_CHARACTERS], maxsplit=1)[0].strip(delimiter)
        cells = next(csv.reader([first_line], delimiter=delimiter), [])
        limits.check_file_columns(len(cells))
        self._spaced_quotes = f'{delimiter} "' in text
        self._content = text.encode()
        self._between_rows, self._ended = True, False
        self._table: pa.Table | None = None

    def __iter__(self) -> Iterator[list[str] | pa.Table]:
        reader = csv.reader(
            self._lines(), delimiter=self._delimiter, skipinitialspace=self._spaced_quotes
        )
        number = 0
        with suppress(csv.Error):  # a cell longer than any real one
            for row in reader:
                if self._ended:
                    if not row:
                        return
                    break
                item, self._table, self._between_rows = self._table or row, None, True
                number += 1 if item is row else len(item)
                yield item
        raise DataError(
            say("Row {row:,} opens a quotation mark that is never closed.", row=number + 1)
        )

    def _lines(self) -> Iterator[str]:
        start, size = 0, len(self._content)
        while start < size:
            progress.report(Task.READING_FILE, start / size)
            length = PIECE_BYTES if self.width else PIECE_BYTES // 16
            end = self._content.find(b"\n", start + length) + 1 or size
            piece, start = self._content[start:end], end
            self._table = self._as_table(piece)
            # A table takes the place of an empty row.
            for line in ["\n"] if self._table else io.StringIO(piece.decode(), newline=""):
                self._between_rows = False
                yield line
        self._ended = True
        yield "\n"  # comes out as an empty row, unless an open quote swallows it

    def _as_table(self, piece: bytes) -> pa.Table | None:
        """Only if every line is one whole row, where Arrow and `csv` cannot differ."""
        if not self.width or not self._between_rows or self._spaced_quotes:
            return None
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
        lone_return = b"\r" in piece and piece.count(b"\r") != piece.count(b"\r\n")
        if lone_return or len(table) != piece.count(b"\n") or not piece.endswith(b"\n"):
            return None
        return None if "\n" in table.column(self.width - 1)[-1].as_py() else table
