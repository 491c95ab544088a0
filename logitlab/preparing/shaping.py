"""A table with new names, codes for missing read as blanks, and dates' months and weekdays."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Bools, Ints
from logitlab.errors import DataError
from logitlab.preparing.choices import column_and_value
from logitlab.preparing.times import part_column, split_part
from logitlab.reading.amounts import Numbers
from logitlab.reading.column import Column, LeftOut
from logitlab.reading.days import Dates
from logitlab.reading.labels import Labels
from logitlab.reading.spellings import Spellings, flags
from logitlab.reading.table import Table, fields_of, lacking_column
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import MINUS, Message, say, say_count, sentences

RETYPED = ("mark", "kind", "distinct", "missing", "left_out", "mixed_units")


@dataclass(frozen=True, eq=False, kw_only=True)
class CodedColumn(Column):
    """A column whose codes for missing read as blanks. Its `text` is still the file's."""

    blanked: Column
    missing_codes: frozenset[str]  # those of the chosen ones that it holds
    coded_cells: int

    @cached_property
    def numbers(self) -> Numbers:
        return self.blanked.numbers

    @cached_property
    def dates(self) -> Dates:
        return replace(self.blanked, date_order=self.date_order).dates

    @property
    def codes(self) -> Ints:
        return self.blanked.codes

    @cached_property
    def labels(self) -> Labels:
        return self.blanked.labels


def split_code(columns: Collection[str], text: str) -> tuple[str | None, str]:
    """The column and the code in COLUMN=VALUE. A bare VALUE is for every column, given as None."""
    if "=" not in text:
        return None, text
    if found := column_and_value(columns, text):
        return found
    fault = say("The missing-value code {text} names no column.", text=quoted(text))
    raise DataError(sentences(fault, lacking_column(text.partition("=")[0], columns)))


def without_codes(column: Column, codes: Iterable[str]) -> Column:
    """The column with these codes read as blanks; the column itself if it holds none of them."""
    spellings = Spellings(column.text)
    cells_of = {code: _cells_with(code, spellings, column) for code in codes}
    held = frozenset(code for code, cells in cells_of.items() if cells.any())
    if not held:
        return column
    coded = np.logical_or.reduce(list(cells_of.values()))
    rows = pa.array(coded[spellings.index])
    text = pa.chunked_array([pc.if_else(rows, "", column.text.combine_chunks())])
    blanked = column.with_text(text)
    retyped = {part: getattr(blanked, part) for part in RETYPED}
    return CodedColumn(
        **fields_of(column, Column, **retyped),
        blanked=blanked,
        missing_codes=held,
        coded_cells=spellings.rows_with(coded),
    )


def code_notes(columns: Mapping[str, Column], texts: Iterable[str]) -> Iterator[Message]:
    coded = {name: each for name, each in columns.items() if isinstance(each, CodedColumn)}
    for name, column in coded.items():
        yield say_count(
            "{column}: {count:,} cell ({codes}) read as missing, as chosen.",
            "{column}: {count:,} cells ({codes}) read as missing, as chosen.",
            column.coded_cells,
            column=quoted(name),
            codes=listed(sorted(column.missing_codes)),
        )
    for text in texts:
        named, code = split_code(columns, text)
        if not any(
            code in each.missing_codes and named in (None, name) for name, each in coded.items()
        ):
            yield say("The missing-value code {text} matches no cell.", text=quoted(text))


def _cells_with(code: str, spellings: Spellings, column: Column) -> Bools:
    """Which distinct cells hold the code: a number however it is written, a word in any case."""
    same = flags(pc.equal(pc.utf8_lower(spellings.cells), code.strip().lower()))
    with suppress(ValueError):
        number = float(code.replace(MINUS, "-"))
        values, _ = spellings.numbers(column.mark, lenient=column.lenient)
        same = same | (values == number)
        if column.kind == "number":  # also with a unit, as in 999 kg
            same[spellings.index[column.numbers.values == number]] = True
    return same


@dataclass(frozen=True, eq=False, kw_only=True)
class ShapedTable(Table):
    """A table after the user's new names and codes for missing."""

    source: Table  # as it was read
    unshaped: Table  # the rows of that which are kept
    originals: dict[str, str]  # each column's name there


def source_of(table: Table) -> Table:
    return table.source if isinstance(table, ShapedTable) else table


def unshaped(table: Table) -> Table:
    """The table's own rows, under the file's names and with the file's values."""
    return table.unshaped if isinstance(table, ShapedTable) else table


def names_in(table: Table) -> dict[str, str]:
    """Each column's name in the file → its name now."""
    originals = table.originals if isinstance(table, ShapedTable) else {}
    own = (name for name in table.columns if file_column(table, name) == name)
    return {originals.get(name, name): name for name in own}


def file_column(table: Table, name: str) -> str:
    """The name itself; or for a month or a weekday, that of the date which it is taken from."""
    is_part = name in table.columns and table.columns[name].left_out is LeftOut.DATE_PART
    return split_part(name)[1] if is_part else name


def without_date_parts(table: Table) -> Table:
    """The file's own columns. A month repeats its date, so it is no sign of copies or groups."""
    own = {name: table.columns[name] for name in names_in(table).values()}
    is_whole = len(own) == len(table.columns)
    return table if is_whole else replace(table, key=f"{table.key} without parts", columns=own)


def new_names(renames: Iterable[str]) -> dict[str, str]:
    """Old name → new name, from texts OLD=NEW. Only the old name may hold an equals sign."""
    parted = (text.rpartition("=") for text in renames)
    return {old: new for old, _, new in parted if old and new}


def checked_names(table: Table, renames: Sequence[str]) -> dict[str, str]:
    """Each column's name in the file → its name after the renames."""
    names = {name: name for name in table.columns}
    for text in renames:
        if not (pair := new_names([text])):
            raise DataError(say("Write a new name as OLD=NEW, not {text}.", text=quoted(text)))
        names |= {table.column(old).name: new for old, new in pair.items()}
    taken = set()
    for name in names.values():
        if name in taken:
            raise DataError(say("Two columns cannot both be called {name}.", name=quoted(name)))
        taken.add(name)
    return names


def shape(
    table: Table, renames: Sequence[str], missing: Sequence[str], date_parts: Sequence[str] = ()
) -> ShapedTable:
    """The table with new names, codes for missing, and columns such as month(COLUMN).

    `missing` and `date_parts` use the new names. A part of anything but a date is passed over.
    """
    names = checked_names(table, renames)
    codes = [split_code(names.values(), text) for text in missing]
    columns = {}
    for old, new in names.items():
        column = table.columns[old]
        if own := [code for name, code in codes if name in (None, new)]:
            column = without_codes(column, own)
        columns[new] = column if new == old else _renamed(column, new)
    for name in date_parts:
        part, source = split_part(name)
        is_date = source in columns and columns[source].kind == "date"
        if name not in columns and is_date and columns[source].dates.is_readable:
            columns[name] = part_column(part, columns[source])
    placement = table.placement
    if placement:
        places = {names[old]: place for old, place in placement.columns.items()}
        placement = replace(placement, columns=places)
    expected = () if table.selection else missing  # the rows with a code may have been left out
    key = f"{table.key} renamed {renames!r} missing {missing!r} parts {date_parts!r}"
    notes = (*table.notes, *_renaming_notes(names), *code_notes(columns, expected))
    parts = fields_of(table, Table, key=key, columns=columns, placement=placement, notes=notes)
    originals = {new: old for old, new in names.items()}
    return ShapedTable(**parts, source=table, unshaped=table, originals=originals)


def _renamed(column: Column, name: str) -> Column:
    """The column under another name. Its cells are read again, because their notes name it."""
    if isinstance(column, CodedColumn):
        return replace(column, name=name, blanked=_renamed(column.blanked, name))
    return replace(column, name=name, _numbers=None)


def _renaming_notes(names: Mapping[str, str]) -> Iterator[Message]:
    pairs = [
        say("{old} to {new}", old=quoted(old), new=quoted(new))
        for old, new in names.items()
        if old != new
    ]
    if pairs:
        yield say("Renamed {columns}.", columns=joined(pairs, 20))
