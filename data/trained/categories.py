"""The names of a model's native categories, which XGBoost saves from 3.1 on."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from core.boosting.tree import CODES
from data.errors import DataError
from data.trained.damage import damaged, numbers, part
from text.lists import listed
from text.message import say

COUNTS_BYTES_FROM = [3, 4]


@dataclass(frozen=True)
class Categories:
    """One column's levels, by code.

    Before 3.4, XGBoost counts each name's characters, and then saves only so many bytes of all the
    names together. So with letters beyond ASCII, the last names are lost.
    """

    names: tuple[str, ...]  # those that were saved whole
    lost_lengths: tuple[int, ...] = ()  # of the others, in characters
    remnant: bytes = b""  # how the first of the others begins

    def __len__(self) -> int:
        return len(self.names) + len(self.lost_lengths)

    def completed_from(self, labels: set[str]) -> tuple[str, ...] | None:
        """All the names, if the other labels, sorted as pandas does, fit what is left of them."""
        others = sorted(labels.difference(self.names))
        names = (*self.names, *others)
        fits = tuple(map(len, others)) == self.lost_lengths and list(names) == sorted(names)
        return names if fits and "".join(others).encode().startswith(self.remnant) else None


def read_categories(
    model: Any, types: list[str], names: list[str], version: list[int]
) -> dict[int, Categories]:
    columns = [place for place, kind in enumerate(types) if kind == "c"]
    if not columns:
        return {}
    saved = part(part(model, "cats", dict, {}), "enc", list, [])
    if saved and len(saved) != len(types):
        raise damaged("cats")
    found = {
        place: _categories(saved[place], version) if saved else Categories(()) for place in columns
    }
    if unnamed := [names[place] for place in columns if not found[place]]:
        raise DataError(
            say(
                "This model has category codes without their names, for {columns}; train it with"
                " XGBoost 3.1 or later on a DataFrame's category columns, or on get_dummies"
                " columns.",
                columns=listed(unnamed),
            )
        )
    return found


def _categories(saved: Any, version: list[int]) -> Categories:
    values = numbers(saved, "values", whole=True)
    if len(values) >= CODES:
        raise damaged("cats")
    if "offsets" not in saved:
        found = Categories(tuple(map(str, values.tolist())))
    else:
        offsets = numbers(saved, "offsets", whole=True).tolist() or [0]
        if offsets[0] or offsets[-1] != len(values) or offsets != sorted(offsets):
            raise damaged("cats")
        found = _texts(values.astype(np.uint8).tobytes(), offsets, version)
    if len(set(found.names)) < len(found.names):
        raise damaged("cats")
    return found


def _texts(data: bytes, offsets: list[int], version: list[int]) -> Categories:
    spans = list(pairwise(offsets))
    if version >= COUNTS_BYTES_FROM:
        with suppress(UnicodeDecodeError):  # an older model, saved again
            return Categories(tuple(data[start:end].decode() for start, end in spans))
    text = data.decode(errors="ignore")
    names = tuple(text[start:end] for start, end in spans if end <= len(text))
    if not data.startswith(whole := "".join(names).encode()):
        raise damaged("cats")
    lengths = tuple(end - start for start, end in spans[len(names) :])
    return Categories(names, lengths, data[len(whole) :])
