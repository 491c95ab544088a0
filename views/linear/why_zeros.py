"""Why lasso gives zeros: a diamond beside a circle."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.linear.budget import (
    LEAST_LAM,
    Geometry,
    geometry_of,
    partner_of,
)
from analysis.study import Study
from figures.linear.costs import free_name, geometry_figures
from text.lists import listed, quoted
from text.numbers import number
from text.table import TextTable
from views.blocks import Block, Charts, Words
from views.common.controls import (
    FEATURE_WIDTH,
)
from views.controls import (
    Control,
    Menu,
    Slider,
    bind,
)
from views.linear.levels import level_menus, level_notes


def budget_controls(study: Study) -> Iterator[Control]:
    names, first = study.data.feature_names, study.settings[S.X]
    if len(names) > 1:
        others = [name for name in names if name != first]
        yield Menu(bind(S.X, first), study.whole.feature_names, width=FEATURE_WIDTH)
        yield Menu(bind(S.PARTNER, names[partner_of(study)]), others, width=FEATURE_WIDTH)
    found, budget = geometry_of(study), S.BUDGET
    yield from level_menus(study, found.schema)
    bound = bind(budget, found.share)
    yield Slider(bound, low=budget.low, high=budget.high, step=budget.step, width=240)


def why_zeros(study: Study) -> list[Block]:
    found = geometry_of(study)
    sentences = [
        "A penalty is a budget for the coefficients, and the best fit lies where a cost contour"
        " just touches it.",
        _lasso_outcome(found),
    ]
    if not found.ridge.binding:
        sentences.append("The star lies within the circle, so ridge changes nothing.")
    return [
        Charts(geometry_figures(found)),
        Words(" ".join(sentences), "lead"),
        TextTable(
            ["", *found.landscape.names],
            [
                [free_name(found).capitalize(), *found.free],
                ["Lasso", *found.lasso.coef],
                ["Ridge", *found.ridge.coef],
            ],
        ),
        Words(" ".join(_geometry_notes(study, found)), "small"),
    ]


def _lasso_outcome(found: Geometry) -> str:
    zeros = [name for name, b in zip(found.landscape.names, found.lasso.coef, strict=True) if not b]
    if len(zeros) == 2:
        return "Neither feature helps, so both are zero."
    if not found.lasso.binding:
        return "Here the budget is enough for the best fit, so lasso changes nothing."
    if zeros:
        return (
            f"Here it touches a corner of the diamond, so {quoted(zeros[0])} is exactly zero. The"
            " circle has no corner to catch it."
        )
    return (
        "Here it touches a side of the diamond, so both stay. Lower the budget and the contact"
        " slides towards a corner."
    )


def _geometry_notes(study: Study, found: Geometry) -> Iterator[str]:
    yield (
        f"A model of {quoted(study.data.against_rest.titles[1])} from"
        f" {listed(found.landscape.names)} alone, standardised, with every row counting the same."
    )
    yield from level_notes(found.schema)
    if found.landscape.sampled:
        yield "It is fitted to a sample of the training rows."
    if found.separated:
        yield (
            "They separate the classes, so a fit with no penalty does not exist; a ridge of"
            f" λ = {number(LEAST_LAM)} stands in for it."
        )
    yield "Lasso's budget limits |β₁| + |β₂|, and ridge's the length of β."
