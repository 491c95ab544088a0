"""Rows of text → named columns, with titles, blank rows, totals and footnotes set aside."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Array
from data import limits
from data.errors import DataError
from data.reading.delimited import DelimitedRows
from data.reading.header import Start, find_start, looks_like_value
from data.reading.missing import PADDING
from text.counts import counted
from text.lists import listed, quoted

Row = tuple[int, list[str]]  # numbered from 1, as a spreadsheet shows it

HEADER_ALONE = "This file has a header but no rows of data."
HEAD_ROWS = 300
BATCH_ROWS = 4000
LONGEST_FOOTER = 20
TOTAL = re.compile(
    r"(grand |sub ?)?totals?:?|sum|summe|gesamt|average|[합총소]\s*계|총\s*합계?|계|평균", re.I
)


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
        islice((row for row in numbered if not _is_blank(row[1])), HEAD_ROWS + (header_row or 0))
    )
    if not head:
        raise DataError("This file is empty.")
    limits.COLUMNS.check(max(_used_width(cells) for _, cells in head), "This file has")
    start = _chosen_start(head, header_row)
    if start.first_data >= len(head):
        raise DataError(HEADER_ALONE)

    header = None if start.header is None else head[start.header]
    body = _Body(header or head[start.first_data], has_header=header is not None)
    if isinstance(rows, DelimitedRows):
        rows.width = body.width
    body.read(chain(head[start.first_data :], numbered))
    cells = body.columns()
    positions, naming_notes = _named(cells, header[1] if header else None)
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
        yield f"Skipped {counted(len(above), 'row')} above the table: {_shown(above)}."
    if start.header is None:
        yield "No header row was read, so the columns are called column1, column2 and so on."
    elif below := head[start.header + 1 : start.first_data]:
        yield (
            f"Skipped {counted(len(below), 'row')} of units or labels below the header:"
            f" {_shown(below)}."
        )


class _Body:
    """Collects the data rows in batches, so that few Python strings are alive at once."""

    def __init__(self, first: Row, *, has_header: bool) -> None:
        self._first_number, cells = first
        self._header = cells if has_header else None
        self._fewest = _used_width(cells)
        self.width = min(len(cells), limits.COLUMNS.value)
        self._chunks: list[list[pa.Array]] = [[] for _ in range(self.width)]
        self.row_positions: list[Array] = []
        self._batch: list[Row] = []
        self._footer: list[Row] = []
        self._count = self._repeated_headers = self._gaps = self._multiline = 0

    def read(self, rows: Iterable[Row]) -> None:
        self._take(rows)
        batch = self._batch
        while len(batch) > 1 and len(self._footer) < LONGEST_FOOTER and self._ends_in_footer():
            self._footer.insert(0, batch.pop())
        if not batch:
            raise self._ragged(self._footer[0]) if self._footer else DataError(HEADER_ALONE)
        self._store(len(batch))

    def _take(self, rows: Iterable[Row]) -> None:
        width, header, batch = self.width, self._header, self._batch
        for row in rows:
            cells = row[1]
            if not isinstance(cells, list):
                self._take_table(row[0], cells)
            elif len(cells) == width and cells[0].strip() and cells != header and not self._footer:
                batch.append(row)
            else:
                self._take_unusual(row)
            if len(batch) >= BATCH_ROWS:
                self._store(len(batch) - LONGEST_FOOTER)

    def _take_table(self, number: int, table: pa.Table) -> None:
        """Whole, if it holds only data. Its last rows go one by one: they may be totals."""
        first = pc.utf8_trim(table.column(0), PADDING)
        doubtful = pc.is_in(
            first, pa.array(["", self._header[0].strip(PADDING) if self._header else ""])
        )
        unusual = any(
            _is_blank(cells) or cells == self._header for cells in _rows_of(table.filter(doubtful))
        )
        whole = 0 if unusual or self._footer else max(0, len(table) - 2 * LONGEST_FOOTER)
        if whole:
            if self._batch:
                self._store(len(self._batch))
            self._add(
                np.arange(number, number + whole),
                [column.combine_chunks() for column in table[:whole].columns],
            )
        self._take(enumerate(_rows_of(table[whole:]), start=number + whole))

    def _take_unusual(self, row: Row) -> None:
        number, cells = row
        if _is_blank(cells):
            return
        if cells == self._header:
            self._repeated_headers += 1
        elif len(cells) < self._fewest:
            after_gap = bool(self._footer) or (
                bool(self._batch) and number > self._batch[-1][0] + 1
            )
            footnote = not looks_like_value(cells[0]) and (len(cells) == 1 or after_gap)
            self._footer.append(row)
            if not footnote or len(self._footer) > LONGEST_FOOTER:
                raise self._ragged(self._footer[0])
        elif self._footer or _used_width(cells) > self.width:
            raise self._ragged(self._footer[0] if self._footer else row)
        else:
            self._batch.append((number, cells[: self.width] + [""] * (self.width - len(cells))))

    def _ragged(self, row: Row) -> DataError:
        model = "the header" if self._header else f"row {self._first_number:,}"
        return DataError(
            f"Row {row[0]:,} has {counted(len(row[1]), 'value')} but {model} has {self.width:,}; "
            "every row needs the same number, and text that holds the separator needs quotes."
        )

    def _ends_in_footer(self) -> bool:
        """A totals row or a lone remark, unless its words are ordinary values of their column."""
        *earlier, (number, cells) = self._batch[-200:]
        filled = [(i, cell.strip()) for i, cell in enumerate(cells) if cell.strip(PADDING)]
        position, text = filled[0]
        if looks_like_value(text) or any(
            row[position].strip() == text for _, row in earlier[:-3] or earlier
        ):
            return False
        set_apart = number > earlier[-1][0] + 1 or " " in text or self.width > 3
        return bool(TOTAL.fullmatch(text)) or (len(filled) == 1 and position == 0 and set_apart)

    def _store(self, count: int) -> None:
        rows = self._batch[:count]
        del self._batch[:count]
        flat = pa.array(list(chain.from_iterable(cells for _, cells in rows)), pa.string())
        if b"\n" in flat.buffers()[2].to_pybytes():
            self._multiline += sum("\n" in cell for _, cells in rows for cell in cells)
        columns = [
            flat.take(np.arange(position, len(flat), self.width)) for position in range(self.width)
        ]
        self._add(np.array([number for number, _ in rows]), columns)

    def _add(self, numbers: Array, columns: list[pa.Array]) -> None:
        self.row_positions.append(numbers.astype(np.int32) - 1)
        self._count += len(numbers)
        self._gaps = (
            int(numbers[-1] - self.row_positions[0][0]) - self._count - self._repeated_headers
        )
        limits.ROWS.check(self._count, "This file has")
        for chunks, column in zip(self._chunks, columns, strict=True):
            chunks.append(column)

    def columns(self) -> list[pa.ChunkedArray]:
        return [pa.chunked_array(chunks) for chunks in self._chunks]

    def notes(self) -> Iterator[str]:
        if self._gaps > 0:
            yield f"Skipped {counted(self._gaps, 'empty row')} inside the table."
        if self._repeated_headers:
            yield f"Skipped {counted(self._repeated_headers, 'repeat')} of the header."
        if self._footer:
            rows = counted(len(self._footer), "row")
            yield f"Skipped {rows} of totals or remarks below the table: {_shown(self._footer)}."
        if self._multiline:
            yield (
                "Line breaks inside quotation marks were kept as part of"
                f" {counted(self._multiline, 'cell')}; if rows seem to be missing, look for a stray"
                " quotation mark."
            )


def _named(
    columns: list[pa.ChunkedArray], header: list[str] | None
) -> tuple[dict[str, int], list[str]]:
    given = [_tidy(name) for name in header] if header else [""] * len(columns)
    named: dict[str, int] = {}
    notes, empty = [], 0
    for position, (name, column) in enumerate(zip(given, columns, strict=False)):
        if (
            not name
            and _is_blank(column[:50].to_pylist())
            and _is_blank(column.unique().to_pylist())
        ):
            empty += 1
            continue
        unique = base = name or f"column{len(named) + 1}"
        copy = 1
        while unique in named or (unique != name and unique in given):
            copy += 1
            unique = f"{base} ({copy})"
        if header and not name:
            notes.append(f"A column with no name is called {quoted(unique)}.")
        elif header and unique != name:
            notes.append(
                f"The name {quoted(name)} is repeated, so this one is called {quoted(unique)}."
            )
        named[unique] = position
    if empty:
        notes.append(f"Skipped {counted(empty, 'empty column')}.")
    return named, notes


def _rows_of(table: pa.Table) -> list[list[str]]:
    return list(map(list, zip(*(column.to_pylist() for column in table.columns), strict=True)))


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).strip(PADDING).split())


def _is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip(PADDING)


def _used_width(cells: list[str]) -> int:
    return next((i + 1 for i in reversed(range(len(cells))) if cells[i].strip(PADDING)), 0)


def _shown(rows: list[Row]) -> str:
    return listed((" ".join(filter(None, map(str.strip, cells))) for _, cells in rows), most=3)
