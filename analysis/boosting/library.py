"""XGBoost itself, and our settings as it takes them, for the check and the exported script."""

from typing import Any

import numpy as np

from analysis.boosting.training import TrainingRun, TreeRows
from core.arrays import Floats32
from core.boosting.binning import LARGEST, bin_edges
from core.boosting.exact import scanned_both_ways
from data.errors import DataError
from text.message import Message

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


def imported_xgboost(refusal: Message) -> Any:
    try:
        import xgboost  # slow to import, and seldom needed
    except (ImportError, OSError, ValueError) as error:  # ValueError: its own library is missing
        raise DataError(refusal) from error
    return xgboost


def xgboost_arguments(run: TrainingRun) -> dict[str, Any]:
    fit, params = run.fit, run.fit.params
    # XGBoost has no residual threshold, so it is told where that ended training.
    rounds = fit.rounds_grown if fit.stop == "small residuals" else params.n_estimators
    arguments: dict[str, Any] = {"n_estimators": rounds, "tree_method": fit.method}
    arguments |= {name: getattr(params, name) for name in XGBOOST_NAMES}
    if fit.outputs == 1:
        arguments["scale_pos_weight"] = params.scale_pos_weight
    if params.early_stopping_rounds:
        arguments["early_stopping_rounds"] = params.early_stopping_rounds
    return arguments


def our_bins(grown: TreeRows) -> list[tuple[int, Floats32]]:
    """For each column, the direction in which our search first scans it, and its inner edges."""
    return [
        (1 if upwards else -1, edges[np.abs(edges) < LARGEST])
        for upwards, edges in zip(
            scanned_both_ways(grown.X), bin_edges(grown.X, grown.weights), strict=True
        )
    ]


def bin_numbers(X: Floats32, bins: list[tuple[int, Floats32]]) -> Floats32:
    """Numbered in the order that Logit Lab scans the bins, so that ties fall the same way."""
    numbers = [
        direction * np.searchsorted(edges, column, side="right")
        for column, (direction, edges) in zip(X.astype(np.float32).T, bins, strict=True)
    ]
    return np.where(np.isnan(X), np.nan, np.array(numbers, dtype=np.float32).T)
