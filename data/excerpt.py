"""Some of a file's columns, with what only all of them could tell."""

from dataclasses import dataclass, fields

from core.arrays import Ints
from data.shaping import source_of
from data.table import Table


@dataclass(frozen=True, eq=False, kw_only=True)
class Repeats:
    rows: Ints  # the places of those that repeat an earlier row in every column of the file
    originals: Ints | None  # as `copied_rows` gives them


@dataclass(frozen=True, eq=False, kw_only=True)
class Excerpt(Table):
    repeats: Repeats


def excerpt(table: Table, repeats: Repeats) -> Excerpt:
    parts = {part.name: getattr(table, part.name) for part in fields(Table)}
    return Excerpt(**parts, repeats=repeats)


def known_repeats(table: Table) -> Repeats | None:
    """Rows that are alike in an excerpt may differ in the columns that it lacks."""
    source = source_of(table)
    return source.repeats if isinstance(source, Excerpt) else None
