"""An opened model, packed for a link or the store: zlib over a line of JSON and then its file."""

import json
import zlib
from dataclasses import replace

from logitlab.errors import DataError
from logitlab.kit.files import File
from logitlab.kit.study import AnyStudy
from logitlab.limits import sizes
from logitlab.sharing.including import _has_room
from logitlab.sharing.links import LONGEST_QUERY, DataReference
from logitlab.sharing.packing import DamagedError, from_text, inflate, to_text
from logitlab.sharing.store import Receipt, host_store
from logitlab.text.message import say

MODEL_FORMAT = 1
SHARED_MODEL_NAME = "shared-model"  # as with data, the file's own name stays behind


def _pack_model(file: File) -> bytes:
    return zlib.compress(json.dumps({"model_format": MODEL_FORMAT}).encode() + b"\n" + file.content)


def _unpack_model(packed: bytes) -> File:
    """What comes out is still to be validated, as an upload is."""
    line, _, content = inflate(packed, (sizes.MEGABYTES.value + 1) * 10**6).partition(b"\n")
    try:
        is_newer = json.loads(line)["model_format"] > MODEL_FORMAT
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise DamagedError from error
    if is_newer:
        raise DataError(say("It was shared by a newer version of Logit Lab."))
    return File(SHARED_MODEL_NAME, content)


def include_model(
    file: File, study: AnyStudy, data: DataReference, private: DataReference
) -> tuple[DataReference, Receipt | None]:
    """In the link itself if it fits beside `data`, and otherwise in the store."""
    packed = _pack_model(file)
    if len(packed) < LONGEST_QUERY:
        inline = replace(private, inline=to_text(packed))
        if _has_room(study, data, inline):
            return inline, None
    if (store := host_store()) is None:
        raise DataError(
            say(
                "This model is too large for a link, and this host keeps no shared data; share the"
                " link without it, and send the file."
            )
        )
    receipt = store.save(packed)
    return replace(private, stored=receipt.id), receipt


def receive_model(reference: DataReference) -> tuple[File, float | None]:
    """With when it expires. Raises DataError, saying why, if it cannot be had."""
    try:
        if reference.inline:
            return _unpack_model(from_text(reference.inline)), None
        if store := host_store():
            packed, expires = store.load(reference.stored)
            return _unpack_model(packed), expires
    except DamagedError:
        raise DataError(say("It is damaged; the link may have been cut short.")) from None
    raise DataError(say("It is in a store, and this host has turned its store off."))
