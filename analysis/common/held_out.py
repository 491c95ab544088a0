"""Predictions for rows that a model did not see: its test rows, or those of its refits on folds."""

import numpy as np

from analysis import workload
from analysis.cache import cached, holding
from analysis.common.model import Model
from core import progress
from core.arrays import Floats
from core.progress import Task
from data.dataset import Dataset, Fold
from data.learning import NothingVariesError
from data.parts import REFITTED, Part
from text.message import say


@cached
def fold_models(data: Dataset, model: Model) -> list[Model | None]:
    """The model refitted for each of `data.scoring_folds`; None where no feature varies."""
    folds = data.scoring_folds
    workload.check(
        len(folds) * model.fit_seconds(data),
        say("Fitting the model {folds} times", folds=len(folds)),
        say("use fewer folds, a test share or a smaller model"),
    )

    def refit(fold: Fold) -> Model | None:
        with holding([]):  # a visitor has no further use for a fold's matrices
            try:
                return model.refit(fold.fitting)
            except NothingVariesError:
                return None

    # On less, the threads would mostly wait for each other to release the interpreter.
    large = len(data.train) * len(model.schema.terms) > 20_000
    return progress.in_threads(refit, folds, Task.CROSS_VALIDATING, worthwhile=large)


@cached
def log_predictions(data: Dataset, model: Model, part: Part) -> Floats:
    """(rows, classes), in the order of `data.rows_of(part)`."""
    if part not in REFITTED:
        return model.log_probabilities(data.values, data.parts[part])
    refits = zip(data.scoring_folds, fold_models(data, model), strict=True)
    return np.concatenate([_fold_predictions(fold, refit) for fold, refit in refits])


def _fold_predictions(fold: Fold, refit: Model | None) -> Floats:
    if refit is None:
        return np.tile(np.log(fold.fitting.class_shares), (len(fold.held.y), 1))
    return refit.log_probabilities(fold.fitting.values, fold.held.places)


def predictions(data: Dataset, model: Model, part: Part) -> Floats:
    return np.asarray(np.exp(log_predictions(data, model, part)))
