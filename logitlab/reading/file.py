"""A file's bytes → a Table."""

import hashlib
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

import pyarrow as pa

from core import progress
from core.progress import Task
from logitlab.limits import sizes
from logitlab.reading.codes import ticked_answer
from logitlab.reading.column import Column, typed_column
from logitlab.reading.formats import contents_of
from logitlab.reading.header import ExpectedHeader
from logitlab.reading.spellings import DECIMAL_MARKS, Spellings
from logitlab.reading.table import Dialect, Table
from logitlab.text.lists import listed, quoted
from logitlab.text.message import Message, say

BYTES_WORTH_THREADS = 5_000_000


T = TypeVar("T")


def _choose_mark(columns: list[Spellings], separator: str | None) -> tuple[str, list[Message]]:
    """The file's decimal mark, with a note if nothing in the file settles it."""
    point, comma = _votes(columns, strict=False)
    if not point and not comma and separator not in ("comma", None):
        point, comma = _votes(columns, strict=True)
    if point or comma:
        return ("comma" if comma > point else "point"), []
    for character in (",", ".") if separator in ("semicolon", "tab") else (",",):
        for column in columns:
            if example := column.ambiguous_example(character):
                mark = "comma" if character == "," and separator == "semicolon" else "point"
                return mark, [_assumption_note(example, character, mark)]
    return "point", []


def _votes(columns: list[Spellings], *, strict: bool) -> tuple[int, int]:
    """How many cells fit only a decimal point, and only a comma. Ticked options do not count."""
    votes = [each.votes() for each in columns if not ticked_answer(each, strict=strict)]
    return sum(vote["point"] for vote in votes), sum(vote["comma"] for vote in votes)


def _assumption_note(example: str, character: str, mark: str) -> Message:
    digits = re.sub(r"[^\d.,]", "", example)
    meant = digits.replace(character, "." if DECIMAL_MARKS[mark] == character else "")
    return say(
        "{example} could have a decimal mark or a thousands separator; it was assumed to mean"
        " {meant}. If that is wrong, set the decimal mark.",
        example=quoted(example),
        meant=meant,
    )


def _other_mark_note(mark: str, names: list[str]) -> Message:
    if mark == "comma":
        return say(
            "The file's decimal mark is a comma, except in {columns}.", columns=listed(names)
        )
    return say("The file's decimal mark is a point, except in {columns}.", columns=listed(names))


def read_table(
    raw: bytes, wanted: Dialect | None = None, expected: ExpectedHeader | None = None
) -> Table:
    wanted = wanted or Dialect()
    sizes.check_file_size(len(raw))
    found = contents_of(raw, wanted, expected)
    grid = found.grid
    columns, mark, mark_notes = _typed_columns(
        grid.columns, wanted.decimal, found.dialect.separator
    )
    if wanted.date_order:
        columns = {n: replace(each, date_order=wanted.date_order) for n, each in columns.items()}
    for name, description in grid.descriptions.items():
        columns[name] = replace(columns[name], description=description)
    asked = repr((wanted, expected) if expected else wanted)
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


def _typed_columns(
    cells: Mapping[str, pa.ChunkedArray], chosen_mark: str | None, separator: str | None
) -> tuple[dict[str, Column], str, list[Message]]:
    """The columns, the file's decimal mark, and notes if that was assumed or has exceptions."""
    large = sum(text.nbytes for text in cells.values()) > BYTES_WORTH_THREADS

    def each_column(work: Callable[[str], T], task: Task) -> dict[str, T]:
        results = progress.in_threads(work, list(cells), task, worthwhile=large)
        return dict(zip(cells, results, strict=True))

    spellings = each_column(lambda name: Spellings(cells[name]), Task.READING_CELLS)
    mark, notes = (
        (chosen_mark, []) if chosen_mark else _choose_mark(list(spellings.values()), separator)
    )
    columns = each_column(
        lambda name: typed_column(
            name, cells[name], spellings.pop(name), mark, forced=bool(chosen_mark)
        ),
        Task.READING_COLUMNS,
    )
    if odd := [c.name for c in columns.values() if c.kind == "number" and c.mark != mark]:
        notes.append(_other_mark_note(mark, odd))
    return columns, mark, notes


def table_of_cells(
    key: str,
    cells: Mapping[str, pa.ChunkedArray],
    marks: Mapping[str, str],
    date_orders: Mapping[str, str | None],
    *,
    lenient: bool,
) -> Table:
    """A Table of columns that were read before, each with its decimal mark and order of dates."""
    sizes.COLUMNS.check(
        len(cells),
        lambda limit: say("This data has more than the limit of {limit:,} columns.", limit=limit),
    )
    columns = {}
    for name, text in cells.items():
        sizes.ROWS.check(
            len(text),
            lambda limit: say("This data has more than the limit of {limit:,} rows.", limit=limit),
        )
        column = typed_column(name, text, Spellings(text), marks[name], forced=not lenient)
        columns[name] = replace(column, date_order=date_orders[name])
    rows = len(next(iter(cells.values())))
    return Table(key=key, columns=columns, rows=rows, dialect=Dialect(), notes=())
