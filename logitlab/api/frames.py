"""A DataFrame as a file, like any upload; and the settings in its dtypes."""

from typing import Any, Protocol, TypeVar, cast, runtime_checkable

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pandas.api import types

from logitlab.api.options import as_text
from logitlab.kit import settings as S
from logitlab.kit.files import File
from logitlab.kit.setting_types import Changes, Settings
from logitlab.preparing.labelling import LabelledColumn
from logitlab.preparing.shaping import names_in
from logitlab.reading.column import Column
from logitlab.reading.grid import Placement
from logitlab.reading.labels import label_key
from logitlab.reading.table import Table
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say

T = TypeVar("T")
FRAME_NAME = "DataFrame"
READING = Settings({S.DECIMAL.key: "point"})  # or 1.234 could be taken for 1,234
FEW_LEVELS = 20


@runtime_checkable
class OtherFrame(Protocol):
    """A polars DataFrame, or an Arrow table."""

    def to_pandas(self) -> Any: ...


def as_pandas(data: T | OtherFrame) -> T | pd.DataFrame:
    """Converts another library's frame to pandas, and returns anything else as it is."""
    return cast(pd.DataFrame, data.to_pandas()) if isinstance(data, OtherFrame) else data


def file_of(frame: pd.DataFrame) -> File:
    """The frame as a Parquet file, without its index."""
    columns = [_cells(series) for _, series in frame.items()]
    content = pa.BufferOutputStream()
    pq.write_table(pa.table(columns, names=list(map(_name, frame.columns))), content)
    return File(FRAME_NAME, content.getvalue().to_pybytes())


def _name(label: object) -> str:
    return _text(" ".join(map(str, label)) if isinstance(label, tuple) else str(label))


def _text(value: object) -> str:
    """A cell as text. Half of a surrogate pair, which a wrong encoding leaves, becomes "?"."""
    return as_text(value).encode(errors="replace").decode()


def _cells(series: "pd.Series[Any]") -> pa.Array:
    if isinstance(series.dtype, pd.SparseDtype):
        series = pd.Series(series.to_numpy())
    if isinstance(series.dtype, np.dtype) and series.dtype.kind in "iufMm":
        # Arrow has neither long doubles nor the other byte order, in which FITS files come.
        usable = np.dtype(float) if series.dtype.itemsize > 8 else series.dtype.newbyteorder("=")
        series = series.astype(usable)
    if (
        _holds_numbers(series)
        or series.dtype.kind in "Mm"
        or isinstance(series.dtype, pd.PeriodDtype)
    ):
        return pa.array(series)
    if isinstance(series.dtype, pd.ArrowDtype):
        series = pd.Series(pa.array(series).to_pylist(), dtype=object)
    if series.dtype == object:  # its cells may be of any type, even lists
        series = series.map(_text, na_action="ignore")
    codes, values = pd.factorize(series)
    return pa.array(map(_text, values), pa.string()).take(pa.array(codes, mask=codes < 0))


def _holds_numbers(series: "pd.Series[Any]") -> bool:
    return series.dtype.kind in "iuf"


def settings_from_dtypes(
    frame: pd.DataFrame, table: Table, settings: Settings
) -> tuple[Settings, dict[str, Message]]:
    """The settings with what the dtypes add to them; and doubts, by column.

    `table` is the frame, shaped.
    """
    decided = {table.column(n).name for s in (S.CATEGORICAL, S.NUMERIC) for n in settings.names(s)}
    numeric, categorical, references, doubts = [], [], [], {}
    for column in map(table.column, names_in(table).values()):
        series = series_of(frame, table, column.name)
        if column.name in decided or isinstance(column, LabelledColumn):
            continue
        if _holds_numbers(series):
            if column.kind != "number" and column.numbers.parsed:
                numeric.append(column.name)
        elif column.kind == "number" and _is_text(series):
            if column.numbers.unit or column.numbers.has_multipliers:  # no dtype can hold 12 kg
                continue
            if column.distinct > max(FEW_LEVELS, table.rows / 2):
                doubts[column.name] = _too_varied(column)
            else:
                categorical.append(column.name)
        elif isinstance(series.dtype, pd.CategoricalDtype):
            if column.kind != "category":
                categorical.append(column.name)
            references += _first_category(column, series, settings)
    added = {S.NUMERIC: numeric, S.CATEGORICAL: categorical, S.REFERENCE: references}
    changes: Changes = {
        each: (*settings.names(each), *names) for each, names in added.items() if names
    }
    return settings.changed(changes), doubts


def series_of(frame: pd.DataFrame, table: Table, name: str) -> "pd.Series[Any]":
    """The frame's column for a column of the table: found by place, since reading tidies names."""
    return frame.iloc[:, cast(Placement, table.placement).columns[name]]


def _is_text(series: "pd.Series[Any]") -> bool:
    """Whether its cells are strings, unlike objects that are numbers, such as Decimals."""
    return types.infer_dtype(series) == "string"


def _too_varied(column: Column) -> Message:
    keyword = f"{S.CATEGORICAL.key}={[column.name]!r}"
    return say(
        "{column} has the dtype of text, but holds {count:,} different numbers, so it was read as"
        " numbers. To keep it as labels, pass {keyword}.",
        column=quoted(column.name),
        count=column.distinct,
        keyword=keyword,
    )


def _first_category(column: Column, series: "pd.Series[Any]", settings: Settings) -> list[str]:
    """The first category as a reference level, unless it already is one, or this is the target."""
    is_chosen = any(text.startswith(f"{column.name}=") for text in settings.names(S.REFERENCE))
    if is_chosen or column.name == settings[S.TARGET]:
        return []
    levels = {label_key(name): name for name in column.labels.names}
    keys = (label_key(as_text(each)) for each in series.cat.categories)
    first = next((levels[key] for key in keys if key in levels), None)
    return [f"{column.name}={first}"] if first and first != column.labels.names[0] else []
