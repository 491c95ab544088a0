"""Parquet's and JSON's named values as columns of text, to be read like any other file's."""

import json
import re
import uuid
from collections.abc import Iterator, Sequence
from itertools import chain, count
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from core import progress
from logitlab.errors import DataError
from logitlab.limits import jobs, sizes
from logitlab.reading.body import HEADER_ALONE
from logitlab.reading.grid import ONE_COLUMN, Grid, Placement
from logitlab.reading.header_names import ROW_NAMES, name_columns
from logitlab.text.lists import listed, quoted
from logitlab.text.message import Message, say

PARQUET_SIGNATURE = b"PAR1"
PANDAS_INDEX = "__index_level_0__"
TICKS_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
INTERVAL_SECONDS = np.array([30 * 86_400, 86_400, 0.001])  # of its months, days and milliseconds
# After any comments or code fence: an object, a list of objects or lists, or a list on one line.
JSON_START = re.compile(
    r"(?:\s|(?://|#|```)[^\r\n]*+)*+"
    r'(?:(?:\[\s*+)?\{\s*+"[^"\n]*"\s*:|\[\s*+[\[\]]|\[[\d"][^\[\]\n]*\]\r?(?:\n|$))'
)
BYTES_PER_OBJECT = 300
DEEPEST = 8  # records within records
NOT_RECORDS = say(
    "This JSON file is not a table: it needs a list of records such as {example}, or one record on"
    " each line. From pandas, save it with {call}.",
    example='{"age": 31, "left": 0}',
    call='to_json(path, orient="records")',
)

Record = dict[str, Any]


def _grid(
    names: Sequence[str],
    cells: dict[int, pa.ChunkedArray],
    fewest_columns: int,
    notes: list[Message],
) -> Grid:
    """The grid of `cells`, which are by position. A column that is not among them gets a note."""
    places = list(cells)
    positions, naming_notes = name_columns(list(cells.values()), [names[at] for at in places])
    if len(positions) < fewest_columns:
        raise DataError(ONE_COLUMN)
    if skipped := [name for place, name in enumerate(names) if place not in cells]:
        naming_notes.append(
            say(
                "Skipped {columns}, which cannot be written as cells of a table.",
                columns=listed(skipped),
            )
        )
    columns = {name: places[position] for name, position in positions.items()}
    return Grid(
        columns={name: cells[place] for name, place in columns.items()},
        descriptions={},
        placement=Placement(np.arange(len(cells[places[0]])), columns),
        header_row=None,
        header_rows=None,
        notes=[*notes, *naming_notes],
    )


def parquet_grid(raw: bytes, fewest_columns: int) -> Grid:
    try:
        table = _read_parquet(raw)
        cells = _as_text(table)
    except DataError:
        raise
    except (pa.ArrowException, OSError, ValueError):
        raise DataError(say("This Parquet file is damaged or encrypted.")) from None
    names = [ROW_NAMES if name == PANDAS_INDEX else name for name in table.column_names]
    notes = []
    if durations := [each.name for each in table.schema if pa.types.is_duration(each.type)]:
        notes.append(
            say("{columns}: durations are read as numbers of seconds.", columns=listed(durations))
        )
    return _grid(names, cells, fewest_columns, notes)


def _read_parquet(raw: bytes) -> pa.Table:
    """The file's table, with text as dictionaries: one long value may fill a million rows."""
    metadata = pq.read_metadata(pa.BufferReader(raw))
    if not metadata.num_rows:
        raise DataError(HEADER_ALONE)
    sizes.check_file_rows(metadata.num_rows)
    sizes.check_file_columns(metadata.num_columns)
    groups = [metadata.row_group(group) for group in range(metadata.num_row_groups)]
    chunks = [[group.column(at) for group in groups] for at in range(metadata.num_columns)]
    values = sum(chunk.num_values for chunk in chain(*chunks))
    sizes.check_unpacked_size(max(sum(group.total_byte_size for group in groups), 2 * values))
    # Arrow cannot read text with a delta encoding as a dictionary.
    delta = {
        at: own
        for at, own in enumerate(chunks)
        if any(re.match("DELTA.*BYTE_ARRAY", name) for chunk in own for name in chunk.encodings)
    }
    plain = [at for at in range(metadata.num_columns) if at not in delta]
    file = pq.ParquetFile(pa.BufferReader(raw), read_dictionary=plain)
    _check_delta_size(file, list(delta.values()))
    table = file.read()
    logical = {each.path: str(each.logical_type) for each in file.schema}
    for place, field in enumerate(progress.with_checkpoints(table.schema, 1)):
        if (column := _readable(table.column(place), field, logical.get(field.name))) is not None:
            table = table.set_column(place, field.name, column)
    return table


def _check_delta_size(file: pq.ParquetFile, columns: list[list[pq.ColumnChunkMetaData]]) -> None:
    """Refuses text that is too large, in batches that would fit if one value filled every row."""
    size = 0
    for chunks in columns:
        longest = max(1, *(chunk.total_uncompressed_size for chunk in chunks))
        rows = min(max(1, 2 * sizes.MEGABYTES.value * 10**6 // longest), 2**16)
        batches = file.iter_batches(rows, columns=[chunks[0].path_in_schema], use_threads=False)
        for batch in progress.with_checkpoints(batches, 10):
            size += batch.nbytes
            if size > sizes.MEGABYTES.value * 10**6:
                sizes.check_unpacked_size(size)


def _readable(column: pa.ChunkedArray, field: pa.Field, logical: str | None) -> pa.Array | None:
    """UUIDs and pandas' periods as text, and intervals as durations; None for any other column."""
    stored = pa.chunked_array([each.storage for each in column.chunks]) if _wraps(field) else column
    if logical == "UUID":
        ids = progress.with_checkpoints(stored.to_pylist())
        return pa.array([each and str(uuid.UUID(bytes=each)) for each in ids], pa.string())
    if logical == "Interval":
        packed = b"".join(stored.fill_null(bytes(12)).to_pylist())
        seconds = np.frombuffer(packed, "<u4").reshape(-1, 3) @ INTERVAL_SECONDS
        ticks = np.round(1000 * seconds).clip(max=2**62).astype(np.int64)
        return pa.array(ticks, pa.duration("ms"), mask=stored.is_null().to_numpy())
    # Arrow knows the type only once pandas has registered it; until then it is in the metadata.
    if _wraps(field) and field.type.extension_name == "pandas.period":
        frequency = field.type.freq
    elif (field.metadata or {}).get(b"ARROW:extension:name") == b"pandas.period":
        frequency = json.loads(field.metadata.get(b"ARROW:extension:metadata", "{}")).get("freq")
    else:
        return stored if _wraps(field) else None
    distinct = stored.combine_chunks().dictionary_encode()
    periods = pd.PeriodIndex.from_ordinals(distinct.dictionary.to_numpy(), freq=frequency)
    starts = periods.astype(str).str.partition("/", expand=False).str[0]  # a week has two dates
    return pa.array(list(starts), pa.string()).take(distinct.indices)


def _wraps(field: pa.Field) -> bool:
    """Whether its type is an extension, which stores its values as those of another."""
    return isinstance(field.type, pa.BaseExtensionType)


def _as_text(table: pa.Table) -> dict[int, pa.ChunkedArray]:
    """Each column as text, by its position, without those of lists, records or bytes."""
    cells, size = {}, 0
    for place, column in enumerate(progress.with_checkpoints(table.columns, 1)):
        try:
            if pa.types.is_dictionary(column.type):
                sizes.check_unpacked_size(size + sum(map(_spelt_out_size, column.chunks)))
            cells[place] = _in_seconds(column).cast(pa.string()).fill_null("")
        except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
            continue
        size += (pc.sum(pc.binary_length(cells[place])).as_py() or 0) + len(column)
        sizes.check_unpacked_size(size)
    return cells


def _in_seconds(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Durations in one unit, so that two files agree; any other column as it is."""
    if not pa.types.is_duration(column.type):
        return column
    ticks = column.cast(pa.int64()).cast(pa.float64(), safe=False)
    return pc.divide(ticks, TICKS_PER_SECOND[column.type.unit])


def _spelt_out_size(chunk: pa.DictionaryArray) -> int:
    lengths = pc.binary_length(chunk.dictionary.cast(pa.string()))
    return int(pc.sum(lengths.take(chunk.indices)).as_py() or 0)


def json_grid(text: str, fewest_columns: int) -> Grid:
    """The grid of a list of records, which may be inside an object, or of one on each line."""
    records, notes = _read_json(text), []
    if len(records) == 1 and isinstance(records[0], list):
        records = records[0]
    elif len(records) == 1:
        fields = dict(_fields(records))
        lists = {name: value for name, [value] in fields.items() if isinstance(value, list)}
        # pandas describes the columns in a list of their own.
        tables = [n for n, own in lists.items() if _are_records(own) and n != "schema.fields"]
        if len(tables) == 1:
            records = lists[tables[0]]
            notes.append(say("Read the records under {name}.", name=quoted(tables[0])))
        elif lists or all(isinstance(value, dict) for value in records[0].values()):
            raise DataError(NOT_RECORDS)
    if not _are_records(records):
        raise DataError(NOT_RECORDS)
    sizes.check_file_rows(len(records))
    names, cells = list[str](), {}
    for name, values in _fields(records):
        if not {list, dict} & set(map(type, values)):
            cells[len(names)] = pa.chunked_array([list(map(_json_cell, values))], pa.string())
        names.append(name.encode(errors="replace").decode())
        sizes.check_file_columns(len(names))
        sizes.check_unpacked_size(len(names) * len(records))
    return _grid(names, cells, fewest_columns, notes)


def _read_json(text: str) -> list[Any]:
    """The file's values, one for each line or just one. Numbers stay text, as they are written."""

    checkpoints = progress.with_checkpoints(count())

    def record(value: Record) -> Record:
        next(checkpoints)
        return value

    jobs.claim_memory_up_to(BYTES_PER_OBJECT * (text.count("{") + text.count("[")))
    listing = re.sub(r"([}\]])(?=[ \t]*+[\r\n]\s*+[{\[])", r"\1,", text)
    try:
        return list(
            json.loads(
                f"[{listing}]",
                object_hook=record,
                parse_int=str,
                parse_float=str,
                parse_constant=str,
            )
        )
    except json.JSONDecodeError as error:
        raise DataError(
            say("This JSON file is damaged or cut short in line {line:,}.", line=error.lineno)
        ) from None
    except RecursionError:
        raise DataError(NOT_RECORDS) from None


def _are_records(values: list[Any]) -> bool:
    return set(map(type, values)) == {dict} and any(values)


def _fields(records: list[Record], path: tuple[str, ...] = ()) -> Iterator[tuple[str, list[Any]]]:
    """Each name with its value in every record. A record within a record gives "outer.inner"."""
    for name in progress.with_checkpoints(dict.fromkeys(chain.from_iterable(records)), 1):
        values = [record.get(name) for record in records]
        if len(path) < DEEPEST and set(map(type, values)) - {type(None)} == {dict}:
            yield from _fields([value or {} for value in values], (*path, name))
        else:
            yield ".".join((*path, name)), values


def _json_cell(value: str | bool | None) -> bytes:
    """The value as UTF-8, in which half of a surrogate pair becomes a question mark."""
    text = json.dumps(value) if isinstance(value, bool) else value or ""
    return text.encode(errors="replace")
