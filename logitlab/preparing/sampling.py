"""Reading the columns that say how the rows were sampled: groups, times and weights."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints
from logitlab.errors import DataError
from logitlab.preparing.choices import Choices
from logitlab.preparing.counting import Cases
from logitlab.preparing.repeats import copied_rows
from logitlab.preparing.shaping import without_date_parts
from logitlab.preparing.times import times_of
from logitlab.reading.column import Column
from logitlab.reading.table import Table
from logitlab.text import counts
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say, say_count


@dataclass(frozen=True, eq=False, kw_only=True)
class Sampling:
    """Each row's group, time and weight, if there are any, with the names of their columns."""

    groups: Ints | None = None
    group_column: str | None = None  # None also where the groups are copies of a row
    times: Floats | None = None
    time_column: str | None = None
    weights: Floats | None = None  # of each of a row's cases, with a mean of 1
    weights_column: str | None = None

    @cached_property
    def group_count(self) -> int | None:
        return None if self.groups is None else len(np.unique(self.groups))

    def at(self, rows: Ints) -> "Sampling":
        """The sampling of these rows. −1 is a new row: its own group, with no time and weight 1."""
        is_new, result = rows < 0, self
        if self.groups is not None:
            own = self.groups.max() + np.cumsum(is_new)
            result = replace(result, groups=np.where(is_new, own, self.groups[rows]))
        if self.times is not None:
            result = replace(result, times=np.where(is_new, np.nan, self.times[rows]))
        if self.weights is not None:
            result = replace(result, weights=np.where(is_new, 1.0, self.weights[rows]))
        return result


def sampling_of(table: Table, choices: Choices, cases: Cases) -> Sampling:
    """The cases' groups, times and weights. By default, copies of a row are a group."""
    group, time, weights = (
        table.column(name) if name else None
        for name in (choices.group_column, choices.time_column, choices.weights)
    )
    groups = _groups(group, cases.rows) if group else None
    if choices.group is None and not choices.counting and not choices.drop_repeats:
        copied = copied_rows(without_date_parts(table))
        groups = None if copied is None else copied[cases.rows]
    return Sampling(
        groups=groups,
        group_column=group.name if group else None,
        times=_times(time, cases.rows) if time else None,
        time_column=time.name if time else None,
        weights=_scaled(weights.numbers.values[cases.rows], cases) if weights else None,
        weights_column=weights.name if weights else None,
    )


def _groups(column: Column, rows: Ints) -> Ints:
    """Each row's group number. A row with a blank is a group of its own."""
    codes = column.codes[rows]
    groups = np.where(codes < 0, codes.max() + 1 + rows, codes)
    if groups.min() == groups.max():
        raise DataError(
            say("{column} has a single value, so it makes no groups.", column=quoted(column.name))
        )
    return groups


def _times(column: Column, rows: Ints) -> Floats:
    times = times_of(column)[rows]
    if len(np.unique(times[~np.isnan(times)])) < 2:
        raise DataError(
            say(
                "{column} has a single time, so it cannot put the rows in time order.",
                column=quoted(column.name),
            )
        )
    return times


def _scaled(weights: Floats, cases: Cases) -> Floats:
    return weights / np.average(weights, weights=cases.counts)


def sampling_notes(sampling: Sampling, cases: Cases) -> Iterator[Message]:
    if sampling.groups is not None:
        rows = counts.rows(len(np.unique(cases.rows)))
        sizes = {"rows": rows, "groups": sampling.group_count}
        if column := sampling.group_column:
            yield say(
                "The {rows} belong to {groups:,} groups, by {column}. Intervals and tests"
                " account for the clustering, and any rows that are held out are whole groups.",
                column=quoted(column),
                **sizes,
            )
        else:
            yield say(
                "The {rows} are copies of {groups:,} different ones, which is more duplication"
                " than chance explains. Intervals and tests account for this, and any row that is"
                " held out takes its copies with it.",
                **sizes,
            )
    if sampling.times is not None and sampling.time_column:
        name = quoted(sampling.time_column)
        yield say("Models are scored on the latest rows by {column}.", column=name)
        if undated := len(np.unique(cases.rows[np.isnan(sampling.times)])):
            yield say_count(
                "{count:,} row has no time in {column}, so it is never held out.",
                "{count:,} rows have no time in {column}, so they are never held out.",
                undated,
                column=name,
            )
