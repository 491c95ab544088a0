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
    train, test = data.train[kept[data.train]], data.test[kept[data.test]]
    if not (cases := data.class_cases(train)).all():
        raise DataError(
            say(
                "Without the rows that are left out, the class {label} has no training row.",
                label=quoted(data.classes[cases.argmin()]),
            )
        )
    places = np.cumsum(kept) - 1
    return replace(
        data,
        key=f"{data.key} without {sorted(numbers)}",
        values=data.values[kept],
        y=data.y[kept],
        row_numbers=data.row_numbers[kept],
        counts=None if data.counts is None else data.counts[kept],
        train=places[train],
        test=places[test],
        notes=notes,
    )
