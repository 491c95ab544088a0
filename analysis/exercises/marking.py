"""Reading a typed answer, and judging it."""

import re
from typing import Literal

from analysis.exercises.rounding import DUST, Result

Unit = Literal["number", "share", "points"]  # a share may be a percentage; points already are
Mark = Literal["right", "rough", "wrong", "unreadable", "blank"]

LONGEST_ANSWER = 40
_DECIMAL = r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)"
_ANSWER = re.compile(rf"({_DECIMAL})(?: ?[/:] ?({_DECIMAL}))? ?(%p?|pp)?")
# East Asian keyboards have wide forms of ASCII, and text that is pasted has real minus signs.
_PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans("−–", "--")


def read_answer(typed: str, unit: Unit) -> float | None:
    """0.75, 0,75, 3/4, 3:4 or 75%. No answer reaches 1,000, so a comma is a decimal mark."""
    text = re.sub(r"^([+-]) ", r"\1", " ".join(typed.translate(_PLAIN).lower().split()))
    if len(text) > LONGEST_ANSWER or not (found := _ANSWER.fullmatch(text)):
        return None
    top, bottom = (float(part.replace(",", ".")) for part in (found[1], found[2] or "1"))
    if not bottom:
        return None
    value = top / bottom
    is_percentage = found[3] or (unit == "share" and value > 1 and not found[2])
    return value / 100 if is_percentage and unit != "points" else value


def mark(typed: str, result: Result, unit: Unit) -> Mark:
    """An answer is rough if it is right only to one decimal."""
    if not typed.strip():
        return "blank"
    if (answer := read_answer(typed, unit)) is None:
        return "unreadable"
    if result.allows(answer):
        return "right"
    return "rough" if abs(answer - round(result.value, 1)) < DUST else "wrong"
