"""What is known of one column that a model uses, and how any table's column is read as it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from core.arrays import Floats
from logitlab.reading.column import Column
from logitlab.reading.labels import LabelKey, answers_of
from logitlab.reading.missing import MISSING_AMONG_NUMBERS, PADDING
from logitlab.text.message import Phrase, as_figure, say, with_minus


@dataclass(frozen=True)
class Feature:
    """A column that a model uses: a number, or a category with its levels.

    A category's value is its level's place in `levels`, or `unseen`. A blank is NaN.
    """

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
        labels = column.labels.spelt
        places |= self._same_answers(labels.keys)
        own = [
            places[key] if key in places else self._nearest(key, name)
            for key, name in zip(labels.keys, labels.names, strict=True)
        ]
        values: Floats = np.array([*own, np.nan])[labels.codes]
        # In a few rows that are otherwise numbers, a level such as "-" is taken for a blank.
        for level in MISSING_AMONG_NUMBERS.intersection(self.levels).difference(labels.names):
            is_level = pc.equal(pc.utf8_trim(column.text, PADDING), level).to_numpy()
            values[is_level] = self.levels.index(level)
        return values

    def _same_answers(self, keys: tuple[LabelKey, ...]) -> dict[LabelKey, int]:
        """The level for each of these labels that is another way to write its yes or its no."""
        answers = answers_of({*self.keys, *keys})
        own = {answers[key]: place for place, key in enumerate(self.keys) if key in answers}
        if len(own) < len(answers.keys() & self.keys):  # a model that tells Y from Yes
            return {}
        others = answers.keys() - self.keys
        return {key: own[answers[key]] for key in others if answers[key] in own}

    def _nearest(self, key: LabelKey, name: str) -> float:
        """Excel saves the code 01 as 1; and a dash is a blank where every level is a number."""
        is_word, value, _ = key
        if not is_word:
            alike = self._by_value.get(value, [])
            return alike[0] if len(alike) == 1 else self.unseen
        is_blank = name in MISSING_AMONG_NUMBERS and not any(word for word, _, _ in self.keys)
        return np.nan if is_blank else self.unseen

    @cached_property
    def _by_value(self) -> dict[float, list[int]]:
        places: dict[float, list[int]] = {}
        for place, (is_word, value, _) in enumerate(self.keys):
            if not is_word:
                places.setdefault(value, []).append(place)
        return places

    def written(self, value: float) -> str:
        """The value as a cell of a file would hold it."""
        if np.isnan(value):
            return ""
        return self.levels[int(value)] if self.levels else f"{value:.12g}"

    def describe(self, value: float) -> Phrase:
        """The value as it is shown on screen."""
        if np.isnan(value):
            return as_figure(say("blank"))
        if not self.levels:
            return with_minus(f"{value:.6g}")
        return say("an unseen level") if value == self.unseen else self.levels[int(value)]
