"""Offers and controls for rows that stand for several cases, and for rows that repeat."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from logitlab.features.setup.counts import Count, Trials, noticed_counts, noticed_repeats
from logitlab.kit import settings as S
from logitlab.kit.controls import Control, Menu, Offer, bind, usual
from logitlab.kit.setting_types import Changes, Setting, Settings
from logitlab.kit.study import guessed_target
from logitlab.reading.table import Table
from logitlab.text.lists import quoted
from logitlab.text.message import say

NOT_FOR_COUNTS = (S.NOISE_COLUMNS, S.EDITS, S.CLICK_CLASS)
NOT_FOR_TRIALS = (*NOT_FOR_COUNTS, S.CUT, S.TOGETHER)


def counting_offers(table: Table, settings: Settings) -> Iterator[Offer]:
    if settings[S.COUNT] is not None or settings[S.TRIALS] is not None:
        return
    found = noticed_counts(table)
    if isinstance(found, Trials):
        yield _trials_offer(settings, found)
    elif found:
        yield _count_offer(table, settings, found)
    elif not settings[S.DROP_REPEATS] and (repeats := noticed_repeats(table)):
        yield _repeats_offer(table, repeats)


def _count_offer(table: Table, settings: Settings, found: Count) -> Offer:
    column = quoted(found.column)
    return Offer(
        key=f"count {found.column}",
        finding=say(
            "{column} looks like a count of cases. If so, these {rows:,} rows stand for {cases:,}"
            " cases, but for now each row counts once.",
            column=column,
            rows=table.rows,
            cases=found.cases,
        ),
        label=say("Count by {column}", column=column),
        changes={
            **counting_changes(S.COUNT, table, settings, found.column),
            **_features(table, settings, found),
        },
    )


def _features(table: Table, settings: Settings, found: Count) -> Changes:
    """The features once rows are counted: without any share that the count gives."""
    target = _target(table, settings, found.column)
    others = [name for name in found.others if name != target]
    chosen = [name for name in others if name in settings.names(S.FEATURES)]
    return {S.FEATURES: tuple(chosen or others)}


def _trials_offer(settings: Settings, found: Trials) -> Offer:
    names = {"events": quoted(found.events), "trials": quoted(found.trials)}
    return Offer(
        key=f"trials {found.events} {found.trials}",
        finding=say(
            "{events} looks like a number of events out of {trials}, so that each row stands for"
            " many cases.",
            **names,
        ),
        label=say("Model {events} out of {trials}", **names),
        changes={
            **_undoing(settings, NOT_FOR_TRIALS),
            S.TARGET: found.events,
            S.TRIALS: found.trials,
            S.FEATURES: found.features,
        },
    )


def _repeats_offer(table: Table, repeats: int) -> Offer:
    return Offer(
        key="repeats",
        finding=say(
            "{repeats:,} of the {rows:,} rows repeat an earlier row in every column, more than"
            " chance explains. If they were entered twice by mistake, they should count once.",
            repeats=repeats,
            rows=table.rows,
        ),
        label=say("Drop the repeats"),
        changes={S.DROP_REPEATS: True},
    )


def counting_controls(table: Table, settings: Settings) -> Iterator[Control]:
    for setting, other in ((S.COUNT, S.TRIALS), (S.TRIALS, S.COUNT)):
        chosen = settings[setting]
        names = [
            name
            for name, column in table.columns.items()
            if name == chosen or (column.kind == "number" and name != settings[other])
        ]
        if names:
            bound = replace(
                bind(setting, chosen), changes=partial(counting_changes, setting, table, settings)
            )
            yield Menu(bound, names, placeholder=say("none"), may_be_empty=True)
    yield usual(settings, S.DROP_REPEATS)


def counting_changes(
    setting: Setting[Any], table: Table, settings: Settings, column: str | None
) -> Changes:
    """The changes that make a column the count or the trials, and undo what cannot go with it."""
    if column is None:
        return {setting: None}
    changes = {
        setting: column,
        **_undoing(settings, NOT_FOR_TRIALS if setting is S.TRIALS else NOT_FOR_COUNTS),
    }
    if column == settings[S.TARGET]:
        changes[S.TARGET] = _target(table, settings, column)
    return changes


def _undoing(settings: Settings, several: Iterable[Setting[Any]]) -> Changes:
    return {each: each.default for each in several if settings[each] != each.default}


def _target(table: Table, settings: Settings, counting: str) -> str:
    """The target once that column counts the cases: the present one, or else a new guess."""
    target = settings[S.TARGET]
    if target is None or target == counting:
        return guessed_target(table, (counting,)).name
    return target
