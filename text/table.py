"""A table of text and numbers, as it is shown."""

from collections.abc import Sequence
from dataclasses import dataclass

from text.message import Phrase

Cell = Phrase | float | tuple[int, ...] | None  # a tuple is drawn as small bars


@dataclass(frozen=True)
class TextTable:
    header: Sequence[Phrase]
    rows: Sequence[Sequence[Cell]]
    digits: int = 4
