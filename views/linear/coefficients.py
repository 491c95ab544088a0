"""Odds ratios as a forest plot and a table, for two classes or more."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.linear.coefficients import class_vectors, coefficients, fit_summary
from analysis.linear.model import LinearModel, linear_of, penalty_sentence
from analysis.study import Study
from figures.common.bars import MOST_ROWS
from figures.linear.forest import WIDEST_RATIO, forest_figure
from figures.theme import class_colour
from text.lists import quoted
from text.message import say
from views.blocks import Block, Charts, Folded, Text, Words
from views.common.controls import (
    class_menu,
    reference_menu,
)
from views.controls import (
    Control,
    usual,
)

MOST_FORESTS = 4


def coefficient_blocks(study: Study, model: LinearModel) -> list[Block]:
    data = study.data
    found = coefficients(data, model, study.settings[S.PER] == "sd")
    reference = data.titles[0 if len(model.theta) == 1 else data.reference]
    labels = sorted({row.label for row in found.rows})
    if len(labels) > MOST_FORESTS:
        labels = [study.shown_class if study.shown_class in labels else labels[0]]
        found = found.of_class(labels[0])
    forests = []
    for label in labels:
        rows = sorted(found.of_class(label).rows[1:], key=lambda row: -abs(row.z or row.weight))[
            :MOST_ROWS
        ]
        forests.append(
            forest_figure(
                rows,
                class_colour(data.class_numbers[label]),
                f"{data.titles[label]} against {reference}",
            )
        )
    outcome = quoted(data.titles[labels[0]]) if len(labels) == 1 else "that class"
    order = (
        "The clearest evidence is at the top."
        if found.rows[0].z is not None
        else "The largest effect per standard deviation is at the top."
    )
    if any(
        abs(end) > WIDEST_RATIO
        for row in found.rows
        if row.per
        for end in row.log_interval or [row.log_ratio]
    ):
        order += " Whatever lies beyond a million to one is drawn at the edge."
    cut = f" The {MOST_ROWS} leading terms are drawn." * (len(model.schema.terms) > MOST_ROWS)
    bent = ""
    if not all(term.is_plain for term in model.schema.terms):
        bent = " A feature that is also in a power or product has no single odds ratio."
    arithmetic = [
        Words(
            "odds ratio = exp(estimate × step);  z = estimate / standard error;  95% interval ="
            " exp((estimate ± 1.96 × standard error) × step)",
            "formula",
        ),
        Words(
            "deviance = −2 × log-likelihood;  AIC = deviance + 2 × coefficients;  pseudo-R² = 1 −"
            " deviance / null deviance",
            "formula",
        ),
        Words(penalty_sentence(model, len(data.train))),
    ]
    return [
        Charts(forests, narrowest=440),
        Words(
            f"Right of 1, a term goes with higher odds of {outcome} rather than"
            f" {quoted(reference)}, with the other terms equal; left of 1, with lower odds."
            f" {order}{cut}{bent}"
        ),
        Words(found.remark, "lead"),
        found.table(),
        fit_summary(data, model),
        Words(
            f"Estimates ({model.estimator}) are log-odds in the file's units, from the"
            f" {len(data.train):,} training rows."
            + " To fit on the test rows too, set the test share to 0."
            * bool(len(data.test)),
            "small",
        ),
        *(Words(note, "small") for note in model.schema.notes),
        Folded("The formulas", arithmetic),
    ]


def logistic_coefficients(study: Study) -> list[Block]:
    return coefficient_blocks(study, linear_of(study))


def multiclass_coefficients(study: Study) -> list[Block]:
    softmax, one_vs_rest = linear_of(study, "softmax"), linear_of(study, "one-vs-rest")
    vectors: list[Text] = [
        Words("Softmax", "heading"),
        Words(
            "Adding one number to every class's logit changes nothing, so only differences between"
            " classes have meaning.",
            "small",
        ),
        class_vectors(study.data, softmax),
        Words("One-vs-rest", "heading"),
        Words(
            "Each column is a separate logistic regression: that class against all the others.",
            "small",
        ),
        class_vectors(study.data, one_vs_rest),
    ]
    return [*coefficient_blocks(study, softmax), Folded("Each class's own coefficients", vectors)]


def coefficient_controls(study: Study) -> Iterator[Control]:
    data = study.data
    yield usual(study.settings, S.PER)
    if len(data.classes) > 2:
        label = say("Reference class")
        yield reference_menu(study, data.target, data.classes, data.reference, label)
    if len(data.classes) > MOST_FORESTS + 1:
        yield from class_menu(study)
