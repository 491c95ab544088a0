"""The rows below the header, with blank rows, totals and footnotes set aside."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Array
from core.progress import with_checkpoints
from logitlab.errors import DataError
from logitlab.limits import sizes
from logitlab.reading.evidence import looks_like_value
from logitlab.reading.missing import PADDING
from logitlab.reading.rows import ArrowRows, Row, is_blank, numbered, quoted_rows, used_width
from logitlab.text.message import Message, say, say_count

HEADER_ALONE = say("There is a header but no rows of data.")


BATCH_ROWS = 4000


LONGEST_FOOTER = 20


TOTAL = re.compile(
    r"(grand |sub ?)?totals?:?|sum|summe|gesamt|average|[합총소]\s*계|총\s*합계?|계|평균", re.I
)


class Body:
    """Collects the data rows in batches, so that few Python strings are alive at once."""

    def __init__(self, header: list[Row], first: Row) -> None:
        self._first_number = first.number
        self._header = [row.cells for row in header]
        self._fewest = max(map(used_width, self._header or [first.cells]))
        self.width = min(max(map(len, self._header or [first.cells])), sizes.COLUMNS.value)
        self._chunks: list[list[pa.Array]] = [[] for _ in range(self.width)]
        self.row_positions: list[Array] = []
        self._batch: list[Row] = []
        self._footer: list[Row] = []
        self._count = self._repeated_headers = self._gaps = self._multiline = 0

    def read(self, rows: Iterable[Row | ArrowRows]) -> None:
        self._take(rows)
        batch = self._batch
        while len(batch) > 1 and len(self._footer) < LONGEST_FOOTER and self._ends_in_footer():
            self._footer.insert(0, batch.pop())
        if not batch:
            raise self._ragged(self._footer[0]) if self._footer else DataError(HEADER_ALONE)
        self._store(len(batch))

    def _take(self, rows: Iterable[Row | ArrowRows]) -> None:
        width, header, batch = self.width, self._header, self._batch
        for row in with_checkpoints(rows):
            if isinstance(row, ArrowRows):
                self._take_arrow_rows(row)
            elif (
                len(row.cells) == width
                and row.cells[0].strip()
                and row.cells not in header
                and not self._footer
            ):
                batch.append(row)
            else:
                self._take_unusual(row)
            if len(batch) >= BATCH_ROWS:
                self._store(len(batch) - LONGEST_FOOTER)

    def _take_arrow_rows(self, rows: ArrowRows) -> None:
        """Stores plain data at once. The last rows go one by one, as they may be a footer."""
        number, table = rows.first_number, rows.table
        first = pc.utf8_trim(table.column(0), PADDING)
        doubtful = pc.is_in(first, pa.array(["", *(row[0].strip(PADDING) for row in self._header)]))
        unusual = any(
            is_blank(cells) or cells in self._header for cells in _rows_of(table.filter(doubtful))
        )
        whole = 0 if unusual or self._footer else max(0, len(table) - 2 * LONGEST_FOOTER)
        if whole:
            if self._batch:
                self._store(len(self._batch))
            self._add(
                np.arange(number, number + whole),
                [column.combine_chunks() for column in table[:whole].columns],
            )
        self._take(numbered(_rows_of(table[whole:]), start=number + whole))

    def _take_unusual(self, row: Row) -> None:
        number, cells = row
        if is_blank(cells):
            return
        if cells in self._header:
            self._repeated_headers += 1
        elif len(cells) < self._fewest:
            after_gap = bool(self._footer) or (
                bool(self._batch) and number > self._batch[-1].number + 1
            )
            footnote = not looks_like_value(cells[0]) and (len(cells) == 1 or after_gap)
            self._footer.append(row)
            if not footnote or len(self._footer) > LONGEST_FOOTER:
                raise self._ragged(self._footer[0])
        elif self._footer or used_width(cells) > self.width:
            raise self._ragged(self._footer[0] if self._footer else row)
        else:
            self._batch.append(Row(number, cells[: self.width] + [""] * (self.width - len(cells))))

    def _ragged(self, row: Row) -> DataError:
        values = {"row": row.number, "width": self.width}
        if self._header:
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
        set_apart = number > earlier[-1].number + 1 or " " in text or self.width > 3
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
        sizes.check_file_rows(self._count)
        for chunks, column in zip(self._chunks, columns, strict=True):
            chunks.append(column)

    def columns(self) -> list[pa.ChunkedArray]:
        return [pa.chunked_array(chunks) for chunks in self._chunks]

    def notes(self, comments: Sequence[Row]) -> Iterator[Message]:
        """The notes on what was skipped. `comments` reached this class as empty rows."""
        if comments:
            yield say_count(
                "Skipped {count:,} comment line: {rows}.",
                "Skipped {count:,} comment lines: {rows}.",
                len(comments),
                rows=quoted_rows(comments),
            )
        first, last = self.row_positions[0][0], self.row_positions[-1][-1]
        if (gaps := self._gaps - sum(first < row.number <= last for row in comments)) > 0:
            yield say_count(
                "Skipped {count:,} empty row inside the table.",
                "Skipped {count:,} empty rows inside the table.",
                int(gaps),
            )
        if self._repeated_headers:
            yield say_count(
                "Skipped {count:,} repeat of the header.",
                "Skipped {count:,} repeats of the header.",
                self._repeated_headers,
            )
        if self._footer:
            yield say_count(
                "Skipped {count:,} row of totals or remarks below the table: {rows}.",
                "Skipped {count:,} rows of totals or remarks below the table: {rows}.",
                len(self._footer),
                rows=quoted_rows(self._footer),
            )
        if self._multiline:
            yield say_count(
                "Line breaks inside quotation marks were kept as part of {count:,} cell; if rows"
                " seem to be missing, look for a stray quotation mark.",
                "Line breaks inside quotation marks were kept as part of {count:,} cells; if rows"
                " seem to be missing, look for a stray quotation mark.",
                self._multiline,
            )


def _rows_of(table: pa.Table) -> list[list[str]]:
    return list(map(list, zip(*(column.to_pylist() for column in table.columns), strict=True)))
