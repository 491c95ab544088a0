"""A file's rows before it is known which are data: their cells, merged cells and origin."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal, NamedTuple

import pyarrow as pa

from core.progress import with_checkpoints
from logitlab.errors import DataError
from logitlab.limits import sizes
from logitlab.reading.missing import PADDING
from logitlab.text.lists import listed, quoted
from logitlab.text.message import Message, say, sentences

EMPTY_FILE = say("This file is empty.")
# In order of preference: decimal commas can make a semicolon file look comma-separated too.
MARKS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|"}
SEPARATORS = MARKS | {"space": " "}
QUOTED = r'"[^"]*"'

csv.field_size_limit(2**24)


def cells_of(line: str, separator: str) -> list[str]:
    text = single_spaced(line) if separator == "space" else line
    return next(csv.reader([text[: 2**20]], delimiter=SEPARATORS[separator]), [])


def single_spaced(line: str) -> str:
    """The line with one space for each run of spaces and tabs outside quotation marks."""
    spaced = re.sub(rf"({QUOTED})|[ \t]+", lambda found: found[1] or " ", line)
    return spaced.strip(" \r\n") + "\n"


class Row(NamedTuple):
    number: int  # from 1, as a spreadsheet shows it
    cells: list[str]


@dataclass(frozen=True)
class ArrowRows:
    """Consecutive rows of the same width, kept in Arrow to spare making Python strings."""

    first_number: int
    table: pa.Table


def numbered(rows: Iterable[list[str] | pa.Table], start: int = 1) -> Iterator[Row | ArrowRows]:
    number = start
    for item in rows:
        if isinstance(item, list):
            yield Row(number, item)
            number += 1
        else:
            yield ArrowRows(number, item)
            number += len(item)


def rows_of(table: pa.Table) -> list[list[str]]:
    return list(map(list, zip(*(column.to_pylist() for column in table.columns), strict=True)))


def is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip(PADDING)


def used_width(cells: list[str]) -> int:
    return next((i + 1 for i in reversed(range(len(cells))) if cells[i].strip(PADDING)), 0)


def quoted_rows(rows: Sequence[Row]) -> Message:
    return listed(
        (" ".join(filter(None, map(str.strip, row.cells))) for row in with_checkpoints(rows)),
        most=3,
    )


@dataclass(frozen=True, kw_only=True)
class Origin:
    """A table's format once unpacked, and its sheet if that is a workbook."""

    format: Literal["text", "workbook", "parquet", "json"] = "text"
    sheet: str | None = None


class SheetError(DataError):
    """The refusal of one sheet, or one file of an archive, with the others on offer."""

    def __init__(self, message: Message, sheet: str, sheets: tuple[str, ...]) -> None:
        super().__init__(message)
        self.sheet, self.sheets = sheet, sheets


@contextmanager
def offering_other_sheets(sheet: str, sheets: tuple[str, ...]) -> Iterator[None]:
    """Turns a refusal of this sheet into a SheetError, if there are others to choose from."""
    try:
        yield
    except DataError as error:
        if sheets == (sheet,):
            raise
        advice = say("Another sheet can be chosen in place of {sheet}.", sheet=quoted(sheet))
        is_advised = isinstance(error, SheetError) or sheet not in sheets
        message = error.message if is_advised else sentences(error.message, advice)
        raise SheetError(message, sheet, sheets) from None


@dataclass(frozen=True)
class Block:
    """A rectangle of cells, counted from 0."""

    rows: range
    columns: range


def merged_as_one(upper: Row, lower: Row, merged: Sequence[Block]) -> bool:
    """Whether a cell is merged down through both rows, and another over several of the lower."""
    blocks = [block for block in merged if block.rows[0] == upper.number - 1]
    below = (lower.cells[block.columns.start : block.columns.stop] for block in blocks)
    has_group = any(sum(map(bool, cells)) > 1 for cells in below)
    return has_group and any(lower.number - 1 in block.rows for block in blocks)


def merged_across(header: list[Row], merged: Sequence[Block]) -> list[list[str]] | None:
    """The header with each merged value over all of its columns, if it has any such."""
    cells = {row.number - 1: list(row.cells) for row in header}
    across = [block for block in merged if block.rows[0] in cells and len(block.columns) > 1]
    for block in across:
        row = cells[block.rows[0]]
        for column in range(block.columns[0], min(block.columns.stop, len(row))):
            row[column] = row[block.columns[0]]
    return list(cells.values()) if across else None


def filled_down(
    rows: Iterable[Row | ArrowRows], merged: Sequence[Block]
) -> Iterator[Row | ArrowRows]:
    """The rows, with each merged value copied into those that it covers, unless they are empty."""
    starting = defaultdict(list)
    for block in merged:
        starting[block.rows[0]].append(block)
    carried: dict[int, tuple[range, str]] = {}
    copied = 0
    for row in rows:
        if isinstance(row, Row) and not is_blank(row.cells):
            for column, (covered, value) in carried.items():
                if row.number - 1 in covered:
                    row.cells[column] = value
                    copied += len(value)
                    sizes.check_spelt_out(copied)
            for block in starting.get(row.number - 1, ()):
                if (column := block.columns[0]) < len(row.cells):
                    carried[column] = block.rows, row.cells[column]
        yield row
