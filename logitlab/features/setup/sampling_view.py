"""Offers and controls for the columns that say how rows were sampled: groups, times, weights."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from logitlab.kit import settings as S
from logitlab.kit.controls import Control, Menu, Offer, bind
from logitlab.kit.setting_types import Changes, Setting, Settings
from logitlab.kit.study import found_dates, found_groups
from logitlab.preparing.choices import NONE
from logitlab.reading.column import LeftOut
from logitlab.reading.table import Table
from logitlab.text.lists import quoted
from logitlab.text.message import Phrase, say
from logitlab.text.numbers import percent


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
            changes=_choosing(S.WEIGHTS, settings, found[0]),
        )


def group_offers(table: Table, settings: Settings) -> Iterator[Offer]:
    found = found_groups(table, settings) if settings[S.GROUP] in (None, NONE) else None
    if found and (found.is_settled or settings[S.GROUP] is None):
        column = quoted(found.column)
        yield Offer(
            key="group",
            finding=say(
                "{share} of the rows share their {column} with another row. If such rows belong"
                " together, scores and intervals should allow for that.",
                share=percent(found.shared, 0),
                column=column,
            ),
            label=say("Group by {column}", column=column),
            changes=_choosing(S.GROUP, settings, found.column),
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
            label=say("Score on the latest by {column}", column=column),
            changes={S.TIME: dates[0]},
        )


def sampling_controls(table: Table, settings: Settings) -> Iterator[Control]:
    taken = (settings[S.TARGET], settings[S.COUNT], settings[S.TRIALS])
    kinds = {name: each.kind for name, each in table.columns.items() if name not in taken}
    offered = {
        S.GROUP: [NONE, *(name for name in kinds if name != NONE)],
        S.TIME: [NONE, *(name for name in kinds if kinds[name] in ("date", "number"))],
        S.WEIGHTS: [name for name in kinds if kinds[name] == "number"],
    }
    for setting, names in offered.items():
        chosen = settings[setting]
        names += [chosen] if chosen and chosen not in names else []
        bound = replace(bind(setting, chosen), changes=partial(_choosing, setting, settings))
        empty = say("none") if setting is S.WEIGHTS else say("automatic")
        yield Menu(bound, names, _shown, placeholder=empty, may_be_empty=True)


def _shown(name: str) -> Phrase:
    return say("none") if name == NONE else name


def _choosing(setting: Setting[Any], settings: Settings, column: str | None) -> Changes:
    """The changes that give a column this role. One of groups or weights stops being a feature."""
    features = settings.names(S.FEATURES)
    if setting is S.TIME or column not in features or len(features) == 1:
        return {setting: column}
    return {setting: column, S.FEATURES: tuple(name for name in features if name != column)}
