"""A file's bytes → a Table."""

import hashlib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import TypeVar

import pyarrow as pa

from core import progress
from core.progress import Task
from data import limits
from data.column import Column, typed_column
from data.errors import DataError
from data.reading.comments import without_comments
from data.reading.decimal_mark import choose_mark, exceptions_note
from data.reading.decoding import decode
from data.reading.delimited import DelimitedRows
from data.reading.grid import read_grid
from data.reading.merged import Block
from data.reading.numbers import Spellings
from data.reading.rows import EMPTY_FILE, Row
from data.reading.sheets.workbook import OLD_OFFICE_SIGNATURE, ZIP_SIGNATURE, open_sheet
from data.table import Dialect, Table
from text.lists import listed, quoted
from text.message import Message, say

FILE_TYPES = ("csv", "tsv", "txt", "data", "xlsx")


BYTES_WORTH_THREADS = 5_000_000


T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class _Source:
    """A file's rows, with what had to be decided to get them."""

    rows: Iterable[list[str] | pa.Table]
    dialect: Dialect
    notes: list[Message]
    sheets: tuple[str, ...] = ()
    merged: tuple[Block, ...] = ()
    comments: list[Row]


def read_table(raw: bytes, wanted: Dialect | None = None) -> Table:
    wanted = wanted or Dialect()
    limits.check_file_size(len(raw))
    if raw.startswith(OLD_OFFICE_SIGNATURE):
        raise DataError(
            say(
                "This is an old .xls workbook or one with a password; save it as a plain .xlsx or"
                " CSV."
            )
        )
    source = _workbook(raw, wanted) if raw.startswith(ZIP_SIGNATURE) else _delimited(raw, wanted)
    grid = read_grid(
        source.rows,
        wanted.header_row,
        wanted.header_rows,
        merged=source.merged,
        comments=source.comments,
    )
    columns, mark, mark_notes = _typed(grid.columns, wanted.decimal, source.dialect.separator)
    return Table(
        key=hashlib.sha256(hashlib.sha256(raw).digest() + repr(wanted).encode()).hexdigest(),
        columns={
            name: replace(column, description=grid.descriptions.get(name, ""))
            for name, column in columns.items()
        },
        rows=len(grid.placement.rows),
        dialect=replace(
            source.dialect, decimal=mark, header_row=grid.header_row, header_rows=grid.header_rows
        ),
        notes=(*source.notes, *grid.notes, *mark_notes),
        sheets=source.sheets,
        placement=grid.placement,
    )


def _workbook(raw: bytes, wanted: Dialect) -> _Source:
    sheet, notes = open_sheet(raw, wanted.sheet), []
    comments: list[Row] = []
    if len(sheet.all_names) > 1:
        notes.append(
            say(
                "Read the sheet {sheet}, one of {sheets}.",
                sheet=quoted(sheet.name),
                sheets=listed(sheet.all_names),
            )
        )
    return _Source(
        rows=without_comments(sheet.rows, comments),
        comments=comments,
        dialect=Dialect(sheet=sheet.name),
        notes=notes,
        sheets=sheet.all_names,
        merged=sheet.merged,
    )


def _delimited(raw: bytes, wanted: Dialect) -> _Source:
    if not raw:
        raise DataError(EMPTY_FILE)
    decoded = decode(raw, wanted.encoding)
    text, encoding, notes = decoded.text, decoded.encoding, [decoded.note] if decoded.note else []
    if not text or text.isspace():
        raise DataError(EMPTY_FILE)
    rows = DelimitedRows(text, wanted.separator, wanted.header_row)
    dialect = Dialect(encoding=encoding, separator=rows.separator)
    return _Source(rows=rows, comments=rows.comments, dialect=dialect, notes=notes)


def _typed(
    cells: Mapping[str, pa.ChunkedArray], chosen_mark: str | None, separator: str | None
) -> tuple[dict[str, Column], str, list[Message]]:
    """The columns, the file's decimal mark, and notes if that was assumed or has exceptions."""
    large = sum(text.nbytes for text in cells.values()) > BYTES_WORTH_THREADS

    def each_column(work: Callable[[str], T], task: Task) -> dict[str, T]:
        results = progress.in_threads(work, list(cells), task, worthwhile=large)
        return dict(zip(cells, results, strict=True))

    spellings = each_column(lambda name: Spellings(cells[name]), Task.READING_CELLS)
    mark, notes = (
        (chosen_mark, []) if chosen_mark else choose_mark(list(spellings.values()), separator)
    )
    columns = each_column(
        lambda name: typed_column(
            name, cells[name], spellings.pop(name), mark, forced=bool(chosen_mark)
        ),
        Task.READING_COLUMNS,
    )
    if odd := [c.name for c in columns.values() if c.kind == "number" and c.mark != mark]:
        notes.append(exceptions_note(mark, odd))
    return columns, mark, notes


def table_of_cells(
    key: str, cells: Mapping[str, pa.ChunkedArray], marks: Mapping[str, str], *, lenient: bool
) -> Table:
    """Columns that have already been read once, each with the decimal mark it had then."""
    limits.COLUMNS.check(
        len(cells),
        lambda limit: say("This data has more than the limit of {limit:,} columns.", limit=limit),
    )
    columns = {}
    for name, text in cells.items():
        limits.ROWS.check(
            len(text),
            lambda limit: say("This data has more than the limit of {limit:,} rows.", limit=limit),
        )
        columns[name] = typed_column(name, text, Spellings(text), marks[name], forced=not lenient)
    rows = len(next(iter(cells.values())))
    return Table(key=key, columns=columns, rows=rows, dialect=Dialect(), notes=())
