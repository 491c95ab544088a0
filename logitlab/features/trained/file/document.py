"""Recognising a model file's format, parsing JSON or UBJSON, and reading checked fields of it."""

import json
import re
import struct
import zlib
from typing import Any, TypeVar

import numpy as np

from core.arrays import Array
from logitlab.errors import DataError
from logitlab.limits import sizes
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say

T = TypeVar("T")
Document = dict[str, Any]


class DamagedModelError(DataError):
    """A field of a model's file is missing or impossible."""


CUT_SHORT = say("This model file is cut short; save or copy it again.")
TOO_NESTED = say("This model file is damaged: it is nested more deeply than any model is.")


DEEPEST = 16
_CODES = {"i": "b", "U": "B", "I": "h", "l": "i", "L": "q", "d": "f", "D": "d"}
NUMBERS = {ord(marker): struct.Struct(f">{code}") for marker, code in _CODES.items()}
ARRAYS = {marker: np.dtype(number.format) for marker, number in NUMBERS.items()}
CONSTANTS = {ord("Z"): None, ord("T"): True, ord("F"): False}
OBJECT, OBJECT_END, ARRAY, ARRAY_END, TEXT, TYPE, COUNT = b"{}[]S$#"


SIGNATURE_BYTES = 4096
PARTS_OF_A_TREE = 25  # objects, arrays and parameters, with room to spare
UBJSON = re.compile(rb"\{(?:L\x00{7}.|[iU].)(?:learner|version|Config|Model)[{\[]", re.DOTALL)
JSON = re.compile(
    rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?:learner|version|Config|Model|pipeline|classifier)"\s*:\s*[{\[]'
)

PICKLE = say(
    "This is a pickle, which is never loaded here because it can run code; load it where you trust"
    ' it, and save it with model.save_model("model.json"), or a pipeline with'
    ' logitlab.save_pipeline(pipeline, X, "model.json").'
)
OLD_BINARY = say(
    "This model is in XGBoost's old binary format; load it in XGBoost 1.7 to 3.0, and save it with"
    ' model.save_model("model.json").'
)
DUMP = say(
    "This is a dump of a model's trees, which lacks the base score and the objective; save the"
    ' model with model.save_model("model.json").'
)
NOT_A_MODEL = say(
    'This is not a model that XGBoost saved; save one with model.save_model("model.json").'
)
OTHER_FORMATS = {
    # Protocols 2 to 5; then 0 and 1, and joblib's oldest packing.
    rb"\x80[\x02-\x05][\x95c}\](]|c(?:copy_reg|xgboost[\w.]*)\n\w+\n|ZF0x": PICKLE,
    rb"(?s)binf.{8}\x00|CONFIG-offset:|.{136}.\x00{7}(?:binary|multi|reg|rank|count):": OLD_BINARY,
    rb'booster\[0\]:\r?\n|\s*\[\s*\{\s*"nodeid"': DUMP,
    rb"tree\r?\nversion=v\d|CBM1.{0,3}\x00": say(
        "This is a LightGBM or CatBoost model, and only XGBoost's can be opened; upload its data to"
        " grow trees here."
    ),
}


def damaged_field(name: str) -> DataError:
    return DamagedModelError(
        say(
            "This model file is damaged: {name} is missing, or is not as XGBoost writes it.",
            name=quoted(name),
        )
    )


def _unreadable(place: int) -> DataError:
    return DataError(
        say("This model file is damaged: it cannot be read beyond position {place:,}.", place=place)
    )


def read_field(document: Any, name: str, kind: type[T], default: T | None = None) -> T:
    value = document.get(name, default) if isinstance(document, dict) else None
    if not isinstance(value, kind):
        raise damaged_field(name)
    return value


def read_count(document: Any, name: str, default: str | None = None) -> int:
    """A whole-number parameter, which XGBoost writes as text."""
    text = read_field(document, name, str, default)
    if not re.fullmatch(r"[0-9]{1,10}", text):
        raise damaged_field(name)
    return int(text)


def read_floats(document: Any, name: str, default: str | None = None) -> list[float]:
    """The numbers of a parameter such as "5E-1" or "[1E0,2E0]"."""
    try:
        values = [
            float(each) for each in read_field(document, name, str, default).strip("[]").split(",")
        ]
    except ValueError:
        raise damaged_field(name) from None
    if not all(abs(value) < 1e30 for value in values):
        raise damaged_field(name)
    return values


def read_texts(document: Any, name: str) -> list[str]:
    values = read_field(document, name, list, [])
    if not all(isinstance(each, str) and not re.search("[\ud800-\udfff]", each) for each in values):
        raise damaged_field(name)
    return values


def read_array(document: Any, name: str, *, whole: bool = False) -> Array:
    values = document.get(name) if isinstance(document, dict) else None
    if isinstance(values, list):
        # NumPy would make every cell as wide as the longest text among them.
        if not set(map(type, values)) <= ({int, bool} if whole else {int, float}):
            raise damaged_field(name)
        try:
            return np.fromiter(values, np.int64 if whole else np.float64, len(values))
        except OverflowError:
            raise damaged_field(name) from None
    if not isinstance(values, np.ndarray) or (whole and values.dtype.kind == "f"):
        raise damaged_field(name)
    return values


def looks_like_model(raw: bytes) -> bool:
    """Whether the first bytes are a model's, even in a format that will be refused."""
    start = raw[:SIGNATURE_BYTES]
    return bool(UBJSON.match(start) or JSON.match(start) or _format_refusal(start))


def read_document(raw: bytes) -> Any:
    sizes.check_file_size(len(raw))
    if refusal := _format_refusal(raw[:SIGNATURE_BYTES]):
        raise DataError(refusal)
    most_parts = PARTS_OF_A_TREE * (sizes.TREES.value + sizes.TERMS.value)
    if UBJSON.match(raw):
        return _read_ubjson(raw, most_parts)
    if not re.match(rb'(?:\xef\xbb\xbf)?\s*\{\s*"', raw):
        raise DataError(NOT_A_MODEL)
    # An empty array takes 2 bytes of a file, and 56 of memory.
    if raw.count(b"[") + raw.count(b"{") > most_parts:
        raise DataError(too_many_trees(sizes.TREES.value))
    return _read_json(raw)


def too_many_trees(limit: int) -> Message:
    return say(
        "This model has more than the limit of {limit:,} trees; save its first rounds only, as with"
        ' booster[:100].save_model("model.json").',
        limit=limit,
    )


def _format_refusal(start: bytes) -> Message | None:
    for signature, refusal in OTHER_FORMATS.items():
        if re.match(signature, start):
            return refusal
    try:  # joblib packs with zlib or gzip
        unpacked = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(start, 8)
    except zlib.error:
        return None
    return PICKLE if re.match(rb"\x80[\x02-\x05][\x95c}\](]", unpacked) else None


def _read_json(raw: bytes) -> Any:
    try:
        return json.loads(raw.decode("utf-8-sig"))
    except RecursionError:
        raise DataError(TOO_NESTED) from None
    except ValueError as error:
        place = getattr(error, "pos", getattr(error, "start", 0))
        is_cut = raw.count(b"{") > raw.count(b"}")
        raise (DataError(CUT_SHORT) if is_cut else _unreadable(place)) from None


def _read_ubjson(raw: bytes, most_values: int) -> Any:
    """The parsed document. A typed array counts as one of the `most_values`."""
    reader = _UbjsonReader(raw, most_values)
    try:
        document = reader.value(0)
    except (IndexError, struct.error):
        raise DataError(CUT_SHORT) from None
    except UnicodeDecodeError:
        raise _unreadable(reader.at) from None
    if reader.at < len(raw):
        raise _unreadable(reader.at)
    return document


class _UbjsonReader:
    def __init__(self, raw: bytes, most_values: int) -> None:
        self.raw, self.at, self.values_left = raw, 0, most_values

    def value(self, depth: int) -> Any:
        marker = self.raw[self.at]
        self.at += 1
        self.values_left -= 1
        if depth > DEEPEST:
            raise DataError(TOO_NESTED)
        if self.values_left < 0:
            raise _unreadable(self.at)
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
            raise _unreadable(self.at)
        (number,) = NUMBERS[marker].unpack_from(self.raw, self.at)
        self.at += NUMBERS[marker].size
        return number

    def _length(self, item_size: int = 1) -> int:
        """Reads a length, and checks it against the remaining bytes before any allocation."""
        self.at += 1
        length = self._number(self.raw[self.at - 1])
        if not isinstance(length, int) or length < 0:
            raise _unreadable(self.at)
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
                raise _unreadable(self.at)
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
