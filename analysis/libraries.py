"""Our settings as scikit-learn and XGBoost take them, for the checks and the exported script."""

from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression

from analysis.boosting.model import BoostedModel
from analysis.linear.model import LinearModel
from core.arrays import Floats32
from core.boosting.binning import LARGEST, bin_edges
from core.boosting.exact import scanned_both_ways
from core.linear.penalties import lambda_to_c

# Well above our 255 bins, so that XGBoost's quantile sketch merges none of them.
ROOM_FOR_OUR_BINS = 1024
XGBOOST_NAMES = (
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
)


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


def xgboost_arguments(model: BoostedModel) -> dict[str, Any]:
    fit, params = model.fit, model.fit.params
    # XGBoost has no residual threshold, so it is told where that ended training.
    rounds = fit.rounds_grown if fit.stop == "small residuals" else params.n_estimators
    arguments: dict[str, Any] = {"n_estimators": rounds, "tree_method": fit.method}
    arguments |= {name: getattr(params, name) for name in XGBOOST_NAMES}
    if fit.outputs == 1:
        arguments["scale_pos_weight"] = params.scale_pos_weight
    if params.early_stopping_rounds:
        arguments["early_stopping_rounds"] = params.early_stopping_rounds
    return arguments


def samples(model: BoostedModel) -> bool:
    """Whether the trees depend on random draws, which XGBoost makes in its own way."""
    return model.fit.params.subsample < 1 or model.fit.params.colsample_bytree < 1


def our_bins(X: Floats32) -> list[tuple[int, Floats32]]:
    """For each column, the direction in which our search first scans it, and its inner edges."""
    return [
        (1 if upwards else -1, edges[np.abs(edges) < LARGEST])
        for upwards, edges in zip(scanned_both_ways(X), bin_edges(X), strict=True)
    ]


# Exported scripts carry the next two functions as source text, so each stands alone.


def bin_numbers(X: Any, bins: Any) -> Any:
    """Numbered in the order that Logit Lab scans the bins, so that ties fall the same way."""
    numbers = [
        direction * np.searchsorted(np.float32(edges), column, side="right")
        for column, (direction, edges) in zip(X.astype(np.float32).T, bins, strict=True)
    ]
    return np.where(np.isnan(X), np.nan, np.array(numbers, dtype=np.float32).T)


def logistic_regression(C: float, **arguments: Any) -> Any:
    """From version 1.10, scikit-learn takes alpha = 1/C in place of C."""
    if "alpha" in LogisticRegression().get_params():
        return LogisticRegression(alpha=1 / C, **arguments)
    return LogisticRegression(C=C, **arguments)
