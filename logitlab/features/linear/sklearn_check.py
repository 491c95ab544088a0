"""Training scikit-learn with the same settings, and comparing."""

import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from core.arrays import Floats, Ints
from core.linear.penalties import lambda_to_c
from core.processes import PROCESS_BYTES, run_in_subprocess
from logitlab.features.linear.design_matrix import design_for
from logitlab.features.linear.model import LinearModel, Method
from logitlab.kit import estimates
from logitlab.kit.model import AGREEMENT
from logitlab.limits import jobs
from logitlab.preparing.dataset import Dataset
from logitlab.text.message import say, verbatim


def sklearn_arguments(model: LinearModel, rows: float, classes: int) -> dict[str, Any]:
    lam, mix = model.options.lam, model.options.mix
    if model.method == "softmax" and classes == 2:
        # scikit-learn fits one vector β where softmax has ±β/2, which halves the ridge part.
        lam, mix = lam * (1 + mix) / 2, 2 * mix / (1 + mix)
    if lam and mix:
        return {
            "C": lambda_to_c(lam, rows),
            "l1_ratio": mix,
            "solver": "saga",
            "tol": 1e-9,
            "max_iter": 20_000,
            "random_state": 0,
        }
    solver = "newton-cholesky" if model.theta.size <= 2000 else "newton-cg"
    return {"C": lambda_to_c(lam, rows), "solver": solver, "tol": 1e-12, "max_iter": 1000}


def logistic_regression(C: float, **arguments: Any) -> Any:
    """scikit-learn's LogisticRegression, which from version 1.10 takes alpha = 1/C for C."""
    from sklearn.linear_model import LogisticRegression  # slow to import, and seldom needed

    if "alpha" in LogisticRegression().get_params():
        return LogisticRegression(alpha=1 / C, **arguments)
    return LogisticRegression(C=C, **arguments)


@dataclass(frozen=True)
class SklearnCheck:
    difference: float  # the largest, in probability, over all rows
    solver: str
    c: float

    @property
    def agrees(self) -> bool:
        return self.difference <= AGREEMENT


def check_sklearn(data: Dataset, model: LinearModel) -> SklearnCheck:
    design = design_for(data, model.options)
    weights, rows = design.weights, float(design.cases)
    if weights is not None and design.rows.weights is not None:
        weights = weights / weights.max()  # saga's steps overshoot on any row that weighs more
        rows = float(weights.sum())
    arguments = sklearn_arguments(model, rows, len(data.classes))
    (length, terms), outputs = design.X.shape, len(model.theta)
    if arguments["solver"] == "saga":  # it may never reach its tolerance, so it gets ten seconds
        step_seconds = design.X.size * outputs * 1e-8
        arguments["max_iter"] = int(np.clip(10 / step_seconds, 3, 20_000))
    else:
        step_seconds = estimates.linear_seconds(length, terms, outputs)
    jobs.check_duration(
        5 * estimates.linear_seconds(length, terms, outputs),
        verbatim("scikit-learn"),
        say("choose fewer predictors"),
    )
    jobs.claim_memory(5 * design.X.nbytes)
    X = (model.schema.transform(data.values) - design.scaling.shift) / design.scaling.scale
    fitting = partial(_sklearn_probabilities, design.X, design.y, weights, X, model.method)
    # scikit-learn cannot be interrupted, so only a second's worth of steps are taken here.
    steps = min(int(1 / step_seconds), arguments["max_iter"])
    theirs, taken = fitting(arguments | {"max_iter": steps}) if steps >= 20 else (None, steps)
    if theirs is None or steps <= taken < arguments["max_iter"]:
        jobs.claim_memory(PROCESS_BYTES)
        theirs, _ = run_in_subprocess(partial(fitting, arguments))
    difference = float(np.abs(theirs - model.probabilities(data.values)).max())
    return SklearnCheck(difference, arguments["solver"], arguments["C"] * (rows / design.cases))


def _sklearn_probabilities(
    X: Floats,
    y: Ints,
    weights: Floats | None,
    scored: Floats,
    method: Method,
    arguments: dict[str, Any],
) -> tuple[Floats, int]:
    """scikit-learn's probabilities for `scored`, and the most iterations that a solver took."""
    from sklearn import config_context
    from sklearn.multiclass import OneVsRestClassifier

    with warnings.catch_warnings(), config_context(enable_metadata_routing=True):
        for category in (UserWarning, RuntimeWarning):  # a solver's complaints, not deprecations
            warnings.simplefilter("ignore", category)
        theirs = logistic_regression(**arguments).set_fit_request(sample_weight=True)
        if method == "one-vs-rest":
            theirs = OneVsRestClassifier(theirs)
        theirs.fit(X, y, sample_weight=weights)
        solved = theirs.estimators_ if method == "one-vs-rest" else [theirs]
        return theirs.predict_proba(scored), max(int(each.n_iter_.max()) for each in solved)
