"""Putting a new file's numbers on the training file's scale, and asking if that is in doubt."""

import math
from dataclasses import dataclass, replace

import numpy as np

from logitlab.errors import AmbiguityError
from logitlab.features.scoring.settings import MULTIPLY
from logitlab.reading.amounts import Numbers, read_numbers
from logitlab.reading.column import Column
from logitlab.reading.spellings import Spellings
from logitlab.reading.suffixes import is_same_unit, unit_key
from logitlab.reading.table import Table
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say, sentences
from logitlab.text.numbers import number, with_unit

FEWEST_VALUES = 5  # fewer can all be unusual by chance
FAR = 30  # times the training median, or as far below it
MOST_ROWS = 20_000
# Units of one kind, each with its size. The factor between two is only offered.
CONVERTIBLE: list[dict[str, float]] = [
    {"mg": 1e-6, "g": 1e-3, "kg": 1, "oz": 0.028349523125, "lb": 0.45359237},
    {"mm": 1e-3, "cm": 0.01, "m": 1, "km": 1e3, "inch": 0.0254, "ft": 0.3048, "mile": 1609.344},
    {"second": 1, "minute": 60, "hour": 3600, "day": 86_400, "week": 604_800},
    {"초": 1, "분": 60, "시간": 3600, "일": 86_400, "주": 604_800},
    {"month": 1, "year": 12, "개월": 1, "년": 12, "세": 12},
    {"m2": 1, "평": 400 / 121, "sq ft": 0.09290304},
]


@dataclass(frozen=True, kw_only=True)
class Scale:
    """A column's unit, and the sizes of its numbers other than 0."""

    unit: str
    has_multipliers: bool
    distinct: int
    low: float  # the 5th percentile
    median: float
    high: float  # the 95th
    largest: float

    @classmethod
    def of(cls, numbers: Numbers) -> "Scale":
        sizes = np.abs(numbers.values[np.abs(numbers.values) > 0])
        sample = sizes[:: 1 + len(sizes) // MOST_ROWS]
        low, median, high = np.quantile(sample, [0.05, 0.5, 0.95]) if len(sizes) else np.zeros(3)
        return cls(
            unit=numbers.unit,
            has_multipliers=numbers.has_multipliers,
            distinct=len(np.unique(sample)),
            low=low,
            median=median,
            high=high,
            largest=sizes.max(initial=0),
        )


def with_factors(table: Table, texts: tuple[str, ...]) -> Table:
    """The table with the user's answers, each written as COLUMN=FACTOR."""
    columns = dict(table.columns)
    for name, _, factor in (text.rpartition("=") for text in texts):
        column = table.column(name)
        columns[column.name] = replace(column, factor=float(factor))
    return replace(table, key=f"{table.key} times {texts}", columns=columns) if texts else table


def on_scale(column: Column, trained: Scale | None) -> Numbers:
    """A new file's numbers as the model takes them. A scale that is in doubt is refused."""
    numbers, name = column.numbers, quoted(column.name)
    if trained and trained.has_multipliers and (numbers.word_rows or numbers.unit):
        numbers = read_numbers(
            column.name,
            Spellings(column.text),
            column.mark,
            lenient=column.lenient,
            expects_multipliers=True,
        )
    if column.factor is not None:
        note = say(
            "{column} is multiplied by {factor}, as chosen.",
            column=name,
            factor=number(column.factor, 10),
        )
        notes = numbers.notes if column.factor == 1 else (*numbers.notes, note)
        return replace(numbers, distinct=numbers.distinct * column.factor, notes=notes)
    if trained is None or not numbers.parsed:
        return numbers
    new = Scale.of(numbers)
    _check_scale(column.name, new, trained)
    if trained.unit and not new.unit:
        note = say(
            "{column} has no unit in the new file, and is taken to be in {unit}, as in training.",
            column=name,
            unit=quoted(trained.unit),
        )
    elif new.unit and not trained.unit:
        note = say(
            "{column} is in {unit} in the new file. The training file gave no unit, and is taken to"
            " have the same.",
            column=name,
            unit=quoted(new.unit),
        )
    else:
        return numbers
    return replace(numbers, notes=(*numbers.notes, note))


def _check_scale(name: str, new: Scale, trained: Scale) -> None:
    if new.unit and trained.unit and not is_same_unit(new.unit, trained.unit):
        own, wanted = unit_key(new.unit).lower(), unit_key(trained.unit).lower()
        sizes = next((each for each in CONVERTIBLE if {own, wanted} <= each.keys()), None)
        factor = sizes[own] / sizes[wanted] if sizes else None
        question = say(
            "{column} is in {new} in the new file, but the model was trained on {trained}. Convert"
            " it, or say what to multiply it by.",
            column=quoted(name),
            new=quoted(new.unit),
            trained=quoted(trained.unit),
        )
    elif factor := _likely_factor(new, trained):
        question = say(
            "{column} is typically {new} in the new file and {trained} in the training file, so it"
            " may be on another scale. Say what to multiply it by.",
            column=quoted(name),
            new=with_unit(number(new.median), new.unit),
            trained=with_unit(number(trained.median), trained.unit),
        )
    else:
        return
    answers: dict[str, Message] = {}
    if factor:
        answers[f"{name}={factor:.10g}"] = say("Multiply by {factor}", factor=number(factor, 6))
    answers[f"{name}=1"] = say("Use it as it is")
    raise AmbiguityError(sentences(say("Nothing was scored."), question), MULTIPLY.key, answers)


def _likely_factor(new: Scale, trained: Scale) -> float | None:
    """The power of ten that the new numbers may need; None if they fit as they are."""
    if not (new.median and trained.median) or (new.unit and trained.unit):
        return None
    ratio = trained.median / new.median
    if trained.unit == "%" and (new.largest <= 1 < trained.largest or 10 < ratio < 1000):
        return 100.0 if new.median < 2 else None
    if new.unit == "%" and (trained.largest <= 1 < new.largest or 0.001 < ratio < 0.1):
        return 0.01 if trained.median < 2 else None
    is_apart = new.high < trained.low or new.low > trained.high
    is_enough = new.distinct >= FEWEST_VALUES or new.unit
    if not (is_apart and is_enough and max(ratio, 1 / ratio) > FAR):
        return None
    return float(10.0 ** round(math.log10(ratio)))
