"""A report's first page, in words that need no statistics."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from logitlab.features.compare.comparison import differences_of, trees_are_better
from logitlab.features.compare.page import COMPARE
from logitlab.features.compare.scores_tab import verdict
from logitlab.features.effects.drivers import ColumnRanking, RankedColumn, rank_columns
from logitlab.features.effects.effects_tab import NO_DRIVERS, bin_names
from logitlab.features.effects.observed import BLANK, OTHER, Group, Rates, rates_of
from logitlab.features.evaluation.scores import majority_score, score
from logitlab.features.evaluation.scores_view import TOO_FEW, beats_guessing, grouping
from logitlab.features.evaluation.settings import OUT_OF
from logitlab.features.evaluation.thresholds import (
    asks_for_value,
    is_over_capacity,
    values_at,
    worths_of,
)
from logitlab.features.evaluation.thresholds_view import (
    best_of,
    choose_threshold,
    gains_sentence,
    judged_ranking,
    outcome,
    usual_share,
)
from logitlab.features.linear.coefficients.methods_view import row_sentences
from logitlab.features.pin.summary_view import PIN_HEADING, pin_summary
from logitlab.features.setup.offers_view import leak_offers
from logitlab.features.setup.sampling_view import group_offers, weights_offers
from logitlab.kit import settings as S
from logitlab.kit.controls import Offer
from logitlab.kit.model import Model
from logitlab.kit.page_model import PageModel
from logitlab.kit.pin import is_pinned, pinned_study
from logitlab.kit.study import AnyStudy, Study
from logitlab.kit.trained_page import TrainedPage
from logitlab.preparing.choices import NONE
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.text import counts
from logitlab.text.lists import listed, quoted
from logitlab.text.message import NOTHING, Message, Phrase, say, say_count, sentences
from logitlab.text.numbers import number, percent

MOST_CARDS = 6
NOT_CAUSES = say(
    "The rates are observed in all the rows used. The groups also differ in other ways, so these"
    " are associations, not proof of cause."
)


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
    warning: Message = NOTHING  # what puts the whole page in doubt
    note: str
    finding: Message = NOTHING
    sections: Sequence[tuple[Message, Message]]  # the last one introduces the cards
    cards: Sequence[Card] = ()
    small_print: Message = NOTHING


def first_page(
    study: AnyStudy, models: Sequence[PageModel[Any]], caution: Message = NOTHING
) -> FirstPage:
    """The first page's contents. `caution` follows the scores."""
    if not isinstance(study, Study):
        return _without_a_target(study)
    if study.page is COMPARE and trees_are_better(study):
        models = models[::-1]  # the drivers and the threshold's figures are the first model's
    data, model = study.data, models[0].model
    ranked = rank_columns(data, model)
    study = _with_varying_class(study, model, ranked)
    carded = [each.feature for each in _distinct(ranked)[:MOST_CARDS]]
    rates = {j: rates_of(data, model, j, study.shown_class) for j in carded}
    highest = max((group.rate for each in rates.values() for group in each.groups), default=0) or 1
    sections = [
        (say("What was predicted"), sentences(*_task(study))),
        (say("How accurate it is"), sentences(*_quality(study, models), caution)),
        (PIN_HEADING, _against_pinned(study)),
        (say("Using the predictions"), sentences(*_action(study, models))),
        (say("The main drivers"), sentences(*_introduction(study, models, ranked))),
    ]
    return FirstPage(
        title=study.settings[S.TITLE] or say("What predicts {target}", target=quoted(data.target)),
        warning=sentences(*(offer.finding for offer in _serious_offers(study))),
        note=study.settings[S.NOTE] or "",
        finding=_finding(study, rates) if rates or not ranked.is_measured else NO_DRIVERS,
        sections=[(heading, words) for heading, words in sections if words],
        cards=[_card(data, ranked, j, each, highest) for j, each in rates.items()],
        small_print=NOT_CAUSES if rates else NOTHING,
    )


def _with_varying_class(study: Study, model: Model, ranked: ColumnRanking) -> Study:
    """The study, with another class shown if nobody chose this one and its rate hardly varies."""
    classes = study.data.classes
    is_chosen = study.settings[S.SHOWN_CLASS] in classes or study.shown_class != len(classes) - 1
    if len(classes) == 2 or is_chosen or not ranked.drivers:
        return study
    strongest = ranked.drivers[0].feature
    gaps = [rates_of(study.data, model, strongest, label).gap for label in range(len(classes))]
    if gaps[-1] >= max(gaps) / 2:
        return study
    return replace(
        study, settings=study.settings.changed({S.SHOWN_CLASS: classes[np.argmax(gaps)]})
    )


def _serious_offers(study: AnyStudy) -> Iterator[Offer]:
    """The offers about a leak, and about groups or weights that the results ignore."""
    yield from leak_offers(study)
    if study.settings[S.GROUP] == NONE:
        yield from group_offers(study.table, study.settings)
    yield from weights_offers(study.table, study.settings)


def _without_a_target(study: AnyStudy) -> FirstPage:
    assert study.trained
    assert isinstance(study.page, TrainedPage)
    size, lacks = study.page.description(study)
    sections = [
        (say("What was predicted"), size),
        (say("How accurate it is"), lacks),
        (PIN_HEADING, _against_pinned(study)),
    ]
    return FirstPage(
        title=study.settings[S.TITLE] or study.trained.file.name,
        note=study.settings[S.NOTE] or "",
        sections=[(heading, words) for heading, words in sections if words],
    )


def _against_pinned(study: AnyStudy) -> Message:
    return pin_summary(pinned_study(study, {}), study)[0] if is_pinned(study) else NOTHING


def _finding(study: AnyStudy, rates: dict[int, Rates]) -> Message:
    """A sentence on the widest gap between two groups of any card."""
    for feature, found in sorted(rates.items(), key=lambda item: -item[1].gap)[:1]:
        if found.contrast:
            return say(
                "The largest difference in the rate of {outcome}: it is {high_rate} where {column}"
                " is {high}, against {low_rate} where it is {low}.",
                outcome=outcome(study),
                column=study.data.features[feature].name,
                **_compared(found, *found.contrast),
            )
    return NOTHING


def _task(study: Study) -> Iterator[Message]:
    data = study.data
    rows = data.rows(np.concatenate([data.train, data.test]))
    yield say(
        "{target} was predicted from {columns} of {file}. The outcome is {outcome} in {share} of"
        " the {rows} used.",
        target=quoted(data.target),
        columns=counts.columns(len(set(data.feature_names) - set(study.noise_features))),
        file=study.name,
        rows=counts.rows(rows.cases),
        share=percent(rows.class_weights(len(data.classes))[study.shown_class] / rows.total_weight),
        outcome=outcome(study),
    )
    if len(data.classes) > 2:
        yield say("That is one of {count} possible outcomes.", count=len(data.classes))
    yield from row_sentences(study)
    if column := data.sampling.group_column:
        yield say(
            "The rows come from {count:,} different people or things, identified by {column}.",
            count=rows.units,
            column=quoted(column),
        )
    elif rows.groups is not None:
        yield say("Not counting duplicates, there are {rows}.", rows=counts.rows(rows.units))
    if column := data.sampling.weights_column:
        yield say(
            "Rates, scores and the numbers of cases flagged and found are weighted by {column}.",
            column=quoted(column),
        )


def _is_scored(study: Study) -> bool:
    """Whether there are rows that the model is not known to have learnt from."""
    if isinstance(study.page, TrainedPage):
        return study.page.provenance(study)[0] != "training"
    return study.data.held_out != "training"


def _quality(study: Study, models: Sequence[PageModel[Any]]) -> Iterator[Message]:
    data = study.data
    if isinstance(study.page, TrainedPage):
        yield say("The model was trained elsewhere.")
        yield study.page.provenance(study)[1]
    else:
        yield _how_tested(data)
    if not _is_scored(study):
        return
    if not study.trained:
        yield grouping(data)
    for fitted in models:
        right = percent(score(data, fitted.model, data.held_out, study.threshold).accuracy.value)
        yield say(
            "{model} predicted {share} of the cases correctly.", model=fitted.title, share=right
        )
    yield say(
        "Always guessing the most common outcome gets {share}.",
        share=percent(majority_score(data).accuracy.value),
    )
    if not beats_guessing(study, *(fitted.model for fitted in models)):
        yield say("The predicted probabilities are no better than a guess, so do not act on them.")
        return
    if not beats_guessing(study, models[0].model):
        yield say(
            "The probabilities from {model} are no better than a guess, so do not act on them.",
            model=quoted(models[0].title),
        )
    if study.page is COMPARE:
        yield verdict(study)
        if differences_of(study):
            yield say("Log loss is the error in the probabilities, whatever the threshold.")


def _how_tested(data: Dataset) -> Message:
    if data.held_out == "training":
        return TOO_FEW
    held = data.rows_of(data.held_out).cases
    if time := data.sampling.time_column:
        return say(
            "As a test, the latest {rows} by {time} were predicted by a model that had not seen"
            " them.",
            rows=counts.rows(held),
            time=quoted(time),
        )
    if data.held_out == "folds" and len(data.scoring_folds) > 1:
        return say(
            "As a test, the rows were split into {parts} parts, and each part was predicted by a"
            " model trained on the others (cross-validation).",
            parts=len(data.scoring_folds),
        )
    return say_count(
        "As a test, {count:,} row was left out of training and then predicted.",
        "As a test, {count:,} rows were left out of training and then predicted.",
        held,
    )


def _action(study: Study, models: Sequence[PageModel[Any]]) -> Iterator[Message]:
    """Sentences on what the threshold takes and finds, and what that is worth."""
    ranked = judged_ranking(study, models[0].model) if _is_scored(study) else None
    if ranked is None or not ranked.has_both_classes:
        return
    settings, threshold = study.settings, study.threshold
    is_binary = len(study.data.classes) == 2
    if is_binary:
        (_, false_alarms), (_, found) = ranked.confusion_at(threshold).tolist()
        yield say(
            "A case is flagged if its predicted probability of {outcome} is at least {chance} (the"
            " threshold). That flags {taken:,} of the {cases:,} cases scored, and finds {found:,}"
            " of the {positives:,} that have this outcome.",
            outcome=outcome(study),
            chance=percent(threshold),
            taken=round(found + false_alarms),
            cases=round(ranked.cases),
            found=round(found),
            positives=round(ranked.positives),
        )
    if not is_binary or is_over_capacity(ranked, threshold, settings):
        yield say("That exceeds your capacity.") if is_binary else NOTHING
        yield gains_sentence(study, ranked, usual_share(study, ranked))
    if is_binary and asks_for_value(settings):

        def value(at: float) -> str:
            return number(float(values_at(ranked, at, settings)))

        yield say(
            "With the gains and costs that were entered, this threshold is worth {value} {per},"
            " against {nobody} for flagging no cases and {everybody} for flagging every case.",
            value=value(threshold),
            per=say_count("per case", "per {count:,} cases", settings[OUT_OF]),
            nobody=value(np.inf),
            everybody=value(0),
        )
        best = best_of(choose_threshold(study, models[0], worths_of(settings)))
        if best is not None and best != threshold:
            yield say(
                "The best threshold, {best}, is worth {value}.",
                best=percent(best),
                value=value(best),
            )
    if len(models) > 1:
        yield say("These figures are for {model}.", model=quoted(models[0].title))


def _introduction(
    study: AnyStudy, models: Sequence[PageModel[Any]], ranked: ColumnRanking
) -> Iterator[Message]:
    if not ranked.drivers:
        return
    yield say(
        "These predictors improve the predictions by more than chance, the strongest first. Each"
        " bar is the rate of {outcome} in one group, and the grey figure is the group's number of"
        " rows.",
        outcome=outcome(study),
    )
    names = [study.data.features[each.feature].name for each in _distinct(ranked)[MOST_CARDS:]]
    if names:
        yield say("Weaker drivers, not drawn: {columns}.", columns=listed(names, 5))
    if len(models) > 1:
        yield say("These figures are for {model}.", model=quoted(models[0].title))


def _distinct(ranked: ColumnRanking) -> list[RankedColumn]:
    """The drivers without their near copies, which are named on those drivers' cards."""
    return [each for each in ranked.drivers if each.stands_in_for is None]


def _group_name(rates: Rates, group: Group, *, in_sentence: bool = False) -> Phrase:
    """A group's name. Outer ranges are open, since the extreme values are single rows'."""
    bins, place = rates.bins, group.bin
    name: Phrase
    if place < 0:
        name = {BLANK: say("missing"), OTHER: say("all the rest")}[place]
    elif bins.names:
        name = quoted(bins.names[place]) if in_sentence else bins.names[place]
    elif bins.lows[place] == bins.highs[place] or 0 < place < len(bins.points) - 1:
        name = bin_names(bins)[place]
    elif place:
        name = say("{low} or more", low=bins.feature.shown(bins.lows[place]))
    else:
        name = say("up to {high}", high=bins.feature.shown(bins.highs[place]))
    return say("{group} (and a few others)", group=name) if group.has_others else name


def _compared(rates: Rates, high: Group, low: Group) -> dict[str, Phrase]:
    return {
        "high": _group_name(rates, high, in_sentence=True),
        "low": _group_name(rates, low, in_sentence=True),
        "high_rate": _rate(high),
        "low_rate": _rate(low),
    }


def _rate(group: Group) -> str:
    return percent(group.rate, 1 if 0 < group.rate < 0.02 else 0)


def _card(
    data: Observations, ranked: ColumnRanking, feature: int, rates: Rates, highest: float
) -> Card:
    names = data.feature_names
    sentence = say(
        "This predictor improves the predictions, although the 95% intervals of its groups' rates"
        " overlap."
    )
    if rates.contrast:
        sentence = say(
            "The rate is {high_rate} where {column} is {high}, against {low_rate} where it is"
            " {low}.",
            column=names[feature],
            **_compared(rates, *rates.contrast),
        )
    if copies := [names[each.feature] for each in ranked.columns if each.stands_in_for == feature]:
        alike = say("Nearly the same information is in {columns}.", columns=listed(copies, 4))
        sentence = sentences(sentence, alike)
    bars = [
        Bar(
            group=_group_name(rates, each),
            length=each.rate / highest,
            rate=_rate(each),
            rows=number(each.cases),
        )
        for each in rates.groups
    ]
    return Card(column=names[feature], sentence=sentence, bars=bars)
