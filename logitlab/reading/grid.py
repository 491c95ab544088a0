"""Rows of text → named columns, with titles, blank rows, totals and footnotes set aside."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, compress, islice

import numpy as np
import pyarrow as pa

from core.arrays import Array
from core.progress import with_checkpoints
from logitlab.errors import DataError
from logitlab.limits import sizes
from logitlab.reading.body import HEADER_ALONE, Body
from logitlab.reading.delimited import DelimitedRows
from logitlab.reading.header import ExpectedHeader, Start, expected_start, find_start, survey_rows
from logitlab.reading.header_evidence import filled_cells
from logitlab.reading.header_names import ROW_NAMES, Headings, combine, name_columns
from logitlab.reading.joined_files import first_file
from logitlab.reading.rows import (
    EMPTY_FILE,
    ArrowRows,
    Block,
    Row,
    filled_down,
    is_blank,
    merged_across,
    numbered,
    quoted_rows,
    used_width,
)
from logitlab.text.lists import listed, quoted
from logitlab.text.message import Message, say, say_count

HEAD_ROWS = 300
ONE_COLUMN = say("The table has only one column; a model needs an outcome and a predictor.")


@dataclass(frozen=True)
class Placement:
    """Where the data sits in the file, counted from 0."""

    rows: Array
    columns: dict[str, int]
    merged: tuple[Block, ...] = ()  # those whose value is repeated down a column of the data
    width: int = 0  # with the empty columns


@dataclass(frozen=True, kw_only=True)
class Grid:
    """A file's named columns of text, with where they stood and what was skipped."""

    columns: dict[str, pa.ChunkedArray]
    descriptions: dict[str, str]
    placement: Placement
    header_row: int | None  # 0 for none; None if the format itself names the columns
    header_rows: int | None
    notes: list[Message]


def read_grid(
    rows: Iterable[list[str] | pa.Table],
    header_row: int | None,
    header_rows: int | None,
    *,
    merged: Sequence[Block] = (),
    comments: Sequence[Row] = (),
    expected: ExpectedHeader | None = None,
) -> Grid:
    """Finds the header and collects the data below it. `comments` grows as `rows` is read."""
    remaining = numbered(rows)
    head = _head(remaining, HEAD_ROWS + (header_row or 0))
    cut_at_spaces = isinstance(rows, DelimitedRows) and rows.separator == "space"
    # Past the limit there can only be empty cells, but any number of them.
    trimmed = [Row(number, cells[: sizes.COLUMNS.value]) for number, cells in head]
    trimmed = first_file(trimmed)
    found = find_start(trimmed, merged, cut_at_spaces=cut_at_spaces)
    found = expected_start(trimmed, found, expected) if expected else found
    start = _with_height(head, _chosen_start(head, header_row, found), header_row, header_rows)
    if start.first_data >= len(head):
        raise DataError(HEADER_ALONE)

    data = head[start.first_data :]
    header = [] if start.header is None else head[start.header : start.first_data]
    if has_row_names := len(header) == 1 and _lacks_first_name(
        header[0], trimmed[start.first_data :] or data
    ):
        header = [Row(header[0].number, [ROW_NAMES, *header[0].cells])]
    across = merged_across(header, merged)
    headings = combine(across or [r.cells for r in header], spread=not across) if header else None
    down = [b for b in merged if len(b.rows) > 1 and b.rows[0] >= data[0].number - 1]
    body = Body(header, data)
    if isinstance(rows, DelimitedRows):
        rows.width = body.width
    body.read(filled_down(chain(data, remaining), down) if down else chain(data, remaining))

    cells = body.columns
    positions, naming_notes = name_columns(cells, headings.names if headings else None)
    if len(positions) < (1 if expected else 2):
        raise DataError(ONE_COLUMN)
    kept = np.isin(np.array([block.rows[0] for block in down], np.intp), body.row_positions)
    placement = Placement(body.row_positions, positions, tuple(compress(down, kept)), body.width)
    notes = [
        *_title_notes(head[: start.first_data - len(header)]),
        *_header_notes(header, headings, has_row_names),
        *body.notes(comments),
        *naming_notes,
        *_merging_notes(placement),
    ]
    return Grid(
        columns={name: cells[position] for name, position in positions.items()},
        descriptions={name: headings.descriptions[i] for name, i in positions.items() if headings},
        placement=placement,
        header_row=header[0].number if header else 0,
        header_rows=len(header),
        notes=notes,
    )


def _head(rows: Iterator[Row | ArrowRows], count: int) -> list[Row]:
    """The first `count` rows that are not blank. Arrow's rows only come after these."""
    filled = (row for row in rows if isinstance(row, Row) and not is_blank(row.cells))
    head = list(islice(filled, count))
    if not head:
        raise DataError(EMPTY_FILE)
    sizes.check_file_columns(max(used_width(row.cells) for row in with_checkpoints(head, 1)))
    return head


def _chosen_start(head: list[Row], header_row: int | None, found: Start) -> Start:
    if header_row is None:
        return found
    if header_row == 0:
        return Start(None, found.first_data if found.header is None else found.header)
    for index, row in enumerate(head):
        if row.number == header_row:
            survey = survey_rows([each.cells for each in head[index : index + 3]])
            return Start(index, index + (survey.stop if survey else 1))
    raise DataError(
        say("Row {row:,} is empty or past the end, so it cannot be the header.", row=header_row)
    )


def _with_height(head: list[Row], start: Start, row: int | None, height: int | None) -> Start:
    """The start of a header of `height` rows, which grows upwards first, and then downwards."""
    if height is None or row == 0:
        return start
    top = start.first_data if start.header is None else start.header
    while row is None and top and start.first_data - top < height:
        above = head[top - 1]
        is_title = above.cells[0] and filled_cells(above.cells) == 1
        if is_title or above.number + 1 < head[top].number:
            break
        top -= 1
    return Start(top, top + height)


def _lacks_first_name(header: Row, data: list[Row]) -> bool:
    """Whether the rows begin with unique row names that have no heading, as R writes them."""
    width = len(header.cells) + 1
    whole = [row.cells for row in data if len(row.cells) == width]
    if width < 3 or len(whole) < 0.9 * len(data) or not any(cells[-1].strip() for cells in whole):
        return False
    names = {cells[0] for cells in whole}
    measured = 2 * sum(bool(re.fullmatch(r"-?\d+[.,]\d+", name)) for name in names) > len(names)
    return len(names) == len(whole) > 1 and not measured


def _title_notes(above: list[Row]) -> Iterator[Message]:
    if above:
        yield say_count(
            "Skipped {count:,} row above the table: {rows}.",
            "Skipped {count:,} rows above the table: {rows}.",
            len(above),
            rows=quoted_rows(above),
        )


def _header_notes(
    header: list[Row], headings: Headings | None, has_row_names: bool
) -> Iterator[Message]:
    if headings is None:
        yield say("No header row was read, so the columns are called column1, column2 and so on.")
    elif has_row_names:
        yield say(
            "The header is one name short, as R writes it, so the first column was taken for the"
            " rows' names and is called {name}.",
            name=quoted(ROW_NAMES),
        )
    elif headings.joined:
        made = [name for name in headings.names if all(name not in row.cells for row in header)]
        yield say(
            "The header has {rows} rows, which were joined into names such as {name}.",
            rows=len(header),
            name=quoted((made or headings.names)[0]),
        )
    elif len(header) > 1:
        yield say_count(
            "Took {count:,} row of units, labels or questions below the names as a description of"
            " the columns, and not as data: {rows}.",
            "Took {count:,} rows of units, labels or questions below the names as a description of"
            " the columns, and not as data: {rows}.",
            len(header) - 1,
            rows=quoted_rows(header[1:]),
        )


def _merging_notes(placement: Placement) -> Iterator[Message]:
    positions = {block.columns[0] for block in placement.merged}
    if names := [name for name, position in placement.columns.items() if position in positions]:
        yield say(
            "Merged cells in {columns} were read as the same value in each row that they cover.",
            columns=listed(names),
        )
