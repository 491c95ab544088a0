"""Rows of text → named columns, with titles, blank rows, totals and footnotes set aside."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pyarrow as pa

from core.arrays import Array
from data import limits
from data.errors import DataError
from data.reading.body import HEADER_ALONE, Body
from data.reading.delimited import DelimitedRows
from data.reading.header import Start, find_start
from data.reading.naming import name_columns
from data.reading.rows import EMPTY_FILE, Row, Stretch, is_blank, numbered, quoted_rows, used_width
from text.message import Message, say, say_count

HEAD_ROWS = 300


@dataclass(frozen=True)
class Placement:
    """Where the data sits in the file, counted from 0."""

    rows: Array
    columns: dict[str, int]


@dataclass(frozen=True, kw_only=True)
class Grid:
    columns: dict[str, pa.ChunkedArray]
    placement: Placement
    header_row: int  # 0 for none
    notes: list[Message]


def read_grid(rows: Iterable[list[str] | pa.Table], header_row: int | None) -> Grid:
    remaining = numbered(rows)
    head = _head(remaining, HEAD_ROWS + (header_row or 0))
    start = _chosen_start(head, header_row)
    if start.first_data >= len(head):
        raise DataError(HEADER_ALONE)

    header = None if start.header is None else head[start.header]
    body = Body(header or head[start.first_data], has_header=header is not None)
    if isinstance(rows, DelimitedRows):
        rows.width = body.width
    body.read(chain(head[start.first_data :], remaining))
    cells = body.columns()
    positions, naming_notes = name_columns(cells, header.cells if header else None)
    if len(positions) < 2:
        raise DataError(say("This file has only one column; a model needs a target and a feature."))
    return Grid(
        columns={name: cells[position] for name, position in positions.items()},
        placement=Placement(np.concatenate(body.row_positions), positions),
        header_row=header.number if header else 0,
        notes=[*_start_notes(head, start), *body.notes(), *naming_notes],
    )


def _head(rows: Iterator[Row | Stretch], count: int) -> list[Row]:
    """The first rows that are not blank. No stretch comes before the table's width is known."""
    filled = (row for row in rows if isinstance(row, Row) and not is_blank(row.cells))
    head = list(islice(filled, count))
    if not head:
        raise DataError(EMPTY_FILE)
    limits.check_file_columns(max(used_width(row.cells) for row in head))
    return head


def _chosen_start(head: list[Row], header_row: int | None) -> Start:
    if header_row is None:
        return find_start([row.cells for row in head])
    if header_row == 0:
        found = find_start([row.cells for row in head])
        return Start(None, found.first_data if found.header is None else found.header)
    for index, row in enumerate(head):
        if row.number == header_row:
            return Start(index, index + 1)
    raise DataError(
        say("Row {row:,} is empty or past the end, so it cannot be the header.", row=header_row)
    )


def _start_notes(head: list[Row], start: Start) -> Iterator[Message]:
    above = head[: start.first_data if start.header is None else start.header]
    if above:
        yield say_count(
            "Skipped {count:,} row above the table: {rows}.",
            "Skipped {count:,} rows above the table: {rows}.",
            len(above),
            rows=quoted_rows(above),
        )
    if start.header is None:
        yield say("No header row was read, so the columns are called column1, column2 and so on.")
    elif below := head[start.header + 1 : start.first_data]:
        yield say_count(
            "Skipped {count:,} row of units or labels below the header: {rows}.",
            "Skipped {count:,} rows of units or labels below the header: {rows}.",
            len(below),
            rows=quoted_rows(below),
        )
