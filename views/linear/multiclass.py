"""Softmax beside one-vs-rest."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from analysis.common.picked_row import picked_row
from analysis.common.surface import COARSE, plane_of, surface
from analysis.linear.model import LinearModel, linear_of
from analysis.linear.multiclass import (
    one_vs_rest_arithmetic,
    raw_surface,
    softmax_arithmetic,
)
from analysis.study import Study
from core.arrays import Floats
from core.metrics import predicted_classes
from data.dataset import REST
from figures.common.surface import chosen_point, region, surface_figure
from figures.linear.claims import claims_figure
from text.lists import quoted
from text.numbers import number
from text.table import TextTable
from views.blocks import Beside, Block, Charts, Folded, Words
from views.common.controls import (
    axes,
    class_menu,
)
from views.common.evaluation import score_sentence
from views.common.rows import pick_point, row_picker, row_words
from views.common.surface import caption_of, disagreement, model_surface
from views.controls import (
    Control,
)
from views.linear.softmax import FORMULAS

MOST_PANELS = 12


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


def point_controls(study: Study) -> Iterator[Control]:
    yield from axes(study)
    yield from row_picker(study)


def binary_controls(study: Study) -> Iterator[Control]:
    yield from axes(study)
    if len(study.data.classes) > MOST_PANELS:
        yield from class_menu(study)
