"""How many cases of which class a row stands for, from a count or from events out of trials."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Bools, Floats, Ints
from core.weighted_statistics import Counts
from logitlab.errors import DataError
from logitlab.preparing.choices import Choices
from logitlab.reading.column import Column
from logitlab.reading.labels import Labels
from logitlab.reading.table import Table
from logitlab.text.lists import joined, quoted
from logitlab.text.message import Message, say, say_count

TRIAL_CLASSES = ("0", "1")
MOST_CASES = 10**12


@dataclass(frozen=True, kw_only=True)
class Cases:
    """One entry for each row of the file and class that it has cases of."""

    rows: Ints
    codes: Array
    counts: Counts
    notes: tuple[Message, ...] = ()


def event_labels(target: Column, choices: Choices) -> Labels:
    """Labels for a target that counts events: a row's code only says whether it is blank."""
    if choices.cut is not None or choices.together:
        raise DataError(
            say(
                "{target} counts events out of trials, so it has no classes to cut or combine.",
                target=quoted(target.name),
            )
        )
    codes = np.where(np.isnan(_numbers(target)), -1, 0).astype(np.int32)
    return Labels(codes=codes, names=TRIAL_CLASSES, notes=target.numbers.notes)


def cases_of(table: Table, target: Column, choices: Choices, codes: Array, kept: Bools) -> Cases:
    """The cases in the kept rows, without those whose count or weight is blank or 0."""
    sizes, notes, given = np.ones(table.rows), list(_meaning(table, target, choices)), kept
    numbers = table.row_numbers
    for column, is_count in _reserved_columns(table, target, choices):
        values = _whole_numbers(column, kept, numbers) if is_count else _weights(column, kept)
        notes += column.numbers.notes
        notes += _dropping_notes(column, numbers[kept], values[kept])
        kept, sizes = kept & (values > 0), sizes * values if is_count else sizes
    if not choices.counting:
        return Cases(rows=np.flatnonzero(kept), codes=codes[kept], counts=None, notes=tuple(notes))
    _check_total(sizes[kept].sum())
    rows, counts = np.flatnonzero(kept), sizes[kept].astype(np.intp)
    if choices.trials is None:
        return Cases(rows=rows, codes=codes[kept], counts=counts, notes=tuple(notes))
    trials = table.column(choices.trials)
    copies = counts // trials.numbers.values[kept].astype(np.intp)
    events = copies * _events(target, trials, given, numbers)[kept].astype(np.intp)
    places, classes, counts = nonzero_cases(np.column_stack([counts - events, events]))
    return Cases(rows=rows[places], codes=classes, counts=counts, notes=tuple(notes))


def nonzero_cases(cases: Ints) -> tuple[Ints, Ints, Ints]:
    """The row, the column and the count of each entry of `cases` that is not 0."""
    rows, kinds = np.nonzero(cases)
    return rows, kinds, cases[rows, kinds]


def _reserved_columns(table: Table, target: Column, choices: Choices) -> list[tuple[Column, bool]]:
    """The columns of counts, trials and weights, each with whether it counts cases."""
    columns = [table.column(name) for name in choices.reserved]
    others = [target, *map(table.column, choices.features or ())]
    for column in columns:
        if column in others or columns.count(column) > 1:
            raise DataError(
                say(
                    "{column} says how many cases a row stands for, so it can have no other use.",
                    column=quoted(column.name),
                )
            )
    return [(column, place < len(choices.counting)) for place, column in enumerate(columns)]


def _weights(column: Column, rows: Bools) -> Floats:
    values, name = column.numbers.values, quoted(column.name)
    positive = values[rows & (values > 0)]
    if (rows & (values < 0)).any() or not len(positive):
        raise DataError(
            say(
                "Sampling weights must be positive numbers, which those in {column} are not.",
                column=name,
            )
        )
    if positive.max() / MOST_CASES > positive.min():
        raise DataError(
            say(
                "The largest weight in {column} is over a trillion times the smallest, which is"
                " too wide a range to fit a model.",
                column=name,
            )
        )
    return values


def _numbers(column: Column) -> Floats:
    if not column.numbers.parsed:
        raise DataError(
            say("{column} holds no numbers, so it cannot count cases.", column=quoted(column.name))
        )
    return column.numbers.values


def _whole_numbers(column: Column, rows: Bools, numbers: Ints) -> Floats:
    values = _numbers(column)
    if (wrong := rows & ((values < 0) | (values > np.floor(values)))).any():
        raise DataError(
            say(
                "{column} counts cases, so it must hold whole numbers from 0 up, not {cell}; see"
                " {rows}.",
                column=quoted(column.name),
                cell=quoted(column.text[int(wrong.argmax())].as_py()),
                rows=numbered_rows(numbers[wrong]),
            )
        )
    return values


def _events(target: Column, trials: Column, rows: Bools, numbers: Ints) -> Floats:
    events = _whole_numbers(target, rows, numbers)
    if (wrong := rows & (events > trials.numbers.values)).any():
        raise DataError(
            say(
                "There cannot be more events than trials, but {events} is above {trials} in"
                " {rows}.",
                events=quoted(target.name),
                trials=quoted(trials.name),
                rows=numbered_rows(numbers[wrong]),
            )
        )
    return events


def _check_total(cases: float) -> None:
    if cases > MOST_CASES:
        raise DataError(
            say("The counts add up to more than the limit of {limit:,} cases.", limit=MOST_CASES)
        )
    if not cases:
        raise DataError(say("The counts add up to 0, so there is nothing to learn from."))


def numbered_rows(numbers: Ints) -> Message:
    return say_count(
        "row {numbers}", "rows {numbers}", len(numbers), numbers=joined(map(str, numbers))
    )


def _dropping_notes(column: Column, numbers: Ints, values: Floats) -> Iterator[Message]:
    name = quoted(column.name)
    if (blank := np.isnan(values)).any():
        rows = numbered_rows(numbers[blank])
        yield say("Dropped {rows}, where {column} has no number.", rows=rows, column=name)
    if (zero := values == 0).any():
        rows = numbered_rows(numbers[zero])
        yield say("Dropped {rows}, where {column} is 0.", rows=rows, column=name)


def _meaning(table: Table, target: Column, choices: Choices) -> Iterator[Message]:
    if choices.trials is not None:
        yield say(
            "Each row of the file stands for {trials} cases, of which {events} have class 1 and"
            " the rest class 0.",
            trials=quoted(table.column(choices.trials).name),
            events=quoted(target.name),
        )
    if choices.count is not None:
        yield say(
            "Each row of the file is counted as many times as {count} says.",
            count=quoted(table.column(choices.count).name),
        )
    if choices.weights is not None:
        yield say(
            "Every fit and score weights the rows by {column}. Row counts are unweighted, except"
            " in scores.",
            column=quoted(table.column(choices.weights).name),
        )
