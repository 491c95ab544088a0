"""Putting a column's dates in order, and finding the date that a file is sorted by."""

import re
import warnings
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from core.arrays import Floats
from logitlab.errors import DataError
from logitlab.reading.column import Column
from logitlab.reading.table import Table
from logitlab.text.lists import quoted
from logitlab.text.message import say

BIRTH_NAME = re.compile(r"(?i)birth|born|(?:^|[\W_])dob(?:$|[\W_])|생년|출생|생일")
ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d|$)")
FEWEST_DATES = 8
LEAST_READ = 0.8  # of the cells that are not blank
SLIPS = 0.02  # the share of cells that may be blank, or of steps that may go the other way
# pandas guesses no format for these.
UNGUESSED = ["%m-%d-%y", "%d-%m-%y", "%y-%m-%d", "%d-%b-%y", "%b-%y", "%b-%Y", "%b %Y", "%B %Y"]
# Into forms that pandas reads. Only the order matters, so a quarter can stand as a month.
REWRITINGS = {
    r" ?\(?[월화수목금토일]요일\)?| ?\([월화수목금토일]\)": "",
    r"^(\d{4})[년.]? ?([1-4])(?:분기|/4)$|^(\d{4})[-. ]?[qQ]([1-4])$": r"\1\3-0\2\4",
    r"^[qQ]([1-4])[-/ ](\d{4})$": r"\2-0\1",
    r"[년월年月] ?(?=\d)|\. (?=\d+(?:\.|$))": "-",
    r"[월月일日초]|\.(?= |$)": "",
    r"시 ?(\d+)분 ?(?=\d)": r":\1:",
    r"시 ?(\d+)분": r":\1",
    r"^(\d\d?)[/.](\d\d?)[/.](\d\d?)\b": r"\1-\2-\3",
    r"오전 ?(.*)": r"\1 AM",
    r"오후 ?(.*)": r"\1 PM",
}


def times_of(column: Column) -> Floats:
    """Numbers in the order of the column's dates or numbers; NaN for a blank."""
    if column.numbers.parsed > column.numbers.word_rows:  # also dates such as 20240131
        return column.numbers.values
    codes, name = column.codes, quoted(column.name)
    present, firsts = np.unique(codes, return_index=True)
    cells = column.text.take(firsts[present >= 0]).to_pandas().str.strip()
    readings = [np.append(each, np.nan)[codes] for each in _readings(cells)]
    most = max((np.isfinite(each).sum() for each in readings), default=0)
    if most <= LEAST_READ * (codes >= 0).sum():
        raise DataError(
            say(
                "{column} cannot put the rows in time order: it needs numbers, or dates such as"
                " 2024-01-31.",
                column=name,
            )
        )
    readings = [each for each in readings if np.isfinite(each).sum() == most]
    best = max(readings, key=_share_in_order)
    orders = [np.argsort(each, kind="stable") for each in readings]
    if (np.array(orders) != orders[0]).any() and _share_in_order(best) < 1 - SLIPS:
        raise DataError(
            say(
                "The dates in {column} do not show whether the day or the month comes first; write"
                " them as 2024-01-31.",
                column=name,
            )
        )
    return np.asarray(best)


def _readings(cells: "pd.Series[str]") -> Iterator[Floats]:
    """In seconds, under each format that the first cells allow."""
    if cells.empty:
        return
    forms = ["ISO8601"]
    if not ISO_DATE.match(cells.iloc[0]):
        for pattern, replacement in REWRITINGS.items():
            cells = cells.str.replace(pattern, replacement, regex=True)
        forms = _guessed_formats(cells.iloc[:12]) or UNGUESSED
    for form in forms:
        may_end_in_a_time = forms is UNGUESSED and "%d" in form
        more: dict[str, Any] = {"exact": False} if may_end_in_a_time else {}
        dates = pd.to_datetime(cells, format=form, errors="coerce", utc=True, **more)
        yield np.asarray((dates - dates.min()).dt.total_seconds(), dtype=float)


def _guessed_formats(cells: Iterable[str]) -> list[str]:
    """With the day first and with the month first, unless the year leads."""
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        guessed = {
            guess_datetime_format(cell, dayfirst=day_first and not cell[:4].isdigit())
            for cell in cells
            for day_first in (False, True)
        }
    return sorted(form for form in guessed if form)


def _share_in_order(times: Floats) -> float:
    """The share of steps from one time to the next that go in the commoner direction."""
    steps = np.diff(times[~np.isnan(times)])
    return float(max((steps > 0).sum(), (steps < 0).sum()) / max(1, np.count_nonzero(steps)))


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
        found[name] = _share_in_order(times) >= 1 - SLIPS and steps < 1.5 * column.distinct
    return found
