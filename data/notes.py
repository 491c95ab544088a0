"""A note for all that preparing a table guessed, left out or changed."""

from collections.abc import Iterator
from dataclasses import replace

from core.arrays import Ints
from data.choices import Choices
from data.column import Column, Kind
from data.left_out import LeftOut, left_out_note, used_anyway_note
from data.reading.labels import Labels
from data.roles import left_out_reasons
from data.splitting import FEWEST_ROWS_TO_SPLIT
from data.table import Table
from text.lists import listed, quoted
from text.message import Message, say, say_count


def choice_notes(
    table: Table, target: str, used: list[Column], choices: Choices
) -> Iterator[Message]:
    for name, reason in left_out_reasons(table, replace(choices, target=target)).items():
        if reason and table.columns[name] in used:
            yield used_anyway_note(name, reason)
        elif reason and reason is not LeftOut.GROUPS and name != choices.time_column:
            yield left_out_note(name, reason)
    if choices.target is None:
        yield say("The target is a guess: {target}.", target=quoted(target))


def cell_notes(used: list[Column], kind_of: dict[str, Kind]) -> Iterator[Message]:
    for column in used:
        yield from column.numbers.notes if kind_of[column.name] == "number" else column.labels.notes


def no_target_note(rows: int, target: str) -> Message:
    return say_count(
        "Dropped {count:,} row with no value for {target}.",
        "Dropped {count:,} rows with no value for {target}.",
        rows,
        target=quoted(target),
    )


def incomplete_note(rows: int) -> Message:
    return say_count(
        "Dropped {count:,} row with a blank in a feature.",
        "Dropped {count:,} rows with a blank in a feature.",
        rows,
    )


def split_notes(
    classes: tuple[str, ...], totals: Ints, test_rows: int, choices: Choices
) -> Iterator[Message]:
    if single := [name for name, count in zip(classes, totals, strict=True) if count == 1]:
        yield say(
            "Only one row is of class {classes}; such a row stays in training.",
            classes=listed(single),
        )
    if test_rows or not choices.test_fraction:
        return
    if totals.sum() < FEWEST_ROWS_TO_SPLIT:
        yield say(
            "No test rows are set aside, because there are fewer than {rows} rows.",
            rows=FEWEST_ROWS_TO_SPLIT,
        )
    else:
        yield say(
            "No test rows are set aside, because the classes or groups are too few to divide."
        )


def lost_class_notes(labels: Labels, classes: tuple[str, ...]) -> Iterator[Message]:
    for name in labels.names:
        if name not in classes:
            yield say("No row of the class {name} is left.", name=quoted(name))


def repeats_note(rows: int) -> Message:
    if not rows:
        return say("No row repeats an earlier one in every column, so none was dropped for that.")
    return say_count(
        "Dropped {count:,} row that repeats an earlier one in every column.",
        "Dropped {count:,} rows that repeat an earlier one in every column.",
        rows,
    )
