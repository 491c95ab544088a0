"""Training the real libraries with the same settings, and comparing."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from analysis import workload
from analysis.boosting.library import (
    ROOM_FOR_OUR_BINS,
    bin_numbers,
    our_bins,
    samples,
    xgboost_arguments,
)
from analysis.boosting.model import BoostedModel, boosting_seconds, tree_rows
from analysis.common.check import AGREEMENT, Agreement
from core.arrays import Floats32
from core.boosting.compare import dividing_alike, matching_trees, trees_in
from core.boosting.xgboost_json import to_xgboost_json
from core.linear.losses import balanced_weights
from data.dataset import Dataset
from data.errors import DataError
from text.counts import counted
from text.numbers import number

NEW_COVER_VERSION = (3, 5)


@dataclass(frozen=True)
class _TheirFit:
    """XGBoost's model, as far as the round that it predicts from."""

    json: str
    rounds: int
    difference: float


def _xgboost() -> Any:
    try:
        import xgboost
    except (ImportError, OSError, ValueError) as error:  # ValueError: its own library is missing
        raise DataError(
            "XGBoost cannot be imported here, so there is nothing to check against; on macOS it"
            " needs libomp."
        ) from error
    return xgboost


def _their_fit(data: Dataset, model: BoostedModel, X: Floats32, **more: Any) -> _TheirFit:
    """X has every row of the data."""
    grown, params = tree_rows(data, model.options), model.fit.params
    theirs = _xgboost().XGBClassifier(**xgboost_arguments(model), **more)
    theirs.fit(
        X[grown.rows],
        grown.y,
        sample_weight=balanced_weights(grown.y) if params.balance_classes else None,
        eval_set=[(X[grown.watched], data.y[grown.watched])] if len(grown.watched) else None,
        verbose=False,
    )
    rounds = theirs.best_iteration + 1 if params.early_stopping_rounds else theirs.n_estimators
    return _TheirFit(
        theirs.get_booster()[:rounds].save_raw("json").decode(),
        rounds,
        float(np.abs(theirs.predict_proba(X) - model.probabilities(data.values)).max()),
    )


def check_xgboost(data: Dataset, model: BoostedModel) -> Agreement:
    version = _xgboost().__version__
    fit, grown = model.fit, tree_rows(data, model.options)
    if not fit.rounds:
        raise DataError("No tree was grown, so there is nothing to check.")
    binned = fit.method == "hist"
    fits = 2 if binned else 1
    workload.check(3 * fits * boosting_seconds(data, model.options), "XGBoost", "use fewer trees")
    X, ours = model.schema.transform(data.values), to_xgboost_json(fit)
    if binned:
        bins = bin_numbers(X, our_bins(grown.X))
        theirs = _their_fit(data, model, bins, max_bin=ROOM_FOR_OUR_BINS)
        matches = dividing_alike(ours, grown.X, theirs.json, bins[grown.rows])
        found = (
            f"XGBoost {version}, given the same bins: {sum(matches):,} of {len(fit.trees):,} trees"
            " match in how each node divides its rows, and the largest difference in"
            f" probability over {len(data.y):,} rows is {number(theirs.difference, 2)}."
        )
    else:
        theirs = _their_fit(data, model, X)
        matches = matching_trees(ours, theirs.json)
        found = (
            f"XGBoost {version}: {sum(matches):,} of {len(fit.trees):,} trees match node for node,"
            f" and the largest difference in probability over {len(data.y):,} rows is"
            f" {number(theirs.difference, 2)}."
        )
    agrees = all(matches) and theirs.rounds == fit.rounds and theirs.difference <= AGREEMENT
    sentences = [found, *_rounds_kept(model, theirs)]
    if not agrees:
        sentences += _why_trees_differ(model, matches, theirs, version)
    if binned and not samples(model):
        sentences.append(
            "Left to choose its own bins, XGBoost gives probabilities that differ from these by up"
            f" to {number(_their_fit(data, model, X).difference, 2)}."
        )
    return Agreement(theirs.difference, agrees, " ".join(sentences))


def _rounds_kept(model: BoostedModel, theirs: _TheirFit) -> Iterator[str]:
    kept = counted(model.fit.rounds, "round")
    if theirs.rounds != model.fit.rounds:
        yield f"Early stopping keeps {kept} here and {theirs.rounds:,} there."
    elif model.fit.params.early_stopping_rounds:
        yield f"Its early stopping also keeps {kept}."


def _why_trees_differ(
    model: BoostedModel, matches: list[bool], theirs: _TheirFit, version: str
) -> Iterator[str]:
    release = tuple(map(int, version.split(".")[:2]))
    if model.fit.outputs > 1 and release >= NEW_COVER_VERSION:
        yield (
            "They must differ: from version 3.5, XGBoost's cover for three or more classes is"
            " |y − p|, where earlier versions and this page use 2p(1 − p). Install an XGBoost below"
            " 3.5 to compare like with like."
        )
    elif samples(model):
        yield "With sampling they must differ: XGBoost draws other random rows and columns."
    elif not all(matches):
        yield from _first_parting(model, matches.index(False), theirs)
    elif theirs.rounds == model.fit.rounds and model.fit.method == "hist":
        yield (
            "The likely cause is a tie between splits that divide the rows they grew on alike, but"
            " not the other rows."
        )
    else:
        yield "The likely cause is XGBoost's 32-bit rounding."


def _first_parting(model: BoostedModel, first: int, theirs: _TheirFit) -> Iterator[str]:
    tree, nodes = trees_in(theirs.json)[first], model.fit.trees[first].nodes
    gains = zip(tree["loss_changes"], tree["left_children"], strict=True)
    their_gain = sum(gain for gain, left in gains if left != -1)
    our_gain = float(nodes["gain"][nodes["splits"]].sum())
    yield (
        f"They first part in round {first // model.fit.outputs + 1}, with total gains of"
        f" {number(our_gain, 6)} here and {number(their_gain, 6)} there."
    )
    if np.isclose(their_gain, our_gain, rtol=1e-4, atol=1e-4):
        yield "Two splits tie, and XGBoost's 32-bit rounding picks the other."
    else:
        yield (
            "The likely cause is a tie, or a gain or cover right at its limit, that XGBoost's"
            " 32-bit rounding settles the other way."
        )
    yield "Later trees can inherit the difference."
