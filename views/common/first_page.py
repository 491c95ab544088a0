"""A report's first page, in words that need no statistics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from analysis import settings as S
from analysis.common.evaluation import majority_score, scores
from analysis.effects.drivers import Driver, drivers
from analysis.opened.model import Opened
from analysis.study import Study
from text import counts
from text.lists import quoted
from text.message import Message, Phrase, say, say_count, sentences, verbatim
from text.numbers import number, percent
from views.common.effects import bin_names
from views.common.finding import plain_finding
from views.fitted import Fitted
from views.opened.facts import size_sentence, what_it_lacks, whose_rows

ALIKE = 0.02  # rates that differ by less are not set against each other


@dataclass(frozen=True, kw_only=True)
class Bar:
    group: Phrase
    length: float  # from 0 to 1, on one scale for the whole page
    rate: str
    rows: str


@dataclass(frozen=True, kw_only=True)
class Card:
    column: str
    sentence: Message
    bars: Sequence[Bar]


@dataclass(frozen=True, kw_only=True)
class FirstPage:
    title: Phrase
    note: str
    sections: Sequence[tuple[Message, Message]]  # the last one introduces the cards
    cards: Sequence[Card]
    small_print: Message


def first_page(study: Study, models: Sequence[Fitted[Any]], cautions: int) -> FirstPage:
    data = study.data
    if study.opened and not data.has_target:
        return _without_a_target(study, study.opened)
    found = drivers(data, models[0].averager(study), study.shown_class)
    highest = max((float(each.rates.max()) for each in found), default=0) or 1
    return FirstPage(
        title=study.settings[S.TITLE] or say("What predicts {target}", target=quoted(data.target)),
        note=study.settings[S.NOTE] or "",
        sections=[
            (say("What was predicted"), _task(study)),
            (say("How well"), sentences(*_quality(study, models), *_pointer(cautions))),
            (say("The main drivers"), sentences(*_introduction(study, models, found))),
        ],
        cards=[_card(study, each, highest) for each in found],
        small_print=say(
            "The rates are plain counts over all the rows used. Groups differ in other ways too,"
            " so these are patterns, not proof of what causes what. The appendix has the details."
        ),
    )


def _without_a_target(study: Study, opened: Opened) -> FirstPage:
    return FirstPage(
        title=study.settings[S.TITLE] or opened.file.name,
        note=study.settings[S.NOTE] or "",
        sections=[
            (say("What was predicted"), size_sentence(opened)),
            (say("How well"), what_it_lacks(study.data)),
        ],
        cards=[],
        small_print=say("The appendix has the details."),
    )


def _outcome(study: Study) -> Message:
    return quoted(study.data.titles[study.shown_class])


def _task(study: Study) -> Message:
    data = study.data
    having = data.class_cases(data.train) + data.class_cases(data.test)
    task = say(
        "{target} was predicted from {columns} of {file}. The outcome is {outcome} in {share} of"
        " the {rows} used.",
        target=quoted(data.target),
        columns=counts.columns(len(set(data.feature_names) - set(study.noise_features))),
        file=study.name,
        rows=counts.rows(int(having.sum())),
        share=percent(having[study.shown_class] / having.sum()),
        outcome=_outcome(study),
    )
    if len(data.classes) == 2:
        return task
    return sentences(task, say("That is one of {count} outcomes.", count=len(data.classes)))


def _quality(study: Study, models: Sequence[Fitted[Any]]) -> Iterator[Message]:
    data = study.data
    part = data.held_out
    if study.opened:
        yield say("The model was trained elsewhere, and opened here.")
        yield whose_rows(study)
    elif part == "test":
        yield say_count(
            "As a test, {count:,} row was kept out of the learning and then predicted.",
            "As a test, {count:,} rows were kept out of the learning and then predicted.",
            data.cases(data.test),
        )
    else:
        yield say(
            "No rows were kept back for a test, so these figures are for rows that the model has"
            " seen, and new ones may do worse."
        )
    for fitted in models:
        right = percent(scores(data, fitted.model, study.threshold)[part].accuracy.value)
        if len(models) == 1:
            yield say("The model got {share} of them right.", share=right)
        else:
            yield say("{model} got {share} of them right.", model=fitted.title, share=right)
    yield say(
        "Always guessing the commonest outcome gets {share}.",
        share=percent(majority_score(data).accuracy.value),
    )
    if finding := plain_finding(study, models[0].model):
        yield (
            verbatim("{model}: {finding}", model=models[0].title, finding=finding)
            if len(models) > 1
            else finding
        )


def _pointer(cautions: int) -> Iterator[Message]:
    if cautions:
        yield say_count(
            "Before relying on this, read the caution that opens the appendix.",
            "Before relying on this, read the {count} cautions that open the appendix.",
            cautions,
        )


def _introduction(
    study: Study, models: Sequence[Fitted[Any]], found: list[Driver]
) -> Iterator[Message]:
    if found:
        yield say(
            "These columns move the prediction most. Each bar is a group's rate: how often its"
            " outcome is {outcome}. The grey figure is its number of rows.",
            outcome=_outcome(study),
        )
    else:
        yield say("No column on its own moves the average prediction by more than a trifle.")
    if len(models) > 1:
        yield say("This goes by {model}.", model=quoted(models[0].title))


def _card(study: Study, driver: Driver, highest: float) -> Card:
    rest = say("other or blank") if driver.bins.names else say("blank")
    groups = [*bin_names(driver.bins), rest][: len(driver.cases)]
    bars = [
        Bar(group=group, length=rate / highest, rate=percent(rate, 0), rows=number(cases))
        for group, rate, cases in zip(groups, driver.rates, driver.cases, strict=True)
    ]
    column = study.data.features[driver.feature].name
    high, low = bars[driver.high], bars[driver.low]
    named = [quoted(group) for group in groups] if driver.bins.names else groups
    sentence = say(
        "The rate is {high_rate} where {column} is {high}, against {low_rate} where it is {low}.",
        column=column,
        high=named[driver.high],
        low=named[driver.low],
        high_rate=high.rate,
        low_rate=low.rate,
    )
    if driver.gap < ALIKE:
        sentence = say("The model uses it, though its main groups have much the same rate.")
    return Card(column=column, sentence=sentence, bars=bars)
