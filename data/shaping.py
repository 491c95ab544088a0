"""A table with new names for its columns, and with its codes for missing read as blanks."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace

from data.column import Column
from data.errors import DataError
from data.missing_codes import CodedColumn, code_notes, split_code, without_codes
from data.table import Table
from text.lists import joined, quoted
from text.message import Message, say


@dataclass(frozen=True, eq=False, kw_only=True)
class ShapedTable(Table):
    source: Table  # as it was read
    originals: dict[str, str]  # each column's name there


def source_of(table: Table) -> Table:
    return table.source if isinstance(table, ShapedTable) else table


def names_in(table: Table) -> dict[str, str]:
    """Each column's name in the file → its name now."""
    originals = table.originals if isinstance(table, ShapedTable) else {}
    return {originals.get(name, name): name for name in table.columns}


def new_names(renames: Iterable[str]) -> dict[str, str]:
    """From OLD=NEW. Only the old name may hold an equals sign."""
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


def shape(table: Table, renames: Sequence[str], missing: Sequence[str]) -> ShapedTable:
    """`missing` calls the columns by their new names."""
    names = checked_names(table, renames)
    codes = [split_code(names.values(), text) for text in missing]
    columns = {}
    for old, new in names.items():
        column = table.columns[old]
        if own := [code for name, code in codes if name in (None, new)]:
            column = without_codes(column, own)
        columns[new] = column if new == old else _called(column, new)
    placement = table.placement
    if placement:
        places = {names[old]: place for old, place in placement.columns.items()}
        placement = replace(placement, columns=places)
    parts = {part.name: getattr(table, part.name) for part in fields(Table)}
    parts |= {
        "key": f"{table.key} renamed {renames!r} missing {missing!r}",
        "columns": columns,
        "placement": placement,
        "notes": (*table.notes, *_renaming_notes(names), *code_notes(columns, missing)),
    }
    return ShapedTable(**parts, source=table, originals={new: old for old, new in names.items()})


def _called(column: Column, name: str) -> Column:
    """It keeps its kind and its use. Its cells are read again, because their notes name it."""
    if isinstance(column, CodedColumn):
        return replace(column, name=name, blanked=_called(column.blanked, name))
    return replace(column, name=name, _numbers=None)


def _renaming_notes(names: Mapping[str, str]) -> Iterator[Message]:
    pairs = [
        say("{old} to {new}", old=quoted(old), new=quoted(new))
        for old, new in names.items()
        if old != new
    ]
    if pairs:
        yield say("Renamed {columns}.", columns=joined(pairs, 20))
