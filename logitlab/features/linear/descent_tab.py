"""Gradient descent, step by step for two classes and side by side for more."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from core.linear.descent import CLOSE_ENOUGH
from logitlab.features.linear.descent import (
    DescentRun,
    Landscape,
    descent_landscape,
    frame_steps,
    run_of,
    runs_of,
    shown_step,
    surfaces_along,
)
from logitlab.features.linear.descent_figure import CostCurve, descent_figure, landscape_figure
from logitlab.features.linear.estimates_view import NOT_CONVERGED, parameter_names
from logitlab.features.linear.page_model_view import logistic_models, multiclass_models
from logitlab.features.linear.settings import ITERATIONS, RATE, STEP
from logitlab.features.surface.surface_figure import surface_figure
from logitlab.features.surface.surface_view import surface_caption
from logitlab.kit import settings as S
from logitlab.kit.blocks import THREE_ABREAST, Block, Charts, Player, Words
from logitlab.kit.charts.theme import ACCENT, class_colour
from logitlab.kit.controls import Control, number_box, usual
from logitlab.kit.page import LESSONS, Tab
from logitlab.kit.page_model import PageModel
from logitlab.kit.plane import COARSE, plane_of
from logitlab.kit.study import Study
from logitlab.text.formula import Formula, bracketed, formula
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import number
from logitlab.text.table import Cell, TextTable


def _descent_sliders(study: Study) -> Iterator[Control]:
    yield usual(study.settings, RATE)
    yield usual(study.settings, ITERATIONS)


def _step_controls(study: Study) -> Iterator[Control]:
    yield from _descent_sliders(study)
    yield number_box(STEP, shown_step(study), high=run_of(study, "logistic").steps)


def _logistic_view(study: Study) -> list[Block]:
    data, course, step = study.data, run_of(study, "logistic"), shown_step(study)
    steps, plane = frame_steps(course.steps, step), plane_of(data, study.axes, COARSE)
    surfaces = surfaces_along(data, plane, course, steps)
    landscape = descent_landscape(data, course, study.axes)
    figures = [
        surface_figure(
            plane,
            surfaces[-1],
            study.threshold,
            say("The boundary"),
            frames=surfaces,
            height=400,
            key=False,
        ),
        descent_figure([CostCurve(say("cost"), ACCENT, course)], say("The cost"), steps),
        landscape_figure(landscape, course, steps),
    ]
    player = Player(STEP, steps, step, [_caption(course, each) for each in steps])
    return [
        Charts(figures, player=player, narrowest=THREE_ABREAST),
        _advice(course),
        Words(say("The update that leads to step {step:,}", step=max(step, 1)), "heading"),
        Words(_update_rule(course), "formula"),
        _update_table(course, max(step, 1)),
        Words(_cost_change(course, max(step, 1))),
        Words(sentences(*_descent_notes(course, landscape), surface_caption(plane)), "small"),
    ]


def _descent_notes(course: DescentRun, landscape: Landscape) -> Iterator[Message]:
    if course.options.standardise:
        yield say("θ is for standardised features.")
    else:
        yield say("θ is in the file's units.")
    if course.options.balance:
        yield say("The classes are balanced: in the cost and its gradient each row has a weight w.")
    elif course.weighted:
        yield say("In the cost and its gradient each row has its sampling weight w.")
    if course.options.lam:
        yield say("The penalty spares the intercept.")
    if len(course.terms) > 1 and course.best_theta is None:
        yield (
            say(
                "The contours hold the other parameters where the run ends, so the path need not"
                " cross them squarely."
            )
        )
    elif len(course.terms) > 1:
        yield (
            say(
                "The contours hold the other parameters at their best values, so the path need not"
                " cross them squarely."
            )
        )
    if landscape.sampled:
        yield say("The contours are computed from a sample of the rows.")


def _multiclass_view(study: Study) -> list[Block]:
    data = study.data
    together, apart = run_of(study, "softmax"), runs_of(study, "one-vs-rest")
    named = [
        CostCurve(name, class_colour(number), course)
        for name, number, course in zip(data.titles, data.class_numbers, apart, strict=True)
    ]
    heights = say(
        "From θ = 0 softmax starts at log K and each binary model at log 2, so the heights of the"
        " two charts are not comparable."
    )
    lead = say(
        "Softmax has one cost, which goes from {first} to {last} by step {step:,}; one-vs-rest has"
        " a cost for each class.",
        first=number(together.descent.costs[0]),
        last=number(together.descent.costs[-1]),
        step=together.steps,
    )
    return [
        Words(lead, "lead"),
        Charts(
            [
                descent_figure(
                    [CostCurve(say("cost"), ACCENT, together)], say("Softmax: one cost")
                ),
                descent_figure(named, say("One-vs-rest: a cost for each class")),
            ]
        ),
        _advice(together, say("Softmax.")),
        _one_vs_rest_advice(named),
        Words(heights if len(data.classes) > 2 else NOTHING, "small"),
    ]


def _caption(course: DescentRun, step: int) -> Message:
    cost = number(course.descent.costs[step])
    if course.options.lam:
        return say("At step {step:,} the cost is {cost}, penalty included.", step=step, cost=cost)
    return say("At step {step:,} the cost is {cost}.", step=step, cost=cost)


def _cost_change(course: DescentRun, step: int) -> Message:
    before, after = (number(course.descent.costs[each], 6) for each in (step - 1, step))
    return say("This update takes the cost from {before} to {after}.", before=before, after=after)


def _update_rule(course: DescentRun) -> Message:
    name = say("gradient")
    gradient = formula("1 / m Σ (h − y)·xⱼ")
    if course.weighted:
        gradient = formula("1 / m Σ w·(h − y)·xⱼ")
    if course.options.lam and course.options.mix < 1:
        gradient = formula("{loss} + λ(1 − a)·θⱼ", loss=gradient)
    return say(
        "{update}, for all j at once, where {gradient}",
        update=formula("θⱼ ← θⱼ − α × {name}", name=name),
        gradient=formula("{name} = {gradient}", name=name, gradient=gradient),
    )


def _update_arithmetic(before: float, rate: float, gradient: float) -> Formula:
    return formula(
        "{before} − {rate} × {gradient}",
        before=number(before, 6),
        rate=number(rate),
        gradient=bracketed(number(gradient, 6)),
    )


def _update_table(course: DescentRun, step: int) -> TextTable:
    update = course.update(step)
    header = [
        say("Term"),
        say("θ at step {step:,}", step=step - 1),
        say("Gradient"),
        say("θ − α × gradient"),
    ]
    rows: list[list[Cell]] = [
        [name, before, gradient, _update_arithmetic(before, course.rate, gradient), moved]
        for name, before, gradient, moved in zip(
            parameter_names(course.terms), update.before, update.gradient, update.moved, strict=True
        )
    ]
    if course.options.lam and course.options.mix:
        header += [say("Result"), say("θ at step {step:,}, soft-thresholded", step=step)]
        rows = [[*row, after] for row, after in zip(rows, update.after, strict=True)]
    else:
        header.append(say("θ at step {step:,}", step=step))
    return TextTable(header, rows, digits=6)


def _one_vs_rest_advice(curves: Sequence[CostCurve]) -> Words:
    models = len(curves)
    unfinished = [each for each in curves if each.course.verdict != "converged"]
    if not unfinished:
        return Words(say("One-vs-rest: all {models} models have converged.", models=models))
    worst = max(unfinished, key=lambda each: (each.course.verdict == "diverged", each.course.gap))
    done = models - len(unfinished)
    return _advice(
        worst.course,
        say(
            "One-vs-rest: {done} of {models} models have converged, but not that of {name}.",
            done=done,
            models=models,
            name=quoted(worst.name),
        ),
    )


def _advice(course: DescentRun, opening: Message = NOTHING) -> Words:
    """About the whole run, whichever step is shown."""
    return Words(
        sentences(opening, *_verdict(course)),
        "warning" if course.verdict == "diverged" else "plain",
    )


def _verdict(course: DescentRun) -> Iterator[Message]:
    cost, lowest = number(course.descent.costs[-1], 6), number(round(course.lowest_cost, 8), 6)
    step = course.steps
    if course.verdict == "converged":
        step = course.converged_from
        yield say(
            "Converged: from step {step:,} the cost is within {tolerance:g} of its lowest,"
            " {lowest}.",
            step=step,
            tolerance=CLOSE_ENOUGH,
            lowest=lowest,
        )
        return
    if course.verdict == "separated":
        yield say(
            "No optimum: the classes are separated, so the cost only nears {lowest} while θ grows"
            " without end. Add a penalty λ.",
            lowest=lowest,
        )
        return
    if course.verdict == "diverged":
        yield say(
            "Diverged: the steps overshoot, and the run ends at step {step:,} with a cost of"
            " {cost} instead of {lowest}. Lower the learning rate.",
            step=step,
            cost=cost,
            lowest=lowest,
        )
    else:
        yield say(
            "Still falling: the run ends at step {step:,} with a cost of {cost}, and could reach"
            " {lowest}. Take more steps or raise the learning rate.",
            step=step,
            cost=cost,
            lowest=lowest,
        )
    if not course.options.standardise:
        yield say("Or switch on Standardise.")


def _descent_warnings(
    models: Callable[[Study], list[PageModel[Any]]], study: Study
) -> list[Message]:
    """Descent gets no remedy for separation, but its lowest cost comes from the plain fit."""
    failed = any(not (each.model.converged or each.model.remedy) for each in models(study))
    return [NOT_CONVERGED] if failed else []


LOGISTIC_DESCENT_TAB = Tab[Study](
    label=say("Descent"),
    view=_logistic_view,
    controls=_step_controls,
    settings=(RATE, ITERATIONS, STEP),
    warnings=partial(_descent_warnings, logistic_models),
    group=LESSONS,
)


MULTICLASS_DESCENT_TAB = Tab[Study](
    label=say("Descent"),
    view=_multiclass_view,
    controls=_descent_sliders,
    settings=(RATE, ITERATIONS),
    ignores=(S.THRESHOLD,),
    warnings=partial(_descent_warnings, multiclass_models),
    group=LESSONS,
)
