"""The names of the categories in a model's file, which XGBoost may have cut short."""

from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from core.boosting.tree import CODES
from logitlab.errors import DataError
from logitlab.features.trained.file.document import damaged_field, read_array, read_field
from logitlab.text.lists import listed
from logitlab.text.message import say

BYTE_OFFSETS_VERSION = [3, 4]
INDICATOR, NATIVE_CATEGORY = "i", "c"  # XGBoost's types for True and False, and for categories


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
        """All the names, if the other labels, sorted, fit what is left of the lost ones."""
        others = sorted(labels.difference(self.names))
        names = (*self.names, *others)
        fits = tuple(map(len, others)) == self.lost_lengths and list(names) == sorted(names)
        return names if fits and "".join(others).encode().startswith(self.remnant) else None


def read_categories(
    model: Any, types: list[str], names: list[str], version: list[int]
) -> dict[int, Categories]:
    columns = [place for place, kind in enumerate(types) if kind == NATIVE_CATEGORY]
    if not columns:
        return {}
    saved = read_field(read_field(model, "cats", dict, {}), "enc", list, [])
    if saved and len(saved) != len(types):
        raise damaged_field("cats")
    categories = {
        place: _categories(saved[place], version) if saved else Categories(()) for place in columns
    }
    if unnamed := [names[place] for place in columns if not categories[place]]:
        raise DataError(
            say(
                "This model has category codes without their names, for {columns}; train it with"
                " XGBoost 3.1 or later on a DataFrame's category columns, or on get_dummies"
                " columns.",
                columns=listed(unnamed),
            )
        )
    return categories


def _categories(saved: Any, version: list[int]) -> Categories:
    is_text = isinstance(saved, dict) and "utf8_bytes" in saved  # its name from 3.5 on
    values = read_array(saved, "utf8_bytes" if is_text else "values", whole=True)
    if len(values) >= CODES:
        raise damaged_field("cats")
    if "offsets" not in saved:
        categories = Categories(tuple(map(str, values.tolist())))
    else:
        offsets = read_array(saved, "offsets", whole=True).tolist() or [0]
        if offsets[0] or offsets[-1] != len(values) or offsets != sorted(offsets):
            raise damaged_field("cats")
        categories = _decoded_names(values.astype(np.uint8).tobytes(), offsets, version)
    if len(set(categories.names)) < len(categories.names):
        raise damaged_field("cats")
    return categories


def _decoded_names(data: bytes, offsets: list[int], version: list[int]) -> Categories:
    spans = list(pairwise(offsets))
    if version >= BYTE_OFFSETS_VERSION:
        with suppress(UnicodeDecodeError):  # an older model, saved again
            return Categories(tuple(data[start:end].decode() for start, end in spans))
    text = data.decode(errors="ignore")
    names = tuple(text[start:end] for start, end in spans if end <= len(text))
    if not data.startswith(whole := "".join(names).encode()):
        raise damaged_field("cats")
    lengths = tuple(end - start for start, end in spans[len(names) :])
    return Categories(names, lengths, data[len(whole) :])
