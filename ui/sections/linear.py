"""Controls of the logistic and softmax pages."""

import math

import streamlit as st

from analysis import settings as S
from analysis.linear.lessons import axes_model, cost_lesson, lesson_feature, theta_reach
from analysis.linear.odds import odds_story, plain_terms
from analysis.models import linear_of
from analysis.settings.kinds import Changes
from analysis.study import Study
from data.schema import Schema
from text.numbers import round_step
from ui.controls import bound, control, controls, folded, menu, new_line, number_box, preset, slider
from ui.sections import shared
from ui.sections.dataset import reference_menu
from ui.sections.rows import row_picker
from ui.text import literal
from views.linear.coefficients import MOST_FORESTS
from views.linear.lessons import courses_of, goal_name, shown_step
from views.linear.multiclass import MOST_PANELS


def sliders(study: Study) -> None:
    controls(study.settings, S.LAM, S.MIX, S.DEGREE, S.STANDARDISE)
    if panel := folded("Set λ by C", "more", "Set the penalty as scikit-learn's C."):
        rows, lam = len(study.data.train), study.settings[S.LAM]
        c = float(f"{1 / (rows * lam):.10g}") if lam > 1e-30 else None
        binding = bound(
            "c", c, lambda new: {S.LAM: min(S.LAM.high, 1 / (rows * new)) if new else 0.0}
        )
        panel.number_input(
            "C = 1/(mλ)",
            0.0,
            value=c,
            format="%.6g",
            placeholder="∞",
            help="Smaller C is a stronger penalty.",
            **binding,
        )


def surface(study: Study) -> None:
    shared.axes(study)
    shared.threshold(study)
    if len(study.axes) == 2:
        control(study.settings, S.VIEW)


def coefficients(study: Study) -> None:
    control(study.settings, S.PER)
    data = study.data
    if len(data.classes) > 2:
        reference_menu(study, data.target, data.classes, data.reference, "Reference class")
    if len(data.classes) > MOST_FORESTS + 1:
        shared.class_menu(study)


def odds(study: Study) -> None:
    model = linear_of(study)
    story = odds_story(study.data, model, study.settings)
    control(study.settings, S.ODDS_SOURCE)
    if story.term is None:
        number_box(S.COEFFICIENT, story.change.coefficient, 130)
    else:
        menu(S.TERM, story.term, plain_terms(study.data, model), width=220)
    if not story.is_level:
        number_box(S.ODDS_STEP, story.change.step, 130, step=round_step(abs(story.change.step)))
    start = story.change.probability_before
    slider(S.START, start, min(0.01, start), max(0.99, start), 0.01, 180)
    for start in (0.1, 0.9):
        changes: Changes = {
            S.ODDS_SOURCE: "typed",
            S.COEFFICIENT: 0.8,
            S.ODDS_STEP: 1.0,
            S.START: start,
        }
        preset(f"0.8 from {start:.0%}", changes, "The textbook example.")


def level_menus(study: Study, schema: Schema) -> None:
    """For each category that a lesson gives one coefficient: the level that it is for."""
    for term in schema.terms:
        if term.group is not None and len(schema.groupings[term.feature].names) > 2:
            _level_menu(study, schema, term.feature, term.group)


def _level_menu(study: Study, schema: Schema, feature: int, current: int) -> None:
    column, levels = schema.features[feature].name, schema.groupings[feature].names
    names = [term.name for term in schema.indicators(feature)]
    others = [name for name in study.settings.names(S.LEVELS) if name not in names]

    def changes(level: str) -> Changes:
        return {S.LEVELS: (*others, names[levels.index(level)])}

    st.selectbox(
        literal(f"Level of {column}"),
        levels,
        current,
        width=150,
        help="This level is set against all the others.",
        **bound(f"level-{column}", levels[current], changes, levels),
    )


def one_feature(study: Study) -> None:
    names = study.data.feature_names
    menu(S.ALONG, names[lesson_feature(study)], names, width=190)
    level_menus(study, cost_lesson(study).schema)


def outlier(study: Study) -> None:
    one_feature(study)
    control(study.settings, S.OUTLIER, 260)


def thetas(study: Study) -> None:
    _, best = axes_model(study)
    names, own = ["intercept", *best.schema.names], S.THETAS[: best.theta.shape[1]]
    shared.two_features(study)
    level_menus(study, best.schema)
    if len(own) == 3:
        preset(
            "θ = (−3, 1, 1)",
            dict(zip(own, (-3.0, 1.0, 1.0), strict=True)),
            "The probability is ½ where x₁ + x₂ = 3.",
        )
    preset(
        f"The {goal_name(best)}",
        dict(zip(own, best.theta[0].tolist(), strict=True)),
        "The classes are separated, so no θ has the lowest cost."
        if best.remedy
        else "The θ with the lowest cost.",
    )
    preset("All zero", dict.fromkeys(own, 0.0), "Every probability is ½, and the cost is log 2.")
    with new_line():
        for setting, name, reach in zip(own, names, theta_reach(best), strict=True):
            value = study.settings[setting]
            reach = math.ceil(abs(value)) if abs(value) > reach else reach
            slider(
                setting,
                value,
                -reach,
                reach,
                round_step(reach / 50),
                label=f"{setting.label}: {name}",
            )


def descent(study: Study) -> None:
    control(study.settings, S.RATE, 240)
    control(study.settings, S.ITERATIONS, 240)
    if study.page.name == "logistic":
        number_box(S.STEP, shown_step(study), high=courses_of(study, "logistic")[0].steps)


def point(study: Study) -> None:
    shared.axes(study)
    row_picker(study)


def binary_models(study: Study) -> None:
    shared.axes(study)
    if len(study.data.classes) > MOST_PANELS:
        shared.class_menu(study)


def logits(study: Study) -> None:
    control(study.settings, S.LOGITS, 340)
