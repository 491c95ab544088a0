"""The error that users see, and the pieces that notes are written from."""

from collections.abc import Iterable


class DataError(ValueError):
    """Something the user can put right. The message is one plain sentence, and literal text."""


def quoted(text: str, longest: int = 60) -> str:
    shown = " ".join(text.splitlines())
    return f"“{shown if len(shown) <= longest else shown[: longest - 1] + '…'}”"


def joined(parts: Iterable[str], most: int = 6) -> str:
    items = list(parts)
    if len(items) > most:
        items = [*items[: most - 1], f"{len(items) - most + 1:,} more"]
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} and {items[-1]}"


def listed(texts: Iterable[str], most: int = 6) -> str:
    return joined(map(quoted, texts), most)


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"
