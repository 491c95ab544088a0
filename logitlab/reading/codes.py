"""Digits that are labels: codes with leading zeros, and lists of ticked options."""

import re

import pyarrow.compute as pc

from core.arrays import Bools
from logitlab.reading.spellings import Spellings, flags, matches
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say

TICKS = r"^\d\d?(?:(?:[,;|] ?| )\d\d?)*$"
MOST_COMBINATIONS = 5000


def codes_note(name: str, column: Spellings, mark: str) -> Message:
    """The note that says why the column's digits are labels; empty if they are numbers."""
    if example := _padded_code(column):
        return say(
            "{column} is read as categories, because codes such as {example} have leading zeros.",
            column=quoted(name),
            example=quoted(example),
        )
    if example := ticked_answer(column, strict=mark == "comma"):
        return say(
            "{column} is read as categories, because answers such as {example} list the options"
            " that were ticked; each combination is one category.",
            column=quoted(name),
            example=quoted(example),
        )
    return NOTHING


def _padded_code(column: Spellings) -> str | None:
    """A cell such as 01420, if the column holds such codes. A stray 07 among 5 and 9 is none."""
    digits = flags(pc.ascii_is_decimal(column.cells))
    if not digits.any():
        return None
    lengths = pc.binary_length(column.cells).to_numpy()
    padded = digits & (lengths > 1) & flags(pc.starts_with(column.cells, "0"))
    if not padded.any() or not _fill_column(column, digits):
        return None
    shorter = digits & (lengths < lengths[padded].min())
    return None if column.rows_with(shorter) > column.rows_with(padded) else column.example(padded)


def _fill_column(column: Spellings, chosen: Bools) -> bool:
    """Whether the chosen cells are in nearly all the rows that have a value."""
    return column.rows_with(chosen) >= 0.9 * column.rows_with(column.filled)


def ticked_answer(column: Spellings, *, strict: bool) -> str | None:
    """A cell such as 1,3, if the column holds the answers to "tick all that apply".

    Where the comma may be a decimal mark, it takes more than pairs that happen to ascend.
    """
    if len(column.cells) > MOST_COMBINATIONS:
        return None
    fitting = matches(column.cells, TICKS)
    several = fitting & ~flags(pc.ascii_is_decimal(column.cells))
    if not several.any() or not _fill_column(column, fitting):
        return None
    cells = column.cells.filter(fitting).to_pylist()
    not_decimal = [cell for cell in cells if not re.fullmatch(r"\d+(,\d+)?", cell)]
    answers = [[int(option) for option in re.findall(r"\d+", cell)] for cell in cells]
    if any(len(set(answer)) < len(answer) for answer in answers):
        return None
    if not_decimal:
        return str(not_decimal[0])
    if any(",0" in cell for cell in cells) or not _are_options(answers, strict):
        return None
    return column.example(several)


def _are_options(answers: list[list[int]], strict: bool) -> bool:
    """Whether pairs such as 1,3 look like two options of one list, and not like decimals."""
    pairs = [answer for answer in answers if len(answer) == 2]
    alone = {answer[0] for answer in answers if len(answer) == 1}
    options = {option for answer in answers for option in answer}
    seconds = {second for _, second in pairs}
    if any(not 0 < first < second for first, second in pairs) or seconds <= {5, 25, 75}:
        return False
    without_gaps = options == set(range(1, len(options) + 1))
    if strict:
        return seconds <= alone or (without_gaps and len(alone) > 1 and len(pairs) > 1)
    return seconds <= alone or 2 * len(options) > max(options)
