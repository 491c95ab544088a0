"""A study's decision surface for a model, its caption, and how often two models disagree."""

from collections.abc import Iterator, Sequence

from logitlab.features.evaluation.scores import disagreeing_rows
from logitlab.features.evaluation.scores_view import WAITING, is_waiting
from logitlab.features.surface.controls_view import class_to_add
from logitlab.features.surface.outlines import plane_cut_by
from logitlab.features.surface.surface_figure import surface_figure, tile_traces
from logitlab.features.surface.tiles import tiles_of
from logitlab.kit.charts.figure import Figure, Trace
from logitlab.kit.model import Model
from logitlab.kit.plane import Plane, misclassified, surface
from logitlab.kit.study import AnyStudy, Study
from logitlab.preparing.splitting import PART_ROWS
from logitlab.text import counts
from logitlab.text.lists import joined, quoted
from logitlab.text.message import Message, Phrase, say, sentences, verbatim

HEIGHT_ALONE, HEIGHT_BESIDE_ANOTHER = 600, 440


def model_surface(study: AnyStudy, model: Model, title: Phrase = "", *extras: Trace) -> Figure:
    plane = plane_cut_by(study.plane, model)
    wrong, tiles = None, []
    if isinstance(study, Study):
        wrong = misclassified(study.data, plane, model, study.threshold)
        tiles = tile_traces(plane, tiles_of(study.data, study.plane, model))
    picture = surface_figure(
        plane,
        surface(plane, model),
        study.threshold,
        title,
        wrong=wrong,
        extras=[*extras, *tiles],
        height=HEIGHT_BESIDE_ANOTHER if title else HEIGHT_ALONE,
    )
    if class_to_add(study):
        picture.layout["meta"] = {"editable": True}
    return picture


def surface_caption(plane: Plane, *models: Model) -> Message:
    """The notes under a surface. `models` are those that `model_surface` drew on the plane."""
    return sentences(*_model_remarks(plane, models), *_remarks(plane))


def _model_remarks(plane: Plane, models: Sequence[Model]) -> Iterator[Message]:
    if models and plane.is_tiled and plane.has_target:
        yield tile_key(plane)
    planes = [plane, *(plane_cut_by(plane, model) for model in models)]
    if any(axis.leaves_cuts_out for each in planes for axis in each.axes):
        yield say(
            "The trees have too many splits to draw, so those with the least gain are left out."
        )


def tile_key(plane: Plane) -> Message:
    if len(plane.classes) == 2:
        return say(
            "In each tile, the first number is the observed rate of {label}, and the second is"
            " the mean predicted probability.",
            label=quoted(plane.classes[1]),
        )
    return say(
        "Each tile shows its most common class, with that class's observed rate and mean predicted"
        " probability. Hover for details."
    )


def _remarks(plane: Plane) -> Iterator[Message]:
    held = (verbatim("{name} = {value}", name=name, value=at) for name, at in plane.others)
    if not plane.has_target:
        yield say("The data has no outcome, so points are coloured by their predicted class.")
    if plane.others:
        yield say(
            "The shading holds the other predictors at their median or most common value"
            " ({values}), so predictions for actual rows can differ from it.",
            values=joined(held, 7),
        )
    if plane.drawn < plane.drawable:
        yield say(
            "A stratified sample of {drawn:,} of {rows:,} rows is drawn.",
            drawn=plane.drawn,
            rows=plane.drawable,
        )
    if plane.counts is not None:
        yield say("A larger point stands for more rows.")
    hidden = counts.rows(plane.hidden)
    if plane.hidden and any(axis.leaves_levels_out for axis in plane.axes):
        yield say(
            "Not drawn: {rows} with a missing value or a rare category on an axis.", rows=hidden
        )
    elif plane.hidden:
        yield say("Not drawn: {rows} with a missing value on an axis.", rows=hidden)
    if any(axis.spread for axis in plane.axes):
        yield say("Points with equal values are jittered.")


def disagreement_sentence(study: Study, first: Model, second: Model) -> Message:
    if is_waiting(study, first, second):
        return WAITING
    some, count = disagreeing_rows(study.data, first, second, study.threshold)
    values = {"count": count, "rows": PART_ROWS[study.data.held_out]}
    if not some:
        return say("They agree on all {count:,} {rows}.", **values)
    return say("They disagree on {some:,} of the {count:,} {rows}.", some=some, **values)
