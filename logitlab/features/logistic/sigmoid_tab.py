"""The “Why a sigmoid” tab: classes as 0 and 1, a straight line's faults, h, odds and the logit."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from core.linear.losses import logit, sigmoid
from core.linear.odds import odds
from logitlab.features.evaluation.evaluation_tab import SCORING
from logitlab.features.linear.estimates_view import model_warnings
from logitlab.features.linear.settings import LEVELS, LINEAR
from logitlab.features.linear.small_models import lesson_feature
from logitlab.features.linear.terms_view import level_menus, level_notes, small_model_blocks
from logitlab.features.logistic.cost import cost_slice_of
from logitlab.features.logistic.settings import OUTLIER, PROBABILITY, SIGMOID_PART
from logitlab.features.logistic.sigmoid import (
    LineAndSigmoid,
    OneFeatureFit,
    line_and_sigmoid,
    one_feature_fit,
)
from logitlab.features.logistic.sigmoid_figure import (
    classes_figure,
    logit_figures,
    reading_figure,
    scales_figures,
    sigmoid_figure,
    straight_line_figure,
)
from logitlab.features.one_row.value_slider import value_slider
from logitlab.kit import settings as S
from logitlab.kit.blocks import THREE_ABREAST, Block, Charts, Folded, Words, method_fold
from logitlab.kit.controls import Control, Menu, Segments, bind, usual
from logitlab.kit.page import Part, Parts, Tab, controls_of
from logitlab.kit.study import Study
from logitlab.text.formula import Formula, added, bracketed, formula, linear_sum
from logitlab.text.lists import quoted
from logitlab.text.message import Message, as_figure, say, sentences, verbatim
from logitlab.text.numbers import number, percent, ratio
from logitlab.text.table import Cell, TextTable


def one_feature_controls(study: Study) -> Iterator[Control]:
    names = study.data.feature_names
    yield Menu(bind(S.ALONG, names[lesson_feature(study)]), names)
    yield from level_menus(study, cost_slice_of(study).schema)


def _classes_part(study: Study) -> list[Block]:
    data, fit = study.data, one_feature_fit(study)
    zeros, ones = data.class_cases(data.train).tolist()
    lead = say(
        "{positive} is written as y = 1, and {negative} as y = 0.",
        positive=quoted(data.titles[1]),
        negative=quoted(data.titles[0]),
    )
    rows: list[list[Cell]] = [[data.titles[0], 0, zeros], [data.titles[1], 1, ones]]
    mean = formula(
        "{ones:,} / {rows:,} = {mean}",
        ones=ones,
        rows=zeros + ones,
        mean=number(ones / (zeros + ones)),
    )
    return [
        Words(lead, "lead"),
        Charts([classes_figure(data, fit)]),
        TextTable([say("Class"), "y", say("Training rows")], rows),
        Words(say("The mean of y is the share of class 1: {mean}", mean=mean), "formula"),
        *method_fold(*level_notes(fit.model.schema)),
    ]


def _classes_controls(study: Study) -> Iterator[Control]:
    yield from one_feature_controls(study)
    if len(study.whole.classes) == 2:  # of more, the data's own menu picks one
        bound = bind(S.POSITIVE, study.settings[S.POSITIVE], say("The class written as 1"))
        yield Segments(replace(bound, key="positive-class"), study.whole.classes, str)


def _reading_part(study: Study) -> list[Block]:
    data, fit = study.data, one_feature_fit(study)
    z = float(fit.logit(fit.at.value))
    h = float(sigmoid(z))
    lead = say(
        "Where {name} is {at}, h = {h}: a {chance} chance of {positive}, and {rest} of {negative}.",
        name=quoted(fit.feature.name),
        at=fit.feature.shown(fit.at.value),
        h=number(h),
        chance=percent(h),
        positive=quoted(data.titles[1]),
        rest=percent(float(sigmoid(-z))),
        negative=quoted(data.titles[0]),
    )
    worked = formula("P(y = 1 | x) = h = 1 / (1 + e^{power}) = {h}", power=number(-z), h=number(h))
    rest = formula("P(y = 0 | x) = 1 − h = {rest}", rest=number(float(sigmoid(-z))))
    return [
        Words(lead, "lead"),
        Charts([reading_figure(data, fit)]),
        Words(formula("z = θ₀ + θ₁x = {sum}", sum=_worked_sum(fit)), "formula"),
        Words(worked, "formula"),
        Words(rest, "formula"),
        *small_model_blocks(fit.model.schema),
    ]


def _worked_sum(fit: OneFeatureFit) -> Formula:
    (intercept, slope), at = fit.theta, fit.at.value
    return formula(
        "{terms} × {at} = {z}",
        terms=added([number(intercept), number(slope)]),
        at=bracketed(fit.feature.as_number(at)),
        z=number(float(fit.logit(at))),
    )


def _reading_controls(study: Study) -> Iterator[Control]:
    yield from one_feature_controls(study)
    fit = one_feature_fit(study)
    yield value_slider(fit.feature, fit.at)


def _odds_part(study: Study) -> list[Block]:
    p = study.settings[PROBABILITY]
    shown = {"p": number(p), "odds": number(odds(p)), "z": number(float(logit(p)))}
    lead = say("A probability of {p} is odds of {odds}, and a logit of {z}.", **shown)
    back = formula("1 / (1 + e^{power})", power=number(-float(logit(p))))
    rows: list[list[Cell]] = [
        [say("Odds"), formula("p / (1 − p)"), formula("{p} / (1 − {p})", **shown), shown["odds"]],
        [
            say("Logit, or log-odds"),
            formula("z = log({odds})", odds=say("odds")),
            formula("log {odds}", **shown),
            shown["z"],
        ],
        [say("Probability again"), formula("σ(z)"), back, shown["p"]],
    ]
    return [
        Words(lead, "lead"),
        Charts(scales_figures(p)),
        arithmetic_table(rows),
        Words(say("The dotted lines mark even chances. log is the natural logarithm."), "small"),
    ]


def arithmetic_table(rows: list[list[Cell]]) -> TextTable:
    return TextTable([say("Quantity"), say("Formula"), say("With the numbers"), say("Value")], rows)


def _logit_part(study: Study) -> list[Block]:
    fit = one_feature_fit(study)
    (intercept, slope), at, unit = fit.theta, fit.at.value, fit.unit
    before, after = (float(fit.logit(x)) for x in (at, at + unit))
    lead = say(
        "Adding {unit} to {name} adds {change} to the logit, and so multiplies the odds by"
        " {times}.",
        unit=fit.feature.difference(number(unit)),
        name=quoted(fit.feature.name),
        change=number(slope * unit),
        times=ratio(slope * unit),
    )
    first, second = float(sigmoid(before)), float(sigmoid(after))
    points = say("{points:+.2f} percentage points", points=100 * (second - first))
    rows: list[list[Cell]] = [
        [say("Logit"), before, after, as_figure(verbatim("{value:+.4g}", value=slope * unit))],
        [
            say("Odds"),
            ratio(before),
            ratio(after),
            as_figure(verbatim("× {value}", value=ratio(slope * unit))),
        ],
        [
            say("Probability"),
            percent(first, 2),
            percent(second, 2),
            as_figure(points, value=second - first),
        ],
    ]
    places = (verbatim("x = {at}", at=fit.feature.shown(x)) for x in (at, at + unit))
    return [
        Words(lead, "lead"),
        Charts(logit_figures(fit), narrowest=THREE_ABREAST),
        Words(logit_formula(intercept, [(slope, fit.feature.name)]), "formula"),
        TextTable(["", *places, say("Change")], rows),
        *small_model_blocks(fit.model.schema),
    ]


def logit_formula(intercept: float, terms: list[tuple[float, str]]) -> Message:
    return formula("logit p = log p / (1 − p) = θᵀx = {terms}", terms=linear_sum(intercept, terms))


def _line_controls(study: Study) -> Iterator[Control]:
    yield from one_feature_controls(study)
    yield usual(study.settings, OUTLIER)


def _line_part(study: Study) -> list[Block]:
    lesson = line_and_sigmoid(study)
    formulas = [
        Words(formula("σ(z) = 1 / (1 + e^(−z))"), "formula"),
        Words(formula("σ′(z) = σ(z)·(1 − σ(z))"), "formula"),
        Words(
            say(
                "The slope is greatest at z = 0, where it is ¼. Far from 0 the curve is flat, so a"
                " far row on the correct side hardly pulls on it."
            )
        ),
    ]
    return [
        Words(_out_of_range_sentence(lesson), "lead"),
        Charts([straight_line_figure(study.data, lesson), sigmoid_figure()]),
        Words(sentences(*_crossing_sentences(lesson))),
        Folded(say("The formula"), formulas),
        *small_model_blocks(lesson.schema),
    ]


def _out_of_range_sentence(lesson: LineAndSigmoid) -> Message:
    if lesson.is_flat:
        return say(
            "This line is flat. Any slope would take it below 0 and above 1, far enough out."
        )
    if not lesson.outside:
        return say("Far enough out, a line gives a “probability” below 0 or above 1.")
    return say(
        "Far enough out, a line gives a “probability” below 0 or above 1, as it does for"
        " {outside:,} of these {rows:,} rows.",
        outside=lesson.outside,
        rows=lesson.rows,
    )


def _crossing_sentences(lesson: LineAndSigmoid) -> Iterator[Message]:
    if (at := lesson.crossings) is None:
        return
    shown = partial(lesson.feature.shown, digits=4)
    if lesson.outliers:
        yield say(
            "The line reaches 0.5 at x = {line} (without the outlier, at {line_before}).",
            line=shown(at.line),
            line_before=shown(at.line_before),
        )
    else:
        yield say("The line reaches 0.5 at x = {line}.", line=shown(at.line))
    if at.sigmoid is None:
        yield say(
            "This predictor separates the classes, so a steeper sigmoid would always fit better."
        )
    else:
        yield say("The sigmoid reaches it at x = {sigmoid}.", sigmoid=shown(at.sigmoid))


def _fit_warnings(study: Study) -> list[Message]:
    return model_warnings(one_feature_fit(study).model)


PARTS = Parts(
    SIGMOID_PART,
    {
        "classes": Part(_classes_part, _classes_controls),
        "line": Part(_line_part, _line_controls),
        "reading": Part(_reading_part, _reading_controls, _fit_warnings),
        "odds": Part(_odds_part, controls_of(PROBABILITY)),
        "logit": Part(_logit_part, _reading_controls, _fit_warnings),
    },
)
SIGMOID_TAB = Tab[Study](
    label=say("Why a sigmoid"),
    view=PARTS.view,
    controls=PARTS.controls,
    settings=(SIGMOID_PART, S.ALONG, LEVELS, OUTLIER, S.AT, PROBABILITY),
    ignores=(*LINEAR, *SCORING),
    part=PARTS.setting,
    warnings=PARTS.warnings,
)
