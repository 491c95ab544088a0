"""Using a logistic regression: its surface, its odds ratios, and one row's probability."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.common.surface import surface
from analysis.linear.model import equation, linear_of, penalty_sentence
from analysis.study import Study
from core.linear.losses import logit
from figures.linear.surface_3d import surface_3d
from text.lists import quoted
from text.numbers import number
from views.blocks import Block, Charts, Folded, Words
from views.common.controls import (
    axes,
    threshold,
)
from views.common.evaluation import score_sentence
from views.common.rows import explain_row
from views.common.surface import caption_of, model_surface
from views.controls import (
    Control,
    usual,
)
from views.linear.boundary import boundary_sentence


def model_view(study: Study) -> list[Block]:
    fitted, plane, threshold = linear_of(study), study.plane, study.threshold
    if study.settings[S.VIEW] == "3d" and len(study.axes) == 2:
        picture = surface_3d(plane, surface(plane, fitted), threshold)
    else:
        picture = model_surface(study, fitted)
    positive = quoted(study.data.titles[1])
    formula = [
        Words(f"z = θᵀx = {equation(fitted)}", "formula"),
        Words(f"h = σ(z) = 1 / (1 + exp(−z)), the probability of {positive}", "formula"),
        Words(
            f"Predict {positive} when h ≥ {threshold:g}, that is when z ≥"
            f" {number(float(logit(threshold)))}. The boundary is where the two are equal."
        ),
        Words(penalty_sentence(fitted, len(study.data.train))),
    ]
    return [
        Charts([picture], explain_row),
        Words(boundary_sentence(fitted, plane, threshold), "lead"),
        Words(score_sentence(study, fitted)),
        Words(caption_of(plane), "small"),
        Folded("The formula, with this data's numbers", formula),
    ]


def model_controls(study: Study) -> Iterator[Control]:
    yield from axes(study)
    yield from threshold(study)
    if len(study.axes) == 2:
        yield usual(study.settings, S.VIEW)
