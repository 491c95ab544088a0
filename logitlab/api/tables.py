"""A view's tables as DataFrames, with the numbers that their cells were written from."""

from collections.abc import Iterable, Iterator, Sequence
from numbers import Integral, Real
from typing import cast

import pandas as pd

from logitlab.kit.blocks import Block, Charts, unfolded
from logitlab.text.message import Message, say
from logitlab.text.numbers import Numeral, Tidied
from logitlab.text.table import Cell, PaperTable, TextTable

NUMBERED = (say("Row"), say("Node"), say("Round"), say("Step"))  # numbers that name a table's rows


def frames_in(blocks: Sequence[Block]) -> Iterator[pd.DataFrame]:
    """A DataFrame for each table, and for each chart's numbers, in the order of the page."""
    for block in unfolded(blocks):
        if isinstance(block, TextTable):
            yield frame_of(block)
        elif isinstance(block, Charts):
            yield from (frame_of(table()) for each in block.figures for table in each.tables)


def frame_of(table: TextTable) -> pd.DataFrame:
    if isinstance(table, PaperTable) and table.numbers:
        return frame_of(table.numbers)
    columns = [
        column
        for place, name in enumerate(table.header)
        for column in _columns(str(name), [row[place] for row in table.rows])
    ]
    frame = pd.concat(columns, axis=1, keys=_unique(str(each.name) for each in columns))
    if isinstance(table, PaperTable):
        return _indexed_by_outline(frame, table)
    numbered = list(map(str, NUMBERED))
    labels = [name for name in frame.columns[:2] if frame[name].dtype == "str" or name in numbered]
    if not labels:
        return frame
    return frame.set_index(labels[:1] if frame[labels[0]].is_unique else labels)


def _columns(name: str, cells: Sequence[Cell]) -> Iterator[pd.Series]:
    """A column of text; or of numbers, then its intervals' ends, and any words in their place."""
    numbers = list(map(_numbers_in, cells))
    texts = [str(c) if c and not own else None for c, own in zip(cells, numbers, strict=True)]
    has_numbers = any(pd.notna(value) for own in numbers for value in own.values())
    if not has_numbers and any(map(_is_label, cells)):
        yield pd.Series(texts, name=name, dtype="str")
        return
    names = {
        "value": name,
        "low": say("{column}, low", column=name),
        "high": say("{column}, high", column=name),
    }
    parts = {part for own in numbers for part in own} or {"value"}
    for part in (each for each in names if each in parts):
        values = [own.get(part) for own in numbers]
        yield pd.Series(values, name=str(names[part]), dtype=_dtype_of(values))
    if any(texts):
        yield pd.Series(texts, name=str(say("{column}, note", column=name)), dtype="str")


def _is_label(cell: Cell) -> bool:
    is_figure = isinstance(cell, Message) and cell.is_figure
    return bool(cell) and not (is_figure or _numbers_in(cell))


def _numbers_in(cell: object) -> dict[str, float]:
    """The cell's `value`, and an interval's `low` and `high`, as far as it has them."""
    if isinstance(cell, Numeral | Tidied):
        return {"value": cell.value}
    if isinstance(cell, Real):
        return {"value": cast(float, cell)}
    if not (isinstance(cell, Message) and cell.is_figure):
        return {}
    named = {name: _numbers_in(value) for name, value in cell.values}
    return {part: named[part]["value"] for part in ("value", "low", "high") if named.get(part)}


def _dtype_of(values: Sequence[float | None]) -> str:
    given = [value for value in values if value is not None]
    if not given or not all(isinstance(value, Integral) for value in given):
        return "float64"
    return "int64" if len(given) == len(values) else "Int64"


def _unique(names: Iterable[str]) -> list[str]:
    """The names, with “ (2)” after one that is taken: a user's column may be called “Row”."""
    found: list[str] = []
    for name in names:
        free, count = name, 1
        while free in found:
            free = f"{name} ({(count := count + 1)})"
        found.append(free)
    return found


def _indexed_by_outline(frame: pd.DataFrame, table: PaperTable) -> pd.DataFrame:
    """The frame by each row's heading, if there are any, its predictor, and its indented name."""
    names, is_indented = frame.pop(frame.columns[0]), frame.index.isin(table.indented)
    levels = [
        names.mask(is_indented).ffill(),
        names.where(is_indented, "").rename(str(say("Term"))),
    ]
    is_heading = frame.index.isin(table.headings)
    if table.headings:
        levels.insert(0, names.where(is_heading).ffill().rename(str(say("Comparison"))))
    return frame.set_index(levels)[~is_heading]
