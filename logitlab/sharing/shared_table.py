"""The columns in use, packed for a link or the store.

It is zlib over lines of JSON: a head, and then one line for each column. Cells keep their spelling,
so the reader gets exactly the sharer's numbers and labels. The head says which rows repeat and
which they copy, since the columns that are left behind have a say in that. Rows that conditions
left out stay behind too, and the head then has the numbers of the others.
"""

import io
import json
import zlib
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
import pandas as pd
import pyarrow as pa

from core.arrays import Ints
from logitlab.errors import DataError
from logitlab.kit.files import File
from logitlab.limits import jobs, sizes
from logitlab.limits.cache import cached
from logitlab.preparing.repeats import (
    Excerpt,
    Repeats,
    copied_rows,
    excerpt,
    first_occurrences,
    groups_of,
)
from logitlab.reading.column import Column
from logitlab.reading.days import DATE_ORDERS
from logitlab.reading.file import table_of_cells
from logitlab.reading.spellings import DECIMAL_MARKS
from logitlab.reading.table import Selection, Table
from logitlab.sharing.packing import DamagedError, inflate
from logitlab.text.message import say

FORMAT = 4
LARGEST_INLINE = 2_000_000  # bytes, unpacked
NEWER = say("The link's data was shared by a newer version of Logit Lab.")


@dataclass(frozen=True, eq=False, kw_only=True)
class SharedTable(Excerpt):
    identifier: str | None  # a column that the sender added to those in use


@cached
def pack_table(
    table: Table, names: frozenset[str], disguised: str | None, identifier: str | None
) -> tuple[bytes, int]:
    """The packed columns, and their size unpacked.

    `disguised` keeps only which rows are alike. `identifier` is there to find rows by.
    """
    columns = [column for column in table.columns.values() if column.name in names]
    deflater, parts, size = zlib.compressobj(9 if table.rows < 20_000 else 3), [], 0
    originals = copied_rows(table)
    head = {
        "format": FORMAT,
        "lenient": columns[0].lenient,
        "repeats": np.diff(np.flatnonzero(~first_occurrences(table)), prepend=0).tolist(),
        "copies": None if originals is None else (np.arange(table.rows) - originals).tolist(),
    }
    if identifier:
        head["identifier"] = identifier
    if selection := table.selection:
        head["selection"] = {
            "steps": np.diff(selection.row_numbers, prepend=0).tolist(),
            "file_rows": selection.file_rows,
            "conditions": selection.conditions,
        }
    lines = (
        {"name": c.name, "mark": c.mark, "date_order": c.date_order, "cells": _cells(c, disguised)}
        for c in columns
    )
    for line in chain([head], lines):
        text = json.dumps(line, ensure_ascii=False, separators=(",", ":")).encode() + b"\n"
        parts.append(deflater.compress(text))
        size += len(text)
    return b"".join([*parts, deflater.flush()]), size


def _cells(column: Column, disguised: str | None) -> list[str]:
    if column.name != disguised:
        return list(column.text.to_pylist())
    return ["" if code < 0 else f"group {code + 1}" for code in column.codes.tolist()]


def largest_stored() -> int:
    """Quotation marks, and Hangul as UTF-8, make the cells up to three times the file."""
    return 3 * sizes.MEGABYTES.value * 10**6


# Visitors keep a link's table for longer than the cache may, and all of them share it.
_in_use: WeakValueDictionary[tuple[str, int], Table] = WeakValueDictionary()


def unpack_table(packed: bytes, most: int) -> Table:
    file = File("shared", packed)
    table = _in_use[file.key, most] = _in_use.get((file.key, most)) or _unpacked(file, most)
    return table


@cached
def _unpacked(file: File, most: int) -> Table:
    text = inflate(file.content, most)
    jobs.claim_memory(sizes.READING_BYTES_PER_BYTE * len(text))
    lines = map(json.loads, io.BytesIO(text))
    cells, marks, orders = {}, {}, {}
    try:
        head = next(lines)
        if head["format"] > FORMAT:
            raise DataError(NEWER)
        for line in lines:
            cells[line["name"]] = pa.chunked_array([line["cells"]], pa.string())
            marks[line["name"]] = line["mark"]
            orders[line["name"]] = (
                order if (order := line.get("date_order")) in DATE_ORDERS else None
            )
        _check(cells, set(marks.values()))
        key, lenient = f"shared {file.key}", bool(head["lenient"])
        table = table_of_cells(key, cells, marks, orders, lenient=lenient)
        if "selection" in head:
            table = replace(table, selection=_selection(head["selection"], table.rows))
        if head["format"] == 1:
            return table
        identifier = table.columns[head["identifier"]].name if "identifier" in head else None
        return SharedTable(**vars(excerpt(table, _repeats(head, table))), identifier=identifier)
    except DataError:
        raise
    except (ValueError, TypeError, LookupError, StopIteration, RecursionError) as error:
        raise DamagedError from error


def _selection(written: dict[str, Any], rows: int) -> Selection:
    steps, file_rows, conditions = written["steps"], written["file_rows"], written["conditions"]
    are_counts = all(isinstance(each, int) and each > 0 for each in (*steps, file_rows))
    if not are_counts or len(steps) != rows or not sum(steps) <= file_rows < 10**9:
        raise DamagedError
    return Selection(
        row_numbers=np.cumsum(steps, dtype=np.intp),
        file_rows=file_rows,
        conditions=tuple(map(str, conditions)),
    )


def _repeats(head: dict[str, Any], table: Table) -> Repeats:
    """The repeated rows, from the head, which has them as distances because those pack well."""
    steps = head["repeats"]
    if not all(isinstance(step, int) and step > 0 for step in steps) or sum(steps) >= table.rows:
        raise DamagedError
    rows = np.cumsum(steps, dtype=np.intp)
    if head["format"] == 2:
        return Repeats(
            rows=rows, originals=_nearest(table, rows) if head["beyond_chance"] else None
        )
    if (back := head["copies"]) is None:
        return Repeats(rows=rows, originals=None)
    in_range = all(isinstance(step, int) and 0 <= step <= row for row, step in enumerate(back))
    if len(back) != table.rows or not in_range:
        raise DamagedError
    return Repeats(rows=rows, originals=np.arange(table.rows) - back)


def _nearest(table: Table, repeats: Ints) -> Ints:
    """For format 2, which does not say: the row that each repeat copies, the last one alike."""
    own = pd.Series(np.arange(table.rows))
    alike = groups_of(list(table.columns.values()))
    return own.mask(own.isin(repeats)).groupby(alike).ffill().fillna(own).to_numpy(np.intp)


def _check(cells: dict[str, pa.ChunkedArray], marks: set[str]) -> None:
    lengths = {len(column) for column in cells.values()}
    whole = all(
        isinstance(name, str) and name.encode() and not column.null_count
        for name, column in cells.items()
    )
    if not cells or len(lengths) > 1 or 0 in lengths or not whole or marks - set(DECIMAL_MARKS):
        raise DamagedError
