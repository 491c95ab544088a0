"""The Descent tab: step by step for two classes, and softmax beside one-vs-rest for more."""

from collections.abc import Iterator, Sequence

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
from logitlab.features.linear.settings import ITERATIONS, RATE, STEP
from logitlab.features.surface.surface_figure import surface_figure
from logitlab.features.surface.surface_view import surface_caption
from logitlab.kit import settings as S
from logitlab.kit.blocks import THREE_ABREAST, Block, Charts, Player, Words, method_fold
from logitlab.kit.charts.theme import ACCENT, class_colour
from logitlab.kit.controls import Control, all_usual, number_box
from logitlab.kit.page import Tab, controls_of, models_of
from logitlab.kit.plane import COARSE, plane_of
from logitlab.kit.study import Study
from logitlab.text.formula import Formula, bracketed, formula
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import number, tidied
from logitlab.text.table import Cell, TextTable


def _step_controls(study: Study) -> Iterator[Control]:
    yield from all_usual(study.settings, (RATE, ITERATIONS))
    yield number_box(STEP, shown_step(study), high=run_of(study, "logistic").steps)


def _logistic_view(study: Study) -> list[Block]:
    data, run, step = study.data, run_of(study, "logistic"), shown_step(study)
    steps, plane = frame_steps(run.steps, step), plane_of(data, study.axes, COARSE)
    surfaces = surfaces_along(data, plane, run, steps)
    landscape = descent_landscape(data, run, study.axes)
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
        descent_figure([CostCurve(say("cost"), ACCENT, run)], say("The cost"), steps),
        landscape_figure(landscape, run, steps),
    ]
    player = Player(STEP, steps, step, [_caption(run, each) for each in steps])
    scale = say("The predictors are standardised here, so θ is not in the original units.")
    return [
        Charts(figures, player=player, narrowest=THREE_ABREAST),
        _advice(run),
        Words(say("The update that leads to step {step:,}", step=max(step, 1)), "heading"),
        Words(_update_rule(run), "formula"),
        _update_table(run, max(step, 1)),
        Words(scale if run.options.standardise else NOTHING, "small"),
        *method_fold(*_descent_notes(run, landscape), surface_caption(plane)),
    ]


def _descent_notes(run: DescentRun, landscape: Landscape) -> Iterator[Message]:
    if run.weighted:
        yield say("w is a row's weight, from sampling weights or class balancing.")
    if run.options.lam:
        yield say("The intercept is never penalised.")
    if len(run.terms) > 1:
        yield say(
            "The contours vary two parameters and hold the others fixed, so the path need not"
            " cross them at right angles."
        )
    if landscape.sampled:
        yield say("The contours are computed from a sample of the rows.")


def _multiclass_view(study: Study) -> list[Block]:
    data = study.data
    softmax, one_vs_rest = run_of(study, "softmax"), runs_of(study, "one-vs-rest")
    curves = [
        CostCurve(name, class_colour(number), run)
        for name, number, run in zip(data.titles, data.class_numbers, one_vs_rest, strict=True)
    ]
    heights = say(
        "The two charts' heights are not comparable: with K classes, softmax starts at log K and"
        " each binary model at log 2."
    )
    lead = say(
        "Softmax has one cost, which goes from {first} to {last} by step {step:,}; one-vs-rest has"
        " a cost for each class.",
        first=number(softmax.descent.costs[0]),
        last=number(softmax.descent.costs[-1]),
        step=softmax.steps,
    )
    figures = [
        descent_figure([CostCurve(say("cost"), ACCENT, softmax)], say("Softmax: one cost")),
        descent_figure(curves, say("One-vs-rest: a cost for each class")),
    ]
    return [
        Words(lead, "lead"),
        Charts(figures),
        _advice(softmax, say("Softmax.")),
        _one_vs_rest_advice(curves),
        Words(heights if len(data.classes) > 2 else NOTHING, "small"),
    ]


def _caption(run: DescentRun, step: int) -> Message:
    cost = number(run.descent.costs[step])
    if run.options.lam:
        return say("At step {step:,} the cost is {cost}, penalty included.", step=step, cost=cost)
    return say("At step {step:,} the cost is {cost}.", step=step, cost=cost)


def _update_rule(run: DescentRun) -> Message:
    name = say("gradient")
    gradient = formula("1 / m Σ (h − y)·xⱼ")
    if run.weighted:
        gradient = formula("1 / m Σ w·(h − y)·xⱼ")
    if run.options.lam and run.options.mix < 1:
        gradient = formula("{loss} + λ(1 − a)·θⱼ", loss=gradient)
    return say(
        "{update}, for all j at once, where {gradient}",
        update=formula("θⱼ ← θⱼ − α × {name}", name=name),
        gradient=formula("{name} = {gradient}", name=name, gradient=gradient),
    )


def _update_arithmetic(before: float, rate: float, gradient: float) -> Formula:
    return formula(
        "{before} − {rate} × {gradient}",
        before=number(before),
        rate=number(rate),
        gradient=bracketed(number(gradient)),
    )


def _update_table(run: DescentRun, step: int) -> TextTable:
    update = run.update(step)
    header = [
        say("Term"),
        say("θ at step {step:,}", step=step - 1),
        say("Gradient"),
        say("θ − α × gradient"),
    ]
    columns = (map(tidied, each) for each in (update.before, update.gradient, update.moved))
    rows: list[list[Cell]] = [
        [name, before, gradient, _update_arithmetic(before, run.rate, gradient), moved]
        for name, before, gradient, moved in zip(parameter_names(run.terms), *columns, strict=True)
    ]
    if run.options.lam and run.options.mix:
        header += [say("Result"), say("θ at step {step:,}, soft-thresholded", step=step)]
        rows = [[*row, tidied(after)] for row, after in zip(rows, update.after, strict=True)]
    else:
        header.append(say("θ at step {step:,}", step=step))
    return TextTable(header, rows)


def _one_vs_rest_advice(curves: Sequence[CostCurve]) -> Words:
    unfinished = [each for each in curves if each.run.verdict != "converged"]
    if not unfinished:
        return Words(say("One-vs-rest: all {models} models have converged.", models=len(curves)))
    worst = max(unfinished, key=lambda each: (each.run.verdict == "diverged", each.run.gap))
    opening = say(
        "In one-vs-rest, the model for {name} is furthest from converging.",
        name=quoted(worst.name),
    )
    return _advice(worst.run, opening)


def _advice(run: DescentRun, opening: Message = NOTHING) -> Words:
    """The verdict on the whole run, whichever step is shown."""
    said = sentences(opening, *_verdict(run))
    return Words(said, "warning" if run.verdict == "diverged" else "plain")


def _verdict(run: DescentRun) -> Iterator[Message]:
    # Four decimals, since descent counts as converged within 0.0001.
    cost, lowest = (number(round(each, 4), 5) for each in (run.descent.costs[-1], run.lowest_cost))
    if run.verdict == "converged":
        yield say(
            "Converged: from step {step:,} the cost is within {tolerance:g} of its minimum,"
            " {lowest}.",
            step=run.converged_from,
            tolerance=CLOSE_ENOUGH,
            lowest=lowest,
        )
        return
    if run.verdict == "separated":
        yield say(
            "No optimum: the classes are separated, so θ keeps growing while the cost approaches"
            " {lowest}. Add a penalty λ.",
            lowest=lowest,
        )
        return
    ending = {"step": run.steps, "cost": cost, "lowest": lowest}
    if run.verdict == "diverged":
        yield say(
            "Diverged: the steps overshoot, so at step {step:,} the cost is {cost}, and its"
            " minimum is {lowest}. Lower the learning rate.",
            **ending,
        )
    else:
        yield say(
            "Not converged yet: at step {step:,} the cost is {cost}, and its minimum is {lowest}."
            " Raise the iterations or the learning rate.",
            **ending,
        )
    if not run.options.standardise:
        yield say("Or switch on Standardise.")


def _descent_warnings(study: Study) -> list[Message]:
    """A warning if the fit that gives the lowest cost did not converge, separation aside."""
    failed = any(not (each.model.converged or each.model.remedy) for each in models_of(study))
    return [NOT_CONVERGED] if failed else []


LOGISTIC_DESCENT_TAB = Tab[Study](
    label=say("Descent"),
    view=_logistic_view,
    controls=_step_controls,
    settings=(RATE, ITERATIONS, STEP),
    warnings=_descent_warnings,
)


MULTICLASS_DESCENT_TAB = Tab[Study](
    label=say("Descent"),
    view=_multiclass_view,
    controls=controls_of(RATE, ITERATIONS),
    settings=(RATE, ITERATIONS),
    ignores=(S.THRESHOLD,),
    warnings=_descent_warnings,
)
