"""One name for each column, and perhaps a description, from a header of several rows."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise, zip_longest

import pyarrow as pa

from logitlab.reading.header_evidence import is_units
from logitlab.reading.missing import PADDING
from logitlab.reading.rows import is_blank
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say, say_count

ROW_NAMES = "row id"  # a name that marks its column as an identifier
ANSWER_KINDS = {"Response", "Open-Ended Response"}  # SurveyMonkey writes them under a question


@dataclass(frozen=True)
class Headings:
    names: list[str]
    descriptions: list[str]
    joined: bool  # whether names were made of several rows


def is_import_row(row: list[str]) -> bool:
    """Whether the row holds Qualtrics' identifiers, such as {"ImportId":"QID1"}."""
    return any(cell.startswith(('{"ImportId"', "{'ImportId'")) for cell in row)


def repeats(names: list[str]) -> int:
    given = [name for name in names if name]
    return len(given) - len(set(given))


def combine(header: list[list[str]], *, spread: bool = True) -> Headings:
    """The first row gives the names, unless it only gathers the columns into groups.

    `spread` lets a cell reach over the blanks to its right, as it did when it was merged.
    """
    columns = zip_longest(*header, fillvalue="")
    top, *lower = map(list, zip(*([cell.strip() for cell in c] for c in columns), strict=True))
    from_qualtrics = any(map(is_import_row, lower))
    lower = [
        [cell if cell.strip("-=_") else "" for cell in r] for r in lower if not is_import_row(r)
    ]
    units = [row for row in lower if is_units(row)]
    words = [row for row in lower if not is_units(row)]
    if from_qualtrics or not lower or not _gathers(top, lower):
        first = [next(filter(None, cells), "") for cells in zip(top, *words, strict=True)]
        return Headings(first, _descriptions(first, lower), joined=False)
    names = _joined([top, *words], spread)
    if units and (not words or repeats(names)):
        names, units = _joined([top, *lower], spread), []
    return Headings(names, _descriptions(names, units), joined=True)


def _gathers(top: list[str], lower: list[list[str]]) -> bool:
    """Whether the top row names groups of columns, and not single ones."""
    below = [any(cells) for cells in zip(*lower, strict=True)]
    over_several = any(
        left and right in ("", left) and all(below[i : i + 2])
        for i, (left, right) in enumerate(pairwise(top))
    )
    if all(map(is_units, lower)) and all(top[1:]):
        return False
    return over_several or repeats(top) > 1


def _joined(rows: list[list[str]], spread: bool) -> list[str]:
    names = []
    for cells in zip(*(_spread(rows) if spread else rows), strict=True):
        parts = list(dict.fromkeys(filter(None, cells)))
        names.append(" ".join(parts[:1] + [part for part in parts[1:] if part not in ANSWER_KINDS]))
    return names


def _spread(rows: list[list[str]]) -> list[list[str]]:
    """The rows with each group's name copied over the blanks to its right."""
    rows = [list(row) for row in rows]
    last, seen = rows[-1], Counter(rows[-1])
    # Over "weight, length, weight, length, caught", the second group ends before "caught".
    groups_repeat = repeats(last) > 1 and not ANSWER_KINDS & set(last)
    ends = {
        i for i in range(1, len(last)) if groups_repeat and seen[last[i - 1]] > 1 == seen[last[i]]
    }
    ends = {i for i in ends if not any(row[j] for row in rows[:-1] for j in range(i, len(last)))}
    for level, row in enumerate(rows[:-1]):
        starts = {i for i, cell in enumerate(row) if cell}
        for i in range(1, len(row)):
            has_parts = all(any(below[j] for below in rows[level + 1 :]) for j in (i - 1, i))
            if not row[i] and has_parts and i not in ends:
                row[i] = row[i - 1]
        ends |= starts
    return rows


def _descriptions(names: list[str], rows: list[list[str]]) -> list[str]:
    """Each column's cells in `rows`, joined, without those that only restate its name."""

    def adds_to(name: str, cell: str) -> bool:
        same = cell.replace(" ", "").casefold() == name.replace(" ", "").casefold()
        return bool(cell) and not same and cell not in ANSWER_KINDS

    return [
        " ".join(cell for cell in cells if adds_to(name, cell))
        for name, *cells in zip(names, *rows, strict=True)
    ]


def name_columns(
    columns: list[pa.ChunkedArray], header: list[str] | None
) -> tuple[dict[str, int], list[Message]]:
    """A unique name for each column that is not empty, with its position; and notes."""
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
