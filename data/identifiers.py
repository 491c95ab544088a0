"""The columns that tell a reader which row is which."""

from collections.abc import Collection

from data.column import COUNTER_NAME, ID_NAME, Column
from data.left_out import LeftOut
from data.table import Table

TELLING = (LeftOut.IDENTIFIER_NAME, LeftOut.RUNNING_COUNT, LeftOut.ALL_DIFFERENT, LeftOut.FREE_TEXT)


def identifiers(table: Table, in_use: Collection[str]) -> list[Column]:
    """Those that are named as one come first. In a few rows, only the name can show it."""
    unused = [column for name, column in table.columns.items() if name not in in_use]
    named = [each for each in unused if ID_NAME.search(each.name) or COUNTER_NAME.search(each.name)]
    return named + [each for each in unused if each.left_out in TELLING and each not in named]
