"""Training the real XGBoost with the same settings, and comparing."""

from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np

from core import progress
from core.arrays import Floats, Floats32, Ints
from core.boosting.binning import LARGEST, bin_edges
from core.boosting.exact import scanned_both_ways
from core.boosting.model import Ensemble
from core.boosting.xgboost_json import dividing_alike, matching_trees, to_xgboost_json, trees_in
from core.linear.losses import balanced_weights
from core.processes import PROCESS_BYTES, run_in_subprocess
from core.progress import Task
from core.weighted_statistics import times
from logitlab.errors import DataError
from logitlab.features.boosting.shap import imported_xgboost
from logitlab.features.boosting.training import TrainingRun, TreeRows, boosting_seconds
from logitlab.kit.model import AGREEMENT
from logitlab.limits import jobs
from logitlab.text.message import say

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


NEW_COVER_VERSION = (3, 5)
MOST_VALUES_IN_PROCESS = 5e6  # with more, XGBoost goes for seconds without reporting
Cause = Literal["newer cover", "sampling", "tie", "tie or limit", "tie in bins", "rounding"]
NO_XGBOOST = say(
    "XGBoost cannot be imported here, so there is nothing to check against; on macOS it needs"
    " libomp."
)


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
    """Each value's bin, numbered in the order of our search so that ties fall the same way."""
    numbers = [
        direction * np.searchsorted(edges, column, side="right")
        for column, (direction, edges) in zip(X.astype(np.float32).T, bins, strict=True)
    ]
    return np.where(np.isnan(X), np.nan, np.array(numbers, dtype=np.float32).T)


@dataclass(frozen=True)
class FirstMismatch:
    """The first tree that differs, by its round and its total gain."""

    round: int
    our_gain: float
    their_gain: float


@dataclass(frozen=True, kw_only=True)
class XGBoostCheck:
    version: str
    matching: int  # how many trees match
    difference: float  # the largest, in probability, over all rows
    their_rounds: int
    cause: Cause | None  # of a disagreement
    mismatch: FirstMismatch | None  # only if a tie or a limit is the cause
    with_own_bins: float | None  # the difference if XGBoost chooses the bins

    @property
    def agrees(self) -> bool:
        return self.cause is None


@dataclass(frozen=True)
class _TheirFit:
    """XGBoost's model, as far as the round that it predicts from."""

    json: str
    rounds: int
    difference: float


def _their_fit(run: TrainingRun, X: Floats32, **more: Any) -> _TheirFit:
    """Trains XGBoost as the run was trained. `X` has every row of the data."""
    data, grown, params = run.data, run.grown, run.fit.params
    balancing = balanced_weights(grown.y, grown.weights) if params.balance_classes else None
    watched = grown.watched
    weighs_watched = watched.cases and watched.weights is not None
    fitting = partial(
        _fit_xgboost,
        xgboost_arguments(run) | more,
        X,
        grown.places,
        y=grown.y,
        sample_weight=times(balancing, grown.weights),
        eval_set=[(X[watched.places], watched.y)] if watched.cases else None,
        sample_weight_eval_set=[watched.weights] if weighs_watched else None,
    )
    json, rounds, theirs = (
        run_in_subprocess(fitting) if X.size > MOST_VALUES_IN_PROCESS else fitting()
    )
    difference = float(np.abs(theirs - run.model.probabilities(data.values)).max())
    return _TheirFit(json, rounds, difference)


def _fit_xgboost(
    arguments: dict[str, Any], X: Floats32, rows: Ints, **given: Any
) -> tuple[str, int, Floats]:
    xgboost = imported_xgboost(NO_XGBOOST)

    def after_iteration(_: Any, model: Any, epoch: int, evals_log: Any) -> bool:
        progress.report(Task.GROWING_TREES, epoch / arguments["n_estimators"])
        return False

    reporting = type(
        "Reporting", (xgboost.callback.TrainingCallback,), {"after_iteration": after_iteration}
    )
    theirs = xgboost.XGBClassifier(**arguments, callbacks=[reporting()])
    theirs.fit(X[rows], **given, verbose=False)
    stops_early = "early_stopping_rounds" in arguments
    rounds = theirs.best_iteration + 1 if stops_early else theirs.n_estimators
    json = theirs.get_booster()[:rounds].save_raw("json").decode()
    return json, rounds, theirs.predict_proba(X)


def check_xgboost(run: TrainingRun) -> XGBoostCheck:
    version, fit, grown = imported_xgboost(NO_XGBOOST).__version__, run.fit, run.grown
    if not fit.rounds:
        raise DataError(say("No tree was grown, so there is nothing to check."))
    binned = fit.method == "hist"
    seconds = 3 * (2 if binned else 1) * boosting_seconds(run.data, run.options)
    jobs.check_duration(seconds, say("XGBoost"), say("use fewer trees"))
    values = len(run.data.y) * grown.X.shape[1]
    jobs.claim_memory(40 * values + (PROCESS_BYTES if values > MOST_VALUES_IN_PROCESS else 0))
    X, ours = run.model.schema.transform(run.data.values), to_xgboost_json(fit)
    if binned:
        bins = bin_numbers(X, our_bins(grown))
        theirs = _their_fit(run, bins, max_bin=ROOM_FOR_OUR_BINS)
        matches = dividing_alike(ours, grown.X, theirs.json, bins[grown.places])
    else:
        theirs = _their_fit(run, X)
        matches = matching_trees(ours, theirs.json)
    mismatch = None if all(matches) else _first_mismatch(fit, matches.index(False), theirs)
    cause = _cause(run, theirs, mismatch, version)
    return XGBoostCheck(
        version=version,
        matching=int(sum(matches)),
        difference=theirs.difference,
        their_rounds=theirs.rounds,
        cause=cause,
        mismatch=mismatch if cause in ("tie", "tie or limit") else None,
        with_own_bins=_their_fit(run, X).difference if binned and not run.samples else None,
    )


def _cause(
    run: TrainingRun, theirs: _TheirFit, mismatch: FirstMismatch | None, version: str
) -> Cause | None:
    same_rounds = theirs.rounds == run.fit.rounds
    if mismatch is None and same_rounds and theirs.difference <= AGREEMENT:
        return None
    if run.model.several_classes and tuple(map(int, version.split(".")[:2])) >= NEW_COVER_VERSION:
        return "newer cover"
    if run.samples:
        return "sampling"
    if mismatch:
        tied = np.isclose(mismatch.their_gain, mismatch.our_gain, rtol=1e-4, atol=1e-4)
        return "tie" if tied else "tie or limit"
    return "tie in bins" if same_rounds and run.fit.method == "hist" else "rounding"


def _first_mismatch(ours: Ensemble, first: int, theirs: _TheirFit) -> FirstMismatch:
    tree, nodes = trees_in(theirs.json)[first], ours.trees[first].nodes
    gains = zip(tree["loss_changes"], tree["left_children"], strict=True)
    their_gain = sum(gain for gain, left in gains if left != -1)
    return FirstMismatch(
        first // ours.outputs + 1, float(nodes["gain"][nodes["splits"]].sum()), their_gain
    )
