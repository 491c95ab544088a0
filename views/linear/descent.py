"""Gradient descent, step by step for two classes and side by side for more."""

from collections.abc import Iterator, Mapping

from analysis import settings as S
from analysis.common.surface import COARSE, plane_of
from analysis.linear.descent import (
    Course,
    courses_of,
    frame_steps,
    shown_step,
    surfaces_along,
)
from analysis.linear.landscape import Landscape, descent_landscape
from analysis.study import Study
from figures.common.surface import surface_figure
from figures.linear.costs import descent_figure, landscape_figure
from figures.theme import ACCENT, class_colour
from text.lists import quoted
from views.blocks import Block, Charts, Player, Words
from views.common.surface import caption_of
from views.controls import (
    Control,
    number_box,
    usual,
)


def step_sliders(study: Study) -> Iterator[Control]:
    yield usual(study.settings, S.RATE, 240)
    yield usual(study.settings, S.ITERATIONS, 240)


def descent_controls(study: Study) -> Iterator[Control]:
    yield from step_sliders(study)
    yield number_box(S.STEP, shown_step(study), high=courses_of(study, "logistic")[0].steps)


def logistic_descent(study: Study) -> list[Block]:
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


def multiclass_descent(study: Study) -> list[Block]:
    data = study.data
    together, apart = courses_of(study, "softmax")[0], courses_of(study, "one-vs-rest")
    named = [
        (name, class_colour(number), course)
        for name, number, course in zip(data.titles, data.class_numbers, apart, strict=True)
    ]
    heights = (
        "From θ = 0 softmax starts at log K and each binary model at log 2, so the heights of the"
        " two charts are not comparable."
    )
    return [
        Charts(
            [
                descent_figure([("cost", ACCENT, together)], "Softmax: one cost"),
                descent_figure(named, "One-vs-rest: a cost for each class"),
            ]
        ),
        advice(together, "Softmax."),
        _one_vs_rest_advice(dict(zip(data.titles, apart, strict=True))),
        Words(heights if len(data.classes) > 2 else "", "small"),
    ]


def _one_vs_rest_advice(courses: Mapping[str, Course]) -> Words:
    unfinished = {name: each for name, each in courses.items() if each.verdict != "converged"}
    if not unfinished:
        return Words(f"One-vs-rest: all {len(courses)} models have converged.")
    worst = max(
        unfinished, key=lambda name: (courses[name].verdict == "diverged", courses[name].gap)
    )
    return advice(
        courses[worst],
        f"One-vs-rest: {len(courses) - len(unfinished)} of {len(courses)} models have converged,"
        f" but not that of {quoted(worst)}.",
    )


def advice(course: Course, name: str = "") -> Words:
    return Words(
        f"{name} {course.advice}".strip(), "warning" if course.verdict == "diverged" else "plain"
    )
