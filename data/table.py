"""Bytes → Table: the one path by which every file is read."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import TypeVar

import pyarrow as pa

from core import progress
from core.progress import Task
from data import limits
from data.column import Column, typed_column
from data.errors import DataError
from data.reading.delimited import DelimitedRows, decode, find_separator
from data.reading.grid import Placement, read_grid
from data.reading.labels import label_key
from data.reading.numbers import Spellings, choose_mark
from data.reading.workbook import OLD_OFFICE_SIGNATURE, ZIP_SIGNATURE, open_sheet
from text.lists import listed, quoted

FILE_TYPES = ("csv", "tsv", "txt", "data", "xlsx")
BYTES_WORTH_THREADS = 5_000_000

T = TypeVar("T")


@dataclass(frozen=True)
class Dialect:
    """How a file is written. When asking for a file to be read, None means "work it out"."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None  # counted from 1; 0 means no header
    sheet: str | None = None


@dataclass(frozen=True, eq=False)
class Table:
    key: str  # equal exactly when content and reading are
    columns: dict[str, Column]
    rows: int
    dialect: Dialect
    notes: tuple[str, ...]
    sheets: tuple[str, ...] = ()
    placement: Placement | None = None  # None for data that came with a link

    def column(self, name: str) -> Column:
        """By name, forgiving case and spacing where that leaves no doubt."""
        if name in self.columns:
            return self.columns[name]
        alike = [each for each in self.columns if label_key(each) == label_key(name)]
        if len(alike) == 1:
            return self.columns[alike[0]]
        close = get_close_matches(name, self.columns, n=1)
        hint = (
            f"did you mean {quoted(close[0])}?" if close else f"it has {listed(self.columns, 8)}."
        )
        raise DataError(f"The data has no column {quoted(name)}; {hint}")


def read_table(raw: bytes, wanted: Dialect | None = None) -> Table:
    wanted = wanted or Dialect()
    limits.check_file_size(len(raw))
    if raw.startswith(OLD_OFFICE_SIGNATURE):
        raise DataError(
            "This is an old .xls workbook or one with a password; save it as a plain .xlsx or CSV."
        )
    sheets: tuple[str, ...] = ()
    notes: list[str] = []
    rows: Iterable[list[str] | pa.Table]
    if raw.startswith(ZIP_SIGNATURE):
        sheet = open_sheet(raw, wanted.sheet)
        rows, dialect, sheets = sheet.rows, Dialect(sheet=sheet.name), sheet.all_names
    else:
        text, encoding, notes = decode(raw, wanted.encoding) if raw else ("", "", [])
        if not text or text.isspace():
            raise DataError("This file is empty.")
        separator = wanted.separator or find_separator(text)
        rows, dialect = DelimitedRows(text, separator), Dialect(encoding, separator)
        del text
    grid = read_grid(rows, wanted.header_row)
    notes += grid.notes
    if dialect.sheet is not None and len(sheets) > 1:
        notes.insert(0, f"Read the sheet {quoted(dialect.sheet)}, one of {listed(sheets)}.")

    columns, mark, assumed = _typed(grid.columns, wanted.decimal, dialect.separator)
    notes += assumed
    if odd := [c.name for c in columns.values() if c.kind == "number" and c.mark != mark]:
        notes.append(f"The file's decimal mark is a {mark}, except in {listed(odd)}.")
    key = hashlib.sha256(hashlib.sha256(raw).digest() + repr(wanted).encode()).hexdigest()
    dialect = replace(dialect, decimal=mark, header_row=grid.header_row)
    return Table(
        key,
        columns,
        len(next(iter(grid.columns.values()))),
        dialect,
        tuple(notes),
        sheets,
        grid.placement,
    )


def _typed(
    cells: Mapping[str, pa.ChunkedArray], chosen_mark: str | None, separator: str | None
) -> tuple[dict[str, Column], str, list[str]]:
    """The columns, the file's decimal mark, and a note if that was assumed."""
    large = sum(text.nbytes for text in cells.values()) > BYTES_WORTH_THREADS

    def each_column(work: Callable[[str], T], task: Task) -> dict[str, T]:
        results = progress.in_threads(work, list(cells), task, worthwhile=large)
        return dict(zip(cells, results, strict=True))

    spellings = each_column(lambda name: Spellings(cells[name]), Task.READING_CELLS)
    mark, assumed = (
        (chosen_mark, []) if chosen_mark else choose_mark(list(spellings.values()), separator)
    )
    columns = each_column(
        lambda name: typed_column(
            name, cells[name], spellings.pop(name), mark, forced=bool(chosen_mark)
        ),
        Task.READING_COLUMNS,
    )
    return columns, mark, assumed


def table_of_cells(
    key: str, cells: Mapping[str, pa.ChunkedArray], marks: Mapping[str, str], *, lenient: bool
) -> Table:
    """Columns that have already been read once, each with the decimal mark it had then."""
    limits.COLUMNS.check(len(cells), "This data has")
    columns = {}
    for name, text in cells.items():
        limits.ROWS.check(len(text), "This data has")
        columns[name] = typed_column(name, text, Spellings(text), marks[name], forced=not lenient)
    return Table(key, columns, len(next(iter(cells.values()))), Dialect(), ())
