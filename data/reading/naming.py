"""A name of its own for every column."""

import unicodedata

import pyarrow as pa

from data.reading.missing import PADDING
from data.reading.rows import is_blank
from text.lists import quoted
from text.message import Message, say, say_count


def name_columns(
    columns: list[pa.ChunkedArray], header: list[str] | None
) -> tuple[dict[str, int], list[Message]]:
    given = [_tidy(name) for name in header] if header else [""] * len(columns)
    named: dict[str, int] = {}
    notes, empty = [], 0
    for position, (name, column) in enumerate(zip(given, columns, strict=False)):
        if not name and is_blank(column[:50].to_pylist()) and is_blank(column.unique().to_pylist()):
            empty += 1
            continue
        unique = base = name or f"column{len(named) + 1}"
        copy = 1
        while unique in named or (unique != name and unique in given):
            copy += 1
            unique = f"{base} ({copy})"
        if header and not name:
            notes.append(say("A column with no name is called {name}.", name=quoted(unique)))
        elif header and unique != name:
            notes.append(
                say(
                    "The name {name} is repeated, so this one is called {unique}.",
                    name=quoted(name),
                    unique=quoted(unique),
                )
            )
        named[unique] = position
    if empty:
        notes.append(
            say_count("Skipped {count:,} empty column.", "Skipped {count:,} empty columns.", empty)
        )
    return named, notes


def _tidy(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).strip(PADDING).split())
