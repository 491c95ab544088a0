"""SHAP values of trees: XGBoost's `pred_contribs`, summed back to the file's columns."""

from typing import Any

import numpy as np

from analysis.boosting.library import imported_xgboost
from analysis.boosting.model import BoostedModel
from analysis.cache import cached
from analysis.common.shap import column_shares
from core import progress
from core.arrays import Floats, row_blocks
from core.boosting.xgboost_json import to_xgboost_json
from core.progress import Task
from text.message import say

BLOCK_SECONDS = 0.05  # XGBoost cannot be interrupted, so it is given this much work at a time
MOST_BLOCK_VALUES = 10**6
NO_XGBOOST = say(
    "SHAP values need XGBoost, which cannot be imported here; on macOS it needs libomp."
)


class _Booster:
    """XGBoost's copy of our trees. It never sees the bytes of a user's file."""

    def __init__(self, model: BoostedModel) -> None:
        text = to_xgboost_json(model.ensemble).encode()
        self._bytes = len(text)
        xgboost = imported_xgboost(NO_XGBOOST)
        self._booster = xgboost.Booster({"nthread": 1}, model_file=bytearray(text))

    def __sizeof__(self) -> int:
        """For the cache, which cannot see native memory."""
        return self._bytes

    def contributions(self, X: Any) -> Floats:
        """(rows, outputs, columns + 1)"""
        rows = imported_xgboost(NO_XGBOOST).DMatrix(X, nthread=1)
        found = self._booster.predict(rows, pred_contribs=True)
        return np.asarray(found, dtype=float).reshape(len(X), -1, X.shape[1] + 1)


@cached
def _booster(model: BoostedModel) -> _Booster:
    return _Booster(model)


@cached
def seconds_per_row(model: BoostedModel) -> float:
    """TreeSHAP visits every leaf, and works there for the square of its depth."""
    depths = (tree.nodes["depth"][tree.nodes["splits"]] for tree in model.ensemble.trees)
    return 1e-6 + 5e-9 * sum(float(np.sum((each + 2.0) ** 2)) for each in depths)


def shap_values(model: BoostedModel, values: Floats) -> Floats:
    """(rows, outputs, features + 1), with the base last. XGBoost works in single precision."""
    booster, shares = _booster(model), column_shares(model.schema)
    outputs, (columns, features) = model.ensemble.outputs, shares.shape
    found = np.empty((len(values), outputs, features + 1))

    def explain(block: slice) -> None:
        own = booster.contributions(model.schema.transform(values[block]))
        found[block, :, :-1], found[block, :, -1] = own[..., :-1] @ shares, own[..., -1]

    size = min(BLOCK_SECONDS / seconds_per_row(model), MOST_BLOCK_VALUES / (outputs * columns))
    progress.in_threads(explain, list(row_blocks(len(values), max(1, int(size)))), Task.EXPLAINING)
    return found
