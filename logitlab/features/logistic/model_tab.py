"""The Model tab: a logistic regression's surface, flat or in 3-D, its boundary and its formula."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from core.arrays import Floats, Ints
from core.linear.losses import logit
from logitlab.features.evaluation.scores_view import score_sentence
from logitlab.features.linear.estimates_view import parameter_names
from logitlab.features.linear.model import LinearModel, linear_of
from logitlab.features.linear.page_model_view import logistic_models
from logitlab.features.linear.penalty_view import penalty_words
from logitlab.features.linear.settings import LAM, VIEW
from logitlab.features.one_row.row_view import explain_row
from logitlab.features.surface.controls_view import surface_controls
from logitlab.features.surface.outlines import knots
from logitlab.features.surface.surface_figure import plane_axes, probability_title, sizes_by_count
from logitlab.features.surface.surface_view import model_surface, surface_caption, tile_key
from logitlab.kit.blocks import Block, Charts, Folded, Words, method_fold
from logitlab.kit.charts.dates import with_dates
from logitlab.kit.charts.figure import Figure, Trace, with_table
from logitlab.kit.charts.labels import plain
from logitlab.kit.charts.theme import CLEAR, GRID, INK, axis, class_colour, class_shape, figure
from logitlab.kit.controls import Control, usual
from logitlab.kit.menus import cross_check, threshold
from logitlab.kit.page import Tab
from logitlab.kit.plane import Axis, Plane, surface
from logitlab.kit.study import Study
from logitlab.preparing.added_terms import floor_note
from logitlab.text.formula import formula, weighted_sum
from logitlab.text.lists import listed, quoted
from logitlab.text.message import NOTHING, Message, say, say_count, sentences
from logitlab.text.numbers import number, percent

MOST_TERMS = 5  # in the boundary's equation; the formula has them all


def _surface_3d(plane: Plane, probabilities: Floats, threshold: float) -> Figure:
    (across, columns), (up, rows) = map(_sparse_knots, plane.axes)
    low, high = (class_colour(number) for number in plane.class_numbers)
    level = {"show": True, "start": threshold, "end": threshold + 1e-3, "size": 1, "color": INK}
    sheet = {
        "type": "surface",
        "x": across,
        "y": up,
        "z": probabilities[rows][:, columns, 1].astype(np.float32),
        "cmin": 0,
        "cmax": 1,
        "opacity": 0.85,
        "colorscale": [[0, low], [0.5, "#eeeeee"], [1, high]],
        "showscale": False,
        "contours": {"z": level},
        "hovertemplate": "%{z:.1%}<extra></extra>",
    }
    flat = [
        *(with_dates(each, [], "x")[0] for each in plane_axes(plane)),
        axis(probability_title(plane)),
    ]
    scene: dict[str, Any] = {
        f"{name}axis": {key: each[key] for key in ("tickvals", "ticktext") if key in each}
        | {"title": {"text": each["title"]["text"]}, "gridcolor": GRID, "backgroundcolor": CLEAR}
        for name, each in zip("xyz", flat, strict=True)
    }
    scene |= {
        "camera": {"eye": {"x": 0.9, "y": -1.6, "z": 0.5}, "center": {"z": -0.15}},
        "aspectratio": {"x": 1.1, "y": 1.1, "z": 0.7},
    }
    return figure(
        [sheet, *_point_traces(plane)],
        flat[0],
        flat[1],
        scene=scene,
        height=520,
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
    )


def _sparse_knots(along: Axis) -> tuple[Floats, Ints]:
    places, cells = knots(along)
    if along.edges is None:
        return places[::2], cells[::2]
    # Plotly cannot light a wall that has no width.
    return places + 0.01 * (along.positions[cells] - places), cells


def _point_traces(plane: Plane) -> list[Trace]:
    # Plotly has only a few shapes in three dimensions.
    shapes = {0: "circle", 2: "diamond", 1: "square", 3: "cross"}
    sizes = None if plane.counts is None else sizes_by_count(plane.counts, 6)
    return [
        {
            "type": "scatter3d",
            "mode": "markers",
            "name": plain(name),
            "showlegend": True,
            "hoverinfo": "skip",
            "x": plane.points[0, plane.y == k],
            "y": plane.points[1, plane.y == k],
            "z": plane.y[plane.y == k],
            "marker": {
                "size": 3 if sizes is None else sizes[plane.y == k],
                "color": class_colour(number),
                "symbol": shapes.get(class_shape(number), "circle"),
            },
        }
        for k, (name, number) in enumerate(zip(plane.classes, plane.class_numbers, strict=True))
    ]


@dataclass(frozen=True)
class Boundary:
    """The decision boundary in a picture: where the terms on its axes add up to `constant`."""

    terms: list[tuple[float, str]]  # each with its coefficient; none if the axes have no weight
    constant: float
    only_class: int | None  # if the whole picture is on one side


def boundary_in(plane: Plane, model: LinearModel, threshold: float) -> Boundary:
    plotted = {each.feature for each in plane.axes}
    terms, intercept, coef = model.schema.terms, model.theta[0, 0], model.theta[0, 1:]
    moving = np.array([bool(term.features & plotted) for term in terms])
    held = intercept + coef[~moving] @ model.schema.transform(plane.held[None])[0, ~moving]
    sides = np.unique(surface(plane, model)[..., 1] >= threshold)
    return Boundary(
        terms=[(coef[j], terms[j].name) for j in np.flatnonzero(moving) if coef[j]],
        constant=float(logit(threshold)) - held,
        only_class=int(sides[0]) if len(sides) == 1 else None,
    )


def boundary_sentence(model: LinearModel, plane: Plane, threshold: float) -> Message:
    boundary = boundary_in(plane, model, threshold)
    if boundary.only_class is None and plane.others:
        return say(
            "Boundary: {equation}, with the other predictors at their median or most common value.",
            equation=_equation(boundary),
        )
    if boundary.only_class is None:
        return say("Boundary: {equation}.", equation=_equation(boundary))
    label = quoted(plane.classes[boundary.only_class])
    if not boundary.terms:
        return say(
            "There is no boundary: the plotted predictors have coefficients of 0, so every point"
            " gets the same probability, which counts as {label}.",
            label=label,
        )
    return say(
        "Boundary: {equation}. It does not cross this picture, so every prediction here is"
        " {label}.",
        equation=_equation(boundary),
        label=label,
    )


def _equation(boundary: Boundary) -> Message:
    sides = {
        "terms": weighted_sum(boundary.terms[:MOST_TERMS]),
        "constant": number(boundary.constant),
    }
    if len(boundary.terms) <= MOST_TERMS:
        return formula("{terms} = {constant}", **sides)
    more = say_count(
        "{count:,} more term", "{count:,} more terms", len(boundary.terms) - MOST_TERMS
    )
    return formula("{terms} + … ({more}) = {constant}", more=more, **sides)


def _view(study: Study) -> list[Block]:
    fitted, plane, threshold = linear_of(study), study.plane, study.threshold
    if study.settings[VIEW] == "3d" and len(study.axes) == 2:
        picture, key = _surface_3d(plane, surface(plane, fitted), threshold), NOTHING
    else:
        picture, key = model_surface(study, fitted), tile_key(plane) if plane.is_tiled else NOTHING
    terms = parameter_names(fitted.schema.names)
    with_table(picture, [say("Term"), "θ"], lambda: zip(terms, fitted.theta[0], strict=True))
    penalty = penalty_words(fitted, study.data.training_cases)
    in_sight, folded = (penalty, []) if study.settings[LAM] else ([], penalty)
    return [
        Words(sentences(*_picture_in_words(plane, surface(plane, fitted)[..., 1])), "lead"),
        Charts([picture], explain_row),
        Words(key, "small"),
        Words(boundary_sentence(fitted, plane, threshold)),
        Words(sentences(score_sentence(study, fitted), *_floor_notes(plane, fitted))),
        *in_sight,
        Folded(say("The formula, with this data's numbers"), [*_formulas(study, fitted), *folded]),
        *method_fold(surface_caption(plane)),
    ]


def _picture_in_words(plane: Plane, probabilities: Floats) -> Iterator[Message]:
    """The range of the probabilities, and each number along which they only rise or only fall."""
    positive = quoted(plane.classes[1])
    low, high = percent(probabilities.min()), percent(probabilities.max())
    if low == high:
        yield say(
            "The plotted predictors hardly change the probability of {positive}.", positive=positive
        )
        return
    values = {"positive": positive, "low": low, "high": high}
    if plane.others:  # a tile's own figure is a mean of its rows, which can lie outside this range
        yield say(
            "With the other predictors held fixed, the probability of {positive} runs from {low} to"
            " {high}.",
            **values,
        )
    else:
        yield say(
            "In this picture, the probability of {positive} runs from {low} to {high}.", **values
        )
    steps = {
        each.name: np.diff(probabilities.T, axis=place).round(12)
        for place, each in enumerate(plane.axes)
        if not each.column.levels
    }
    if rising := [name for name, own in steps.items() if own.any() and (own >= 0).all()]:
        yield say("It rises with {columns}.", columns=listed(rising))
    if falling := [name for name, own in steps.items() if own.any() and (own <= 0).all()]:
        yield say("It falls with {columns}.", columns=listed(falling))


def _floor_notes(plane: Plane, model: LinearModel) -> Iterator[Message]:
    for each in plane.axes:
        if each.feature in model.schema.floors and min(each.limits) <= 0:
            yield floor_note(each.name, model.schema.floors[each.feature])


def _formulas(study: Study, model: LinearModel) -> list[Words]:
    positive, (intercept, *weights) = quoted(study.data.titles[1]), model.theta[0]
    terms = weighted_sum([(intercept, "x₀"), *zip(weights, model.schema.names, strict=True)])
    linear = say("{sum}, where x₀ = 1", sum=formula("z = θᵀx = {terms}", terms=terms))
    probability = say(
        "{formula}, the probability of {positive}",
        formula=formula("h = σ(z) = 1 / (1 + e^(−z))"),
        positive=positive,
    )
    rule = say(
        "Predict {positive} when h ≥ {threshold:g}, that is when z ≥ {logit}. The boundary is"
        " where the two are equal.",
        positive=positive,
        threshold=study.threshold,
        logit=number(float(logit(study.threshold))),
    )
    return [
        Words(linear, "formula"),
        Words(probability, "formula"),
        Words(rule),
        Words(boundary_sentence(model, study.plane, study.threshold), "formula"),  # for presenting
    ]


def _controls(study: Study) -> Iterator[Control]:
    yield from surface_controls(study)
    yield from threshold(study)
    if len(study.axes) == 2:
        yield usual(study.settings, VIEW)


LOGISTIC_MODEL_TAB = Tab[Study](
    label=say("Model"),
    view=_view,
    controls=_controls,
    actions=partial(cross_check, logistic_models),
    settings=(VIEW,),
    place_in_report=3,
)
