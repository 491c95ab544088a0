"""Training scikit-learn with the same settings, and comparing."""

import warnings

import numpy as np
from sklearn import config_context
from sklearn.multiclass import OneVsRestClassifier

from analysis import workload
from analysis.common.check import AGREEMENT, Agreement
from analysis.linear.library import logistic_regression, sklearn_arguments
from analysis.linear.matrix import design_for
from analysis.linear.model import LinearModel
from data.dataset import Dataset
from text.numbers import number


def check_sklearn(data: Dataset, model: LinearModel) -> Agreement:
    design = design_for(data, model.options)
    arguments = sklearn_arguments(model, len(design.y), len(data.classes))
    uses_saga = arguments["solver"] == "saga"
    if uses_saga:  # it cannot be interrupted, so it gets about ten seconds
        arguments["max_iter"] = int(np.clip(1e9 / (design.X.size * len(model.theta)), 3, 20_000))
    workload.check(
        5 * workload.linear_seconds(len(design.X), design.X.shape[1], len(model.theta)),
        "scikit-learn",
        "choose fewer features",
    )
    with warnings.catch_warnings(action="ignore"), config_context(enable_metadata_routing=True):
        theirs = logistic_regression(**arguments).set_fit_request(sample_weight=True)
        if model.method == "one-vs-rest":
            theirs = OneVsRestClassifier(theirs)
        theirs.fit(design.X, design.y, sample_weight=design.weights)
        X = (model.schema.transform(data.values) - design.scaling.shift) / design.scaling.scale
        difference = float(np.abs(theirs.predict_proba(X) - model.probabilities(data.values)).max())
    text = (
        f"scikit-learn ({model.method}, solver {arguments['solver']}, C ="
        f" {number(arguments['C'])}): the largest difference in probability over {len(data.y):,}"
        f" rows is {number(difference, 2)}."
    )
    if model.remedy == "firth":
        text += (
            " They must differ: scikit-learn has no Firth correction, so its coefficients run off."
            " Set λ above 0 to compare like with like."
        )
    elif difference > AGREEMENT and uses_saga:
        text += (
            " saga approaches the optimum slowly and can stop short of it, above all on columns"
            " that are not standardised."
        )
    elif difference > AGREEMENT:
        text += (
            " One of the solvers stopped short, as happens when columns are nearly alike or on very"
            " different scales."
        )
    return Agreement(difference, difference <= AGREEMENT, text)
