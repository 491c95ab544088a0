"""Training the real libraries with the same settings, and comparing."""

import json
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from analysis import workload
from analysis.boosting import BoostedModel, boosting_seconds, tree_rows
from analysis.design import design_for
from analysis.linear import LinearModel
from analysis.words import number
from core.boosting.compare import matching_trees
from core.boosting.xgboost_json import to_xgboost_json
from core.linear.losses import balanced_weights
from core.linear.penalties import lambda_to_c
from data.dataset import Dataset
from data.messages import DataError

AGREEMENT = 1e-5


@dataclass(frozen=True)
class Check:
    difference: float  # the largest, in probability, over all rows
    agrees: bool
    text: str


def sklearn_arguments(model: LinearModel, rows: int, classes: int) -> dict[str, Any]:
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


def check_sklearn(data: Dataset, model: LinearModel) -> Check:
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
        theirs = LogisticRegression(**arguments).set_fit_request(sample_weight=True)
        if model.method == "one-vs-rest":
            theirs = OneVsRestClassifier(theirs)
        theirs.fit(design.X, design.y, sample_weight=design.weights)
        X = (model.encoding.transform(data.values) - design.scaling.shift) / design.scaling.scale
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
            " Its only solver for this penalty, saga, approaches the optimum slowly and can stop"
            " short of it."
        )
    elif difference > AGREEMENT:
        text += " The columns are so nearly alike that one of the solvers stopped short."
    return Check(difference, difference <= AGREEMENT, text)


def xgboost_arguments(model: BoostedModel) -> dict[str, Any]:
    fit, params = model.fit, model.fit.params
    names = [
        "learning_rate",
        "max_depth",
        "reg_lambda",
        "reg_alpha",
        "gamma",
        "min_child_weight",
        "base_score",
        "subsample",
        "colsample_bytree",
        "random_state",
    ]
    names += ["scale_pos_weight"] * (fit.outputs == 1)
    return {"n_estimators": fit.rounds, "tree_method": fit.method} | {
        name: getattr(params, name) for name in names
    }


def check_xgboost(data: Dataset, model: BoostedModel) -> Check:
    try:
        import xgboost
    except (ImportError, OSError, ValueError) as error:  # ValueError: its own library is missing
        raise DataError(
            "XGBoost cannot be imported here, so there is nothing to check against; on macOS it"
            " needs libomp."
        ) from error
    fit, grown = model.fit, tree_rows(data, model.options)
    if not fit.rounds:
        raise DataError("No tree was grown, so there is nothing to check.")
    workload.check(3 * boosting_seconds(data, model.options), "XGBoost", "use fewer trees")
    weights = balanced_weights(grown.y) if fit.params.balance_classes else None
    theirs = xgboost.XGBClassifier(**xgboost_arguments(model)).fit(
        grown.X, grown.y, sample_weight=weights
    )
    X = model.encoding.transform(data.values)
    difference = float(np.abs(theirs.predict_proba(X) - fit.predict_proba(X)).max())
    their_json = theirs.get_booster().save_raw("json").decode()
    matches = matching_trees(to_xgboost_json(fit), their_json)
    text = (
        f"XGBoost {xgboost.__version__}: {sum(matches):,} of {len(matches):,} trees match node for"
        f" node, and the largest difference in probability over {len(data.y):,} rows is"
        f" {number(difference, 2)}."
    )
    if not all(matches):
        text += " " + _why_trees_differ(model, matches.index(False), their_json)
    return Check(difference, all(matches) and difference <= AGREEMENT, text)


def expected_difference(model: BoostedModel) -> str | None:
    if model.fit.params.subsample < 1 or model.fit.params.colsample_bytree < 1:
        return "With sampling they must differ: XGBoost draws other random rows and columns."
    if model.fit.method == "hist":
        return (
            "With the histogram search they may differ: XGBoost puts its bin edges elsewhere."
            " Choose the exact search to compare node for node."
        )
    return None


def _why_trees_differ(model: BoostedModel, first: int, their_json: str) -> str:
    if reason := expected_difference(model):
        return reason
    theirs = json.loads(their_json)["learner"]["gradient_booster"]["model"]["trees"][first]
    nodes = model.fit.trees[first].nodes
    gains = zip(theirs["loss_changes"], theirs["left_children"], strict=True)
    their_gain, our_gain = (
        sum(gain for gain, left in gains if left != -1),
        float(nodes["gain"][nodes["splits"]].sum()),
    )
    cause = (
        "two splits tie, and XGBoost's 32-bit rounding picks the other"
        if np.isclose(their_gain, our_gain, rtol=1e-4, atol=1e-4)
        else (
            "the likely cause is a tie, or a gain or cover right at its limit, that XGBoost's"
            " 32-bit rounding settles the other way"
        )
    )
    return (
        f"They first part in round {first // model.fit.outputs + 1}, with total gains of"
        f" {number(our_gain, 6)} here and {number(their_gain, 6)} there: {cause}. Later trees"
        " inherit the difference."
    )
