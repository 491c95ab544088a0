"""Offers, which are changes that the data suggests: gathering them, and writing them as flags."""

import shlex
from collections.abc import Callable, Iterator
from typing import Any

from logitlab.errors import AmbiguityError
from logitlab.features.setup.codes_view import category_offers, missing_offers
from logitlab.features.setup.counts_view import counting_offers
from logitlab.features.setup.sampling_view import (
    date_part_offers,
    group_offers,
    time_offers,
    weights_offers,
)
from logitlab.features.setup.suspected_problems import constant_targets, cut_for, telltale_features
from logitlab.kit import settings as S
from logitlab.kit.controls import Offer
from logitlab.kit.setting_types import Changes, Flag, Names, Setting, Settings
from logitlab.kit.study import AnyStudy, Study, usual_features, usual_target, with_found_columns
from logitlab.kit.trained_page import TrainedPage
from logitlab.preparing.target import is_continuous
from logitlab.preparing.target_guess import TARGET_NAME
from logitlab.reading.table import Table
from logitlab.text.lists import listed, quoted
from logitlab.text.message import NOTHING, Message, say, sentences

MOST_PLAUSIBLE_CLASSES = 11  # a scale from 0 to 10


def _constant_target_offers(table: Table, settings: Settings) -> Iterator[Offer]:
    """Says why a column named like a target was passed over, while the guessed target stands."""
    target = settings[S.TARGET] or ""
    if target != usual_target(table, settings) or TARGET_NAME.fullmatch(target):
        return
    for name, values in constant_targets(table).items():
        finding = say("{column} cannot be predicted, because it is empty.", column=quoted(name))
        if values:
            finding = say(
                "{column} cannot be predicted, because its only value is {value}.",
                column=quoted(name),
                value=quoted(values[0]),
            )
        yield Offer(key=f"constant {name}", finding=finding, label=NOTHING, changes={})


def _cut_offers(table: Table, settings: Settings) -> Iterator[Offer]:
    """Offers to cut a numeric target of many classes. A continuous one's refusal does so itself."""
    column = table.columns[settings[S.TARGET] or ""]
    is_decided = (
        settings[S.CUT] is not None
        or settings[S.TOGETHER]
        or settings[S.TRIALS]
        or column.name in settings.names(S.CATEGORICAL)
    )
    if is_decided or column.distinct <= MOST_PLAUSIBLE_CLASSES or is_continuous(column):
        return
    if (cut := cut_for(table, settings)) is not None:
        finding = say(
            "The outcome {target} is numeric, and each of its {values:,} values is treated as a"
            " separate class.",
            target=quoted(column.name),
            values=len(column.labels.names),
        )
        yield cut_offer(finding, settings, cut)


def cut_offer(finding: Message, settings: Settings, cut: float) -> Offer:
    return Offer(
        key=f"cut {settings[S.TARGET]}",
        finding=finding,
        label=say("Cut it at {cut:.10g}", cut=cut),
        changes={S.CUT: cut},
    )


def answer_offers(question: AmbiguityError, setting: Setting[Any]) -> list[Offer]:
    """An offer for each way of reading the column. `setting` is the one that takes the answer."""
    return [
        Offer(key=value, finding=NOTHING, label=label, changes={setting: setting.parse([value])})
        for value, label in question.answers.items()
    ]


def leak_offers(study: AnyStudy) -> Iterator[Offer]:
    """Offers to leave out a feature that gives the target away. Samples are known to have none."""
    if study.settings[S.DATA] != S.FILE or not isinstance(study, Study):
        return
    if not (found := telltale_features(study.data)):
        return
    name, *others = found
    question = say(
        "Possible leakage: {column} alone predicts {target} almost without error for many rows."
        " Would you know it before the outcome? If not, these results are too good to be true.",
        column=quoted(name),
        target=quoted(study.data.target),
    )
    more = say("The same goes for {columns}.", columns=listed(others)) if others else NOTHING
    rest = tuple(each for each in study.columns_as_features if each != name)
    yield Offer(
        key=f"leak {list(study.table.columns).index(name)} {study.data.target}",
        finding=sentences(question, more),
        label=say("Leave out {column}", column=quoted(name, 24)),
        changes={S.FEATURES: rest} if rest and not study.trained else {},
        is_urgent=True,
    )


SOURCES = (
    _constant_target_offers,
    counting_offers,
    weights_offers,
    missing_offers,
    _cut_offers,
    category_offers,
    group_offers,
    time_offers,
    date_part_offers,
)


def offers_for(table: Table, settings: Settings) -> list[Offer]:
    """The offers about a table, the weightiest first. `settings` must name the target."""
    settings = settings.changed({S.TARGET: table.column(settings[S.TARGET] or "").name})
    settings = with_found_columns(table, settings)
    features = settings[S.FEATURES] or usual_features(table, settings)
    spelt_out = settings.changed({S.FEATURES: tuple(table.column(name).name for name in features)})
    return [offer for source in SOURCES for offer in source(table, spelt_out)]


def offers_before_target(table: Table, settings: Settings) -> list[Offer]:
    """The offers that bear on the choice of a target."""
    guessed = settings.changed({S.TARGET: usual_target(table, settings), S.FEATURES: None})
    trials = (offer for offer in counting_offers(table, guessed) if S.TRIALS in offer.changes)
    return [*_constant_target_offers(table, guessed), *trials]


def with_flags(offer: Offer) -> Message:
    """An offer in words, with the flags that accept it, for where there is no button."""
    if not offer.changes:
        return offer.finding
    flags = shlex.join(_flags(offer.changes))
    return sentences(
        offer.finding,
        say("{action}: add {flags} to the command.", action=offer.label, flags=flags),
    )


def _flags(changes: Changes) -> Iterator[str]:
    for setting, value in changes.items():
        name = setting.key.replace("_", "-")
        if isinstance(setting, Flag):
            yield f"--{name}" if value else f"--no-{name}"
        elif isinstance(setting, Names) and value:
            yield from (f"--{name}", *value)
        elif value not in (None, ()):
            yield from (f"--{name}", *setting.format(value))


def study_offers(study: AnyStudy) -> list[Offer]:
    page = study.page
    if isinstance(page, TrainedPage):  # the usual offers are about training
        return [*leak_offers(study), *page.offers(study)]
    return [*leak_offers(study), *offers_for(study.table, study.settings)]


def offers_of(study: AnyStudy, worded: Callable[[Offer], Message] = with_flags) -> list[Message]:
    """The study's offers in words, by default with the flags that accept them."""
    return list(map(worded, study_offers(study)))
