"""Noticing a column of counts, or of events out of trials, by its name and the table's shape."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from logitlab.limits.cache import cached
from logitlab.preparing.repeats import groups_of, unexplained_repeats
from logitlab.preparing.target_guess import TARGET_NAME
from logitlab.reading.column import Column, LeftOut, words_of
from logitlab.reading.table import Table

COUNT_NAME = re.compile(
    r"(n|num|number|no) of \w+|(\w+ )?(freq|frequency|counts?|cnt)|n( obs)?|num|number|total|cases"
    r"|persons|people|population|respondents|anzahl|häufigkeit|effectif|frecuencia"
    r"|.*(빈도|도수|건수|인원|명수|인구)수?( 명)?|.*(자|사례)수|度数|件数|人数|频数"
)
PLAIN_COUNT_NAME = re.compile(r"freq|count|n|빈도")
TRIALS_NAME = re.compile(
    r"(\w+ )*(trials?|total|tot|attempts?|impressions|views|visitors|sent|tested|exposed|treated"
    r"|sown|planted|applicants|applied|at risk|sample size|group size|at bats|shots)( \w+)?"
    r"|n|m|size|number|num|population|.*(시행|전체|노출|시도|지원자|응시자|대상자|총).*"
)
EVENTS_NAME = re.compile(
    r"(\w+ )*(events?|success(es)?|clicks|conversions|hits|wins|made|deaths|dead|died|killed|cases"
    r"|positives?|affected|infected|germinated|sprouted|admitted|accepted|passed|failures|defects"
    r"|defective|survivors|survived|responders|opened|yes)( \w+)?|y|r|k"
    r"|.*(성공|클릭|합격자|사망|발생|전환|불량).*"
)
SHARE_NAME = re.compile(r"(\w+ )*(percent(age)?|pct|prop(ortion)?|share|rate)( \w+)?|.*(비율|률)|")
MOST_COLUMNS = 30  # a table of counts has few
FULL = 0.9  # of all combinations of the other columns' values

noticed_repeats = cached(unexplained_repeats)


@dataclass(frozen=True)
class Trials:
    events: str
    trials: str
    features: tuple[str, ...]  # the other columns, but those that follow from these two


@dataclass(frozen=True)
class Count:
    column: str
    cases: int
    others: tuple[str, ...]  # the columns whose combinations it counts


@cached
def noticed_counts(table: Table) -> Trials | Count | None:
    """The columns that seem to count cases. Trials go first: alone, they look like a count."""
    columns = [each for each in table.columns.values() if _may_describe(each)]
    if table.rows < 3 or len(columns) > MOST_COLUMNS:
        return None
    wholes = [column for column in columns if _holds_counts(column)]
    return next(_trials_among(wholes, columns), None) or next(_counts_among(wholes, columns), None)


def _may_describe(column: Column) -> bool:
    if column.left_out is LeftOut.IDENTIFIER_NAME:
        return _named(column, COUNT_NAME)
    return column.left_out is not LeftOut.EMPTY and not _is_row_number(column)


def _is_row_number(column: Column) -> bool:
    if column.kind != "number" or column.distinct < len(column.text) or len(column.text) < 12:
        return False
    return bool(column.numbers.values[0] in (0, 1) and (np.diff(column.numbers.values) == 1).all())


def _named(column: Column, names: re.Pattern[str]) -> bool:
    return bool(names.fullmatch(words_of(column.name)))


def _holds_counts(column: Column) -> bool:
    if column.kind != "number" or column.missing > len(column.text) / 4:
        return False
    values = column.numbers.values
    return bool(np.nanmax(values) > 1 and not ((values < 0) | (values > np.floor(values))).any())


def _trials_among(wholes: list[Column], columns: list[Column]) -> Iterator[Trials]:
    """Pairs that may be events and trials: the best named first, and of equals the nearest."""

    def merit(pair: tuple[Column, Column]) -> tuple[bool, bool, int]:
        events, trials = pair
        distance = abs(columns.index(events) - columns.index(trials))
        return _named(events, EVENTS_NAME), _named(trials, TRIALS_NAME), -distance

    pairs = [(events, trials) for events in wholes for trials in wholes if events is not trials]
    has_target = any(each.distinct == 2 and TARGET_NAME.fullmatch(each.name) for each in columns)
    for events, trials in sorted(pairs, key=merit, reverse=True):
        if has_target or events.distinct < 3 or not _within(events, trials):
            continue
        others = [each for each in columns if not _follows_from(each, events, trials)]
        others = [each for each in others if each.distinct > 1]
        if others and _are_trials(events, trials, others):
            yield Trials(events.name, trials.name, tuple(each.name for each in others))


def _within(events: Column, trials: Column) -> bool:
    if (events.numbers.at(slice(100)) > trials.numbers.at(slice(100))).any():
        return False
    some, every = events.numbers.values, trials.numbers.values
    return bool(not (some > every).any() and (some < every).any())


def _follows_from(column: Column, events: Column, trials: Column) -> bool:
    """Whether the column is one of the two, the failures, or the rate."""
    if column in (events, trials):
        return True
    if column.kind != "number":
        return False
    some, every, own = (each.numbers.at(slice(1000)) for each in (events, trials, column))
    known = (every > 0) & ~np.isnan(some + own)
    some, every, own = some[known], every[known], own[known]
    if np.array_equal(own, every - some):
        return True
    rate = some / every
    return bool(np.ptp(own) and np.ptp(rate) and abs(np.corrcoef(own, rate)[0, 1]) > 0.995)


def _are_trials(events: Column, trials: Column, others: list[Column]) -> bool:
    names = _named(events, EVENTS_NAME), _named(trials, TRIALS_NAME)
    if all(names):
        return True
    if _is_evenly_spread(events) or (_named(events, COUNT_NAME) and not names[0]):
        return False
    some, every = events.numbers.values, trials.numbers.values
    reaches_both_ends = bool((some == every).any() and (some == 0).any() and events.distinct > 4)
    return (
        (any(names) or reaches_both_ends)
        and _are_crowded(others)
        and _are_groups(others, alone=True)
    )


def _is_evenly_spread(column: Column) -> bool:
    """Whether its values are laid out by design, as a dose or a year is, and an outcome is not."""
    values, rows = np.unique(column.numbers.values, return_counts=True)
    return bool(np.ptp(rows) == 0 and (rows[0] > 1 or np.ptp(np.diff(values)) == 0))


def _are_groups(columns: list[Column], *, alone: bool = False) -> bool:
    """Whether their values recur, but each combination just once, or equally often.

    With `alone`, a single column may name the groups.
    """
    rows = len(columns[0].text)
    if len(columns) == 1 and not alone:
        return False
    if len(columns) > 1 and any(column.distinct > 0.75 * rows for column in columns):
        return False
    return bool(np.ptp(np.bincount(groups_of(columns))) == 0)


def _counts_among(wholes: list[Column], columns: list[Column]) -> Iterator[Count]:
    for count in sorted(wholes, key=lambda column: _named(column, COUNT_NAME))[::-1]:
        others = [each for each in columns if each is not count and each.distinct > 1]
        others = [each for each in others if each.kind != "number" or not _named(each, SHARE_NAME)]
        if others and count.distinct > 2 and _is_count(count, others):
            cases = int(np.nansum(count.numbers.values))
            yield Count(count.name, cases, tuple(each.name for each in others))


def _is_count(count: Column, others: list[Column]) -> bool:
    """Whether it is named as a count beside groups, or alone varies freely in a full table."""
    if _named(count, COUNT_NAME):
        only_labels = all(each.kind == "category" for each in others)
        plausible = _are_crowded(others) or (only_labels and _named(count, PLAIN_COUNT_NAME))
    else:
        rows, combinations = len(count.text), math.prod(each.distinct for each in others)
        has_classes = any(each.kind == "category" and each.distinct <= 5 for each in others)
        varies = count.distinct > min(12, rows / 2)
        plausible = has_classes and varies and FULL * combinations <= rows <= combinations
    return plausible and _are_groups(others)


def _are_crowded(columns: list[Column]) -> bool:
    """Whether rows drawn at random would share a combination. If not, having none says nothing."""
    rows, combinations = len(columns[0].text), math.prod(each.distinct for each in columns)
    return combinations <= max(2 * rows, rows**2 / 6)
