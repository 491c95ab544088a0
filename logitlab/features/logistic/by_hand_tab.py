"""The “θ by hand” tab: coefficients set with sliders, beside those with the lowest cost."""

import math
from collections.abc import Iterator

import numpy as np

from logitlab.features.evaluation.scores import score
from logitlab.features.linear.estimates_view import model_warnings, parameter_names
from logitlab.features.linear.model import LinearModel
from logitlab.features.linear.settings import LEVELS, LINEAR, THETAS
from logitlab.features.linear.small_models import axes_model, theta_limits, with_slider_theta
from logitlab.features.linear.terms_view import level_menus, small_model_blocks
from logitlab.features.logistic.model_tab import boundary_sentence
from logitlab.features.logistic.sigmoid_figure import MOST_ODDS, labelled_bars
from logitlab.features.logistic.sigmoid_tab import logit_formula
from logitlab.features.surface.controls_view import axis_menus
from logitlab.features.surface.surface_figure import boundary, curve, surface_figure
from logitlab.features.surface.surface_view import surface_caption
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Charts, Folded, Words
from logitlab.kit.charts.bars import bar_figure
from logitlab.kit.charts.figure import Figure, Trace
from logitlab.kit.charts.labels import plain
from logitlab.kit.charts.theme import ACCENT, MUTED, axis, figure
from logitlab.kit.controls import Button, Control, Slider, bind
from logitlab.kit.page import Tab
from logitlab.kit.plane import Plane, misclassified, plane_of, surface
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.text.formula import formula
from logitlab.text.lists import quoted
from logitlab.text.message import Message, as_figure, say, sentences, verbatim
from logitlab.text.numbers import number, percent, ratio, round_step
from logitlab.text.table import Cell, TextTable

# By remedy, in a sentence and as a title. Separated classes have no optimum, so a remedy stands in.
BEST_FIT_NAMES = {
    None: (say("optimum"), say("Optimum")),
    "firth": (say("Firth estimate"), say("Firth estimate")),
    "ridge": (say("light ridge"), say("Light ridge")),
}


def _controls(study: Study) -> Iterator[Control]:
    _, best = axes_model(study)
    thetas = THETAS[: best.theta.shape[1]]
    yield from axis_menus(study)
    yield from level_menus(study, best.schema)
    if len(thetas) == 3:
        textbook: Changes = dict(zip(thetas, (-3.0, 1.0, 1.0), strict=True))
        yield Button("θ = (−3, 1, 1)", textbook, say("The probability is ½ where x₁ + x₂ = 3."))
    _, title = BEST_FIT_NAMES[best.remedy]
    why = say("The θ with the lowest cost.")
    if best.remedy:
        why = say("The classes are separated, so no θ has the lowest cost.")
    lowest: Changes = dict(zip(thetas, best.theta[0].tolist(), strict=True))
    yield Button(title, lowest, why)
    zeros: Changes = dict.fromkeys(thetas, 0.0)
    yield Button(say("All zero"), zeros, say("Every probability is ½, and the cost is log 2."))
    names = parameter_names(best.schema.names)
    for setting, name, limit in zip(thetas, names, theta_limits(best), strict=True):
        value = study.settings[setting]
        limit = math.ceil(abs(value)) if abs(value) > limit else limit
        bound = bind(setting, value, verbatim("{θ}: {term}", θ=setting.label, term=name))
        yield Slider(bound, low=-limit, high=limit, step=round_step(limit / 50))


def _view(study: Study) -> list[Block]:
    data, best = axes_model(study)
    manual, threshold = with_slider_theta(study, best), study.threshold
    name, title = BEST_FIT_NAMES[best.remedy]
    plane = plane_of(data, tuple(range(len(study.axes))))
    picture = surface_figure(
        plane,
        surface(plane, manual),
        threshold,
        wrong=misclassified(data, plane, manual, threshold),
        extras=[_best_fit_trace(plane, best, threshold, name)],
    )
    cost, lowest = (score(data, each, "training", threshold).log_loss for each in (manual, best))
    costs = bar_figure(
        [say("your θ"), name],
        [cost, lowest],
        say("Cost J"),
        say("Parameters"),
        say("Lower is better"),
        [MUTED, ACCENT],
    )
    comparison = say(
        "The cost is {cost}, against {lowest} for the {best}.",
        cost=number(cost),
        lowest=number(lowest),
        best=name,
    )
    return [
        Words(sentences(boundary_sentence(manual, plane, threshold), comparison), "lead"),
        Charts([picture, costs]),
        _theta_table(data, manual, best, threshold, title),
        Folded(say("What your θ does to the odds"), _odds_blocks(manual)),
        *small_model_blocks(best.schema, surface_caption(plane)),
    ]


def _odds_blocks(manual: LinearModel) -> list[Block]:
    intercept, *weights = manual.theta[0].tolist()
    terms = list(zip(weights, manual.schema.names, strict=True))
    rows: list[list[Cell]] = [
        [
            name,
            weight,
            as_figure(formula("e^{power} = {value}", power=number(weight), value=ratio(weight))),
        ]
        for weight, name in terms
    ]
    header = [say("One more unit of"), say("Adds to the logit"), say("Multiplies the odds by")]
    said = (
        say(
            "One more unit of {name} multiplies the odds by {times}.",
            name=quoted(name),
            times=ratio(weight),
        )
        for weight, name in terms
    )
    return [
        Words(sentences(*said)),
        Charts([_odds_multiples_figure(manual)]),
        Words(logit_formula(intercept, terms), "formula"),
        TextTable(header, rows),
    ]


def _odds_multiples_figure(manual: LinearModel) -> Figure:
    """What each further unit of a term does to the odds."""
    units = np.arange(4)
    traces = []
    terms = zip(manual.theta[0, 1:], manual.schema.terms, (ACCENT, MUTED), strict=False)
    for weight, term, colour in terms:
        logs = weight * (units if term.group is None else units[:2])  # an indicator ends at 1
        heights = np.exp(np.minimum(logs, np.log(MOST_ODDS))).tolist()
        texts = [f"× {plain(ratio(each))}" for each in logs]
        traces.append(labelled_bars(heights, texts, term.name, colour))
    across = axis(say("Units added"), tickvals=units.tolist(), showgrid=False)
    title = say("Each unit multiplies the odds again")
    return figure(traces, across, say("Odds, relative to the start"), title, height=360)


def _theta_table(
    data: Dataset, manual: LinearModel, best: LinearModel, threshold: float, title: Message
) -> TextTable:
    names = [
        verbatim("{θ} ({term})", θ=each.label, term=name)
        for each, name in zip(THETAS, parameter_names(best.schema.names), strict=False)
    ]

    def row(name: Message, model: LinearModel) -> list[Cell]:
        found = score(data, model, "training", threshold)
        return [name, *model.theta[0], found.log_loss, percent(found.accuracy.value)]

    rows = [row(say("Your θ"), manual), row(title, best)]
    return TextTable(["", *names, say("Cost J"), say("Training accuracy")], rows)


def _best_fit_trace(plane: Plane, best: LinearModel, threshold: float, name: Message) -> Trace:
    probabilities = surface(plane, best)
    if len(plane.axes) == 2:
        return boundary(plane, probabilities, threshold, name, colour=ACCENT, dash="dash")
    return curve(plane, probabilities[:, 1], name, colour=ACCENT, dash="dash")


BY_HAND_TAB = Tab[Study](
    label=say("θ by hand"),
    view=_view,
    controls=_controls,
    settings=(*THETAS, LEVELS),
    ignores=(*LINEAR, S.BALANCE),
    warnings=lambda study: model_warnings(axes_model(study)[1]),
)
