"""A file's bytes → text."""

import codecs
import re
from dataclasses import dataclass

from charset_normalizer import from_bytes

from logitlab.errors import DataError
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say

DETECTED = ["utf_8", "utf_16", "cp949", "cp1252"]
# Python's codecs for its own literals and for domain names.
NOT_FOR_FILES = {"idna", "punycode", "unicode-escape", "raw-unicode-escape"}
NOT_A_TABLE = say(
    "This file is not a table that can be read; it may be a picture or a document. If it is text,"
    " choose its encoding."
)


@dataclass(frozen=True)
class Decoded:
    text: str
    encoding: str
    note: Message  # a word as it was read, unless the file is Unicode


def is_text_codec(name: str) -> bool:
    try:
        "a".encode(name)
    except (LookupError, ValueError):
        return False
    return codecs.lookup(name).name not in NOT_FOR_FILES


def decode(raw: bytes, chosen: str | None) -> Decoded:
    encoding = chosen or _detect(raw)
    try:
        text = _without_byte_order_marks(raw.decode(encoding))
    except UnicodeError:
        raise DataError(
            say(
                "This file is not valid {encoding} text; choose another encoding.",
                encoding=encoding,
            )
        ) from None
    return Decoded(text, encoding, _word_as_read(text, encoding))


def _without_byte_order_marks(text: str) -> str:
    """The text without the mark that each joined file begins with, which also ends a line."""
    text = text.removeprefix("\ufeff")
    if "\ufeff" not in text:
        return text
    header = re.escape(re.split(r"[\r\n]", text[:200])[0])
    return re.sub(rf"\ufeff(?<=[^\r\n].)(?={header})", "\n", text).replace("\ufeff", "")


def _detect(raw: bytes) -> str:
    if raw.isascii() and b"\0" not in raw:  # spares most files a long call that cannot be stopped
        return "utf-8"
    # Tables are not prose. Scored as language, English column names outvote a few Korean cells.
    matches = from_bytes(
        raw,
        cp_isolation=DETECTED,
        steps=1,
        chunk_size=len(raw),
        threshold=1.0,
        language_threshold=1.0,
    )
    if not matches:
        raise DataError(NOT_A_TABLE)
    # The library ranks UTF-8's é below the Hangul syllable that has the same bytes.
    return min(matches, key=lambda match: match.encoding != "utf_8").encoding.replace("_", "-")


def _word_as_read(text: str, encoding: str) -> Message:
    """A note that shows one decoded word, so that a wrong encoding can be noticed."""
    if codecs.lookup(encoding).name.startswith("utf"):
        return NOTHING
    if not (letter := re.search(r"[^\x00-\x7f]", text)):
        return NOTHING
    # Of the first words, the one with the most letters that depend on the encoding.
    nearby = text[max(0, letter.start() - 30) : letter.start() + 2000]
    words = re.findall(r"[A-Za-z0-9\x80-\U0010ffff]+", nearby)
    return say(
        "The file is not Unicode and was read as {encoding}, which gives {word}. If that is"
        " garbled, save the file as UTF-8. For the model's own data you can instead choose the"
        " encoding on the Data page, under “Reading”, or with --encoding.",
        encoding=encoding,
        word=quoted(max(words, key=lambda word: sum(not c.isascii() for c in word)), 30),
    )
