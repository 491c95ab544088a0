"""The command, and the algorithms under a name that works both installed and in a checkout."""

from core import (
    BoostingParams,
    fit_boosting,
    fit_logistic,
    fit_one_vs_rest,
    fit_softmax,
    regularization_path,
    to_xgboost_json,
)

__all__ = [
    "BoostingParams",
    "fit_boosting",
    "fit_logistic",
    "fit_one_vs_rest",
    "fit_softmax",
    "regularization_path",
    "to_xgboost_json",
]
