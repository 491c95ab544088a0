"""A Parquet file's columns as text, so that they are read like any other file's."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core.progress import with_checkpoints
from logitlab.errors import DataError
from logitlab.limits import sizes
from logitlab.reading.body import HEADER_ALONE
from logitlab.reading.grid import ONE_COLUMN, ROW_NAMES, Grid, Placement
from logitlab.reading.header_names import name_columns
from logitlab.text.lists import listed
from logitlab.text.message import say

PARQUET_SIGNATURE = b"PAR1"
PANDAS_INDEX = "__index_level_0__"


def parquet_grid(raw: bytes, fewest_columns: int) -> Grid:
    try:
        table = _read(raw)
        cells = _as_text(table)
    except (pa.ArrowException, OSError, UnicodeError):
        raise DataError(say("This Parquet file is damaged or encrypted.")) from None
    names = [ROW_NAMES if name == PANDAS_INDEX else name for name in table.column_names]
    places = list(cells)
    positions, notes = name_columns(list(cells.values()), [names[place] for place in places])
    if len(positions) < fewest_columns:
        raise DataError(ONE_COLUMN)
    if skipped := [name for place, name in enumerate(names) if place not in cells]:
        notes.append(
            say(
                "Skipped {columns}, which cannot be written as cells of a table.",
                columns=listed(skipped),
            )
        )
    columns = {name: places[position] for name, position in positions.items()}
    return Grid(
        columns={name: cells[place] for name, place in columns.items()},
        descriptions={},
        placement=Placement(np.arange(len(table)), columns),
        header_row=None,
        header_rows=None,
        notes=notes,
    )


def _read(raw: bytes) -> pa.Table:
    """The file's table, with text as dictionaries: one long value may fill a million rows."""
    metadata = pq.read_metadata(pa.BufferReader(raw))
    if not metadata.num_rows:
        raise DataError(HEADER_ALONE)
    sizes.check_file_rows(metadata.num_rows)
    sizes.check_file_columns(metadata.num_columns)
    groups = [metadata.row_group(group) for group in range(metadata.num_row_groups)]
    values = sum(g.column(c).num_values for g in groups for c in range(metadata.num_columns))
    sizes.check_unpacked_size(max(sum(group.total_byte_size for group in groups), 2 * values))
    leaves = range(metadata.num_columns)
    return pq.ParquetFile(pa.BufferReader(raw), read_dictionary=leaves).read()


def _as_text(table: pa.Table) -> dict[int, pa.ChunkedArray]:
    """Each column as text, by its position, without those of lists, records or bytes."""
    cells, size = {}, 0
    for place, column in enumerate(with_checkpoints(table.columns, 1)):
        try:
            if pa.types.is_dictionary(column.type):
                sizes.check_unpacked_size(size + sum(map(_spelt_out_size, column.chunks)))
            cells[place] = column.cast(pa.string()).fill_null("")
        except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
            continue
        size += (pc.sum(pc.binary_length(cells[place])).as_py() or 0) + len(column)
        sizes.check_unpacked_size(size)
    return cells


def _spelt_out_size(chunk: pa.DictionaryArray) -> int:
    lengths = pc.binary_length(chunk.dictionary.cast(pa.string()))
    return int(pc.sum(lengths.take(chunk.indices)).as_py() or 0)
