"""The Coefficients tab: odds ratios as a forest plot and a table, for two classes or more."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from logitlab.features.linear.coefficients.cautions_view import (
    cautions,
    diagnostics_fold,
    p_statement,
    remedy_buttons,
    sensitivity_button,
)
from logitlab.features.linear.coefficients.contrasts import charted_ratios, joint_features
from logitlab.features.linear.coefficients.estimates import (
    MOST_PARAMETERS,
    Coefficient,
    Coefficients,
    NoErrorsReason,
    chosen_units,
    coefficients,
    column_units,
    in_units,
    reference_class,
)
from logitlab.features.linear.coefficients.forest_figure import LARGEST_LOG_RATIO, forest_figure
from logitlab.features.linear.coefficients.methods_view import imputed_columns
from logitlab.features.linear.coefficients.paper_table_view import log_odds_fold, paper_table
from logitlab.features.linear.coefficients.term_tests import term_tests
from logitlab.features.linear.estimates_view import parameter_names
from logitlab.features.linear.model import LinearModel, Method, linear_of
from logitlab.features.linear.penalty_view import penalty_words
from logitlab.features.linear.settings import PER
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Folded, Text, Words, split_after_first_row
from logitlab.kit.charts.bars import MOST_ROWS
from logitlab.kit.charts.theme import class_colour
from logitlab.kit.controls import Bound, Button, Control, Fold, Later, Menu, NumberBox, bind, usual
from logitlab.kit.menus import reference_menu
from logitlab.kit.page import Tab
from logitlab.kit.setting_types import HUGE, Changes
from logitlab.kit.study import Study
from logitlab.preparing.dataset import Dataset
from logitlab.text.formula import formula
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import NOTHING, Message, Phrase, say, say_count, sentences, verbatim
from logitlab.text.numbers import round_step
from logitlab.text.table import TextTable

NO_ERRORS: dict[NoErrorsReason, Message] = {
    "penalised": say(
        "Standard errors and p-values are not valid under a penalty, so they are not shown."
    ),
    "balanced": say(
        "Standard errors and p-values are not valid with balanced classes, so they are not shown."
    ),
    "too many": say(
        "Standard errors are not computed for more than {most:,} coefficients.",
        most=MOST_PARAMETERS,
    ),
    "nearly alike": say("The predictors are too collinear for standard errors to be computed."),
}
FORMULA_WORDS = {
    "ratio": say("odds ratio"),
    "estimate": say("estimate"),
    "step": say("step"),
    "error": say("standard error"),
    "interval": say("95% interval"),
    "deviance": say("deviance"),
    "null": say("null deviance"),
    "likelihood": say("log-likelihood"),
    "aic": say("AIC"),
    "coefficients": say("coefficients"),
    "pseudo_r2": say("pseudo-R²"),
}
FORMULAS = [
    Words(formula(template, **FORMULA_WORDS), "formula")
    for template in (
        "{ratio} = exp({estimate} × {step})",
        "z = {estimate} / {error}",
        "{interval} = exp(({estimate} ± 1.96 × {error}) × {step})",
        "{deviance} = −2 × {likelihood}",
        "{aic} = {deviance} + 2 × {coefficients}",
        "{pseudo_r2} = 1 − {deviance} / {null}",
    )
]
MOST_FORESTS = 4


def _unit_controls(study: Study) -> Iterator[Control]:
    if units := column_units(study.data, study.settings):
        yield Fold(
            key="units_fold",
            label=S.UNITS.label,
            help=say("The increase in each numeric predictor that its odds ratio refers to."),
            content=lambda: [_unit_box(study, column, unit) for column, unit in units.items()],
        )


def _unit_box(study: Study, column: str, unit: float) -> NumberBox:
    def changes(amount: float | None) -> Changes:
        others = (t for t in study.settings.names(S.UNITS) if t.rpartition("=")[0] != column)
        return {S.UNITS: (*others, f"{column}={amount:.10g}") if amount else tuple(others)}

    place = study.data.feature_names.index(column)
    feature = study.data.features[place]
    bound = Bound(
        key=f"unit_{place}",
        label=say("{column} (days)", column=column) if feature.is_date else feature.title,
        help=say(
            "The odds ratio is for an increase of this much. Empty the box for a round amount."
        ),
        value=unit,
        changes=changes,
    )
    return NumberBox(
        bound, low=1 / HUGE, high=HUGE, step=round_step(unit), if_empty=say("automatic")
    )


def _unused_units_note(study: Study) -> Iterator[Message]:
    in_force = column_units(study.data, study.settings)
    if unused := [name for name in chosen_units(study.settings) if name not in in_force]:
        yield say("The units chosen for {columns} do not apply here.", columns=listed(unused))


def _coefficient_blocks(study: Study, model: LinearModel) -> list[Block]:
    data = study.data
    every = coefficients(data, model)
    charted = every = replace(every, rows=in_units(every.rows, data, model, study.settings))
    reference, one_of = data.titles[reference_class(data, model)], NOTHING
    if len(every.labels) > MOST_FORESTS:
        charted = every.of_class(_charted_class(study))
        one_of = say(
            "The chart shows one of {count} comparisons with the reference class, {reference}; the"
            " table has them all.",
            count=len(every.labels),
            reference=quoted(reference),
        )
    drawn = {label: charted_ratios(data, model, charted, label) for label in charted.labels}
    warnings = list(cautions(data, model))
    forests = [
        forest_figure(
            drawn[label][:MOST_ROWS],
            class_colour(data.class_numbers[label]),
            say("{label} against {reference}", label=data.titles[label], reference=reference),
        )
        for label in charted.labels
    ]
    remarks = [
        *_imputation_note(data, model),
        *_contrast_notes(data, model),
        _errors_remark(model, charted),
    ]
    method = [
        *map(Words, model.schema.notes),
        *FORMULAS,
        *penalty_words(model, data.training_cases),
    ]
    lead = sentences(_reading_guide(data, charted, reference), _warnings_pointer(len(warnings)))
    return [
        Words(lead, "lead"),
        *split_after_first_row(forests, narrowest=440),
        *(Words(warning, "warning") for warning in warnings),
        Words(sentences(one_of, *remarks, *_unused_units_note(study))),
        Words(sentences(*_forest_notes(charted, drawn)), "small"),
        paper_table(study, model, every),
        log_odds_fold(data, model, charted),
        diagnostics_fold(data, model),
        Folded(say("How this is computed"), method),
    ]


def _charted_class(study: Study) -> int:
    """The chosen class, unless that is the reference, which has no odds ratios."""
    data, chosen = study.data, study.shown_class
    return (chosen + 1) % len(data.classes) if chosen == data.reference else chosen


def _warnings_pointer(warnings: int) -> Message:
    """A sentence that points to the warnings, which a tall forest plot pushes out of sight."""
    if not warnings:
        return NOTHING
    return say_count("See the warning below.", "See the {count} warnings below.", warnings)


def _reading_guide(data: Dataset, charted: Coefficients, reference: Phrase) -> Message:
    label = say("that class") if len(charted.labels) > 1 else quoted(data.titles[charted.labels[0]])
    return say(
        "An odds ratio above 1 means higher odds of {label} rather than {reference}, and one below"
        " 1 lower odds, with the other terms held fixed.",
        label=label,
        reference=quoted(reference),
    )


def _forest_notes(charted: Coefficients, drawn: dict[int, list[Coefficient]]) -> Iterator[Message]:
    if charted.no_errors:
        yield say("The chart is sorted by effect per standard deviation.")
    else:
        yield say("In the chart, the smallest p-values (Wald test) come first.")
    shown = (row for rows in drawn.values() for row in rows[:MOST_ROWS])
    ends = (end for row in shown for end in row.log_interval or [row.log_ratio])
    if any(abs(end) > LARGEST_LOG_RATIO for end in ends):
        yield say("Extreme ratios are drawn at the edge.")
    if any(len(rows) > MOST_ROWS for rows in drawn.values()):
        yield say("Only the top {most} terms are drawn.", most=MOST_ROWS)


def _imputation_note(data: Dataset, model: LinearModel) -> Iterator[Message]:
    if imputed := imputed_columns(data, model):
        yield say(
            "Missing values in {columns} are imputed, so the adjusted odds ratios include those"
            " rows.",
            columns=listed(imputed),
        )


def _contrast_notes(data: Dataset, model: LinearModel) -> Iterator[Message]:
    if not (names := [data.features[place].name for place in joint_features(model.schema)]):
        return
    yield say(
        "A predictor in a power, spline or interaction has no single odds ratio. The chart"
        " compares two of its values (for a number, its quartiles), with the other predictors at"
        " their median or most common category. Effects shows the whole curve."
    )
    tests = term_tests(data, model).by_name
    tested = [
        verbatim("{column} {p}", column=quoted(name), p=p_statement(tests[name].p))
        for name in names
        if name in tests
    ]
    if tested:
        yield say("Joint test of all its terms: {tests}.", tests=joined(tested))


def _errors_remark(model: LinearModel, charted: Coefficients) -> Message:
    if charted.no_errors:
        return NO_ERRORS[charted.no_errors]
    if model.remedy == "firth":
        return say(
            "For the predictors that cause the separation, the confidence intervals are only"
            " approximate."
        )
    return NOTHING


def _class_coefficients(data: Dataset, model: LinearModel) -> TextTable:
    rows = zip(parameter_names(model.schema.names), model.theta.T, strict=True)
    return TextTable([say("Term"), *data.classes], [[name, *row] for name, row in rows])


def _multiclass_view(study: Study) -> list[Block]:
    softmax, one_vs_rest = linear_of(study, "softmax"), linear_of(study, "one-vs-rest")
    softmax_note = say(
        "Adding one number to every class's logit changes nothing, so only differences between"
        " classes have meaning."
    )
    one_vs_rest_note = say(
        "Each column is a separate logistic regression: that class against all the others."
    )
    vectors: list[Text] = [
        Words(say("Softmax"), "heading"),
        Words(softmax_note, "small"),
        _class_coefficients(study.data, softmax),
        Words(say("One-vs-rest"), "heading"),
        Words(one_vs_rest_note, "small"),
        _class_coefficients(study.data, one_vs_rest),
    ]
    return [
        *_coefficient_blocks(study, softmax),
        Folded(say("Each class's own coefficients"), vectors),
    ]


def _controls(study: Study, method: Method | None = None) -> Iterator[Control]:
    data = study.data
    yield usual(study.settings, PER)
    if len(data.classes) > 2:
        label = say("Reference class")
        yield reference_menu(study, data.target, data.classes, data.reference, label)
    if len(data.classes) > MOST_FORESTS + 1:
        others = [name for k, name in enumerate(data.classes) if k != data.reference]
        yield Menu(bind(S.SHOWN_CLASS, data.classes[_charted_class(study)]), others)
    if len(data.test):
        yield Button(
            say("Use all rows"),
            {S.TEST_FRACTION: 0.0},
            say("Sets the test share to 0, so that the model is fitted to every row."),
        )
    yield from _unit_controls(study)
    yield Later(S.WITHOUT_ROWS, lambda: remedy_buttons(study, linear_of(study, method)))


def _actions(study: Study, method: Method | None = None) -> Iterator[Control]:
    return sensitivity_button(study, linear_of(study, method))


LOGISTIC_COEFFICIENTS_TAB = Tab[Study](
    label=say("Coefficients"),
    view=lambda study: _coefficient_blocks(study, linear_of(study)),
    controls=_controls,
    actions=_actions,
    settings=(PER, S.UNITS),
    ignores=(S.THRESHOLD,),
    place_in_report=1,
)


MULTICLASS_COEFFICIENTS_TAB = Tab[Study](
    label=say("Coefficients"),
    view=_multiclass_view,
    controls=partial(_controls, method="softmax"),
    actions=partial(_actions, method="softmax"),
    settings=(PER, S.UNITS, S.SHOWN_CLASS),
    ignores=(S.THRESHOLD,),
    place_in_report=2,
)
