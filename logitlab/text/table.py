"""A table of text and numbers, as it is shown."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from logitlab.text.message import Message, Phrase, as_figure, verbatim

Cell = Phrase | float | tuple[int, ...] | None  # a tuple is drawn as small bars


def estimate_cell(value: float, interval: Iterable[float] | None) -> Cell:
    """A number with its interval, if it has one, for a table that is taken out but not drawn."""
    if interval is None:
        return value
    low, high = interval
    return as_figure(verbatim("{value}", value=value), low=low, high=high)


@dataclass(frozen=True)
class TextTable:
    header: Sequence[Phrase]
    rows: Sequence[Sequence[Cell]]
    digits: int = 4


@dataclass(frozen=True, kw_only=True)
class PaperTable(TextTable):
    """A table for a paper, which can be copied together with its `methods` text."""

    methods: Message
    indented: frozenset[int] = frozenset()  # the rows that belong to the one above them
    headings: frozenset[int] = frozenset()  # the rows that begin a part
    numbers: TextTable | None = None  # one to a cell, if its own cells hold several
