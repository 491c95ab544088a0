"""The offers and menus for groups, times and weights, and for a date's month and weekday."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from logitlab.kit import settings as S
from logitlab.kit.controls import Control, Menu, Offer, bind
from logitlab.kit.setting_types import Changes, Setting, Settings
from logitlab.kit.study import choices_of, found_dates, found_groups
from logitlab.limits.cache import cached
from logitlab.preparing.choices import NONE, kinds
from logitlab.preparing.times import part_name, varying_parts
from logitlab.reading.column import LeftOut
from logitlab.reading.table import Table
from logitlab.text.lists import quoted
from logitlab.text.message import Phrase, say
from logitlab.text.numbers import percent

_varying_parts = cached(varying_parts)


def weights_offers(table: Table, settings: Settings) -> Iterator[Offer]:
    taken = (settings[S.TARGET], settings[S.COUNT], settings[S.TRIALS])
    found = [
        n for n, c in table.columns.items() if c.left_out is LeftOut.WEIGHTS and n not in taken
    ]
    if found and settings[S.WEIGHTS] is None:
        column = quoted(found[0])
        yield Offer(
            key="weights",
            finding=say(
                "{column} looks like sampling weights. Until they are applied, the results describe"
                " these rows, not the population that they were drawn from.",
                column=column,
            ),
            label=say("Weight by {column}", column=column),
            changes=sampling_changes(S.WEIGHTS, settings, found[0]),
        )


def group_offers(table: Table, settings: Settings) -> Iterator[Offer]:
    found = found_groups(table, settings) if settings[S.GROUP] in (None, NONE) else None
    if found and (found.is_settled or settings[S.GROUP] is None):
        column = quoted(found.column)
        yield Offer(
            key="group",
            finding=say(
                "{share} of the rows share their {column} with another row. If such rows belong to"
                " one person or thing, group them, or scores and intervals may be too optimistic.",
                share=percent(found.shared, 0),
                column=column,
            ),
            label=say("Group by {column}", column=column),
            changes=sampling_changes(S.GROUP, settings, found.column),
        )


def time_offers(table: Table, settings: Settings) -> Iterator[Offer]:
    dates = [name for name in found_dates(table) if name != settings[S.TARGET]]
    if settings[S.TIME] is None and dates:
        column = quoted(dates[0])
        yield Offer(
            key="time",
            finding=say(
                "{column} holds dates. If the model is to predict the future, the latest rows are"
                " its fairest test.",
                column=column,
            ),
            label=say("Score on the latest rows by {column}", column=column),
            changes={S.TIME: dates[0]},
        )


def date_part_offers(table: Table, settings: Settings) -> Iterator[Offer]:
    features, kind = settings.names(S.FEATURES), kinds(table, choices_of(settings))
    for name in (name for name in features if kind[name] == "date"):
        column = {"column": quoted(name)}
        seasonal = say("As a single number, {column} cannot capture a seasonal pattern.", **column)
        weekly = say("As a single number, {column} cannot capture a weekly pattern.", **column)
        for part in _varying_parts(table, name):
            if part_name(part, name) not in features:
                yield Offer(
                    key=f"{part} {list(table.columns).index(name)}",
                    finding=seasonal if part == "month" else weekly,
                    label=say("Add its month") if part == "month" else say("Add its weekday"),
                    changes={S.FEATURES: (*features, part_name(part, name))},
                )


def sampling_controls(table: Table, settings: Settings) -> Iterator[Control]:
    taken = (settings[S.TARGET], settings[S.COUNT], settings[S.TRIALS])
    kind_of = {name: each.kind for name, each in table.columns.items() if name not in taken}
    offered = {
        S.GROUP: [NONE, *(name for name in kind_of if name != NONE)],
        S.TIME: [NONE, *(name for name in kind_of if kind_of[name] in ("date", "number"))],
        S.WEIGHTS: [name for name in kind_of if kind_of[name] == "number"],
    }
    for setting, names in offered.items():
        chosen = settings[setting]
        names += [chosen] if chosen and chosen not in names else []
        bound = replace(bind(setting, chosen), changes=partial(sampling_changes, setting, settings))
        empty = say("none") if setting is S.WEIGHTS else say("automatic")
        yield Menu(bound, names, _shown, placeholder=empty, may_be_empty=True)


def _shown(name: str) -> Phrase:
    return say("none") if name == NONE else name


def sampling_changes(setting: Setting[Any], settings: Settings, column: str | None) -> Changes:
    """The changes that give a column this role. One of groups or weights stops being a feature."""
    features = settings.names(S.FEATURES)
    if setting is S.TIME or column not in features or len(features) == 1:
        return {setting: column}
    return {setting: column, S.FEATURES: tuple(name for name in features if name != column)}
