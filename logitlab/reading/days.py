"""A column's dates as days since 1970, and whether the day, the month or the year comes first."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Floats
from core.progress import with_checkpoints
from logitlab.errors import AmbiguityError
from logitlab.reading.amounts import missing_notes, named_cells
from logitlab.reading.date_detection import TWO_DIGIT_MONTH, YEAR
from logitlab.reading.spellings import Spellings, lone_cell, matches
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say, say_count
from logitlab.text.numbers import date_text

DATE_ORDERS = {
    "dmy": say("day, month, year"),
    "mdy": say("month, day, year"),
    "ymd": say("year, month, day"),
}
DAY_SECONDS, EXCEL_1970 = 86_400, 25_569
EARLIEST, LATEST = -62_091, 84_006  # 1800 and 2200. Beyond them, 9999-12-31 stands for "never".
LAST_SHORT_YEAR = 39  # 39 is 2039, and 40 is 1940
FEWEST_DATES = 8
LEAST_READ = 0.8  # of the cells that are not blank
SLIPS = 0.02  # the share of cells that may be blank, or of steps that may go the other way
MONTHS = (
    "jan", "feb", "m[aä]r", "apr", "ma[yi]", "jun", "jul", "aug", "sep", "o[ck]t", "nov", "de[cz]",
)  # fmt: skip
TIME = (
    r"(?:t|[ ,]+)(?P<half>오[전후])? ?(?P<hour>\d\d?)(?::|시) ?(?P<minute>\d\d?)?"
    r"(?:(?::|분 ?)(?P<second>\d\d?(?:\.\d+)?)초?(?:,\d+)?)?분? ?(?P<m>[ap]\.?m\.?)?"
    r" ?(?:z|[a-z]{3,4})? ?(?:(?P<sign>[-+])(?P<hours>\d\d):?(?P<minutes>\d\d)?)?"
)
# Each form becomes three numbers between hyphens. A leading y says that the year comes first.
REWRITES = [
    (r"\(?[월화수목금토일]요일\)?|\([월화수목금토일]\)| [월화수목금토일] ?$", ""),
    (r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*|(\d)(?:st|nd|rd|th)\b| of\b", r"\1"),
    *((rf"{name}[a-z]*", f"M{month}-") for month, name in enumerate(MONTHS, 1)),
    (r"^M(\d+)--(\d\d)$", r"y\2-\1"),
    (r"^q([1-4])[-/ ](\d{4})$", r"\2q\1"),
    (r"^(\d{4})(?:[년.]? ?([1-4])분기|[. ]([1-4])/4|[-. ]?q([1-4]))$", r"\1Q\2\3\4"),
    *((f"Q{quarter}", f"-{3 * quarter - 2}") for quarter in (1, 2, 3, 4)),
    (r"^(\d{4})\.1$", r"\1-10"),  # as Excel shortens 2005.10
    (rf"^({YEAR})({TWO_DIGIT_MONTH})(\d\d)?(?:\.0)?$", r"\1-\2-\3"),
    (r"^(\d\d)[년年]", r"y\1-"),
    (r"[-/., 년年월月일日]+|(M)", r"-\1"),
    (r"^-+|-+$|(-)-+", r"\1"),
    (r"^(\d\d?)-M(\d+)-(\d+)$", r"y\3-\2-\1"),
    (r"^M(\d+)-(\d\d?)-(\d+)$", r"y\3-\1-\2"),
    (r"^M?(\d\d?)-(\d{4})$", r"\2-\1"),
    (r"^(\d{4})-M?", r"y\1-"),
    (r"^(y\d+-\d+)$", r"\1-1"),
]


@dataclass(frozen=True, kw_only=True)
class Dates:
    """A column's dates, on the clock that they were written in. A blank is NaN."""

    name: str
    cells: Spellings
    readings: dict[str, Floats]  # of the distinct cells, under each order that fits the most
    order: str | None  # the reading in force; None if that is in doubt
    zones: Floats  # how many days each distinct cell's clock is ahead of UTC

    @property
    def is_readable(self) -> bool:
        """Whether most cells are dates, and not times of day, or days without a year."""
        read = ~np.isnan(next(iter(self.readings.values())))
        return self.cells.rows_with(read) > LEAST_READ * self.cells.rows_with(self.cells.filled)

    @property
    def shown_order(self) -> str | None:
        """The order in force, unless the dates would read the same under any."""
        return None if self.order == "any" else self.order

    @cached_property
    def days(self) -> Floats:
        """Each row's days since 1970. Dates whose order is in doubt are refused."""
        return self._usable[self.cells.index]

    @property
    def _usable(self) -> Floats:
        if self.order is None:
            raise self.ambiguity()
        days = self.readings[self.order]
        return np.where((days >= EARLIEST) & (days < LATEST), days, np.nan)

    @property
    def _example(self) -> int:
        """A distinct cell that the orders read differently."""
        return int(np.argmax(np.ptp(list(self.readings.values()), axis=0) > 0))

    def ambiguity(self) -> AmbiguityError:
        question = say(
            "The dates in {column}, such as {example}, do not show whether the day or the month"
            " comes first. Choose the order of dates, or write them as 2024-01-31.",
            column=quoted(self.name),
            example=quoted(self.cells.cells[self._example].as_py()),
        )
        answers = {
            order: say("It is {date}", date=date_text(days[self._example]))
            for order, days in self.readings.items()
            if not np.isnan(days[self._example])
        }
        return AmbiguityError(question, "date_order", answers)

    @property
    def notes(self) -> Iterator[Message]:
        cells, days, column = self.cells, self._usable, quoted(self.name)
        if self.order and len(self.readings) > 1:
            yield say(
                "{column}: dates are taken as {order}, so {example} is {date}. If that is wrong,"
                " choose the order of dates.",
                column=column,
                order=DATE_ORDERS[self.order],
                example=quoted(cells.cells[self._example].as_py()),
                date=date_text(days[self._example]),
            )
        yield from missing_notes(self.name, cells, ~cells.filled)
        if (unread := np.isnan(days) & cells.filled).any():
            yield say_count(
                "{column}: {count:,} cell ({examples}) could not be read as a date and became"
                " missing.",
                "{column}: {count:,} cells ({examples}) could not be read as dates and became"
                " missing.",
                cells.rows_with(unread),
                **named_cells(self.name, cells, unread),
            )


def read_dates(name: str, column: Spellings, order: str | None) -> Dates:
    """The cells as dates. `order` is used only where they fit several."""
    readings, zones = _readings(pc.if_else(column.filled, column.cells, None))
    sizes = {each: column.rows_with(~np.isnan(days)) for each, days in readings.items()}
    readings = {each: readings[each] for each in readings if sizes[each] == max(sizes.values())}
    first, *others = readings.values()
    if all(np.array_equal(first, days, equal_nan=True) for days in others):
        readings = {"any" if others else next(iter(readings)): first}
    if order not in readings:
        order = _likely_order(readings, column)
    return Dates(name=name, cells=column, readings=readings, order=order, zones=zones)


def typed_day(text: str, order: str | None = None) -> float:
    """A typed date's days since 1970; NaN if it is no date, or its order is in doubt."""
    dates = read_dates("", lone_cell(text), order)
    return float(dates.readings[dates.order][0]) if dates.order else math.nan


def _likely_order(readings: dict[str, Floats], column: Spellings) -> str | None:
    """The only order that fits, or has the rows sorted, or keeps the years close together."""
    if len(readings) == 1:
        return next(iter(readings))
    if len(column.cells) < FEWEST_DATES:
        return None
    is_sorted = [
        k for k, days in readings.items() if share_in_order(days[column.index]) >= 1 - SLIPS
    ]
    if len(is_sorted) == 1:
        return is_sorted[0]
    spans = {order: np.nanmax(days) - np.nanmin(days) for order, days in readings.items()}
    # In 24.01.31, a day that is taken for the year scatters the dates over three decades.
    close = [order for order in spans if spans[order] < max(3 * min(spans.values()), 3 * 365)]
    return close[0] if len(close) == 1 else None


def share_in_order(times: Floats) -> float:
    """The share of steps from one time to the next that go in the commoner direction."""
    steps = np.diff(times[~np.isnan(times)])
    return float(max((steps > 0).sum(), (steps < 0).sum()) / max(1, np.count_nonzero(steps)))


def _readings(cells: pa.Array) -> tuple[dict[str, Floats], Floats]:
    """The cells' days under each order, and their time zones in days."""
    with suppress(pa.ArrowInvalid):  # Arrow reads 2024-01-31 13:05 faster than the patterns
        cells[:100].cast(pa.timestamp("us"))
        micros = _floats(cells.cast(pa.timestamp("us")).cast(pa.int64()))
        return {"any": micros / (1e6 * DAY_SECONDS)}, np.zeros(len(cells))
    text = pc.utf8_lower(cells.fill_null(""))
    compact = rf"^({YEAR}\d{{4}})t?(\d\d)(\d\d)(\d\d)?z?$"
    text = pc.replace_substring_regex(text, compact, r"\1 \2:\3:\4.")
    times, zones = _times_of_day(text)
    text = pc.replace_substring_regex(text, rf"{TIME}(?::?\.$)?", " ")
    days = pc.utf8_trim_whitespace(text).dictionary_encode()
    place, counted = days.indices.to_numpy(), _day_counts(days.dictionary)
    readings = {
        order: np.where(np.isnan(found), counted, found)[place] + times
        for order, found in _calendar_days(days.dictionary).items()
    }
    return readings, zones


def _floats(numbers: pa.Array) -> Floats:
    return np.asarray(numbers.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))


def _number_in(parts: pa.StructArray, name: str) -> Floats:
    """A pattern's group as a number; NaN where it did not match."""
    digits = parts.field(name)
    return _floats(pc.if_else(pc.equal(digits, ""), None, digits))


def _times_of_day(text: pa.Array) -> tuple[Floats, Floats]:
    """Each cell's time and time zone, as shares of a day; 0 if it has none."""
    parts = pc.extract_regex(text, TIME)
    hour, minute, second, hours, minutes = (
        np.nan_to_num(_number_in(parts, name))
        for name in ("hour", "minute", "second", "hours", "minutes")
    )
    half = pc.binary_join_element_wise(parts.field("half"), parts.field("m"), "")
    is_late = _floats(pc.match_substring_regex(half, "p|후"))
    hour = np.where(_floats(pc.binary_length(half)) > 0, hour % 12 + 12 * is_late, hour)
    sign = 1 - 2 * _floats(pc.equal(parts.field("sign"), "-"))
    return (hour + minute / 60 + second / 3600) / 24, sign * (hours + minutes / 60) / 24


def _day_counts(text: pa.Array) -> Floats:
    """The days of cells that are a spreadsheet's day count, or a Unix time."""
    parts = pc.extract_regex(text, r"^(?P<count>(?:\d{5}|1\d{9}|1\d{12})(?:\.\d+)?)$")
    count = _number_in(parts, "count")
    seconds = np.where(count > 1e11, count / 1000, count)
    return np.where(count < 1e5, count - EXCEL_1970, seconds / DAY_SECONDS)


def _calendar_days(text: pa.Array) -> dict[str, Floats]:
    """The days of cells that name a year and a month, under each order."""
    if not matches(text.filter(matches(text, r"^\d{6}$")), YEAR + TWO_DIGIT_MONTH).all():
        text = pc.replace_substring_regex(text, r"^(\d\d)(\d\d)(\d\d)$", r"y\1-\2-\3")
    for pattern, replacement in with_checkpoints(REWRITES, 1):
        text = pc.replace_substring_regex(text, pattern, replacement)
    parts = pc.extract_regex(text, r"^(?P<y>y?)(?P<a>\d{1,4})-(?P<b>\d\d?)-(?P<c>\d{1,4})$")
    a, b, c = (_number_in(parts, name) for name in "abc")
    is_fixed, as_ymd = _floats(pc.equal(parts.field("y"), "y")) > 0, _days(a, b, c)
    return {
        "dmy": np.where(is_fixed, as_ymd, _days(c, b, a)),
        "mdy": np.where(is_fixed, as_ymd, _days(c, a, b)),
        "ymd": as_ymd,
    }


def _days(year: Floats, month: Floats, day: Floats) -> Floats:
    """Days since 1970; NaN where the calendar has no such day."""
    year = year + np.select([year <= LAST_SHORT_YEAR, year < 100], [2000, 1900])
    months = np.nan_to_num(12 * (year - 1970) + month - 1).astype(int)
    first, after = ((months + k).astype("M8[M]").astype("M8[D]").astype(float) for k in (0, 1))
    exists = (month >= 1) & (month <= 12) & (day >= 1) & (day <= after - first)
    return np.where(exists, first + day - 1, np.nan)
