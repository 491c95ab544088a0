"""Controls of the Logistic, Softmax and Regularization pages."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from analysis import settings as S
from analysis.linear.lessons import axes_model, cost_lesson, lesson_feature, theta_reach
from analysis.linear.model import linear_of
from analysis.linear.odds import odds_story, plain_terms
from analysis.linear.path import marked_path
from analysis.settings.kinds import Changes
from analysis.study import Study
from core.linear.penalties import lambda_to_c
from data.errors import DataError
from data.schema import Schema
from text.message import Phrase, say, verbatim
from text.numbers import number, round_step
from views.common.controls import (
    FEATURE_WIDTH,
    axes,
    class_menu,
    reference_menu,
    threshold,
    two_features,
)
from views.common.rows import row_picker
from views.controls import (
    Bound,
    Button,
    Control,
    Later,
    Line,
    Menu,
    NumberBox,
    Popover,
    Slider,
    Stops,
    all_usual,
    bind,
    number_box,
    usual,
)
from views.linear.coefficients import MOST_FORESTS
from views.linear.lessons import courses_of, goal_name, shown_step
from views.linear.multiclass import MOST_PANELS
from views.linear.regularization import geometry_of, marker_stops, partner_of, validation_of


def penalty_sliders(study: Study) -> Iterator[Control]:
    yield from all_usual(study.settings, S.LINEAR)
    yield Popover(
        key="more",
        label=say("Set λ by C"),
        help=say("Set the penalty as scikit-learn's C."),
        content=lambda: [_c_box(study)],
    )


def _c_box(study: Study) -> NumberBox:
    rows, lam = len(study.data.train), study.settings[S.LAM]
    bound = Bound(
        key="c",
        label="C = 1/(mλ)",
        help=say("Smaller C is a stronger penalty."),
        value=float(f"{1 / (rows * lam):.10g}") if lam > 1e-30 else None,
        changes=lambda c: {S.LAM: min(S.LAM.high, 1 / (rows * c)) if c else 0.0},
    )
    return NumberBox(bound, low=0.0, high=None, step=0.01, if_empty="∞", digits=6)


def model(study: Study) -> Iterator[Control]:
    yield from axes(study)
    yield from threshold(study)
    if len(study.axes) == 2:
        yield usual(study.settings, S.VIEW)


def coefficients(study: Study) -> Iterator[Control]:
    data = study.data
    yield usual(study.settings, S.PER)
    if len(data.classes) > 2:
        label = say("Reference class")
        yield reference_menu(study, data.target, data.classes, data.reference, label)
    if len(data.classes) > MOST_FORESTS + 1:
        yield from class_menu(study)


def odds(study: Study) -> Iterator[Control]:
    model = linear_of(study)
    story = odds_story(study.data, model, study.settings)
    change = story.change
    yield usual(study.settings, S.ODDS_SOURCE)
    if story.term is None:
        yield number_box(S.COEFFICIENT, change.coefficient, 130)
    else:
        yield Menu(bind(S.TERM, story.term), plain_terms(study.data, model), width=220)
    if not story.is_level:
        yield number_box(S.ODDS_STEP, change.step, 130, step=round_step(abs(change.step)))
    start = change.probability_before
    low, high = min(0.01, start), max(0.99, start)
    yield Slider(bind(S.START, start), low=low, high=high, step=0.01, width=180)
    textbook: Changes = {S.ODDS_SOURCE: "typed", S.COEFFICIENT: 0.8, S.ODDS_STEP: 1.0}
    for start in (0.1, 0.9):
        label = say("0.8 from {start:.0%}", start=start)
        yield Button(label, {**textbook, S.START: start}, say("The textbook example."))


def level_menus(study: Study, schema: Schema) -> Iterator[Control]:
    """For each category that a lesson gives one coefficient: the level that it is for."""
    for term in schema.terms:
        if term.group is not None and len(schema.groupings[term.feature].names) > 2:
            yield _level_menu(study, schema, term.feature, term.group)


def _level_menu(study: Study, schema: Schema, feature: int, current: int) -> Menu:
    column, levels = schema.features[feature].name, schema.groupings[feature].names
    names = [term.name for term in schema.indicators(feature)]
    others = [name for name in study.settings.names(S.LEVELS) if name not in names]
    bound = Bound(
        key=f"level-{column}",
        label=say("Level of {column}", column=column),
        help=say("This level is set against all the others."),
        value=levels[current],
        changes=lambda level: {S.LEVELS: (*others, names[levels.index(level)])},
    )
    return Menu(bound, levels, width=150)


def one_feature(study: Study) -> Iterator[Control]:
    names = study.data.feature_names
    yield Menu(bind(S.ALONG, names[lesson_feature(study)]), names, width=FEATURE_WIDTH)
    yield from level_menus(study, cost_lesson(study).schema)


def outlier(study: Study) -> Iterator[Control]:
    yield from one_feature(study)
    yield usual(study.settings, S.OUTLIER, 260)


def thetas(study: Study) -> Iterator[Control]:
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


def steps(study: Study) -> Iterator[Control]:
    yield usual(study.settings, S.RATE, 240)
    yield usual(study.settings, S.ITERATIONS, 240)


def descent(study: Study) -> Iterator[Control]:
    yield from steps(study)
    yield number_box(S.STEP, shown_step(study), high=courses_of(study, "logistic")[0].steps)


def point(study: Study) -> Iterator[Control]:
    yield from axes(study)
    yield from row_picker(study)


def binary_models(study: Study) -> Iterator[Control]:
    yield from axes(study)
    if len(study.data.classes) > MOST_PANELS:
        yield from class_menu(study)


def logits(study: Study) -> Iterator[Control]:
    yield usual(study.settings, S.LOGITS, 340)


def path_sliders(study: Study) -> Iterator[Control]:
    yield usual(study.settings, S.L1_RATIO)
    yield Later(partial(_marker, study))
    yield from all_usual(study.settings, (S.DEGREE, S.NOISE_COLUMNS, S.STANDARDISE))


def _marker(study: Study) -> Iterator[Control]:
    with suppress(DataError):  # the open tab will give the reason
        lams, marker = marker_stops(study)
        rows, as_c = len(study.data.train), study.settings[S.SCALE] == "c"
        yield Stops(
            bind(S.MARKER, marker, say("C marker") if as_c else ""),
            lams,
            lambda lam: number(lambda_to_c(lam, rows) if as_c else lam, 3),
        )


def path(study: Study) -> Iterator[Control]:
    yield usual(study.settings, S.SCALE)
    yield from class_menu(study)


def at_marker(study: Study) -> Iterator[Control]:
    yield from axes(study)
    yield from path(study)


def folds(study: Study) -> Iterator[Control]:
    yield usual(study.settings, S.SCALE)
    yield usual(study.settings, S.FOLDS, 200)


def budget(study: Study) -> Iterator[Control]:
    names, first = study.data.feature_names, study.settings[S.X]
    if len(names) > 1:
        others = [name for name in names if name != first]
        yield Menu(bind(S.X, first), study.whole.feature_names, width=FEATURE_WIDTH)
        yield Menu(bind(S.PARTNER, names[partner_of(study)]), others, width=FEATURE_WIDTH)
    found, budget = geometry_of(study), S.BUDGET
    yield from level_menus(study, found.schema)
    bound = bind(budget, found.share)
    yield Slider(bound, low=budget.low, high=budget.high, step=budget.step, width=240)


def take_to_model_page(study: Study) -> Iterator[Control]:
    found, (path, _) = validation_of(study), marked_path(study)
    page = "logistic" if len(study.data.classes) == 2 else "multiclass"
    choices = {
        say("Use the best λ on the model page"): found.best,
        say("Use the one-standard-error λ on the model page"): found.one_standard_error,
    }
    for label, index in choices.items():
        lam = min(float(path.lams[index]), S.LAM.high)
        changes: Changes = {S.LAM: lam, S.MIX: study.settings[S.L1_RATIO]}
        yield Button(label, changes, say("Opens it with this data and penalty."), opens=page)
    yield Button(
        say("Move the marker to the best λ"),
        {S.MARKER: float(path.lams[found.best])},
        say("The other tabs then show that model."),
    )
