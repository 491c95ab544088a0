"""A file's bytes → a Table."""

import hashlib
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

import pyarrow as pa

from core import progress
from core.progress import Task
from data import limits
from data.column import Column, typed_column
from data.reading.awaited import Awaited
from data.reading.decimal_mark import choose_mark, exceptions_note
from data.reading.formats import contents_of
from data.reading.numbers import Spellings
from data.table import Dialect, Table
from text.message import Message, say

BYTES_WORTH_THREADS = 5_000_000


T = TypeVar("T")


def read_table(raw: bytes, wanted: Dialect | None = None, awaited: Awaited | None = None) -> Table:
    wanted = wanted or Dialect()
    limits.check_file_size(len(raw))
    found = contents_of(raw, wanted, awaited)
    grid = found.grid
    columns, mark, mark_notes = _typed(grid.columns, wanted.decimal, found.dialect.separator)
    for name, description in grid.descriptions.items():
        columns[name] = replace(columns[name], description=description)
    asked = repr((wanted, awaited) if awaited else wanted)
    return Table(
        key=hashlib.sha256(hashlib.sha256(raw).digest() + asked.encode()).hexdigest(),
        columns=columns,
        rows=len(grid.placement.rows),
        dialect=replace(
            found.dialect, decimal=mark, header_row=grid.header_row, header_rows=grid.header_rows
        ),
        notes=(*found.notes, *grid.notes, *mark_notes),
        sheets=found.sheets,
        placement=grid.placement,
        origin=found.origin,
        encoding_note=found.encoding_note,
    )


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
