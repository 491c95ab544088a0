"""The tabs “Side by side” and “The binary models”: softmax and one-vs-rest over a plane."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from core.arrays import Floats
from core.linear.losses import logit, sigmoid
from core.metrics import predicted_classes
from logitlab.features.evaluation.scores_view import scores_beside
from logitlab.features.linear.estimates_view import brief_warnings
from logitlab.features.linear.model import LinearModel, linear_of
from logitlab.features.linear.page_model_view import multiclass_models
from logitlab.features.linear.softmax import TIE_TOLERANCE, one_vs_rest_steps, softmax_steps
from logitlab.features.linear.softmax_view import (
    ONE_VS_REST_FORMULA,
    SOFTMAX_FORMULA,
    one_vs_rest_arithmetic,
    softmax_arithmetic,
)
from logitlab.features.multiclass.formulas_view import MEAN_COST, argmax_formula
from logitlab.features.one_row.picker_view import row_picker
from logitlab.features.one_row.picking import PickedRow, nearest_row, picked_row
from logitlab.features.one_row.row_view import (
    ROW_SETTINGS,
    pick_point,
    prediction_sentence,
    row_words,
)
from logitlab.features.surface.controls_view import surface_controls
from logitlab.features.surface.outlines import disagreeing_rings, rings_around
from logitlab.features.surface.surface_figure import (
    chosen_point,
    plane_axes,
    point_traces,
    region,
    surface_figure,
)
from logitlab.features.surface.surface_view import (
    disagreement_sentence,
    model_surface,
    surface_caption,
)
from logitlab.kit import settings as S
from logitlab.kit.blocks import (
    Beside,
    Block,
    Charts,
    Folded,
    Words,
    method_fold,
    split_after_first_row,
)
from logitlab.kit.charts.figure import Figure
from logitlab.kit.charts.theme import LEGEND, MUTED, figure, in_legend_groups
from logitlab.kit.controls import Control
from logitlab.kit.menus import class_menu, cross_check
from logitlab.kit.page import Tab
from logitlab.kit.plane import COARSE, Plane, plane_of, surface
from logitlab.kit.study import Study
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import REST
from logitlab.text.message import NOTHING, Message, Phrase, say, sentences
from logitlab.text.numbers import number
from logitlab.text.table import TextTable

MOST_PANELS, NARROWEST_PANEL = 12, 215


def _side_by_side_view(study: Study) -> list[Block]:
    plane = study.plane
    softmax, one_vs_rest = linear_of(study, "softmax"), linear_of(study, "one-vs-rest")
    row = nearest_row(study)
    differing = disagreeing_rings(
        plane, surface(plane, softmax), surface(plane, one_vs_rest), study.threshold
    )
    extras = [region(differing, say("they disagree")), chosen_point(plane, row.values)]
    methods = say(
        "Softmax fits all classes together, and one-vs-rest fits a separate model for each."
    )
    hint = say("Click anywhere on a surface, or choose a row, to see the arithmetic there.")
    if len(plane.axes) == 1:
        hint = say("Click a curve, or choose a row, to see the arithmetic there.")
    return [
        Words(sentences(methods, disagreement_sentence(study, softmax, one_vs_rest)), "lead"),
        Charts(
            [
                model_surface(study, softmax, say("Softmax"), *extras),
                model_surface(study, one_vs_rest, say("One-vs-rest"), *extras),
            ],
            partial(pick_point, study),
        ),
        *scores_beside(study, {say("Softmax"): softmax, say("One-vs-rest"): one_vs_rest}),
        Words(hint, "hint"),
        Beside([_at_point(study, softmax, row), _at_point(study, one_vs_rest, row)]),
        *row_words(study.data, row),
        Folded(say("The formulas"), [*SOFTMAX_FORMULA, MEAN_COST, *ONE_VS_REST_FORMULA]),
        *method_fold(*_surface_notes(study), surface_caption(plane, softmax, one_vs_rest)),
    ]


def _at_point(study: Study, model: LinearModel, row: PickedRow) -> list[Words | TextTable]:
    heading, arithmetic, steps = (
        say("Softmax at the chosen point"),
        softmax_arithmetic,
        softmax_steps,
    )
    if model.method == "one-vs-rest":
        heading, arithmetic = say("One-vs-rest at the chosen point"), one_vs_rest_arithmetic
        steps = one_vs_rest_steps
    classes, logits = study.data.classes, model.logits(row.values[None])[:, 0]
    table, said = arithmetic(classes, logits, row.label)
    return [
        Words(heading, "heading"),
        table,
        argmax_formula(classes, steps(logits), model.method),
        Words(sentences(said, _threshold_sentence(study, model, row.values))),
    ]


def _surface_notes(study: Study) -> Iterator[Message]:
    if len(study.axes) == 2:
        yield say("Deeper shading means more confidence.")
    if len(study.data.classes) == 2:
        yield say("With two classes and no penalty, both are ordinary logistic regression.")


def _threshold_sentence(study: Study, model: LinearModel, values: Floats) -> Message:
    """The prediction, where a threshold other than 0.5 may pick the less probable class."""
    if len(study.data.classes) > 2 or study.threshold == 0.5:
        return NOTHING
    label = predicted_classes(model.probabilities(values[None]), study.threshold)[0]
    return prediction_sentence(study, label)


@cached
def _binary_scores(plane: Plane, model: LinearModel) -> Floats:
    """Each binary model's own score over the plane."""
    return sigmoid(model.logits(plane.grid())).T.reshape(*plane.shape, -1)


def _against_the_rest(
    plane: Plane, model: LinearModel, label: int, names: tuple[Phrase, Phrase]
) -> tuple[Plane, Floats]:
    """One binary model's own two-class picture. `names` are for the rest and for the class."""
    binary_plane = replace(
        plane,
        classes=names,
        class_numbers=(REST, plane.class_numbers[label]),
        y=(plane.y == label).astype(np.intp),
    )
    scores = _binary_scores(plane, model)[..., label]
    return binary_plane, np.stack([1 - scores, scores], axis=-1)


def gaps_and_overlaps(plane: Plane, model: LinearModel) -> tuple[list[Floats], list[Floats]]:
    """Outlines of where no binary model scores 0.5 or more, and of where several do."""
    top_two = np.sort(_binary_scores(plane, model), axis=-1)[..., -2:]
    second, first = np.moveaxis(logit(np.clip(top_two, 1e-300, 1 - 1e-16)), -1, 0)
    return rings_around(plane, -first), rings_around(plane, second + TIE_TOLERANCE)


def _gaps_and_overlaps_figure(plane: Plane, model: LinearModel) -> Figure:
    gaps, overlaps = gaps_and_overlaps(plane, model)
    regions = [
        region(gaps, say("no model says yes"), MUTED),
        region(overlaps, say("several say yes")),
    ]
    return figure(
        in_legend_groups([*regions, *point_traces(plane)]),
        *plane_axes(plane),
        say("Where no model, or several, score 0.5 or more"),
        legend=LEGEND,
    )


def _binary_models_view(study: Study) -> list[Block]:
    data, model = study.data, linear_of(study, "one-vs-rest")
    plane = plane_of(data, study.axes, COARSE)
    labels = range(len(data.classes)) if len(data.classes) <= MOST_PANELS else [study.shown_class]
    panels, row = [], picked_row(study)
    for label in labels:
        name = data.titles[label]
        binary_plane, scores = _against_the_rest(plane, model, label, (say("the rest"), name))
        panels.append(
            surface_figure(
                binary_plane,
                scores,
                title=say("{name} against the rest", name=name),
                extras=[chosen_point(plane, row.values)],
                height=300,
                key=False,
            )
        )
    at_point = [*_at_point(study, model, row), *row_words(data, row)]
    if len(data.classes) == 2:
        mirrored = say(
            "With two classes the two models are mirror images, so their scores always add up to 1."
        )
        return [
            Words(mirrored, "lead"),
            Charts(panels, narrowest=NARROWEST_PANEL),
            *at_point,
            *method_fold(surface_caption(plane)),
        ]
    sums = _binary_scores(plane, model).sum(axis=-1)
    lead = say(
        "One-vs-rest fits a separate model for each class, so their scores need not add up to 1."
    )
    return [
        Words(lead, "lead"),
        *split_after_first_row(panels, NARROWEST_PANEL),
        Words(
            say(
                "In this picture the scores add up to between {lowest} and {highest}. The class"
                " with the largest score is predicted, even if that is below 0.5.",
                lowest=number(sums.min(), 3),
                highest=number(sums.max(), 3),
            )
        ),
        *at_point,
        Charts([_gaps_and_overlaps_figure(study.plane, model)]),
        *method_fold(surface_caption(plane)),
    ]


def _side_by_side_controls(study: Study) -> Iterator[Control]:
    yield from surface_controls(study)
    yield from row_picker(study)


def _binary_models_controls(study: Study) -> Iterator[Control]:
    yield from surface_controls(study)
    if len(study.data.classes) > MOST_PANELS:
        yield from class_menu(study)
    yield from row_picker(study)


SIDE_BY_SIDE_TAB = Tab[Study](
    label=say("Side by side"),
    view=_side_by_side_view,
    controls=_side_by_side_controls,
    actions=partial(cross_check, multiclass_models),
    settings=ROW_SETTINGS,
    place_in_report=1,
)


BINARY_MODELS_TAB = Tab[Study](
    label=say("The binary models"),
    view=_binary_models_view,
    controls=_binary_models_controls,
    settings=(S.SHOWN_CLASS, *ROW_SETTINGS),
    warnings=brief_warnings,
)
