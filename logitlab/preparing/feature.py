"""What is known of one column that a model uses, and how any table's column is read as it."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from core.arrays import Floats
from logitlab.reading.column import Column, Kind
from logitlab.reading.days import typed_day
from logitlab.reading.labels import LabelKey, answers_of
from logitlab.reading.missing import MISSING_AMONG_NUMBERS, PADDING
from logitlab.reading.spellings import LARGEST
from logitlab.text.message import Message, Phrase, as_figure, say, with_minus
from logitlab.text.numbers import date_text, number, numeral, with_unit


@dataclass(frozen=True)
class Feature:
    """A column that a model uses: a number, a date, or a category with its levels.

    A category's value is its level's place in `levels`, or `unseen`. A date's is its days since
    1970. A blank is NaN.
    """

    name: str
    levels: tuple[str, ...] = ()  # none for a number
    keys: tuple[LabelKey, ...] = ()  # each level, however it is spelt
    reference: int | None = None  # a level that the user chose
    unit: str = ""  # as a number's cells write it: kg, % or $
    is_year: bool = False  # a number that is shown without a thousands separator
    is_date: bool = False
    has_time: bool = False  # whether its dates have a time of day

    @staticmethod
    def of_numbers(column: Column) -> "Feature":
        return Feature(column.name, unit=column.numbers.unit, is_year=column.numbers.are_years)

    @property
    def title(self) -> str:
        """The name with any unit, as an axis shows it."""
        is_said = self.name.endswith((f"({self.unit})", f"[{self.unit}]"))
        return f"{self.name} ({self.unit})" if self.unit and not is_said else self.name

    @property
    def unseen(self) -> int:
        return len(self.levels)

    def read(self, column: Column) -> Floats:
        """Levels are matched by their labels, never by their places."""
        if not self.levels:
            return column.dates.days if self.is_date else column.numbers.values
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
        if self.is_date:
            return date_text(value, with_time=self.has_time)
        return self.levels[int(value)] if self.levels else f"{value:.12g}"

    def typed(self, text: str) -> float | None:
        """The number or date that someone typed; None if the text is neither."""
        try:
            value = typed_day(text) if self.is_date else float(text)
        except ValueError:
            return None
        return value if abs(value) <= LARGEST else None

    def shown(self, value: float, digits: int = 6) -> str:
        """A number with its unit, or a date."""
        if self.is_date:
            return self.written(value)
        return numeral(with_unit(self.as_number(value, digits), self.unit), value)

    def as_number(self, value: float, digits: int = 6) -> str:
        """The value as arithmetic takes it: without a unit, and a date as its days."""
        text = number(value, digits)
        return numeral(text.replace(",", ""), value) if self.is_year else text

    def difference(self, amount: str) -> Phrase:
        """A difference between two values, with its unit: 10 kg, or 30 days."""
        if not self.is_date:
            return with_unit(amount, self.unit)
        return say("1 day") if amount == "1" else say("{amount} days", amount=amount)

    def cell_notes(self, column: Column) -> Iterable[Message]:
        """The notes on the column's cells that were not taken as they are written."""
        if self.levels:
            return column.labels.notes
        return column.dates.notes if self.is_date else column.numbers.notes

    def describe(self, value: float) -> Phrase:
        """The value as it is shown on screen."""
        if np.isnan(value):
            return as_figure(say("missing"), value=np.nan)
        if self.is_date or abs(value) >= 1e6:  # a salary in won needs no exponent
            return self.shown(value)
        if not self.levels:
            return numeral(with_unit(with_minus(f"{value:.6g}"), self.unit), value)
        return say("an unseen category") if value == self.unseen else self.levels[int(value)]


def is_number(column: Column, kind: Kind) -> bool:
    """Whether a model takes the column as a number, as it does dates that have a year."""
    return kind == "number" or (kind == "date" and column.dates.is_readable)
