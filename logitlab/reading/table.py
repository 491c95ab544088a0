"""A file as named, typed columns, with how it was read."""

from collections.abc import Collection
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from typing import Any

import numpy as np

from core.arrays import Ints
from logitlab.errors import DataError
from logitlab.reading.column import Column
from logitlab.reading.grid import Placement
from logitlab.reading.labels import label_key
from logitlab.reading.rows import Origin
from logitlab.text.lists import listed, quoted
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import numeral


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """How a file is written. When asking for a file to be read, None means "work it out"."""

    encoding: str | None = None
    separator: str | None = None
    decimal: str | None = None
    header_row: int | None = None  # counted from 1; 0 means no header
    sheet: str | None = None
    header_rows: int | None = None  # how many rows the header takes
    date_order: str | None = None


@dataclass(frozen=True, eq=False, kw_only=True)
class Selection:
    """Which of a file's rows a table has."""

    row_numbers: Ints  # rising, and counted from 1
    file_rows: int
    conditions: tuple[str, ...]  # that chose them, as the user wrote them


@dataclass(frozen=True, eq=False, kw_only=True)
class Table:
    key: str  # equal exactly when content and reading are
    columns: dict[str, Column]
    rows: int
    dialect: Dialect
    notes: tuple[Message, ...]
    sheets: tuple[str, ...] = ()
    placement: Placement | None = None  # None for data that came with a link
    origin: Origin = field(default_factory=Origin)
    encoding_note: Message = NOTHING  # how names may have been garbled
    selection: Selection | None = None  # None if it has all of the file's rows

    @property
    def file_rows(self) -> int:
        return self.selection.file_rows if self.selection else self.rows

    @property
    def row_numbers(self) -> Ints:
        """Each row's number in the file, counted from 1."""
        return self.selection.row_numbers if self.selection else np.arange(1, self.rows + 1)

    def places_of(self, numbers: Ints) -> Ints:
        """The places of the rows with these numbers. One that was added by hand gets `rows`."""
        if self.selection:
            return np.searchsorted(self.selection.row_numbers, numbers)
        return np.minimum(numbers - 1, self.rows)

    def cell(self, column: Column, number: int) -> str:
        """The text in the row with this number; empty for a row that was added by hand."""
        place = int(self.places_of(np.array(number)))
        text = str(column.text[place].as_py()) if place < self.rows else ""
        if not text or column.kind != "number":
            return text
        # A long identifier has more digits than a float; 18 fit in an integer.
        is_whole = text.isdecimal() and len(text) <= 18 and column.left_out
        return numeral(text, int(text) if is_whole else float(column.numbers.at(place)))

    def column(self, name: str) -> Column:
        """The column of this name, ignoring case and spacing where that leaves no doubt."""
        if name in self.columns:
            return self.columns[name]
        # NumPy's header begins with "# ".
        alike = [each for each in self.columns if label_key(each) == label_key(name)] or [
            each for each in self.columns if label_key(each) == label_key(f"# {name}")
        ]
        if len(alike) == 1:
            return self.columns[alike[0]]
        doubt = NOTHING if name.isascii() else self.encoding_note
        raise DataError(sentences(lacking_column(name, self.columns), doubt))


def fields_of(value: Table | Column, base: type[Table | Column], **changes: Any) -> dict[str, Any]:
    """The fields that `base` declares, from which to make the value again as a subclass of it."""
    return {each.name: getattr(value, each.name) for each in fields(base)} | changes


def lacking_column(name: str, columns: Collection[str]) -> Message:
    if close := get_close_matches(name, columns, n=1):
        return say(
            "The data has no column {name}; did you mean {close}?",
            name=quoted(name),
            close=quoted(close[0]),
        )
    return say(
        "The data has no column {name}; it has {columns}.",
        name=quoted(name),
        columns=listed(columns, 8),
    )
