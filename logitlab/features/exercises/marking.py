"""The range of answers that rounding allows, and the reading and marking of a typed answer."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import Literal

TOLERANCE = 1e-9  # for floating-point error
Unit = Literal["number", "share", "points"]  # a share may be a percentage; points already are
Mark = Literal["right", "rough", "wrong", "unreadable", "blank"]

LONGEST_ANSWER = 40
_DECIMAL = r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)"
_ANSWER = re.compile(rf"({_DECIMAL})(?: ?[/:] ?({_DECIMAL}))? ?(%p?|pp)?")
# East Asian keyboards have wide forms of ASCII, and text that is pasted has real minus signs.
_PLAIN = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)} | str.maketrans("−–", "--")


@dataclass(frozen=True)
class Answer:
    """The exact value, and the least and the most that someone who rounds can get for it."""

    value: float
    low: float
    high: float

    def allows(self, answer: float) -> bool:
        return self.low - TOLERANCE <= answer <= self.high + TOLERANCE


def exactly(value: float) -> Answer:
    return Answer(value, value, value)


def roundable(operation: Callable[..., float], *inputs: Answer | float) -> Answer:
    """The result of a step that a student may round. `operation` is monotone in each input."""
    results = [each if isinstance(each, Answer) else exactly(each) for each in inputs]
    corners = product(*({each.low, each.high} for each in results))
    reached = [written for corner in corners for written in _roundings(operation(*corner))]
    return Answer(float(operation(*(each.value for each in results))), min(reached), max(reached))


def either(usual: Answer, other: Answer) -> Answer:
    """An answer that allows the rounding of either of two routes to it."""
    return Answer(usual.value, min(usual.low, other.low), max(usual.high, other.high))


def _roundings(value: float) -> list[float]:
    """The value in full, to two or more decimals, and to three figures. Halves go both ways."""
    sides = (float(value) - TOLERANCE / 10, float(value) + TOLERANCE / 10)
    places = range(1 if abs(value) >= 10 else 2, 9)
    return [float(value), *(round(side, decimals) for side in sides for decimals in places)]


def total(*terms: Answer | float) -> Answer:
    return roundable(lambda *values: math.fsum(values), *terms)


def exponential(power: Answer | float) -> Answer:
    """e to the power, allowing 2.718 or 2.72 for e."""
    return roundable(math.pow, roundable(float, math.e), power)


def logistic(z: Answer | float) -> Answer:
    """The sigmoid, worked as 1 / (1 + e^−z) or as e^z / (1 + e^z)."""
    z = z if isinstance(z, Answer) else exactly(z)
    falling = exponential(Answer(-z.value, -z.high, -z.low))
    return either(roundable(lambda power: 1 / (1 + power), falling), probability(exponential(z)))


def probability(odds: Answer) -> Answer:
    return roundable(lambda odds: odds / (1 + odds), odds)


def read_answer(typed: str, unit: Unit) -> float | None:
    """The number in 0.75, 0,75, 3/4, 3:4 or 75%. No answer reaches 1,000, so commas are decimal."""
    text = re.sub(r"^([+-]) ", r"\1", " ".join(typed.translate(_PLAIN).lower().split()))
    if len(text) > LONGEST_ANSWER or not (match := _ANSWER.fullmatch(text)):
        return None
    top, bottom = (float(part.replace(",", ".")) for part in (match[1], match[2] or "1"))
    if not bottom:
        return None
    value = top / bottom
    is_percentage = match[3] or (unit == "share" and value > 1 and not match[2])
    return value / 100 if is_percentage and unit != "points" else value


def mark(typed: str, result: Answer, unit: Unit) -> Mark:
    """The mark for a typed answer. It is rough if it is right only to one decimal."""
    if not typed.strip():
        return "blank"
    if (answer := read_answer(typed, unit)) is None:
        return "unreadable"
    if result.allows(answer):
        return "right"
    return "rough" if abs(answer - round(result.value, 1)) < TOLERANCE else "wrong"
