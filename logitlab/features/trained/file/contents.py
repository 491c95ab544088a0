"""A model as its file has it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

import numpy as np

from core.boosting.trained import TrainedEnsemble
from core.boosting.tree import CODES
from logitlab.errors import DataError
from logitlab.features.trained.file.document import damaged_field, read_array, read_field
from logitlab.text.lists import listed
from logitlab.text.message import Message, say

BYTE_OFFSETS_VERSION = [3, 4]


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
    saved = read_field(read_field(model, "cats", dict, {}), "enc", list, [])
    if saved and len(saved) != len(types):
        raise damaged_field("cats")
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
    values = read_array(saved, "values", whole=True)
    if len(values) >= CODES:
        raise damaged_field("cats")
    if "offsets" not in saved:
        found = Categories(tuple(map(str, values.tolist())))
    else:
        offsets = read_array(saved, "offsets", whole=True).tolist() or [0]
        if offsets[0] or offsets[-1] != len(values) or offsets != sorted(offsets):
            raise damaged_field("cats")
        found = _decoded_names(values.astype(np.uint8).tobytes(), offsets, version)
    if len(set(found.names)) < len(found.names):
        raise damaged_field("cats")
    return found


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


@dataclass(frozen=True, eq=False, kw_only=True)
class TrainedFile:
    key: str  # equal exactly when the file and the rounds in use are
    ensemble: TrainedEnsemble
    names: tuple[str, ...]  # of its columns; f0, f1… if the file has none
    types: tuple[str, ...]  # XGBoost's "float", "int", "i" or "c"; "" if the file has none
    categories: Mapping[int, Categories]  # by column
    classes: int
    objective: str
    booster: Literal["gbtree", "dart"]
    version: str
    scale_pos_weight: float
    missing: float | None  # XGBClassifier's `missing`, if the file has one that is a number
    best_iteration: int | None  # counted from 0, as XGBoost does
    rounds_saved: int
    rounds_used: int
    # The ensemble has one tree an output in each of its rounds, and so this many for XGBoost's one.
    steps_per_round: int
    notes: tuple[Message, ...]
