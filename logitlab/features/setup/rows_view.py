"""The controls that keep only some rows."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from logitlab.kit import settings as S
from logitlab.kit.controls import (
    Bound,
    Button,
    Caption,
    Control,
    Fold,
    Line,
    Menu,
    Question,
    TextBox,
)
from logitlab.kit.files import shaped
from logitlab.kit.setting_types import Changes, Settings
from logitlab.preparing.conditions import ORDERED, SIGNS, TYPED_SIGNS, has_order, holds_dates
from logitlab.preparing.filtering import check_filter, conditions_of
from logitlab.preparing.shaping import names_in
from logitlab.reading.column import Column
from logitlab.reading.table import Table
from logitlab.text.message import say, verbatim

MOST_CATEGORIES, MOST_NUMBERS = 1000, 12  # with more values, a box takes the menu's place


def row_controls(table: Table, settings: Settings) -> Iterator[Control]:
    """A fold that adds a condition, and a chip that removes each condition in force."""
    column = Question(
        key="where_column",
        label=say("Column"),
        help=say("The column that decides which rows are kept."),
        options=list(names_in(table).values()),
        then=lambda name: _comparison(table, settings, table.columns[name]),
    )
    yield Fold(
        key="filtering",
        label=say("Keep only some rows"),
        help=say("Rows must meet every condition. A missing value meets no comparison."),
        content=lambda: [Line([column])],
    )
    if texts := settings.names(S.WHERE):
        yield Line(list(_chips(table, texts)))


def _chips(table: Table, texts: tuple[str, ...]) -> Iterator[Control]:
    conditions = conditions_of(table)
    shown = {text: str(conditions[text].text) if conditions else text for text in texts}
    for label in dict.fromkeys(shown.values()):
        others = tuple(text for text in texts if shown[text] != label)
        chip = verbatim("{condition} ✕", condition=label)
        yield Button(chip, {S.WHERE: others}, say("Removes this condition."))
    if conditions:
        yield Caption(
            say("{kept:,} of {rows:,} rows are kept.", kept=table.rows, rows=table.file_rows)
        )


def _comparison(table: Table, settings: Settings, column: Column) -> Iterator[Control]:
    signs = [shown for sign, shown in SIGNS.items() if sign not in ORDERED or has_order(column)]
    yield Question(
        key="where_sign",
        label=say("Comparison"),
        help=say("Numbers and dates can also be compared by size."),
        options=signs,
        then=lambda shown: [_value(table, settings, column, TYPED_SIGNS[shown])],
    )
    if column.missing:
        yield Button(
            say("Keep rows that have a value"),
            {S.WHERE: S.WHERE.parse([*settings.names(S.WHERE), f"{column.name}!="])},
            say("Leaves out the rows in which this column is missing."),
        )


def _value(table: Table, settings: Settings, column: Column, sign: str) -> Control:
    """A menu or a box whose value adds the condition, and which is then empty again."""
    most = MOST_NUMBERS if column.kind == "number" else MOST_CATEGORIES
    is_menu = sign not in ORDERED and not holds_dates(column) and column.distinct <= most
    bound = Bound(
        key="where_choice" if is_menu else "where_value",
        label=say("Date, such as 2024-01-31") if holds_dates(column) else say("Value"),
        help=say("Choose a value, or type one and press Enter, to add the condition."),
        value=None if is_menu else "",
        changes=partial(_adding, table, settings, f"{column.name}{sign}"),
    )
    return Menu(bound, _values(column)) if is_menu else TextBox(bound)


def _values(column: Column) -> list[str]:
    """The column's values as a condition names them: numbers have a point, and no unit."""
    if column.kind != "number":
        return list(column.labels.names)
    values = column.numbers.values
    return [str(value).removesuffix(".0") for value in np.unique(values[~np.isnan(values)])]


def _adding(table: Table, settings: Settings, start: str, value: str | None) -> Changes:
    """The changes that add a condition. One that cannot be used is refused."""
    if not (value := (value or "").strip()):
        return {}
    gap = " " * value.startswith("=")  # or < and =5 would read as <= and 5
    changes: Changes = {S.WHERE: S.WHERE.parse([*settings.names(S.WHERE), start + gap + value])}
    check_filter(shaped(table, settings.changed(changes)))
    return changes
