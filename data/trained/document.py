"""Telling what kind of file a model is in, and reading it into dictionaries and arrays."""

import json
import re
import zlib
from typing import Any

from data import limits
from data.errors import DataError
from data.trained.damage import CUT_SHORT, TOO_NESTED, unreadable
from data.trained.ubjson import read_ubjson
from text.message import Message, say

GLANCE = 4096
PARTS_OF_A_TREE = 25  # objects, arrays and parameters, with room to spare
UBJSON = re.compile(rb"\{(?:L\x00{7}.|[iU].)(?:learner|version|Config|Model)[{\[]", re.DOTALL)
JSON = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"(?:learner|version|Config|Model)"\s*:\s*[{\[]')

PICKLE = say(
    "This is a pickle, which is never loaded here because it can run code; load it where you trust"
    ' it, and save it with model.save_model("model.json").'
)
OLD_BINARY = say(
    "This model is in XGBoost's old binary format; load it in XGBoost 1.7 to 3.0, and save it with"
    ' model.save_model("model.json").'
)
DUMP = say(
    "This is a dump of a model's trees, which lacks the first leaf and the objective; save the"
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


def looks_like_model(raw: bytes) -> bool:
    """By its first bytes. Also true of a model that will be refused, so that it is told why."""
    start = raw[:GLANCE]
    return bool(UBJSON.match(start) or JSON.match(start) or _other_format(start))


def read_document(raw: bytes) -> Any:
    limits.check_file_size(len(raw))
    if refusal := _other_format(raw[:GLANCE]):
        raise DataError(refusal)
    most_parts = PARTS_OF_A_TREE * (limits.TREES.value + limits.TERMS.value)
    if UBJSON.match(raw):
        return read_ubjson(raw, most_parts)
    if not re.match(rb'(?:\xef\xbb\xbf)?\s*\{\s*"', raw):
        raise DataError(NOT_A_MODEL)
    # An empty array takes 2 bytes of a file, and 56 of memory.
    if raw.count(b"[") + raw.count(b"{") > most_parts:
        raise DataError(too_many_trees(limits.TREES.value))
    return _read_json(raw)


def too_many_trees(limit: int) -> Message:
    return say(
        "This model has more than the limit of {limit:,} trees; save its first rounds only, as with"
        ' booster[:100].save_model("model.json").',
        limit=limit,
    )


def _read_json(raw: bytes) -> Any:
    try:
        return json.loads(raw.decode("utf-8-sig"))
    except RecursionError:
        raise DataError(TOO_NESTED) from None
    except ValueError as error:
        place = getattr(error, "pos", getattr(error, "start", 0))
        is_cut = raw.count(b"{") > raw.count(b"}")
        raise DataError(CUT_SHORT if is_cut else unreadable(place)) from None


def _other_format(start: bytes) -> Message | None:
    for signature, refusal in OTHER_FORMATS.items():
        if re.match(signature, start):
            return refusal
    try:  # joblib packs with zlib or gzip
        unpacked = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(start, 8)
    except zlib.error:
        return None
    return PICKLE if re.match(rb"\x80[\x02-\x05][\x95c}\](]", unpacked) else None
