"""Softmax beside one-vs-rest."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import numpy as np

from analysis import settings as S
from analysis.common.picked_row import picked_row
from analysis.common.surface import COARSE, plane_of, surface
from analysis.linear.descent import Course
from analysis.linear.model import LinearModel, linear_of
from analysis.linear.multiclass import (
    one_vs_rest_arithmetic,
    raw_surface,
    read_logits,
    softmax_arithmetic,
)
from analysis.study import Study
from core.arrays import Floats
from core.linear.losses import softmax
from core.metrics import predicted_classes
from data.dataset import REST
from figures.common.bars import bar_figure
from figures.common.surface import chosen_point, region, surface_figure
from figures.linear.claims import claims_figure
from figures.linear.costs import descent_figure
from figures.theme import ACCENT, MUTED, class_colour
from text.lists import quoted
from text.numbers import number
from text.table import TextTable
from views.blocks import Beside, Block, Charts, Folded, Words
from views.common.evaluation import score_sentence
from views.common.rows import pick_point, row_words
from views.common.surface import caption_of, disagreement, model_surface
from views.linear.lessons import advice, courses_of

MOST_PANELS = 12
FORMULAS = [
    Words(
        "Softmax: P(k) = exp zₖ / Σⱼ exp zⱼ. All K logits are fitted together, so the probabilities"
        " sum to 1.",
        "formula",
    ),
    Words(
        "One-vs-rest: scoreₖ = σ(zₖ), each from a fit of its own. The largest wins; dividing by"
        " their sum gives probabilities.",
        "formula",
    ),
]


def surfaces(study: Study) -> list[Block]:
    data, plane = study.data, study.plane
    together, apart = linear_of(study, "softmax"), linear_of(study, "one-vs-rest")
    first, second = (
        predicted_classes(surface(plane, m).reshape(-1, len(data.classes)), study.threshold)
        for m in (together, apart)
    )
    row = picked_row(data, study.settings)
    differing = (first != second).reshape(plane.shape)
    extras = [
        region(plane, differing, "they disagree"),
        chosen_point(plane, row.values),
    ]
    columns: list[list[Words | TextTable]] = []
    for name, model, arithmetic in (
        ("Softmax", together, softmax_arithmetic),
        ("One-vs-rest", apart, one_vs_rest_arithmetic),
    ):
        table, sentence = arithmetic(data.classes, model.logits(row.values[None])[:, 0], row.label)
        said = Words(f"{sentence} {_threshold_sentence(study, model, row.values)}".strip())
        columns.append([Words(f"{name} at the chosen point", "heading"), table, said])
    hint = "Click anywhere on a surface, or choose a row, to see the arithmetic there."
    if len(plane.axes) == 1:
        hint = "Click a curve, or choose a row, to see the arithmetic there."
    return [
        Charts(
            [
                model_surface(study, together, "Softmax", *extras),
                model_surface(study, apart, "One-vs-rest", *extras),
            ],
            partial(pick_point, study),
        ),
        Beside(
            [
                [Words(f"Softmax: {score_sentence(study, together)}")],
                [Words(f"One-vs-rest: {score_sentence(study, apart)}")],
            ]
        ),
        Words(" ".join(_surface_sentences(study, together, apart)), "lead"),
        Words(hint, "hint"),
        Beside(columns),
        *row_words(study.data, row),
        Words(caption_of(plane), "small"),
        Folded("The formulas", FORMULAS),
    ]


def _surface_sentences(study: Study, together: LinearModel, apart: LinearModel) -> Iterator[str]:
    yield str(disagreement(study, together, apart))
    if len(study.axes) == 2:
        yield "Deeper shading means more confidence."
    if len(study.data.classes) == 2:
        yield "With two classes and no penalty, both are ordinary logistic regression."


def _threshold_sentence(study: Study, model: LinearModel, values: Floats) -> str:
    """Away from 0.5, the more probable of two classes need not be the one predicted."""
    if len(study.data.classes) > 2 or study.threshold == 0.5:
        return ""
    label = predicted_classes(model.probabilities(values[None]), study.threshold)[0]
    return (
        f"At the threshold {study.threshold:g} the prediction is"
        f" {quoted(study.data.classes[label])}."
    )


def binary_models(study: Study) -> list[Block]:
    data, model = study.data, linear_of(study, "one-vs-rest")
    plane = plane_of(data, study.axes, COARSE)
    raw = raw_surface(plane, model)
    panels = []
    for k in range(len(data.classes)) if len(data.classes) <= MOST_PANELS else [study.shown_class]:
        name = data.titles[k]
        own = replace(
            plane,
            classes=("the rest", name),
            class_numbers=(REST, data.class_numbers[k]),
            y=(plane.y == k).astype(np.intp),
        )
        scores = np.stack([1 - raw[..., k], raw[..., k]], axis=-1)
        panels.append(
            surface_figure(own, scores, title=f"{name} against the rest", height=300, key=False)
        )
    if len(data.classes) == 2:
        mirrored = (
            "With two classes each model is the other's mirror image, so exactly one claims each"
            " point off the boundary. Gaps and overlaps need three or more."
        )
        return [
            Charts(panels, narrowest=250),
            Words(mirrored, "lead"),
            Words(caption_of(plane), "small"),
        ]
    sums = raw.sum(axis=-1)
    return [
        Charts(panels, narrowest=250),
        Words(
            "Each model is fitted alone and claims its own side of its boundary. Nothing makes"
            f" their scores add up: over this picture the sum runs from {number(sums.min(), 3)} to"
            f" {number(sums.max(), 3)}. Where none or several claim a point, the largest score"
            " still wins.",
            "lead",
        ),
        Charts([claims_figure(study.plane, raw_surface(study.plane, model))]),
        Words(caption_of(plane), "small"),
    ]


def calculator(study: Study) -> list[Block]:
    logits = read_logits(study.settings[S.LOGITS] or "")
    names = [f"class {k + 1}" for k in range(len(logits))]
    table, sentence = softmax_arithmetic(names, logits, None)
    figures = [
        bar_figure(names, logits.tolist(), "Logit z", "Class", "Logits in", MUTED),
        bar_figure(names, softmax(logits).tolist(), "Probability", "Class", "Probabilities out"),
    ]
    return [
        Charts(figures),
        Words(f"{sentence} Add the same number to every logit and nothing changes.", "lead"),
        table,
        FORMULAS[0],
    ]


def descent(study: Study) -> list[Block]:
    data = study.data
    together, apart = courses_of(study, "softmax")[0], courses_of(study, "one-vs-rest")
    named = [
        (name, class_colour(number), course)
        for name, number, course in zip(data.titles, data.class_numbers, apart, strict=True)
    ]
    heights = (
        "From θ = 0 softmax starts at log K and each binary model at log 2, so the heights of the"
        " two charts are not comparable."
    )
    return [
        Charts(
            [
                descent_figure([("cost", ACCENT, together)], "Softmax: one cost"),
                descent_figure(named, "One-vs-rest: a cost for each class"),
            ]
        ),
        advice(together, "Softmax."),
        _one_vs_rest_advice(dict(zip(data.titles, apart, strict=True))),
        Words(heights if len(data.classes) > 2 else "", "small"),
    ]


def _one_vs_rest_advice(courses: Mapping[str, Course]) -> Words:
    unfinished = {name: each for name, each in courses.items() if each.verdict != "converged"}
    if not unfinished:
        return Words(f"One-vs-rest: all {len(courses)} models have converged.")
    worst = max(
        unfinished, key=lambda name: (courses[name].verdict == "diverged", courses[name].gap)
    )
    return advice(
        courses[worst],
        f"One-vs-rest: {len(courses) - len(unfinished)} of {len(courses)} models have converged,"
        f" but not that of {quoted(worst)}.",
    )
