"""What dates are used for: putting rows in time order, and giving a month and a weekday."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from core.arrays import Floats
from logitlab.errors import DataError
from logitlab.reading.column import Column, LeftOut, typed_column
from logitlab.reading.days import FEWEST_DATES, SLIPS, share_in_order
from logitlab.reading.spellings import Spellings
from logitlab.reading.table import Table
from logitlab.text.lists import quoted
from logitlab.text.message import say

BIRTH_NAME = re.compile(r"(?i)birth|born|(?:^|[\W_])dob(?:$|[\W_])|생년|출생|생일")
PART_LEVELS = {
    "month": ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"],
    "weekday": ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"],
}


def times_of(column: Column) -> Floats:
    """Numbers in the order of the column's dates or numbers; NaN for a blank."""
    if column.numbers.parsed > column.numbers.word_rows:  # also dates such as 20240131
        return column.numbers.values
    dates = column.dates
    if not dates.is_readable:
        raise DataError(
            say(
                "{column} cannot put the rows in time order: it needs numbers, or dates such as"
                " 2024-01-31.",
                column=quoted(column.name),
            )
        )
    readings = [dates.readings[dates.order]] if dates.order else list(dates.readings.values())
    times = [(days - dates.zones)[dates.cells.index] for days in readings]
    best = max(times, key=share_in_order)
    orders = [np.argsort(each, kind="stable") for each in times]
    if (np.array(orders) != orders[0]).any() and share_in_order(best) < 1 - SLIPS:
        raise dates.ambiguity()
    return np.asarray(best)


def date_columns(table: Table) -> dict[str, bool]:
    """The date columns that could be the time column, each with whether it is sorted."""
    found = {}
    for name, column in table.columns.items():
        is_full = column.missing <= SLIPS * table.rows and column.distinct >= FEWEST_DATES
        if column.kind != "date" or not is_full or BIRTH_NAME.search(name):
            continue
        try:
            times = times_of(column)
        except DataError:
            continue
        # A file that runs through the dates once for each shop is not in date order.
        steps = int(np.count_nonzero(np.diff(times[~np.isnan(times)])))
        found[name] = share_in_order(times) >= 1 - SLIPS and steps < 1.5 * column.distinct
    return found


def part_name(part: str, column: str) -> str:
    return f"{part}({column})"


def split_part(name: str) -> tuple[str, str]:
    """The part and the column in month(COLUMN) or weekday(COLUMN); two empty texts for others."""
    found = re.fullmatch(r"(?s)(month|weekday)\((.+)\)", name)
    return (found[1], found[2]) if found else ("", "")


def part_codes(part: str, days: Floats) -> Floats:
    """Each day's month from 0 for January, or its weekday from 0 for Monday."""
    dates = pd.DatetimeIndex(pd.to_datetime(np.floor(days), unit="D"))
    return np.asarray(dates.month - 1 if part == "month" else dates.day_of_week, dtype=float)


def part_column(part: str, dates: Column) -> Column:
    """A date column's months or weekdays, as a column of labels."""
    codes = pa.array(part_codes(part, dates.dates.days), from_pandas=True).cast(pa.int8())
    text = pa.chunked_array([pa.array(PART_LEVELS[part]).take(codes).fill_null("")])
    column = typed_column(part_name(part, dates.name), text, Spellings(text), "point", forced=False)
    return replace(column, kind="category", left_out=LeftOut.DATE_PART)


def varying_parts(table: Table, name: str) -> list[str]:
    """Those of "month" and "weekday" that differ among a column's dates. Months have no weekday."""
    dates = table.columns[name].dates
    if not (dates.is_readable and dates.order):
        return []
    days = np.unique(np.floor(dates.days[~np.isnan(dates.days)]))
    parts = ["month", "weekday"] if (np.diff(days) < 28).any() else ["month"]
    return [part for part in parts if len(np.unique(part_codes(part, days))) > 1]
