"""Deciding whether a file writes a decimal point or a decimal comma."""

import re

from data.reading.codes import ticked_answer
from data.reading.numbers import DECIMAL_MARKS, Spellings
from text.lists import listed, quoted
from text.message import Message, say


def choose_mark(columns: list[Spellings], separator: str | None) -> tuple[str, list[Message]]:
    """The file's decimal mark, with a note if nothing in the file settles it."""
    point, comma = _votes(columns, beyond_doubt=False)
    if not point and not comma and separator not in ("comma", None):
        point, comma = _votes(columns, beyond_doubt=True)
    if point or comma:
        return ("comma" if comma > point else "point"), []
    for character in (",", ".") if separator in ("semicolon", "tab") else (",",):
        for column in columns:
            if example := column.ambiguous_example(character):
                mark = "comma" if character == "," and separator == "semicolon" else "point"
                return mark, [_assumption_note(example, character, mark)]
    return "point", []


def _votes(columns: list[Spellings], *, beyond_doubt: bool) -> tuple[int, int]:
    """For a point and for a comma. Ticked options, as in 1,3, have no say."""
    votes = [each.votes() for each in columns if not ticked_answer(each, beyond_doubt=beyond_doubt)]
    return sum(vote["point"] for vote in votes), sum(vote["comma"] for vote in votes)


def _assumption_note(example: str, character: str, mark: str) -> Message:
    digits = re.sub(r"[^\d.,]", "", example)
    meant = digits.replace(character, "." if DECIMAL_MARKS[mark] == character else "")
    return say(
        "{example} could have a decimal mark or a thousands separator; it was assumed to mean"
        " {meant}. If that is wrong, set the decimal mark.",
        example=quoted(example),
        meant=meant,
    )


def exceptions_note(mark: str, names: list[str]) -> Message:
    if mark == "comma":
        return say(
            "The file's decimal mark is a comma, except in {columns}.", columns=listed(names)
        )
    return say("The file's decimal mark is a point, except in {columns}.", columns=listed(names))
