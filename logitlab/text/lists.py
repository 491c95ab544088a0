"""Quoting and listing the user's own names."""

from collections.abc import Iterable

from logitlab.text.message import Message, Phrase, say, strung, verbatim


def quoted(text: Phrase, longest: int = 60) -> Message:
    """Returns the text in quotation marks, on one line and cut to `longest` characters."""
    whole = text
    if isinstance(text, str):
        text = " ".join(text.splitlines())
        text = text if len(text) <= longest else text[: longest - 1] + "…"
    return verbatim("“{text}”", text=text, whole=whole)


def column_named_in(message: Message) -> str | None:
    """Returns the uncut name that is quoted as `{column}` in a message's first sentence, if any."""
    values = dict(message.values)
    if isinstance(first := values.get("part0"), Message):
        return column_named_in(first)
    name = (
        dict(column.values).get("whole")
        if isinstance(column := values.get("column"), Message)
        else None
    )
    return name if isinstance(name, str) else None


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
