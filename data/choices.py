"""What the user chooses about a table, and what is chosen by default."""

from collections.abc import Iterable
from dataclasses import dataclass

from data.column import Kind
from data.errors import DataError
from data.left_out import LeftOut
from data.table import Table
from text.lists import quoted
from text.message import say


@dataclass(frozen=True, kw_only=True)
class Choices:
    """None leaves a choice to the defaults."""

    target: str | None = None
    features: tuple[str, ...] | None = None
    categorical: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    positive: str | None = None
    references: tuple[str, ...] = ()  # each is COLUMN=LEVEL
    together: tuple[str, ...] = ()  # classes that are taken as one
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


def kinds(table: Table, choices: Choices) -> dict[str, Kind]:
    """Each column's kind after the user's switches."""
    result = {name: column.kind for name, column in table.columns.items()}
    for name in choices.numeric:
        result[table.column(name).name] = "number"
    for name in choices.categorical:
        result[table.column(name).name] = "category"
    return result


def default_features(table: Table, target: str, counting: Iterable[str] = ()) -> list[str]:
    counting = [table.column(name).name for name in counting]
    taken = {target, *counting}
    others = [column for column in table.columns.values() if column.name not in taken]
    # Alone, 1, 2, 3… is more likely the x of a textbook exercise than a row number.
    only_counts = len(others) == 1 and others[0].left_out is LeftOut.RUNNING_COUNT
    usable = [column.name for column in others if only_counts or not column.left_out]
    if counting and not usable:  # in a table of counts, each row can be a group of its own
        return [column.name for column in others if column.left_out is LeftOut.ALL_DIFFERENT]
    return usable


def split_reference(table: Table, text: str) -> tuple[str, str]:
    """COLUMN=LEVEL, where either may itself hold an equals sign."""
    for name in sorted(table.columns, key=len, reverse=True):
        if text.startswith(f"{name}="):
            return name, text[len(name) + 1 :]
    name, equals, level = text.partition("=")
    if not equals:
        raise DataError(say("Write a reference as COLUMN=LEVEL, not {text}.", text=quoted(text)))
    return table.column(name).name, level
