"""The Odds tab: what a change in one feature does to the odds and to the probability."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from core.linear.odds import OddsChange, shifted_probability
from logitlab.features.linear.coefficients.cautions import collinear
from logitlab.features.linear.coefficients.cautions_view import collinearity_pointer
from logitlab.features.linear.estimates_view import ESTIMATORS, brief_warnings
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
from logitlab.kit.charts.figure import Figure
from logitlab.kit.charts.theme import ACCENT, INK, axis, dots, figure, guide, line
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
from logitlab.preparing.added_terms import floor_note
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.text.formula import bracketed, chained, formula
from logitlab.text.lists import joined, quoted
from logitlab.text.message import NOTHING, Message, as_figure, say, sentences, verbatim
from logitlab.text.numbers import number, percent, ratio, round_step
from logitlab.text.table import TextTable

NOT_CAUSAL = say("An odds ratio shows an association in the data. It does not prove a cause.")


def _odds_figures(change: OddsChange) -> Sequence[Figure]:
    before = np.linspace(0.001, 0.999, 250)
    after = shifted_probability(before, change.log_odds_change)
    start, end = 100 * change.probability_before, 100 * change.probability_after
    x = axis(say("Probability before"), ticksuffix="%", range=[0, 100])
    moved = [
        guide([0, 100], [0, 100], say("no change")),
        line(100 * before, 100 * after, colour=ACCENT, width=3),
        line([start, start], [start, end], hoverinfo="skip"),
        dots([start], [end], say("starting probability"), size=11),
    ]
    gained = [
        line(100 * before, 100 * (after - before), colour=ACCENT, width=3),
        dots([start], [change.percentage_points], say("starting probability"), INK, size=11),
    ]
    after_axis = axis(say("Probability after"), ticksuffix="%", range=[0, 100])
    change_axis = axis(say("Change in percentage points"), rangemode="tozero")
    return [
        figure(moved, x, after_axis, say("The probability before and after"), height=330),
        figure(gained, x, change_axis, say("The change depends on where it starts"), height=330),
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
        "This odds ratio holds at {places}, and differs at other values.", places=joined(places, 12)
    )


def _odds_sentences(data: Dataset, scenario: OddsScenario) -> Iterator[Message]:
    change = scenario.change
    values = {
        "difference": _difference(scenario),
        "outcome": quoted(data.titles[1]) if scenario.term else say("the event"),
        "change": _odds_phrase(change),
        "ratio": ratio(change.log_odds_change),
    }
    if scenario.term and len(data.features) > 1:
        yield say(
            "When {difference}, the odds of {outcome} are {change} (odds ratio {ratio}), with the"
            " other predictors held fixed.",
            **values,
        )
    else:
        yield say(
            "When {difference}, the odds of {outcome} are {change} (odds ratio {ratio}).", **values
        )
    if change.log_odds_change:
        yield say(
            "For example, a probability of {before} would become {after}, {points}.",
            before=percent(change.probability_before, 2),
            after=percent(change.probability_after, 2),
            points=_points_phrase(change),
        )
    if scenario.could_be_chance:
        yield say("This could be chance: the 95% confidence interval includes 1.")


def _difference(scenario: OddsScenario) -> Message:
    """The clause that says how the predictor changes."""
    fitted = scenario.coefficient
    feature = quoted(scenario.feature) if fitted else say("the predictor")
    if fitted and scenario.level is not None and fitted.reference is not None:
        return say(
            "{feature} is {level} rather than {reference}",
            feature=feature,
            level=quoted(scenario.level),
            reference=quoted(fitted.reference),
        )
    size = number(abs(scenario.change.step))
    step = fitted.feature.difference(size) if fitted and fitted.feature else size
    if scenario.change.step < 0:
        return say("{feature} is lower by {step}", feature=feature, step=step)
    return say("{feature} is higher by {step}", feature=feature, step=step)


def _odds_phrase(change: OddsChange) -> Message:
    if not (log_ratio := change.log_odds_change):
        return say("the same")
    if not math.log(0.01) < log_ratio < math.log(10):
        return say("far higher") if log_ratio > 0 else say("far lower")
    share = number(100 * abs(change.odds_ratio - 1), 3)
    if log_ratio > 0:
        return say("{share}% higher", share=share)
    return say("{share}% lower", share=share)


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
    meaning = say("A coefficient of 0.8, from this starting probability.")
    for start in (0.1, 0.9):
        label = say("Example: 0.8 from {start:.0%}", start=start)
        yield Button(label, {**textbook, START: start}, meaning)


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
        Words(sentences(*_footnotes(study, model, scenario))),
        Words(NOT_CAUSAL if scenario.term else NOTHING, "small"),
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
    return [
        *(Words(_lead(study, model, scenario), "lead") for scenario in scenarios if scenario.term),
        *_collinearity_warnings(study, model, scenarios),
        Words(NOT_CAUSAL, "small"),
    ]


def _collinearity_warnings(
    study: Study, model: LinearModel, scenarios: list[OddsScenario]
) -> Iterator[Words]:
    features = {scenario.feature for scenario in scenarios if scenario.term}
    for each in collinear(study.data, model):
        if each.column in features:
            yield Words(collinearity_pointer(each), "warning")


def _lead(study: Study, model: LinearModel, scenario: OddsScenario) -> Message:
    features, floors = study.data.features, model.schema.floors
    return sentences(
        *_odds_sentences(study.data, scenario),
        NOTHING if scenario.term else say("This coefficient is typed, not fitted."),
        _baseline_sentence(study.data, scenario),
        *(floor_note(features[j].name, floors[j]) for j in scenario.floored),
    )


def _footnotes(study: Study, model: LinearModel, scenario: OddsScenario) -> Iterator[Message]:
    if scenario.coefficient is None:
        if study.settings[ODDS_SOURCE] == "fitted":
            yield say(
                "With this polynomial degree no predictor has a single odds ratio, so a typed"
                " coefficient is used."
            )
        return
    if interval := scenario.coefficient.log_interval:
        low, high = map(ratio, interval)
        yield say(
            "The odds ratio's 95% confidence interval is {low} to {high}.", low=low, high=high
        )
    else:
        yield say(
            "The estimate ({estimator}) has no confidence interval.",
            estimator=ESTIMATORS[model.estimator],
        )
    if scenario.baseline:
        yield say(
            "The coefficient below is the average change in log-odds per unit, summed over all the"
            " predictor's terms."
        )
    rate, level = percent(scenario.change.probability_before), scenario.coefficient.reference
    if scenario.starts_at_rate and level is None:
        yield say(
            "The starting {rate} is the observed rate in the training rows, rounded.", rate=rate
        )
    elif scenario.starts_at_rate and level is not None:
        yield say(
            "The starting {rate} is the observed rate in the {level} training rows, rounded.",
            rate=rate,
            level=quoted(level),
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
    points = as_figure(verbatim("{value:+.2f}", value=change.percentage_points))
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
    return [] if study.settings[ODDS_SOURCE] == "typed" else brief_warnings(study)


ODDS_TAB = Tab[Study](
    label=say("Odds"),
    view=_view,
    controls=_controls,
    settings=(ODDS_SOURCE, TERM, COEFFICIENT, ODDS_STEP, ODDS_AT, START, PER, S.UNITS),
    ignores=(S.THRESHOLD,),
    warnings=_odds_warnings,
    place_in_report=2,
)
