"""A linear model as a page offers it: its warnings, cross-check and exports."""

from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any

import numpy as np

from logitlab.features.linear.coefficients.cautions_view import cautions
from logitlab.features.linear.coefficients.estimates import coefficients, reference_class
from logitlab.features.linear.estimates_view import model_warnings
from logitlab.features.linear.model import LinearModel, Method, linear_of
from logitlab.features.linear.script import linear_recipe
from logitlab.features.linear.sklearn_check import SklearnCheck, check_sklearn
from logitlab.kit.controls import Finding
from logitlab.kit.page_model import Download, PageModel, Recipe, Records
from logitlab.kit.study import Study
from logitlab.text.message import NOTHING, Message, say, sentences
from logitlab.text.numbers import number

METHODS: dict[Method, Message] = {
    "logistic": say("logistic"),
    "softmax": say("softmax"),
    "one-vs-rest": say("one-vs-rest"),
}


class LinearPageModel(PageModel[LinearModel]):
    library = "scikit-learn"

    @property
    def warnings(self) -> Iterable[Message]:
        return model_warnings(self.model)

    def cautions(self, study: Study) -> Iterable[Message]:
        return cautions(study.data, self.model)

    def check(self, study: Study) -> Finding:
        check = check_sklearn(study.data, self.model)
        measured = say(
            "scikit-learn ({method}, solver {solver}, C = {c}): the largest difference in"
            " probability over {rows:,} rows is {difference}.",
            method=METHODS[self.model.method],
            solver=check.solver,
            c=number(check.c),
            rows=study.data.cases(),
            difference=number(check.difference, 2),
        )
        return Finding(check.agrees, sentences(measured, _why_different(self.model, check)))

    def recipe(self, study: Study, refits: Sequence[LinearModel]) -> Recipe:
        return linear_recipe(study.data, self.model, refits)

    def downloads(self, study: Study) -> list[Download]:
        table = Download(
            label=say("Coefficients (CSV)"),
            help=say("Estimates and odds ratios, in the file's units."),
            file_name="coefficients.csv",
            build=partial(coefficient_records, study, self.model),
        )
        return [table]


def _why_different(model: LinearModel, check: SklearnCheck) -> Message:
    if model.remedy == "firth":
        return say(
            "A difference is expected: scikit-learn has no Firth correction, so its coefficients"
            " keep growing. Set λ above 0 to compare the same model."
        )
    if check.agrees:
        return NOTHING
    if check.solver == "saga":
        return say(
            "The saga solver converges slowly and can stop early, especially on predictors that"
            " are not standardised."
        )
    return say(
        "One of the solvers did not converge. This happens when predictors are collinear or on"
        " very different scales."
    )


def coefficient_records(study: Study, model: LinearModel) -> Records:
    """The rows of coefficients.csv: against the reference class, or each class against the rest."""
    classes, names = study.data.classes, ["intercept", *model.schema.names]
    header = ["class", "against", "term", "estimate"]
    if model.method == "one-vs-rest":
        records = [
            (label, "the rest", name, value)
            for label, row in zip(classes, model.theta, strict=True)
            for name, value in zip(names, row, strict=True)
        ]
        return Records(header, records)
    against = classes[reference_class(study.data, model)]
    header += ["std_error", "z", "p", "step", "odds_ratio", "odds_ratio_low", "odds_ratio_high"]
    rows = []
    for each in coefficients(study.data, model).rows:
        with np.errstate(over="ignore"):
            ratios = np.exp([each.log_ratio, *(each.log_interval or (np.nan, np.nan))])
        estimate = (each.estimate, each.std_error, each.z, each.p, each.step)
        rows.append((classes[each.label], against, each.term, *estimate, *ratios, model.estimator))
    return Records([*header, "estimator"], rows)


def logistic_models(study: Study) -> list[PageModel[Any]]:
    return [LinearPageModel("Logistic regression", say("Logistic regression"), linear_of(study))]


def multiclass_models(study: Study) -> list[PageModel[Any]]:
    return [
        LinearPageModel("Softmax", say("Softmax"), linear_of(study, "softmax")),
        LinearPageModel("One-vs-rest", say("One-vs-rest"), linear_of(study, "one-vs-rest")),
    ]
