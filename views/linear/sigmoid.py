"""Why a sigmoid: what goes wrong with a straight line."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.linear.one_feature import reading_of
from analysis.linear.straight_line import StraightLine, line_lesson
from analysis.study import Study
from figures.linear.lessons import (
    sigmoid_figure,
    straight_line_figure,
)
from text.formula import formula
from text.lists import quoted
from text.message import Message, say, sentences
from text.numbers import number
from views.blocks import Block, Charts, Folded, Words
from views.common.evaluation import SCORING
from views.common.parts import Part, Parts, controls_of
from views.controls import (
    Control,
    usual,
)
from views.declaring import LESSONS, Tab
from views.linear import reading
from views.linear.additions import ignored_additions
from views.linear.estimates import model_warnings
from views.linear.levels import level_notes, one_feature


def sigmoid_controls(study: Study) -> Iterator[Control]:
    yield from one_feature(study)
    yield usual(study.settings, S.OUTLIER)


def why_a_sigmoid(study: Study) -> list[Block]:
    lesson = line_lesson(study)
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
    scope = say(
        "Both are fitted to {name} alone, with no penalty and every training row counting the"
        " same; at most 300 are drawn.",
        name=quoted(lesson.name),
    )
    return [
        Words(_leaving_sentence(lesson), "lead"),
        Charts([straight_line_figure(study.data, lesson), sigmoid_figure()]),
        Words(sentences(*_crossing_sentences(lesson))),
        Words(sentences(scope, *level_notes(lesson.schema), *ignored_additions(study)), "small"),
        Folded(say("The formula"), formulas),
    ]


def _leaving_sentence(lesson: StraightLine) -> Message:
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


def _crossing_sentences(lesson: StraightLine) -> Iterator[Message]:
    if (at := lesson.crossings) is None:
        return
    if lesson.outliers:
        yield say(
            "It crosses 0.5 at {line} (without the outlier, at {line_before}).",
            line=number(at.line),
            line_before=number(at.line_before),
        )
    else:
        yield say("It crosses 0.5 at {line}.", line=number(at.line))
    if at.sigmoid is None:
        yield say(
            "This feature separates the classes, so a steeper sigmoid would always fit better."
        )
    else:
        yield say("The sigmoid crosses at {sigmoid}.", sigmoid=number(at.sigmoid))


def _fit_warnings(study: Study) -> list[Message]:
    return model_warnings(reading_of(study).model)


PARTS = Parts(
    S.SIGMOID_PART,
    {
        "classes": Part(reading.classes, reading.classes_controls),
        "line": Part(why_a_sigmoid, sigmoid_controls),
        "reading": Part(reading.reading_h, reading.reading_controls, _fit_warnings),
        "odds": Part(reading.three_scales, controls_of(S.PROBABILITY)),
        "logit": Part(reading.linear_logit, reading.reading_controls, _fit_warnings),
    },
)
SIGMOID_TAB = Tab[Study](
    label=say("Why a sigmoid"),
    view=PARTS.view,
    controls=PARTS.controls,
    settings=(S.SIGMOID_PART, S.ALONG, S.LEVELS, S.OUTLIER, S.AT, S.PROBABILITY),
    ignores=(*S.LINEAR, *SCORING),
    part=PARTS.setting,
    warnings=PARTS.warnings,
    group=LESSONS,
)
