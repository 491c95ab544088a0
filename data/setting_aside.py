"""Rows that the user leaves out. The others keep their side of the split."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from data.dataset import Dataset
from data.errors import DataError
from text.lists import joined, quoted
from text.message import say


def without_rows(data: Dataset, numbers: Sequence[int]) -> Dataset:
    """A counted row takes all its cases with it."""
    kept, notes = ~np.isin(data.row_numbers, numbers), data.notes
    if absent := np.setdiff1d(numbers, data.row_numbers).tolist():
        rows = joined(map(str, absent))
        notes += (say("These rows were to be left out, but are not in use: {rows}.", rows=rows),)
    if not (cases := data.class_cases(data.train[kept[data.train]])).all():
        raise DataError(
            say(
                "Without the rows that are left out, the class {label} has no training row.",
                label=quoted(data.classes[cases.argmin()]),
            )
        )
    places = np.flatnonzero(kept)
    fewer = data.taking(places, np.isin(places, data.test))
    return replace(fewer, key=f"{data.key} without {sorted(numbers)}", notes=notes)
