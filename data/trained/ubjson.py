"""UBJSON, as XGBoost writes it. Typed arrays become views of the bytes, and cost nothing."""

import struct
from typing import Any

import numpy as np

from data.errors import DataError
from data.trained.damage import CUT_SHORT, TOO_NESTED, unreadable

DEEPEST = 16
_CODES = {"i": "b", "U": "B", "I": "h", "l": "i", "L": "q", "d": "f", "D": "d"}
NUMBERS = {ord(marker): struct.Struct(f">{code}") for marker, code in _CODES.items()}
ARRAYS = {marker: np.dtype(number.format) for marker, number in NUMBERS.items()}
CONSTANTS = {ord("Z"): None, ord("T"): True, ord("F"): False}
OBJECT, OBJECT_END, ARRAY, ARRAY_END, TEXT, TYPE, COUNT = b"{}[]S$#"


def read_ubjson(raw: bytes, most_values: int) -> Any:
    """A typed array counts as one value."""
    reader = _Reader(raw, most_values)
    try:
        document = reader.value(0)
    except (IndexError, struct.error):
        raise DataError(CUT_SHORT) from None
    except UnicodeDecodeError:
        raise DataError(unreadable(reader.at)) from None
    if reader.at < len(raw):
        raise DataError(unreadable(reader.at))
    return document


class _Reader:
    def __init__(self, raw: bytes, most_values: int) -> None:
        self.raw, self.at, self.values_left = raw, 0, most_values

    def value(self, depth: int) -> Any:
        marker = self.raw[self.at]
        self.at += 1
        self.values_left -= 1
        if depth > DEEPEST:
            raise DataError(TOO_NESTED)
        if self.values_left < 0:
            raise DataError(unreadable(self.at))
        if marker == ARRAY:
            return self._array(depth + 1)
        if marker == TEXT:
            return self._text()
        if marker == OBJECT:
            return self._object(depth + 1)
        return CONSTANTS[marker] if marker in CONSTANTS else self._number(marker)

    def _takes(self, marker: int) -> bool:
        found = self.raw[self.at] == marker
        self.at += found
        return found

    def _number(self, marker: int) -> Any:
        if marker not in NUMBERS:
            raise DataError(unreadable(self.at))
        (number,) = NUMBERS[marker].unpack_from(self.raw, self.at)
        self.at += NUMBERS[marker].size
        return number

    def _length(self, item_size: int = 1) -> int:
        """Held against the bytes that remain, before anything is made of it."""
        self.at += 1
        length = self._number(self.raw[self.at - 1])
        if not isinstance(length, int) or length < 0:
            raise DataError(unreadable(self.at))
        if self.at + length * item_size > len(self.raw):
            raise DataError(CUT_SHORT)
        return length

    def _text(self) -> str:
        length = self._length()
        self.at += length
        return self.raw[self.at - length : self.at].decode()

    def _object(self, depth: int) -> dict[str, Any]:
        members = {}
        while self.raw[self.at] != OBJECT_END:
            name = self._text()
            members[name] = self.value(depth)
        self.at += 1
        return members

    def _array(self, depth: int) -> Any:
        if self._takes(TYPE):
            kind = ARRAYS.get(self.raw[self.at])
            if kind is None or self.raw[self.at + 1] != COUNT:
                raise DataError(unreadable(self.at))
            self.at += 2
            values = np.frombuffer(self.raw, kind, self._length(kind.itemsize), self.at)
            self.at += values.nbytes
            return values
        if self._takes(COUNT):
            return [self.value(depth) for _ in range(self._length())]
        items = []
        while not self._takes(ARRAY_END):
            items.append(self.value(depth))
        return items
