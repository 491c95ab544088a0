"""A linear model's check and exports."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import numpy as np

from analysis.effects.averages import Averager, linear_averager
from analysis.linear.check import SklearnCheck, check_sklearn
from analysis.linear.coefficients import coefficients
from analysis.linear.library import logistic_regression, sklearn_arguments
from analysis.linear.marker import marked_path
from analysis.linear.model import LinearModel, Method, linear_of
from analysis.linear.path import model_at
from analysis.study import Study
from text.message import NOTHING, Message, say, sentences
from text.numbers import number
from views.common.script import call_text, weights_text
from views.controls import Finding
from views.fitted import Download, Fitted, Recipe, Records
from views.linear.cautions import cautions
from views.linear.estimates import model_warnings
from views.linear.script_parts import fit_firth, fit_lasso

SCALING = "X = scaler.transform(X)"
METHODS: dict[Method, Message] = {
    "logistic": say("logistic"),
    "softmax": say("softmax"),
    "one-vs-rest": say("one-vs-rest"),
}


class FittedLinear(Fitted[LinearModel]):
    library = "scikit-learn"

    @property
    def warnings(self) -> Iterable[Message]:
        return model_warnings(self.model)

    def cautions(self, study: Study) -> Iterable[Message]:
        return cautions(study.data, self.model)

    def averager(self, study: Study) -> Averager:
        return linear_averager(study.data, self.model)

    def check(self, study: Study) -> Finding:
        found = check_sklearn(study.data, self.model)
        measured = say(
            "scikit-learn ({method}, solver {solver}, C = {c}): the largest difference in"
            " probability over {rows:,} rows is {difference}.",
            method=METHODS[self.model.method],
            solver=found.solver,
            c=number(found.c),
            rows=study.data.cases(),
            difference=number(found.difference, 2),
        )
        return Finding(found.agrees, sentences(measured, _why_different(self.model, found)))

    def recipe(self, study: Study) -> Recipe:
        return Recipe(
            lines=list(_linear(study, self.model)),
            prediction=list(_prediction(self.model)),
            scaling=[SCALING] if self.model.options.standardise else [],
            helpers=(fit_firth, fit_lasso, logistic_regression),
            if_different=say(
                "These are not the app's probabilities: the file has changed, or a solver stopped"
                " short. Coefficients (CSV) and Predictions (CSV) in Export hold the app's own"
                " model."
            ),
        )

    def downloads(self, study: Study) -> list[Download]:
        table = Download(
            label=say("Coefficients (CSV)"),
            help=say("Estimates and odds ratios, in the file's units."),
            file_name="coefficients.csv",
            build=partial(coefficient_sheet, study, self.model),
        )
        return [table]


def _why_different(model: LinearModel, found: SklearnCheck) -> Message:
    if model.remedy == "firth":
        return say(
            "They must differ: scikit-learn has no Firth correction, so its coefficients run off."
            " Set λ above 0 to compare like with like."
        )
    if found.agrees:
        return NOTHING
    if found.solver == "saga":
        return say(
            "saga approaches the optimum slowly and can stop short of it, above all on columns"
            " that are not standardised."
        )
    return say(
        "One of the solvers stopped short, as happens when columns are nearly alike or on very"
        " different scales."
    )


def coefficient_sheet(study: Study, model: LinearModel) -> Records:
    """Softmax is given against the reference class, and one-vs-rest class by class."""
    classes, names = study.data.classes, ["intercept", *model.schema.names]
    header = ["class", "against", "term", "estimate"]
    if model.method == "one-vs-rest":
        own = [
            (label, "the rest", name, value)
            for label, row in zip(classes, model.theta, strict=True)
            for name, value in zip(names, row, strict=True)
        ]
        return Records(header, own)
    against = classes[0 if len(model.theta) == 1 else study.data.reference]
    header += ["std_error", "z", "p", "step", "odds_ratio", "odds_ratio_low", "odds_ratio_high"]
    rows = []
    for each in coefficients(study.data, model).rows:
        with np.errstate(over="ignore"):
            ratios = np.exp([each.log_ratio, *(each.log_interval or (np.nan, np.nan))])
        estimate = (each.estimate, each.std_error, each.z, each.p, each.step)
        rows.append((classes[each.label], against, each.term, *estimate, *ratios, model.estimator))
    return Records([*header, "estimator"], rows)


def _linear(study: Study, model: LinearModel) -> Iterator[str]:
    counted = study.data.counts is not None
    weights = weights_text(study, "train", balanced=model.options.balance)
    if model.options.standardise:
        rows = "X[train], sample_weight=counts[train]" if counted else "X[train]"
        yield f"scaler = StandardScaler().fit({rows})"
        yield SCALING
    if model.remedy == "firth":
        yield f"theta = fit_firth(X[train], y[train], {weights or 1})"
        return
    if model.options.lam and model.options.mix:
        yield from _lasso(model, weights)
        return
    arguments = sklearn_arguments(model, study.data.training_cases, len(study.data.classes))
    yield "# C is 1/(mλ), for m training rows."
    yield f"model = {call_text('logistic_regression', arguments)}"
    more = f", sample_weight={weights}" if weights else ""
    if model.method == "one-vs-rest":
        if weights:
            yield "set_config(enable_metadata_routing=True)"
            yield "model.set_fit_request(sample_weight=True)"
        yield "model = OneVsRestClassifier(model)"
    yield f"model.fit(X[train], y[train]{more})"


def _lasso(model: LinearModel, weights: str | None) -> Iterator[str]:
    options = model.options
    rest = f"weights, lam={options.lam!r}, share={options.mix!r}"
    yield f"weights = {weights or 'np.ones(len(train))'}"
    yield "targets = np.eye(len(CLASSES))[y[train]]"
    if model.method == "one-vs-rest":
        yield f"theta = np.hstack([fit_lasso(X[train], own[:, None], {rest}) for own in targets.T])"
    elif model.method == "softmax":
        yield f"theta = fit_lasso(X[train], targets, {rest})"
    else:
        yield f"theta = fit_lasso(X[train], targets[:, 1:], {rest})"


def _prediction(model: LinearModel) -> Iterator[str]:
    if model.remedy != "firth" and not (model.options.lam and model.options.mix):
        yield "return model.predict_proba(X)"
        return
    yield "z = theta[0] + X @ theta[1:]"
    if model.method == "one-vs-rest":
        yield "return softmax(log_expit(z), axis=1)"
    elif model.method == "softmax":
        yield "return softmax(z, axis=1)"
    else:
        yield "return np.exp(log_expit(np.column_stack([-z, z])))"


def logistic_models(study: Study) -> list[Fitted[Any]]:
    return [FittedLinear("Logistic regression", say("Logistic regression"), linear_of(study))]


def multiclass_models(study: Study) -> list[Fitted[Any]]:
    return [
        FittedLinear("Softmax", say("Softmax"), linear_of(study, "softmax")),
        FittedLinear("One-vs-rest", say("One-vs-rest"), linear_of(study, "one-vs-rest")),
    ]


def marker_models(study: Study) -> list[Fitted[Any]]:
    model = model_at(study.data, *marked_path(study))
    return [FittedLinear("The model at the λ marker", say("The model at the λ marker"), model)]
