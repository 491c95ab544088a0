"""Learning logistic regression: the sigmoid, θ by hand, the cost and its descent."""

from collections.abc import Iterator

import numpy as np

from analysis import settings as S
from analysis.common.evaluation import scores
from analysis.common.surface import COARSE, misclassified, plane_of, surface
from analysis.linear.descent import (
    Course,
    Landscape,
    courses,
    descent_landscape,
    frame_steps,
    surfaces_along,
)
from analysis.linear.lessons import axes_model, cost_lesson, level_notes, line_lesson, one_quantity
from analysis.linear.matrix import LinearOptions
from analysis.linear.model import LinearModel, Method, linear_of
from analysis.study import Study
from figures.common.bars import bar_figure
from figures.common.surface import boundary, surface_figure
from figures.linear.costs import descent_figure, landscape_figure
from figures.linear.lessons import (
    branches_figure,
    sigmoid_figure,
    slice_figures,
    straight_line_figure,
)
from figures.theme import ACCENT, MUTED, line
from text.lists import listed, quoted
from text.numbers import number, percent
from text.table import Cell, TextTable
from views.blocks import Block, Charts, Folded, Player, Words
from views.common.surface import caption_of
from views.linear.boundary import boundary_sentence


def why_a_sigmoid(study: Study) -> list[Block]:
    lesson = line_lesson(study)
    formula = [
        Words("σ(z) = 1 / (1 + exp(−z));  σ′(z) = σ(z)·(1 − σ(z))", "formula"),
        Words(
            "The slope is greatest at z = 0, where it is ¼. Far from 0 the curve is flat, so a far"
            " row on the correct side hardly pulls on it."
        ),
    ]
    scope = (
        f"Both are fitted to {quoted(lesson.name)} alone, with no penalty and every training row"
        " counting the same; at most 300 are drawn."
    )
    return [
        Charts([straight_line_figure(study.data, lesson), sigmoid_figure()]),
        Words(lesson.sentence, "lead"),
        Words(" ".join([scope, *level_notes(lesson.schema)]), "small"),
        Folded("The formula", formula),
    ]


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


def cost(study: Study) -> list[Block]:
    data, cut = study.data, cost_lesson(study)
    notes = level_notes(cut.schema)
    formula = "J(θ) = mean of −y·log h − (1 − y)·log(1 − h)"
    if study.settings[S.BALANCE]:
        formula = "J(θ) = mean of w·(−y·log h − (1 − y)·log(1 − h))"
        notes.append(
            "The classes are balanced, so each row has the weight w = m / (2 × the rows of its"
            " class). The log loss on other tabs counts every row the same."
        )
    return [
        Charts([branches_figure(data), *slice_figures(cut)], narrowest=300),
        Words(
            "A row costs −log of the probability given to its own class. Averaged, that is one"
            " bowl, so descent cannot get stuck. Squared error through the sigmoid flattens out on"
            " both sides, and there descent barely moves."
        ),
        Words(" ".join(notes), "small"),
        Words("Three names for one quantity", "heading"),
        Words(
            "Whatever raises the likelihood raises its logarithm and lowers the cross-entropy, so"
            " all three have the same optimum."
        ),
        one_quantity(data, linear_of(study)),
        Folded(
            "The formula",
            [
                Words(formula, "formula"),
                Words(
                    "The slices hold the intercept at 0, have no penalty, and use at most 5,000"
                    " training rows.",
                    "small",
                ),
            ],
        ),
    ]


def courses_of(study: Study, method: Method) -> list[Course]:
    settings = study.settings
    return courses(
        study.data, LinearOptions.of(settings), method, settings[S.RATE], settings[S.ITERATIONS]
    )


def shown_step(study: Study) -> int:
    last, wanted = courses_of(study, "logistic")[0].steps, study.settings[S.STEP]
    return last if wanted is None else min(wanted, last)


def advice(course: Course, name: str = "") -> Words:
    return Words(
        f"{name} {course.advice}".strip(), "warning" if course.verdict == "diverged" else "plain"
    )


def descent(study: Study) -> list[Block]:
    data, course, step = study.data, courses_of(study, "logistic")[0], shown_step(study)
    steps, plane = frame_steps(course.steps, step), plane_of(data, study.axes, COARSE)
    surfaces = surfaces_along(data, plane, course, steps)
    landscape = descent_landscape(data, course, study.axes)
    figures = [
        surface_figure(
            plane,
            surfaces[-1],
            study.threshold,
            "The boundary",
            frames=surfaces,
            height=400,
            key=False,
        ),
        descent_figure([("cost", ACCENT, course)], "The cost", steps),
        landscape_figure(landscape, course, steps),
    ]
    player = Player(S.STEP, steps, step, [course.caption(each) for each in steps])
    return [
        Charts(figures, player=player, narrowest=300),
        advice(course),
        Words(f"The update that leads to step {max(step, 1):,}", "heading"),
        Words(course.rule, "formula"),
        course.update(step),
        Words(" ".join([*_descent_notes(course, landscape), str(caption_of(plane))]), "small"),
    ]


def _descent_notes(course: Course, landscape: Landscape) -> Iterator[str]:
    if course.options.standardise:
        yield "θ is for standardised features."
    else:
        yield "θ is in the file's units."
    if course.options.balance:
        yield "The classes are balanced: in the cost and its gradient each row has a weight w."
    if course.options.lam:
        yield "The penalty spares the intercept."
    if len(course.names) > 2 and course.best_theta is None:
        yield (
            "The contours hold the other parameters where the run ends, so the path need not cross"
            " them squarely."
        )
    elif len(course.names) > 2:
        yield (
            "The contours hold the other parameters at their best values, so the path need not"
            " cross them squarely."
        )
    if landscape.sampled:
        yield "The contours are computed from a sample of the rows."
