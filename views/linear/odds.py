"""The odds-change calculator."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from analysis import settings as S
from analysis.linear.cautions import collinear
from analysis.linear.model import LinearModel, linear_of
from analysis.linear.odds import OddsStory, odds_story, offered_terms
from analysis.settings.kinds import Changes, Settings
from analysis.study import Study
from data.additions import floor_note
from figures.linear.lessons import odds_figures
from text.formula import bracketed, chained, formula
from text.lists import quoted
from text.message import NOTHING, Message, say, sentences, verbatim
from text.numbers import fixed, number, percent, ratio, round_step
from text.table import TextTable
from views.blocks import Block, Charts, Words
from views.controls import (
    Bound,
    Button,
    Control,
    Menu,
    Slider,
    bind,
    number_box,
    usual,
)
from views.declaring import Tab
from views.linear.estimates import ESTIMATORS, model_warnings
from views.linear.odds_sentence import odds_sentence
from views.linear.standpoint import standpoint_controls, standpoint_sentence


def odds_controls(study: Study) -> Iterator[Control]:
    model = linear_of(study)
    story = odds_story(study.data, model, study.settings)
    change = story.change
    yield usual(study.settings, S.ODDS_SOURCE)
    if story.term is None:
        yield number_box(S.COEFFICIENT, change.coefficient)
    else:
        yield Menu(bind(S.TERM, story.term), list(offered_terms(study.data, model)))
    yield from standpoint_controls(study, story)
    if story.level is None:
        box = number_box(S.ODDS_STEP, change.step, step=round_step(abs(change.step)))
        yield replace(box, bound=_for_term(box.bound, study.settings, story.term))
    start = change.probability_before
    low, high = min(0.01, start), max(0.99, start)
    bound = _for_term(bind(S.START, start), study.settings, story.term)
    yield Slider(bound, low=low, high=high, step=0.01)
    textbook: Changes = {S.ODDS_SOURCE: "typed", S.COEFFICIENT: 0.8, S.ODDS_STEP: 1.0}
    for start in (0.1, 0.9):
        label = say("Example: 0.8 from {start:.0%}", start=start)
        yield Button(label, {**textbook, S.START: start}, say("The textbook example."))


def _for_term(bound: Bound, settings: Settings, term: str | None) -> Bound:
    """Setting the step or the start also chooses the term on show, so that it stays."""
    if settings[S.ODDS_SOURCE] == "typed" or settings[S.TERM] == term:
        return bound
    # A new term outdates both, but one that a link gave for no term is on show too.
    kept: Changes = {} if settings[S.TERM] else {s: settings[s] for s in (S.ODDS_STEP, S.START)}
    return replace(bound, changes=lambda new: {S.TERM: term, **kept, **bound.changes(new)})


def odds(study: Study) -> list[Block]:
    model = linear_of(study)
    story = odds_story(study.data, model, study.settings)
    return [
        Words(_lead(study, model, story), "lead"),
        Charts(odds_figures(story.change)),
        *_doubts(study, model, [story]),
        Words(sentences(*_footnotes(study, model, story)), "small"),
        _chain(story),
    ]


def findings(study: Study) -> list[Block]:
    """The calculator's sentence, and those of the clearest other terms."""
    model = linear_of(study)
    if not (terms := offered_terms(study.data, model)):
        return []
    stories = [odds_story(study.data, model, study.settings)]
    others = [term for term in terms if term != stories[0].term][:2]
    units = {S.PER.key: study.settings[S.PER], S.UNITS.key: study.settings[S.UNITS]}
    stories += [odds_story(study.data, model, Settings(units | {S.TERM.key: t})) for t in others]
    caution = say("These are patterns in the data, not proof of what causes what.")
    return [
        *(Words(_lead(study, model, story), "lead") for story in stories if story.term),
        *_doubts(study, model, stories),
        Words(caution, "small"),
    ]


def _doubts(study: Study, model: LinearModel, stories: list[OddsStory]) -> Iterator[Words]:
    told = {story.feature for story in stories if story.term}
    for each in collinear(study.data, model):
        if each.column in told:
            text = say(
                "{column} largely repeats what other features say (variance inflation factor"
                " {value}). Its odds ratio can change a lot if one of them is left out, so try"
                " that before you quote it.",
                column=quoted(each.column),
                value=fixed(each.value, 1),
            )
            yield Words(text, "warning")


def _lead(study: Study, model: LinearModel, story: OddsStory) -> Message:
    return sentences(
        odds_sentence(study.data, story),
        NOTHING if story.term else say("This coefficient is typed, not fitted."),
        standpoint_sentence(study.data, story),
        *(floor_note(study.data.features[j].name, model.schema.floors[j]) for j in story.floored),
    )


def _footnotes(study: Study, model: LinearModel, story: OddsStory) -> Iterator[Message]:
    if story.coefficient is None:
        if study.settings[S.ODDS_SOURCE] == "fitted":
            yield say(
                "Every feature is also in a power, so none has a single odds ratio; a typed"
                " coefficient is used."
            )
        return
    if interval := story.coefficient.log_interval:
        low, high = map(ratio, interval)
        yield say("The 95% interval is {low} to {high} times the odds.", low=low, high=high)
    else:
        yield say(
            "The estimate ({estimator}) has no interval.", estimator=ESTIMATORS[model.estimator]
        )
    if story.standpoint:
        yield say(
            "The coefficient below is the change in log-odds for each unit of this step, through"
            " all the terms that the feature is in."
        )
    rate, level = percent(story.change.probability_before), story.coefficient.reference
    if story.starts_at_rate and level is None:
        yield say("{rate} is the rate among all training rows, rounded.", rate=rate)
    elif story.starts_at_rate and level is not None:
        yield say(
            "{rate} is the rate among the {level} training rows, rounded.",
            rate=rate,
            level=quoted(level),
        )
    yield say(
        "This describes a pattern in the data. It does not show that changing the feature would"
        " change the outcome."
    )


def _chain(story: OddsStory) -> TextTable:
    change = story.change
    start, end = percent(change.probability_before, 2), percent(change.probability_after, 2)
    p, before = number(change.probability_before), number(change.odds_before)
    times, after = ratio(change.log_odds_change), ratio(story.log_odds_after)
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
    return [] if study.settings[S.ODDS_SOURCE] == "typed" else model_warnings(linear_of(study))


ODDS_TAB = Tab[Study](
    label=say("Odds"),
    view=odds,
    controls=odds_controls,
    settings=(
        S.ODDS_SOURCE,
        S.TERM,
        S.COEFFICIENT,
        S.ODDS_STEP,
        S.ODDS_AT,
        S.START,
        S.PER,
        S.UNITS,
    ),
    ignores=(S.THRESHOLD,),
    warnings=_odds_warnings,
    place_in_report=2,
)
