"""Choices that follow from a seed alone. NumPy and `random` may change theirs between releases."""

import hashlib
import unicodedata
from collections.abc import Iterable
from itertools import count
from typing import TypeVar

T = TypeVar("T")
LONGEST_SEED = 60


def tidy_seed(typed: str) -> str:
    """Without the differences that keyboards make."""
    return " ".join(unicodedata.normalize("NFKC", typed).split())


class Dice:
    """Printed keys rest on every throw, so neither the hash nor the order of throws may change."""

    def __init__(self, exercise: str, seed: str) -> None:
        self._name = f"{exercise}\n{tidy_seed(seed).casefold()}"
        self._throws = count()

    def pick(self, options: Iterable[T]) -> T:
        listed = list(options)
        digest = hashlib.sha256(f"{self._name}\n{next(self._throws)}".encode()).digest()
        return listed[int.from_bytes(digest) % len(listed)]

    def several(self, options: Iterable[T], how_many: int) -> list[T]:
        """All different."""
        left = list(options)
        return [left.pop(self.pick(range(len(left)))) for _ in range(how_many)]

    def signed(self, sizes: Iterable[float]) -> float:
        return self.pick((-1, 1)) * self.pick(sizes)


def tenths(first: int, last: int) -> list[float]:
    return [each / 10 for each in range(first, last + 1)]
