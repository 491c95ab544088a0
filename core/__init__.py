"""The algorithms: arrays in, frozen dataclasses out. The names in `__all__` are stable."""

from core.boosting.fit import fit_boosting
from core.boosting.params import BoostingParams
from core.boosting.xgboost_json import to_xgboost_json
from core.linear.fit import fit_logistic, fit_one_vs_rest, fit_softmax
from core.linear.path import regularization_path

__all__ = [
    "BoostingParams",
    "fit_boosting",
    "fit_logistic",
    "fit_one_vs_rest",
    "fit_softmax",
    "regularization_path",
    "to_xgboost_json",
]
