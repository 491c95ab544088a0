"""CSV for Excel: UTF-8 behind a byte-order mark, and no text that could become a formula."""

import io
from collections.abc import Iterable, Sequence
from itertools import chain, count

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from logitlab.kit.page_model import Records
from logitlab.text.escaping import FORMULA_START, NUMBER, spreadsheet_safe

BATCH_ROWS = 65_536


def columns_csv(header: Sequence[str], columns: Iterable[object]) -> bytes:
    frame = pd.DataFrame(dict(enumerate(columns)))
    return frame.to_csv(
        index=False, header=list(map(spreadsheet_safe, header)), lineterminator="\r\n"
    ).encode("utf-8-sig")


def header_line(names: Sequence[str]) -> bytes:
    """The byte-order mark and the header, to go before the lines that Arrow writes."""
    return columns_csv(names, [[]] * len(names)).removesuffix(b"\r\n") + b"\n"


def arrow_csv(table: pa.Table) -> bytes:
    """The table as CSV, written by Arrow, which is faster than pandas on many rows."""
    columns = [_guarded(each) if each.type == pa.string() else each for each in table.columns]
    table, written = pa.table(columns, names=table.column_names), io.BytesIO()
    written.write(header_line(table.column_names))
    for batch in table.to_batches(BATCH_ROWS):
        try:
            written.write(_lines(batch, "none"))
        except pa.ArrowInvalid:  # Arrow quotes either all text or none
            written.write(_lines(batch, "needed"))
    return written.getvalue()


def _lines(batch: pa.RecordBatch, quoting: str) -> pa.Buffer:
    sink = pa.BufferOutputStream()
    csv.write_csv(batch, sink, csv.WriteOptions(include_header=False, quoting_style=quoting))
    return sink.getvalue()


def _guarded(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """`spreadsheet_safe` of each cell. Most columns are cleared by their first letters alone."""
    firsts = pc.utf8_slice_codeunits(cells, 0, 1)
    doubtful = [
        each for each in firsts.unique().to_pylist() if FORMULA_START.match(f"{each}=") and each
    ]
    if not doubtful:
        return cells
    is_plain = pc.match_substring_regex(cells, f"^(?:{NUMBER.pattern})$")
    suspects = cells.filter(pc.and_not(pc.is_in(firsts, pa.array(doubtful)), is_plain))
    risky = [cell for cell in suspects.unique().to_pylist() if spreadsheet_safe(cell) != cell]
    if not risky:
        return cells
    marked = pc.binary_join_element_wise("'", cells, "")
    return pc.if_else(pc.is_in(cells, pa.array(risky)), marked, cells)


def distinct_names(names: Iterable[str]) -> list[str]:
    """The names with a number on each repeat, as a file's repeated names get."""
    taken: dict[str, None] = {}
    for name in names:
        numbered = (f"{name} ({copy})" for copy in count(2))
        taken[next(each for each in chain([name], numbered) if each not in taken)] = None
    return list(taken)


def sheet_csv(sheet: Records) -> bytes:
    rows = ([spreadsheet_safe(c) if isinstance(c, str) else c for c in row] for row in sheet.rows)
    return columns_csv(sheet.header, zip(*rows, strict=True))
