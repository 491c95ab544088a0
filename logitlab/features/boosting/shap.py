"""SHAP values of trees, from XGBoost's `pred_contribs`, for any rows or for a sample."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from core import progress
from core.arrays import Floats, Ints, row_blocks
from core.boosting.xgboost_json import to_xgboost_json
from core.progress import Task
from logitlab.errors import DataError
from logitlab.limits import jobs
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Observations
from logitlab.preparing.schema import column_shares
from logitlab.text import counts
from logitlab.text.message import Message, say

if TYPE_CHECKING:
    from logitlab.features.boosting.model import BoostedModel

BLOCK_SECONDS = 0.05  # XGBoost cannot be interrupted, so it is given this much work at a time
MOST_BLOCK_VALUES = 10**6
NO_XGBOOST = say(
    "SHAP values need XGBoost, which cannot be imported here; on macOS it needs libomp."
)
SAMPLE_SECONDS = {1000: 0.2, 500: 0.2, 250: 5.0}  # the most that a sample of each size may take
FEWEST_ROWS = 100
MOST_SAMPLED_VALUES = 4e6


def imported_xgboost(refusal: Message) -> Any:
    try:
        import xgboost  # slow to import, and seldom needed
    except (ImportError, OSError, ValueError) as error:  # ValueError: its own library is missing
        raise DataError(refusal) from error
    return xgboost


class _Booster:
    """XGBoost's copy of our trees. It never sees the bytes of a user's file."""

    def __init__(self, model: "BoostedModel") -> None:
        text = to_xgboost_json(model.ensemble).encode()
        self._bytes = len(text)
        xgboost = imported_xgboost(NO_XGBOOST)
        self._booster = xgboost.Booster({"nthread": 1}, model_file=bytearray(text))

    def __sizeof__(self) -> int:
        """Its size for the cache, which cannot see native memory."""
        return self._bytes

    def contributions(self, X: Any) -> Floats:
        """SHAP values as (rows, outputs, columns + 1), with the base value last."""
        rows = imported_xgboost(NO_XGBOOST).DMatrix(X, nthread=1)
        shap = self._booster.predict(rows, pred_contribs=True)
        return np.asarray(shap, dtype=float).reshape(len(X), -1, X.shape[1] + 1)


@cached
def _booster(model: "BoostedModel") -> _Booster:
    return _Booster(model)


@cached
def _seconds_per_row(model: "BoostedModel") -> float:
    """TreeSHAP's estimated time for a row: it spends the square of its depth on each leaf."""
    depths = (tree.nodes["depth"][tree.nodes["splits"]] for tree in model.ensemble.trees)
    return 1e-6 + 5e-9 * sum(float(np.sum((each + 2.0) ** 2)) for each in depths)


def shap_values(model: "BoostedModel", values: Floats) -> Floats:
    """SHAP values as (rows, outputs, features + 1), base value last, in single precision."""
    booster, shares = _booster(model), column_shares(model.schema)
    outputs, (columns, features) = model.ensemble.outputs, shares.shape
    shap = np.empty((len(values), outputs, features + 1))

    def explain(block: slice) -> None:
        own = booster.contributions(model.schema.transform(values[block]))
        shap[block, :, :-1], shap[block, :, -1] = own[..., :-1] @ shares, own[..., -1]

    size = min(BLOCK_SECONDS / _seconds_per_row(model), MOST_BLOCK_VALUES / (outputs * columns))
    progress.in_threads(explain, list(row_blocks(len(values), max(1, int(size)))), Task.EXPLAINING)
    return shap


@dataclass(frozen=True)
class ShapSample:
    rows: Ints  # of the training rows, once for each case
    values: Floats  # (rows, outputs, features)
    is_whole: bool


@cached
def shap_sample(data: Observations, model: "BoostedModel") -> ShapSample:
    """SHAP values of a sample of the training rows. The larger the model, the fewer rows."""
    each, width = _seconds_per_row(model), model.ensemble.outputs * len(data.features)
    affordable = (
        size
        for size, seconds in SAMPLE_SECONDS.items()
        if size * each <= seconds and size * width <= MOST_SAMPLED_VALUES
    )
    rows = data.sample(data.train, max(affordable, default=FEWEST_ROWS))
    work = say(
        "SHAP values of {trees} for {rows}",
        trees=counts.trees(len(model.ensemble.trees)),
        rows=counts.rows(len(rows)),
    )
    jobs.check_duration(each * len(rows), work, say("use fewer or shallower trees"))
    values = shap_values(model, data.values[rows])[..., :-1]
    return ShapSample(rows, values, is_whole=len(rows) == data.training_cases)
