"""A logistic regression's surface, its boundary and its formula."""

from collections.abc import Iterator
from functools import partial

from analysis import settings as S
from analysis.common.surface import Plane, surface
from analysis.linear.model import LinearModel, linear_of
from analysis.study import Study
from core.linear.losses import logit
from data.additions import floor_note
from figures.linear.surface_3d import surface_3d
from text.formula import formula, linear_sum
from text.lists import quoted
from text.message import Message, say, sentences
from text.numbers import number
from views.blocks import Block, Charts, Folded, Words
from views.common.accuracy import score_sentence
from views.common.controls import axes, cross_check, threshold
from views.common.rows import explain_row
from views.common.surface import caption_of, model_surface
from views.controls import Control, usual
from views.declaring import Tab
from views.linear.boundary import boundary_sentence
from views.linear.fitted import logistic_models
from views.linear.penalty import penalty_words


def model_view(study: Study) -> list[Block]:
    fitted, plane, threshold = linear_of(study), study.plane, study.threshold
    if study.settings[S.VIEW] == "3d" and len(study.axes) == 2:
        picture, caption = surface_3d(plane, surface(plane, fitted), threshold), caption_of(plane)
    else:
        picture, caption = model_surface(study, fitted), caption_of(plane, fitted)
    penalty = penalty_words(fitted, study.data.training_cases)
    in_sight, folded = (penalty, []) if study.settings[S.LAM] else ([], penalty)
    return [
        Words(boundary_sentence(fitted, plane, threshold), "lead"),
        Charts([picture], explain_row),
        Words(score_sentence(study, fitted)),
        Words(sentences(caption, *_floors_in(plane, fitted)), "small"),
        *in_sight,
        Folded(say("The formula, with this data's numbers"), [*_formulas(study, fitted), *folded]),
    ]


def _floors_in(plane: Plane, model: LinearModel) -> Iterator[Message]:
    for axis in plane.axes:
        if axis.feature in model.schema.floors and min(axis.limits) <= 0:
            yield floor_note(axis.name, model.schema.floors[axis.feature])


def _formulas(study: Study, model: LinearModel) -> list[Words]:
    positive, (intercept, *weights) = quoted(study.data.titles[1]), model.theta[0]
    terms = linear_sum(intercept, zip(weights, model.schema.names, strict=True))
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
        Words(formula("z = θᵀx = {terms}", terms=terms), "formula"),
        Words(probability, "formula"),
        Words(rule),
    ]


def model_controls(study: Study) -> Iterator[Control]:
    yield from axes(study)
    yield from threshold(study)
    if len(study.axes) == 2:
        yield usual(study.settings, S.VIEW)


LOGISTIC_MODEL_TAB = Tab[Study](
    label=say("Model"),
    view=model_view,
    controls=model_controls,
    actions=partial(cross_check, logistic_models),
    settings=(S.VIEW,),
    place_in_report=3,
)
