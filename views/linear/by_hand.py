"""θ by hand, beside the θ with the lowest cost."""

import math
from collections.abc import Iterator

import numpy as np

from analysis import settings as S
from analysis.common.evaluation import scores
from analysis.common.surface import misclassified, plane_of, surface
from analysis.linear.lessons import axes_model, theta_reach
from analysis.linear.model import LinearModel
from analysis.settings.kinds import Changes
from analysis.study import Study
from figures.common.bars import bar_figure
from figures.common.surface import boundary, surface_figure
from figures.theme import ACCENT, MUTED, line
from text.lists import listed
from text.message import Phrase, say, verbatim
from text.numbers import number, percent, round_step
from text.table import Cell, TextTable
from views.blocks import Block, Charts, Words
from views.common.controls import (
    two_features,
)
from views.common.surface import caption_of
from views.controls import (
    Button,
    Control,
    Line,
    Slider,
    bind,
)
from views.linear.boundary import boundary_sentence
from views.linear.levels import level_menus, level_notes


def theta_controls(study: Study) -> Iterator[Control]:
    _, best = axes_model(study)
    own = S.THETAS[: best.theta.shape[1]]
    yield from two_features(study)
    yield from level_menus(study, best.schema)
    if len(own) == 3:
        textbook: Changes = dict(zip(own, (-3.0, 1.0, 1.0), strict=True))
        yield Button("θ = (−3, 1, 1)", textbook, say("The probability is ½ where x₁ + x₂ = 3."))
    why = say("The θ with the lowest cost.")
    if best.remedy:
        why = say("The classes are separated, so no θ has the lowest cost.")
    lowest: Changes = dict(zip(own, best.theta[0].tolist(), strict=True))
    yield Button(say("The {goal}", goal=goal_name(best)), lowest, why)
    zeros: Changes = dict.fromkeys(own, 0.0)
    yield Button(say("All zero"), zeros, say("Every probability is ½, and the cost is log 2."))
    names: list[Phrase] = [say("intercept"), *best.schema.names]
    sliders = []
    for setting, name, reach in zip(own, names, theta_reach(best), strict=True):
        value = study.settings[setting]
        reach = math.ceil(abs(value)) if abs(value) > reach else reach
        bound = bind(setting, value, verbatim("{θ}: {term}", θ=setting.label, term=name))
        sliders.append(Slider(bound, low=-reach, high=reach, step=round_step(reach / 50)))
    yield Line(sliders)


def goal_name(best: LinearModel) -> str:
    """Separated classes have no optimum, so something else stands in for it."""
    return {None: "optimum", "firth": "Firth estimate", "ridge": "light ridge"}[best.remedy]


def by_hand(study: Study) -> list[Block]:
    data, best = axes_model(study)
    own = best.with_theta(
        np.array([[study.settings[each] for each in S.THETAS[: best.theta.shape[1]]]])
    )
    axes, threshold = tuple(range(len(study.axes))), study.threshold
    plane = plane_of(data, axes)
    goal = goal_name(best)
    if len(axes) == 2:
        optimum = boundary(plane, surface(plane, best), threshold, goal, colour=ACCENT, dash="dash")
    else:
        optimum = line(
            plane.axes[0].positions, surface(plane, best)[:, 1], goal, ACCENT, dash="dash"
        )
    picture = surface_figure(
        plane,
        surface(plane, own),
        threshold,
        wrong=misclassified(data, plane, own, threshold),
        extras=[optimum],
    )
    ours, lowest = (scores(data, each, threshold)["training"] for each in (own, best))

    def row(name: str, model: LinearModel) -> list[Cell]:
        score = scores(data, model, threshold)["training"]
        return [name, *model.theta[0], f"{score.log_loss:.6f}", percent(score.accuracy.value)]

    names = [
        f"{each.label} ({name})"
        for each, name in zip(S.THETAS, ["intercept", *best.schema.names], strict=False)
    ]
    costs = bar_figure(
        ["your θ", goal],
        [ours.log_loss, lowest.log_loss],
        "Cost J",
        "Parameters",
        "Lower is better",
        [MUTED, ACCENT],
    )
    scope = (
        f"This model has only {listed(best.schema.names)}, in the file's units. Its cost has no"
        f" penalty, and each of the {len(data.train):,} training rows counts the same."
    )
    return [
        Charts([picture, costs]),
        Words(
            f"{boundary_sentence(own, plane, threshold)} The cost is"
            f" {number(ours.log_loss, 7)}, against {number(lowest.log_loss, 7)} for the {goal}.",
            "lead",
        ),
        TextTable(
            ["", *names, "Cost J", "Training accuracy"],
            [row("Your θ", own), row(goal.capitalize(), best)],
        ),
        Words(" ".join([scope, *level_notes(best.schema), str(caption_of(plane))]), "small"),
    ]
