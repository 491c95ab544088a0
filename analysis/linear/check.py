"""Training scikit-learn with the same settings, and comparing."""

import warnings
from dataclasses import dataclass

import numpy as np
from sklearn import config_context
from sklearn.multiclass import OneVsRestClassifier

from analysis import workload
from analysis.common.check import AGREEMENT
from analysis.linear.library import logistic_regression, sklearn_arguments
from analysis.linear.matrix import design_for
from analysis.linear.model import LinearModel
from data.dataset import Dataset
from text.message import say, verbatim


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
    if weights is not None and design.counts is not None:
        weights = weights / weights.max()  # saga's steps overshoot on any row that weighs more
        rows = float(weights.sum())
    arguments = sklearn_arguments(model, rows, len(data.classes))
    if arguments["solver"] == "saga":  # it cannot be interrupted, so it gets about ten seconds
        arguments["max_iter"] = int(np.clip(1e9 / (design.X.size * len(model.theta)), 3, 20_000))
    workload.check(
        5 * workload.linear_seconds(len(design.X), design.X.shape[1], len(model.theta)),
        verbatim("scikit-learn"),
        say("choose fewer features"),
    )
    with warnings.catch_warnings(action="ignore"), config_context(enable_metadata_routing=True):
        theirs = logistic_regression(**arguments).set_fit_request(sample_weight=True)
        if model.method == "one-vs-rest":
            theirs = OneVsRestClassifier(theirs)
        theirs.fit(design.X, design.y, sample_weight=weights)
        X = (model.schema.transform(data.values) - design.scaling.shift) / design.scaling.scale
        difference = float(np.abs(theirs.predict_proba(X) - model.probabilities(data.values)).max())
    return SklearnCheck(difference, arguments["solver"], arguments["C"] * (rows / design.cases))
