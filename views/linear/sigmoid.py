"""Why a sigmoid: what goes wrong with a straight line."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.linear.straight_line import line_lesson
from analysis.study import Study
from figures.linear.lessons import (
    sigmoid_figure,
    straight_line_figure,
)
from text.lists import quoted
from views.blocks import Block, Charts, Folded, Words
from views.controls import (
    Control,
    usual,
)
from views.linear.levels import level_notes, one_feature


def sigmoid_controls(study: Study) -> Iterator[Control]:
    yield from one_feature(study)
    yield usual(study.settings, S.OUTLIER, 260)


def why_a_sigmoid(study: Study) -> list[Block]:
    lesson = line_lesson(study)
    formula = [
        Words("σ(z) = 1 / (1 + exp(−z));  σ′(z) = σ(z)·(1 − σ(z))", "formula"),
        Words(
            "The slope is greatest at z = 0, where it is ¼. Far from 0 the curve is flat, so a far"
            " row on the correct side hardly pulls on it."
        ),
    ]
    scope = (
        f"Both are fitted to {quoted(lesson.name)} alone, with no penalty and every training row"
        " counting the same; at most 300 are drawn."
    )
    return [
        Charts([straight_line_figure(study.data, lesson), sigmoid_figure()]),
        Words(lesson.sentence, "lead"),
        Words(" ".join([scope, *level_notes(lesson.schema)]), "small"),
        Folded("The formula", formula),
    ]
