"""A file's bytes → text."""

import re

from charset_normalizer import from_bytes

from data.errors import DataError
from text.lists import quoted
from text.message import Message, say

ENCODINGS = {"utf-8": "utf_8", "utf-16": "utf_16", "cp949": "cp949", "cp1252": "cp1252"}


NOT_A_TABLE = say(
    "This file is not a table of text or an .xlsx workbook; it may be a picture or a document."
)


def decode(raw: bytes, encoding: str | None) -> tuple[str, str, list[Message]]:
    """The text, the name of its encoding, and a note if another would have done as well."""
    if encoding:
        try:
            return raw.decode(encoding).removeprefix("\ufeff"), encoding, []
        except UnicodeError:
            raise DataError(
                say(
                    "This file is not valid {encoding} text; choose another encoding.",
                    encoding=encoding,
                )
            ) from None
    # Tables are not prose. Scored as language, English column names outvote a few Korean cells.
    matches = from_bytes(
        raw,
        cp_isolation=list(ENCODINGS.values()),
        steps=1,
        chunk_size=len(raw),
        threshold=1.0,
        language_threshold=1.0,
    )
    if not matches:
        raise DataError(NOT_A_TABLE)
    best = min(matches, key=lambda match: match.encoding != "utf_8")
    text, name = str(best).removeprefix("\ufeff"), best.encoding.replace("_", "-")
    rivals = [m.encoding for m in matches if m is not best and m.chaos < best.chaos + 0.01]
    word = rivals and name.startswith("cp") and re.search(r"[^\x00-\x7f]+\w*", text)
    if not word:
        return text, name, []
    note = say(
        "The file could be {assumed} or {rival} text; {assumed} was assumed, which gives {word}."
        " If that is garbled, set the encoding.",
        assumed=name,
        rival=rivals[0],
        word=quoted(word[0]),
    )
    return text, name, [note]
