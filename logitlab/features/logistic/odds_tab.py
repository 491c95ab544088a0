"""The Odds tab: what a change in one feature does to the odds and to the probability."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import plotly.graph_objects as go

from core.linear.odds import OddsChange, shifted_probability
from logitlab.features.linear.coefficients.cautions import collinear
from logitlab.features.linear.coefficients.forest_figure import LARGEST_LOG_RATIO
from logitlab.features.linear.estimates_view import ESTIMATORS, model_warnings
from logitlab.features.linear.model import LinearModel, linear_of
from logitlab.features.linear.settings import PER
from logitlab.features.logistic.odds import OddsScenario, odds_scenario, offered_terms
from logitlab.features.logistic.settings import (
    COEFFICIENT,
    ODDS_AT,
    ODDS_SOURCE,
    ODDS_STEP,
    START,
    TERM,
)
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Words
from logitlab.kit.charts.theme import ACCENT, INK, MUTED, axis, dots, figure, line
from logitlab.kit.controls import (
    Bound,
    Button,
    Control,
    Menu,
    NumberBox,
    Slider,
    bind,
    number_box,
    usual,
)
from logitlab.kit.menus import date_box
from logitlab.kit.page import Tab
from logitlab.kit.setting_types import HUGE, Changes, Settings
from logitlab.kit.study import Study
from logitlab.preparing.additions import floor_note
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.text.formula import bracketed, chained, formula
from logitlab.text.lists import joined, quoted
from logitlab.text.message import NOTHING, Message, Phrase, say, sentences, strung, verbatim
from logitlab.text.numbers import fixed, number, percent, ratio, round_step
from logitlab.text.table import TextTable


def _odds_figures(change: OddsChange) -> Sequence[go.Figure]:
    before = np.linspace(0.001, 0.999, 250)
    after = shifted_probability(before, change.log_odds_change)
    start, end = 100 * change.probability_before, 100 * change.probability_after
    x = axis(say("Probability before"), ticksuffix="%", range=[0, 100])
    moved = [
        line([0, 100], [0, 100], say("no change"), MUTED, dash="dot", width=1),
        line(100 * before, 100 * after, colour=ACCENT, width=3),
        line([start, start], [start, end], hoverinfo="skip"),
        dots([start], [end], say("this start"), size=11),
    ]
    gained = [
        line(100 * before, 100 * (after - before), colour=ACCENT, width=3),
        dots([start], [change.percentage_points], say("this start"), INK, size=11),
    ]
    after_axis = axis(say("Probability after"), ticksuffix="%", range=[0, 100])
    change_axis = axis(say("Change in percentage points"), rangemode="tozero")
    return [
        figure(moved, x, after_axis, say("One odds ratio, at every start"), height=330),
        figure(gained, x, change_axis, say("The change depends on the start"), height=330),
    ]


def _baseline_controls(study: Study, scenario: OddsScenario) -> Iterator[Control]:
    for place, value in scenario.baseline.items():
        feature = study.data.features[place]
        bound = Bound(
            key=f"odds_at_{place}",
            label=say("At {feature}", feature=feature.name),
            help=ODDS_AT.help,
            value=feature.written(value) if feature.levels else value,
            changes=partial(_baseline_changes, study.settings.names(ODDS_AT), feature),
        )
        if feature.levels:
            yield Menu(bound, feature.levels)
        elif feature.is_date:
            yield date_box(bound, feature)
        else:
            yield NumberBox(bound, low=-HUGE, high=HUGE, step=round_step(abs(value) / 10 or 1.0))


def _baseline_changes(texts: tuple[str, ...], feature: Feature, value: str | float) -> Changes:
    others = (text for text in texts if not text.startswith(f"{feature.name}="))
    written = feature.written(float(value)) if feature.is_date else value
    return {ODDS_AT: (*others, f"{feature.name}={written}")}


def _baseline_sentence(data: Dataset, scenario: OddsScenario) -> Message:
    if not scenario.baseline:
        return NOTHING
    places = (
        verbatim(
            "{feature} = {value}",
            feature=quoted(data.features[place].name),
            value=data.features[place].describe(value),
        )
        for place, value in scenario.baseline.items()
    )
    return say(
        "This ratio depends on where you stand: it holds at {places}.", places=joined(places, 12)
    )


def _odds_sentence(data: Dataset, scenario: OddsScenario) -> Message:
    change = scenario.change
    if not change.log_odds_change:
        return _no_change_sentence(data, scenario)
    values = {
        "difference": _difference(scenario),
        "odds": _odds_phrase(data, scenario),
        "before": percent(change.probability_before, 2),
        "after": percent(change.probability_after, 2),
        "points": _points_phrase(change),
    }
    if scenario.term is None:
        return say(
            "{difference} goes with {odds}, so a probability of {before} becomes {after},"
            " {points}.",
            **values,
        )
    if len(data.features) > 1:
        return say(
            "With the other features equal, {difference} goes with {odds}, so a probability of"
            " {before} becomes {after}, {points}.",
            **values,
        )
    return say(
        "In this data, {difference} goes with {odds}, so a probability of {before} becomes"
        " {after}, {points}.",
        **values,
    )


def _no_change_sentence(data: Dataset, scenario: OddsScenario) -> Message:
    values = {
        "difference": _difference(scenario),
        "outcome": _outcome(data, scenario),
        "before": percent(scenario.change.probability_before),
    }
    if scenario.term is None:
        return say(
            "{difference} goes with no change in the odds of {outcome}, so a probability of"
            " {before} stays as it is.",
            **values,
        )
    if len(data.features) > 1:
        return say(
            "With the other features equal, {difference} goes with no change in the odds of"
            " {outcome}, so a probability of {before} stays as it is.",
            **values,
        )
    return say(
        "In this data, {difference} goes with no change in the odds of {outcome}, so a probability"
        " of {before} stays as it is.",
        **values,
    )


def _difference(scenario: OddsScenario) -> Message:
    feature = say("The feature") if scenario.term is None else quoted(scenario.feature)
    if (
        scenario.level is not None
        and scenario.coefficient
        and scenario.coefficient.reference is not None
    ):
        return say(
            "{feature} being {level} rather than {reference}",
            feature=feature,
            level=quoted(scenario.level),
            reference=quoted(scenario.coefficient.reference),
        )
    step: Phrase = number(abs(scenario.change.step))
    if scenario.coefficient and scenario.coefficient.feature:
        step = scenario.coefficient.feature.difference(number(abs(scenario.change.step)))
    if scenario.change.step < 0:
        return say("{feature} being lower by {step}", feature=feature, step=step)
    return say("{feature} being higher by {step}", feature=feature, step=step)


def _outcome(data: Dataset, scenario: OddsScenario) -> Message:
    if scenario.term is None:
        return say("the outcome")
    return say(
        "{target} being {positive}", target=quoted(data.target), positive=quoted(data.classes[1])
    )


def _odds_phrase(data: Dataset, scenario: OddsScenario) -> Message:
    log_ratio, outcome = scenario.change.log_odds_change, _outcome(data, scenario)
    if log_ratio > LARGEST_LOG_RATIO:
        odds = say("more than 1,000,000 times the odds of {outcome}", outcome=outcome)
    elif log_ratio < -LARGEST_LOG_RATIO:
        odds = say("less than 0.000001 times the odds of {outcome}", outcome=outcome)
    else:
        odds = say("{ratio} times the odds of {outcome}", ratio=ratio(log_ratio), outcome=outcome)
    asides = strung("; ", _asides(scenario))
    return verbatim("{odds} ({asides})", odds=odds, asides=asides) if asides else odds


def _asides(scenario: OddsScenario) -> Iterator[Message]:
    change = scenario.change
    if math.log(0.01) < change.log_odds_change < math.log(10):
        share = number(100 * abs(change.odds_ratio - 1), 3)
        yield (
            say("odds {share}% higher", share=share)
            if change.log_odds_change > 0
            else say("odds {share}% lower", share=share)
        )
    if scenario.could_be_chance:
        yield say("though chance alone could explain it")


def _points_phrase(change: OddsChange) -> Message:
    points = abs(change.percentage_points)
    if change.log_odds_change > 0:
        return say("a rise of {points:.2f} percentage points", points=points)
    return say("a fall of {points:.2f} percentage points", points=points)


def _controls(study: Study) -> Iterator[Control]:
    model = linear_of(study)
    scenario = odds_scenario(study.data, model, study.settings)
    change = scenario.change
    yield usual(study.settings, ODDS_SOURCE)
    if scenario.term is None:
        yield number_box(COEFFICIENT, change.coefficient)
    else:
        yield Menu(bind(TERM, scenario.term), list(offered_terms(study.data, model)))
    yield from _baseline_controls(study, scenario)
    if scenario.level is None:
        box = number_box(ODDS_STEP, change.step, step=round_step(abs(change.step)))
        yield replace(box, bound=_pinning_term(box.bound, study.settings, scenario.term))
    start = change.probability_before
    low, high = min(0.01, start), max(0.99, start)
    bound = _pinning_term(bind(START, start), study.settings, scenario.term)
    yield Slider(bound, low=low, high=high, step=0.01)
    textbook: Changes = {ODDS_SOURCE: "typed", COEFFICIENT: 0.8, ODDS_STEP: 1.0}
    for start in (0.1, 0.9):
        label = say("Example: 0.8 from {start:.0%}", start=start)
        yield Button(label, {**textbook, START: start}, say("The textbook example."))


def _pinning_term(bound: Bound, settings: Settings, term: str | None) -> Bound:
    """The binding, made to set the shown term too, so that the term stays when it changes."""
    if settings[ODDS_SOURCE] == "typed" or settings[TERM] == term:
        return bound
    # Choosing a term resets both, so values that a link gave without a term are set again.
    kept: Changes = {} if settings[TERM] else {s: settings[s] for s in (ODDS_STEP, START)}
    return replace(bound, changes=lambda new: {TERM: term, **kept, **bound.changes(new)})


def _view(study: Study) -> list[Block]:
    model = linear_of(study)
    scenario = odds_scenario(study.data, model, study.settings)
    return [
        Words(_lead(study, model, scenario), "lead"),
        Charts(_odds_figures(scenario.change)),
        *_collinearity_warnings(study, model, [scenario]),
        Words(sentences(*_footnotes(study, model, scenario)), "small"),
        _arithmetic_table(scenario),
    ]


def findings(study: Study) -> list[Block]:
    """The report's findings: this tab's sentence, and those of the next two strongest terms."""
    model = linear_of(study)
    if not (terms := offered_terms(study.data, model)):
        return []
    scenarios = [odds_scenario(study.data, model, study.settings)]
    others = [term for term in terms if term != scenarios[0].term][:2]
    units = {PER.key: study.settings[PER], S.UNITS.key: study.settings[S.UNITS]}
    scenarios += [odds_scenario(study.data, model, Settings(units | {TERM.key: t})) for t in others]
    caution = say("These are patterns in the data, not proof of what causes what.")
    return [
        *(Words(_lead(study, model, scenario), "lead") for scenario in scenarios if scenario.term),
        *_collinearity_warnings(study, model, scenarios),
        Words(caution, "small"),
    ]


def _collinearity_warnings(
    study: Study, model: LinearModel, scenarios: list[OddsScenario]
) -> Iterator[Words]:
    features = {scenario.feature for scenario in scenarios if scenario.term}
    for each in collinear(study.data, model):
        if each.column in features:
            text = say(
                "{column} largely repeats what other features say (variance inflation factor"
                " {value}). Its odds ratio can change a lot if one of them is left out, so try"
                " that before you quote it.",
                column=quoted(each.column),
                value=fixed(each.value, 1),
            )
            yield Words(text, "warning")


def _lead(study: Study, model: LinearModel, scenario: OddsScenario) -> Message:
    return sentences(
        _odds_sentence(study.data, scenario),
        NOTHING if scenario.term else say("This coefficient is typed, not fitted."),
        _baseline_sentence(study.data, scenario),
        *(
            floor_note(study.data.features[j].name, model.schema.floors[j])
            for j in scenario.floored
        ),
    )


def _footnotes(study: Study, model: LinearModel, scenario: OddsScenario) -> Iterator[Message]:
    if scenario.coefficient is None:
        if study.settings[ODDS_SOURCE] == "fitted":
            yield say(
                "Every feature is also in a power, so none has a single odds ratio; a typed"
                " coefficient is used."
            )
        return
    if interval := scenario.coefficient.log_interval:
        low, high = map(ratio, interval)
        yield say("The 95% interval is {low} to {high} times the odds.", low=low, high=high)
    else:
        yield say(
            "The estimate ({estimator}) has no interval.", estimator=ESTIMATORS[model.estimator]
        )
    if scenario.baseline:
        yield say(
            "The coefficient below is the change in log-odds for each unit of this step, through"
            " all the terms that the feature is in."
        )
    rate, level = percent(scenario.change.probability_before), scenario.coefficient.reference
    if scenario.starts_at_rate and level is None:
        yield say("{rate} is the rate among all training rows, rounded.", rate=rate)
    elif scenario.starts_at_rate and level is not None:
        yield say(
            "{rate} is the rate among the {level} training rows, rounded.",
            rate=rate,
            level=quoted(level),
        )
    yield say(
        "This describes a pattern in the data. It does not show that changing the feature would"
        " change the outcome."
    )


def _arithmetic_table(scenario: OddsScenario) -> TextTable:
    change = scenario.change
    start, end = percent(change.probability_before, 2), percent(change.probability_after, 2)
    p, before = number(change.probability_before), number(change.odds_before)
    times, after = ratio(change.log_odds_change), ratio(scenario.log_odds_after)
    power = formula(
        "exp({coefficient} × {step})",
        coefficient=number(change.coefficient),
        step=bracketed(number(change.step, 6)),
    )
    points = verbatim("{points:+.2f}", points=change.percentage_points)
    return TextTable(
        [say("Step"), say("Arithmetic"), say("Result")],
        [
            [say("Probability before"), "", start],
            [say("Odds before"), formula("{p} / (1 − {p})", p=p), before],
            [say("Odds ratio"), power, times],
            [say("Odds after"), chained("×", [before, times]), after],
            [say("Probability after"), formula("{odds} / (1 + {odds})", odds=after), end],
            [say("Change, in percentage points"), chained("−", [end, start]), points],
        ],
    )


def _odds_warnings(study: Study) -> Iterable[Message]:
    return [] if study.settings[ODDS_SOURCE] == "typed" else model_warnings(linear_of(study))


ODDS_TAB = Tab[Study](
    label=say("Odds"),
    view=_view,
    controls=_controls,
    settings=(ODDS_SOURCE, TERM, COEFFICIENT, ODDS_STEP, ODDS_AT, START, PER, S.UNITS),
    ignores=(S.THRESHOLD,),
    warnings=_odds_warnings,
    place_in_report=2,
)
