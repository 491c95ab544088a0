"""What is known of one column that a model uses, and how any table's column is read as it."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from data.column import Column
from data.reading.labels import LabelKey
from text.message import Phrase, as_figure, say, with_minus


@dataclass(frozen=True)
class Feature:
    """A category's value is its level's place in `levels`, or `unseen`. A blank is NaN."""

    name: str
    levels: tuple[str, ...] = ()  # none for a number
    keys: tuple[LabelKey, ...] = ()  # each level, however it is spelt
    reference: int | None = None  # a level that the user chose

    @property
    def unseen(self) -> int:
        return len(self.levels)

    def read(self, column: Column) -> Floats:
        """Levels are matched by their labels, never by their places."""
        if not self.levels:
            return column.numbers.values
        places = {key: place for place, key in enumerate(self.keys)}
        own = [places.get(key, self.unseen) for key in column.labels.keys]
        return np.array([*own, np.nan])[column.labels.codes]

    def written(self, value: float) -> str:
        """As a cell of a file would hold it."""
        if np.isnan(value):
            return ""
        return self.levels[int(value)] if self.levels else f"{value:.12g}"

    def describe(self, value: float) -> Phrase:
        if np.isnan(value):
            return as_figure(say("blank"))
        if not self.levels:
            return with_minus(f"{value:.6g}")
        return say("an unseen level") if value == self.unseen else self.levels[int(value)]
