"""The boosted trees' part of the exported script."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from core.boosting.model import BoostingFit
from core.boosting.params import BoostingParams
from core.rows import Rows
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.boosting.training import TrainingRun
from logitlab.features.boosting.xgboost_check import (
    ROOM_FOR_OUR_BINS,
    bin_numbers,
    our_bins,
    xgboost_arguments,
)
from logitlab.kit.page_model import BALANCING, Recipe
from logitlab.preparing.dataset import Dataset
from logitlab.text.message import Message, say

SAMPLING_CAVEAT = say(
    "The script will not give the app's results, because XGBoost samples other rows and columns."
    " For the very same trees, export the XGBoost model (JSON); it takes the encoded columns of"
    " the script's table."
)
WITH_EARLY_STOPPING = """    if watch:
        X, y, weights = rows_of(watch)
        evals = [(xgb.DMatrix(X, y, weight=weights), "watch")]
        stopping = dict(early_stopping_rounds={patience}, verbose_eval=False)
        model = xgb.train(SETTINGS, rows, rounds, evals=evals, **stopping)
        return model[: model.best_iteration + 1]"""
VALIDATION_NOTE = "Early stopping watches the rows of `watch`, and the trees do not grow on them."
BINS_NOTE = (
    "XGBoost would choose other bins than the app's, so each of the model's columns holds the\n"
    "number of its bin. The sign sets the order of the search, so that ties fall the same way."
)


def tree_recipe(run: TrainingRun) -> Recipe:
    # Sampled trees differ anyway, and the exported ones need the values themselves.
    binned = run.fit.method == "hist" and not run.samples
    return Recipe(
        library="XGBoost",
        imports=["import xgboost as xgb"],
        functions=["\n".join(_functions(run, binned))],
        fitting=partial(_fitting, run),
        parts=partial(_parts, run),
        recoded=partial(bin_numbers, bins=our_bins(run.grown)) if binned else np.asarray,
        notes=[VALIDATION_NOTE] * (run.grown.watched.cases > 0) + [BINS_NOTE] * binned,
        if_different=SAMPLING_CAVEAT if run.samples else _likely_causes(run),
    )


def _parts(run: TrainingRun, data: Dataset) -> dict[str, Rows]:
    fold = data.fold(data.splitter.share(run.options.validation_fraction), "growing")
    growing = {"train": fold.fitting.rows(fold.fitting.train)}
    return growing | {"watch": fold.held} if fold.held.cases else growing


def _fitting(run: TrainingRun, model: BoostedModel, prefix: str) -> str:
    assert isinstance(model.ensemble, BoostingFit)
    arguments = xgboost_arguments(replace(run, fit=model.ensemble))
    watch = f', watch="{prefix}watch"' if "early_stopping_rounds" in arguments else ""
    return f'fit("{prefix}train", rounds={arguments["n_estimators"]}{watch})'


def _functions(run: TrainingRun, binned: bool) -> Iterator[str]:
    several = run.model.several_classes
    settings: dict[str, object] = {"objective": "multi:softprob" if several else "binary:logistic"}
    settings |= {"num_class": run.fit.outputs} if several else {}
    settings |= xgboost_arguments(run) | ({"max_bin": ROOM_FOR_OUR_BINS} if binned else {})
    del settings["n_estimators"]
    patience = settings.pop("early_stopping_rounds", None)
    usual = BoostingParams()  # XGBoost's own defaults
    changed = (f"{k}={v!r}" for k, v in settings.items() if v != getattr(usual, k, None))
    yield textwrap.fill(f"SETTINGS = dict({', '.join(changed)})", 96, subsequent_indent=" " * 16)
    if binned:
        yield 'BINS = xgb.QuantileDMatrix(X, max_bin=SETTINGS["max_bin"])  # the same for every fit'
    yield f"\n\ndef fit(part, rounds{', watch=None' if patience else ''}):"
    yield "    X, y, weights = rows_of(part)"
    if run.fit.params.balance_classes:
        yield BALANCING
    matrix = "QuantileDMatrix" if binned else "DMatrix"
    bins = ', ref=BINS, max_bin=SETTINGS["max_bin"]' if binned else ""
    yield f"    rows = xgb.{matrix}(X, y, weight=weights{bins})"
    if patience:
        yield WITH_EARLY_STOPPING.format(patience=patience)
    yield "    return xgb.train(SETTINGS, rows, rounds)"
    yield "\n\ndef predict(model, X):"
    yield "    p = model.predict(xgb.DMatrix(X))"
    yield "    return p" if several else "    return np.column_stack([1 - p, p])"


def _likely_causes(run: TrainingRun) -> Message:
    if run.model.several_classes:
        return say(
            "These are not the app's results: the table has changed, XGBoost's rounding broke a tie"
            " the other way, or it is version 3.5 or later, which has another cover for three or"
            " more classes."
        )
    return say(
        "These are not the app's results: the table has changed, or XGBoost's rounding broke a tie"
        " the other way."
    )
