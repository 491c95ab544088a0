"""What the user chooses about a table: its target, features, classes and split."""

from collections.abc import Iterable
from dataclasses import dataclass

from logitlab.errors import DataError
from logitlab.reading.column import Kind
from logitlab.reading.table import Table
from logitlab.text.lists import quoted
from logitlab.text.message import say

NONE = "none"  # as a group or time column: there is none, and none is to be looked for


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The user's choices about a table. None leaves one to the defaults."""

    target: str | None = None
    features: tuple[str, ...] | None = None
    categorical: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    positive: str | None = None
    references: tuple[str, ...] = ()  # each is COLUMN=LEVEL
    together: tuple[str, ...] = ()  # classes that are taken as one
    sorted_classes: bool = False  # as other programs number them, and not by their meaning
    cut: float | None = None
    count: str | None = None
    trials: str | None = None
    weights: str | None = None
    group: str | None = None
    time: str | None = None
    drop_repeats: bool = False
    drop_blanks: bool = False
    test_fraction: float = 0.0
    folds: int = 5
    seed: int = 0

    @property
    def counting(self) -> tuple[str, ...]:
        """The columns that say how many cases a row stands for."""
        return tuple(name for name in (self.count, self.trials) if name is not None)

    @property
    def reserved(self) -> tuple[str, ...]:
        """The columns that say how much a row weighs, and so can have no other use."""
        return self.counting if self.weights is None else (*self.counting, self.weights)

    @property
    def group_column(self) -> str | None:
        return None if self.group == NONE else self.group

    @property
    def time_column(self) -> str | None:
        return None if self.time == NONE else self.time

    @property
    def sampling_columns(self) -> tuple[str, ...]:
        """The columns that a model needs besides its target and features."""
        return (*self.reserved, *filter(None, (self.group_column, self.time_column)))


def kinds(table: Table, choices: Choices) -> dict[str, Kind]:
    """Each column's kind after the user's switches."""
    result = {name: column.kind for name, column in table.columns.items()}
    for name in choices.numeric:
        result[table.column(name).name] = "number"
    for name in choices.categorical:
        result[table.column(name).name] = "category"
    return result


def column_and_value(columns: Iterable[str], text: str) -> tuple[str, str] | None:
    """The parts of COLUMN=VALUE. Either may hold an equals sign, so the longest column is taken."""
    name = max((each for each in columns if text.startswith(f"{each}=")), key=len, default=None)
    return None if name is None else (name, text[len(name) + 1 :])


def split_reference(table: Table, text: str) -> tuple[str, str]:
    """The column and the level in COLUMN=LEVEL."""
    if found := column_and_value(table.columns, text):
        return found
    name, equals, level = text.partition("=")
    if not equals:
        raise DataError(
            say("Write a reference category as COLUMN=CATEGORY, not {text}.", text=quoted(text))
        )
    return table.column(name).name, level
