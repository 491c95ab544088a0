"""Quoting and listing the user's own names."""

from collections.abc import Iterable

from logitlab.text.message import Message, Phrase, say, strung, verbatim


def quoted(text: Phrase, longest: int = 60) -> Message:
    """Returns the text in quotation marks, on one line and cut to `longest` characters."""
    if isinstance(text, str):
        text = " ".join(text.splitlines())
        text = text if len(text) <= longest else text[: longest - 1] + "…"
    return verbatim("“{text}”", text=text)


def joined(parts: Iterable[Phrase], most: int = 6) -> Message:
    """Returns “a, b and c”. A list of more than `most` parts ends in “and 3 more”."""
    items = list(parts)
    if len(items) > most:
        items = [*items[: most - 1], say("{count:,} more", count=len(items) - most + 1)]
    if len(items) == 1:
        return strung("", items)
    return say("{others} and {last}", others=strung(", ", items[:-1]), last=items[-1])


def listed(texts: Iterable[Phrase], most: int = 6) -> Message:
    """Returns the texts quoted and joined."""
    return joined(map(quoted, texts), most)
