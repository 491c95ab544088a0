"""The “Why zeros” tab: lasso's diamond beside ridge's circle."""

from collections.abc import Iterator

import numpy as np

from core.arrays import Floats
from logitlab.features.evaluation.evaluation_tab import SCORING
from logitlab.features.linear.descent_figure import cost_contours, landscape_axes
from logitlab.features.linear.settings import DEGREE, LEVELS, STANDARDISE
from logitlab.features.linear.terms_view import level_menus, small_model_blocks
from logitlab.features.regularization.settings import BUDGET, L1_RATIO, MARKER, PARTNER
from logitlab.features.regularization.why_zeros import (
    LEAST_LAM,
    ConstrainedFit,
    PenaltyGeometry,
    geometry_of,
    partner_of,
)
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Words
from logitlab.kit.charts.figure import Figure
from logitlab.kit.charts.theme import ACCENT, INK, dots, faded, figure, line, rule, xy
from logitlab.kit.controls import Control, Menu, Slider, bind
from logitlab.kit.page import Tab, nothing
from logitlab.kit.study import Study
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import number
from logitlab.text.table import TextTable


def _geometry_figures(geometry: PenaltyGeometry) -> list[Figure]:
    turn = np.linspace(0, 2 * np.pi, 121)
    diamond = np.array([[1, 0, -1, 0, 1], [0, 1, 0, -1, 0]])
    circle = np.array([np.cos(turn), np.sin(turn)])
    return [
        _budget_figure(geometry, geometry.lasso, diamond, say("Lasso: a diamond has corners")),
        _budget_figure(geometry, geometry.ridge, circle, say("Ridge: a circle has none")),
    ]


def _budget_figure(
    geometry: PenaltyGeometry, fit: ConstrainedFit, outline: Floats, title: Message
) -> Figure:
    landscape = geometry.landscape
    star = say("almost no penalty") if geometry.separated else say("no penalty")
    x, y = landscape_axes(landscape, lambda term: say("β of {term}", term=term), constrain="domain")
    traces = [
        cost_contours(landscape),
        cost_contours(landscape, only=fit.cost) | {"line": {"color": INK, "width": 2}},
        line(
            *xy(fit.budget * outline),
            say("within budget"),
            ACCENT,
            fill="toself",
            fillcolor=faded(ACCENT, 0.2),
            hoverinfo="skip",
        ),
        dots(*xy(geometry.free[:, None]), star, symbol="star-open", size=15),
        dots(*xy(fit.coef[:, None]), say("best within budget"), size=11),
    ]
    return figure(
        traces, x, y | {"scaleanchor": "x"}, title, shapes=[rule(x=0), rule(y=0)], height=460
    )


def _controls(study: Study) -> Iterator[Control]:
    names, first = study.data.feature_names, study.settings[S.X]
    if len(names) > 1:
        others = [name for name in names if name != first]
        yield Menu(bind(S.X, first), study.whole.feature_names)
        yield Menu(bind(PARTNER, names[partner_of(study)]), others)
    geometry = geometry_of(study)
    yield from level_menus(study, geometry.schema)
    yield Slider(bind(BUDGET, geometry.share), low=BUDGET.low, high=BUDGET.high, step=BUDGET.step)


def _view(study: Study) -> list[Block]:
    geometry = geometry_of(study)
    free = say("Almost no penalty") if geometry.separated else say("No penalty")
    budget = say(
        "A penalty keeps the coefficients inside a shape. Each ring joins equally good fits, and"
        " the best allowed fit is where a ring first touches the shape."
    )
    verdict, remark = _lasso_outcome(geometry)
    slack = say("The star lies within the circle, so ridge changes nothing.")
    separated = say(
        "These predictors separate the classes, so a fit with no penalty does not exist. The star"
        " is a ridge fit with λ = {lam}.",
        lam=number(LEAST_LAM),
    )
    return [
        Words(verdict, "lead"),
        Charts(_geometry_figures(geometry)),
        Words(sentences(budget, remark, NOTHING if geometry.ridge.binding else slack)),
        Words(separated if geometry.separated else NOTHING),
        TextTable(
            ["", *geometry.landscape.terms],
            [
                [free, *geometry.free],
                [say("Lasso"), *geometry.lasso.coef],
                [say("Ridge"), *geometry.ridge.coef],
            ],
        ),
        *small_model_blocks(geometry.schema, *_geometry_notes(study, geometry)),
    ]


def _lasso_outcome(geometry: PenaltyGeometry) -> tuple[Message, Message]:
    """The verdict, and a remark on it."""
    zeros = [
        name for name, b in zip(geometry.landscape.terms, geometry.lasso.coef, strict=True) if not b
    ]
    if len(zeros) == 2:
        return say("Neither predictor helps, so both coefficients are zero."), NOTHING
    if not geometry.lasso.binding:
        return say("Here the budget is enough for the best fit, so lasso changes nothing."), NOTHING
    if zeros:
        return (
            say(
                "The best fit within lasso's budget lies on a corner of the diamond, so {term} is"
                " exactly zero.",
                term=quoted(zeros[0]),
            ),
            say("Ridge's circle has no corners, so it sets nothing to zero."),
        )
    return (
        say(
            "The best fit within lasso's budget lies on a side of the diamond, so both terms stay."
        ),
        say("Lower the budget, and the best fit moves towards a corner."),
    )


def _geometry_notes(study: Study, geometry: PenaltyGeometry) -> Iterator[Message]:
    positive = quoted(study.data.against_rest.titles[1])
    yield say("The model predicts {positive}, and β is standardised.", positive=positive)
    if geometry.landscape.sampled:
        yield say("It is fitted to a sample of the training rows.")
    yield say("Lasso's budget limits |β₁| + |β₂|, and ridge's the length of β.")


WHY_ZEROS_TAB = Tab[Study](
    label=say("Why zeros"),
    view=_view,
    controls=_controls,
    settings=(PARTNER, BUDGET, LEVELS),
    ignores=(L1_RATIO, MARKER, DEGREE, *S.ADDITIONS, STANDARDISE, *SCORING),
    warnings=nothing,
)
