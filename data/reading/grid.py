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
from data.reading.rows import Row, is_blank, quoted_rows, used_width
from text.counts import counted

HEAD_ROWS = 300


@dataclass(frozen=True)
class Placement:
    """Where the data sits in the file, counted from 0."""

    rows: Array
    columns: dict[str, int]


@dataclass(frozen=True)
class Grid:
    columns: dict[str, pa.ChunkedArray]
    placement: Placement
    header_row: int  # 0 for none
    notes: list[str]


def read_grid(rows: Iterable[list[str] | pa.Table], header_row: int | None) -> Grid:
    numbered: Iterator[Row] = _numbered(rows)
    head = list(
        islice((row for row in numbered if not is_blank(row[1])), HEAD_ROWS + (header_row or 0))
    )
    if not head:
        raise DataError("This file is empty.")
    limits.COLUMNS.check(max(used_width(cells) for _, cells in head), "This file has")
    start = _chosen_start(head, header_row)
    if start.first_data >= len(head):
        raise DataError(HEADER_ALONE)

    header = None if start.header is None else head[start.header]
    body = Body(header or head[start.first_data], has_header=header is not None)
    if isinstance(rows, DelimitedRows):
        rows.width = body.width
    body.read(chain(head[start.first_data :], numbered))
    cells = body.columns()
    positions, naming_notes = name_columns(cells, header[1] if header else None)
    columns = {name: cells[position] for name, position in positions.items()}
    if len(columns) < 2:
        raise DataError("This file has only one column; a model needs a target and a feature.")
    notes = [*_start_notes(head, start), *body.notes(), *naming_notes]
    return Grid(
        columns,
        Placement(np.concatenate(body.row_positions), positions),
        header[0] if header else 0,
        notes,
    )


def _numbered(rows: Iterable[list[str] | pa.Table]) -> Iterator[Row]:
    number = 1
    for item in rows:
        yield number, item
        number += 1 if isinstance(item, list) else len(item)


def _chosen_start(head: list[Row], header_row: int | None) -> Start:
    if header_row is None:
        return find_start([cells for _, cells in head])
    if header_row == 0:
        found = find_start([cells for _, cells in head])
        return Start(None, found.first_data if found.header is None else found.header)
    for index, (number, _) in enumerate(head):
        if number == header_row:
            return Start(index, index + 1)
    raise DataError(f"Row {header_row:,} is empty or past the end, so it cannot be the header.")


def _start_notes(head: list[Row], start: Start) -> Iterator[str]:
    above = head[: start.first_data if start.header is None else start.header]
    if above:
        yield f"Skipped {counted(len(above), 'row')} above the table: {quoted_rows(above)}."
    if start.header is None:
        yield "No header row was read, so the columns are called column1, column2 and so on."
    elif below := head[start.header + 1 : start.first_data]:
        yield (
            f"Skipped {counted(len(below), 'row')} of units or labels below the header:"
            f" {quoted_rows(below)}."
        )
