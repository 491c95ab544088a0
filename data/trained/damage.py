"""Taking typed values out of a model's document, which may hold anything."""

import re
from typing import Any, TypeVar

import numpy as np

from core.arrays import Array
from data.errors import DataError
from text.lists import quoted
from text.message import Message, say

T = TypeVar("T")
Document = dict[str, Any]

CUT_SHORT = say("This model file is cut short; save or copy it again.")
TOO_NESTED = say("This model file is damaged: it is nested more deeply than any model is.")


def damaged(name: str) -> DataError:
    return DataError(
        say(
            "This model file is damaged: {name} is missing, or is not as XGBoost writes it.",
            name=quoted(name),
        )
    )


def unreadable(place: int) -> Message:
    return say("This model file is damaged: it cannot be read beyond place {place:,}.", place=place)


def part(document: Any, name: str, kind: type[T], default: T | None = None) -> T:
    value = document.get(name, default) if isinstance(document, dict) else None
    if not isinstance(value, kind):
        raise damaged(name)
    return value


def count(document: Any, name: str, default: str | None = None) -> int:
    """Parameters are written as text."""
    text = part(document, name, str, default)
    if not re.fullmatch(r"[0-9]{1,10}", text):
        raise damaged(name)
    return int(text)


def amounts(document: Any, name: str, default: str | None = None) -> list[float]:
    """A parameter such as "5E-1" or "[1E0,2E0]"."""
    try:
        values = [float(each) for each in part(document, name, str, default).strip("[]").split(",")]
    except ValueError:
        raise damaged(name) from None
    if not all(abs(value) < 1e30 for value in values):
        raise damaged(name)
    return values


def texts(document: Any, name: str) -> list[str]:
    values = part(document, name, list, [])
    if not all(isinstance(each, str) and not re.search("[\ud800-\udfff]", each) for each in values):
        raise damaged(name)
    return values


def numbers(document: Any, name: str, *, whole: bool = False) -> Array:
    values = document.get(name) if isinstance(document, dict) else None
    if isinstance(values, list):
        # NumPy would make every cell as wide as the longest text among them.
        if not set(map(type, values)) <= ({int, bool} if whole else {int, float}):
            raise damaged(name)
        try:
            return np.fromiter(values, np.int64 if whole else np.float64, len(values))
        except OverflowError:
            raise damaged(name) from None
    if not isinstance(values, np.ndarray) or (whole and values.dtype.kind == "f"):
        raise damaged(name)
    return values
