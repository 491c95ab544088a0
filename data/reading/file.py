"""A file's bytes → a Table."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import TypeVar

import pyarrow as pa

from core import progress
from core.progress import Task
from data import limits
from data.column import Column, typed_column
from data.errors import DataError
from data.reading.decimal_mark import choose_mark
from data.reading.decoding import decode
from data.reading.delimited import DelimitedRows, find_separator
from data.reading.grid import read_grid
from data.reading.numbers import Spellings
from data.reading.workbook import OLD_OFFICE_SIGNATURE, ZIP_SIGNATURE, open_sheet
from data.table import Dialect, Table
from text.lists import listed, quoted

FILE_TYPES = ("csv", "tsv", "txt", "data", "xlsx")


BYTES_WORTH_THREADS = 5_000_000


T = TypeVar("T")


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
