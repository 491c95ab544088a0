"""The rows below the header, with blank rows, later headers, totals and footnotes set aside."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TypeVar

import numpy as np
import pyarrow as pa

from core.arrays import Array
from core.progress import with_checkpoints
from logitlab.errors import DataError
from logitlab.limits import sizes
from logitlab.reading.header_evidence import filled_cells, looks_like_value
from logitlab.reading.joined_files import LaterHeaders
from logitlab.reading.missing import PADDING
from logitlab.reading.rows import (
    ArrowRows,
    Row,
    is_blank,
    numbered,
    quoted_rows,
    rows_of,
    used_width,
)
from logitlab.reading.totals import is_total, total_rows
from logitlab.text.lists import joined
from logitlab.text.message import Message, say, say_count

T = TypeVar("T")
HEADER_ALONE = say("There is a header but no rows of data.")
BATCH_ROWS = 4000
LONGEST_FOOTER = 20


class Body:
    """Collects the data rows in batches, so that few Python strings are alive at once."""

    def __init__(self, header: list[Row], first_rows: list[Row]) -> None:
        self._first_number, self._has_header = first_rows[0].number, bool(header)
        self._later_headers = LaterHeaders(header, first_rows)
        widest = [row.cells for row in header or first_rows[:1]]
        self._fewest = max(map(used_width, widest))
        self.width = min(max(map(len, widest)), sizes.COLUMNS.value)
        self._chunks: list[list[pa.Array]] = [[] for _ in range(self.width)]
        self._positions: list[Array] = []
        self._batch: list[Row] = []
        self._order: list[int] | None = None  # where the present file has each column
        self._short: list[Row] = []  # a footer, unless more data follows
        self._footers: list[Row] = []
        self._headers: list[int] = []  # the numbers of the rows that repeat the header
        self._reordered: list[int] = []  # those of them that change its order
        self._count = self._multiline = 0

    def read(self, rows: Iterable[Row | ArrowRows]) -> None:
        """Sets `columns`, and `row_positions`, which are counted from 0 in the file."""
        self._take(rows)
        if not self._batch and not self._count:
            raise self._ragged(self._short[0]) if self._short else DataError(HEADER_ALONE)
        self._end_file()
        self._store(len(self._batch))
        columns = [pa.chunked_array(chunks) for chunks in self._chunks]
        positions, is_summed = np.concatenate(self._positions), total_rows(columns)
        self._totals = pa.table(columns, list(map(str, range(self.width)))).filter(is_summed)
        has_totals = len(self._totals) > 0
        self.columns = [each.filter(~is_summed) for each in columns] if has_totals else columns
        self.row_positions = positions[~is_summed]

    def _take(self, rows: Iterable[Row | ArrowRows]) -> None:
        width, may_be_header, batch = self.width, self._later_headers.may_be, self._batch
        for row in with_checkpoints(rows):
            if isinstance(row, ArrowRows):
                self._take_arrow_rows(row)
            elif (
                len(row.cells) == width
                and row.cells[0].strip()
                and not (self._short or self._order or may_be_header(row.cells))
            ):
                batch.append(row)
            else:
                self._take_unusual(row)
            if len(batch) >= BATCH_ROWS:
                self._store(len(batch) - 2 * LONGEST_FOOTER)

    def _take_arrow_rows(self, rows: ArrowRows) -> None:
        """Stores plain data at once. The last rows go one by one, as they may be a footer."""
        number, table, later = rows.first_number, rows.table, self._later_headers
        unusual = any(
            is_blank(cells) or later.is_repeat(cells) or later.is_other(cells)
            for cells in rows_of(table.filter(later.which_may_be(table)))
        )
        whole = 0 if unusual or self._short else max(0, len(table) - 2 * LONGEST_FOOTER)
        if whole:
            self._store(len(self._batch))
            columns = [column.combine_chunks() for column in table[:whole].columns]
            self._add(np.arange(number, number + whole), self._in_order(columns))
        self._take(numbered(rows_of(table[whole:]), start=number + whole))

    def _take_unusual(self, row: Row) -> None:
        number, cells = row
        if is_blank(cells):
            return
        if len(cells) != self.width or self._later_headers.may_be(cells) or not cells[0].strip():
            if self._later_headers.is_repeat(cells):
                self._begin_file(row)
                return
            if self._later_headers.is_other(cells):
                raise self._later_headers.refusal(row)
        if len(cells) < self._fewest and (self._short or not is_total(cells[0])):
            after_gap = bool(self._short) or (
                bool(self._batch) and number > self._batch[-1].number + 1
            )
            footnote = not looks_like_value(cells[0]) and (len(cells) == 1 or after_gap)
            self._short.append(row)
            if not footnote or len(self._short) > LONGEST_FOOTER:
                raise self._ragged(self._short[0])
        elif self._short or used_width(cells) > self.width:
            raise self._ragged(self._short[0] if self._short else row)
        else:
            padded = cells[: self.width] + [""] * (self.width - len(cells))
            self._batch.append(Row(number, self._in_order(padded)))

    def _in_order(self, cells: list[T]) -> list[T]:
        """The cells, or columns, in the first file's order."""
        if self._order is None:
            return cells
        return [*(cells[place] for place in self._order), *cells[len(self._order) :]]

    def _begin_file(self, header: Row) -> None:
        self._end_file()
        order = self._later_headers.order_after(header, self._order)
        if order and order is not self._order:
            self._reordered.append(header.number)
        self._order = order
        self._headers.append(header.number)

    def _end_file(self) -> None:
        """Sets aside one file's footer, and with it the titles of the next."""
        footer, batch = self._short, self._batch
        while len(batch) > 1 and len(footer) < LONGEST_FOOTER and self._ends_in_footer():
            footer.insert(0, batch.pop())
        self._footers += footer
        self._short = []

    def _ragged(self, row: Row) -> DataError:
        values = {"row": row.number, "width": self.width}
        if self._has_header:
            return DataError(
                say_count(
                    "Row {row:,} has {count:,} value but the header has {width:,}; every row needs"
                    " the same number, and text that holds the separator needs quotes.",
                    "Row {row:,} has {count:,} values but the header has {width:,}; every row"
                    " needs the same number, and text that holds the separator needs quotes.",
                    len(row.cells),
                    **values,
                )
            )
        return DataError(
            say_count(
                "Row {row:,} has {count:,} value but row {first:,} has {width:,}; every row needs"
                " the same number, and text that holds the separator needs quotes.",
                "Row {row:,} has {count:,} values but row {first:,} has {width:,}; every row needs"
                " the same number, and text that holds the separator needs quotes.",
                len(row.cells),
                first=self._first_number,
                **values,
            )
        )

    def _ends_in_footer(self) -> bool:
        """Whether the last row is a total or a lone remark, and no ordinary value of its column."""
        *earlier, (number, cells) = self._batch[-200:]
        filled = [(i, cell.strip()) for i, cell in enumerate(cells) if cell.strip(PADDING)]
        position, text = filled[0]
        if (
            self.width == 1
            or looks_like_value(text)
            or any(row[position].strip() == text for _, row in earlier[:-3] or earlier)
        ):
            return False
        after_gap = number > earlier[-1].number + 1
        if is_total(text):  # one that is as full as the others may be a company's name
            fullest = max(filled_cells([cell.strip() for cell in row]) for _, row in earlier)
            return after_gap or len(filled) < fullest
        return len(filled) == 1 and position == 0 and (after_gap or " " in text or self.width > 3)

    def _store(self, count: int) -> None:
        if not (rows := self._batch[:count]):
            return
        del self._batch[:count]
        flat = pa.array(list(chain.from_iterable(cells for _, cells in rows)), pa.string())
        if b"\n" in flat.buffers()[2].to_pybytes():
            self._multiline += sum("\n" in cell for _, cells in rows for cell in cells)
        columns = [
            flat.take(np.arange(position, len(flat), self.width)) for position in range(self.width)
        ]
        self._add(np.array([number for number, _ in rows]), columns)

    def _add(self, numbers: Array, columns: list[pa.Array]) -> None:
        self._positions.append(numbers.astype(np.int32) - 1)
        self._count += len(numbers)
        sizes.check_file_rows(self._count)
        for chunks, column in zip(self._chunks, columns, strict=True):
            chunks.append(column)

    def notes(self, comments: Sequence[Row]) -> Iterator[Message]:
        """The notes on what was skipped. `comments` reached this class as empty rows."""
        if comments:
            yield say_count(
                "Skipped {count:,} comment line: {rows}.",
                "Skipped {count:,} comment lines: {rows}.",
                len(comments),
                rows=quoted_rows(comments),
            )
        first, last = self._positions[0][0], self._positions[-1][-1]
        skipped = chain([row.number for row in (*comments, *self._footers)], self._headers)
        if gaps := last + 1 - first - self._count - sum(first < each <= last for each in skipped):
            yield say_count(
                "Skipped {count:,} empty row inside the table.",
                "Skipped {count:,} empty rows inside the table.",
                int(gaps),
            )
        if self._headers:
            yield say_count(
                "Skipped {count:,} repeat of the header.",
                "Skipped {count:,} repeats of the header.",
                len(self._headers),
            )
        if self._reordered:
            yield say_count(
                "The header in row {rows} has the columns in another order, so the cells below it"
                " were matched by name.",
                "The headers in rows {rows} have the columns in another order, so the cells below"
                " them were matched by name.",
                len(self._reordered),
                rows=joined(f"{number:,}" for number in self._reordered),
            )
        if len(self._totals):
            yield say_count(
                "Skipped {count:,} row that is a total or average of other rows: {rows}.",
                "Skipped {count:,} rows that are totals or averages of other rows: {rows}.",
                len(self._totals),
                rows=quoted_rows([Row(0, cells) for cells in rows_of(self._totals)]),
            )
        if self._footers:
            yield say_count(
                "Skipped {count:,} row of totals or remarks below the table: {rows}.",
                "Skipped {count:,} rows of totals or remarks below the table: {rows}.",
                len(self._footers),
                rows=quoted_rows(self._footers),
            )
        if self._multiline:
            yield say_count(
                "Line breaks inside quotation marks were kept as part of {count:,} cell; if rows"
                " seem to be missing, look for a stray quotation mark.",
                "Line breaks inside quotation marks were kept as part of {count:,} cells; if rows"
                " seem to be missing, look for a stray quotation mark.",
                self._multiline,
            )
