"""The linear model against the boosted trees, on the same rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from analysis import estimates, workload
from analysis import settings as S
from analysis.boosting.training import TreeOptions, boosting_seconds, training_run
from analysis.cache import cached, holding
from analysis.common.evaluation import curves, held_out, score_of
from analysis.common.model import Model
from analysis.linear.matrix import LinearOptions, design_for
from analysis.linear.model import linear_model, usual_method
from analysis.study import Study
from core import progress
from core.arrays import Floats
from core.progress import Task
from data.dataset import Dataset
from text.message import say

ModelKind = Literal["linear", "trees"]
Models = Mapping[ModelKind, Model]
KINDS: tuple[ModelKind, ...] = ("linear", "trees")


def both_models(data: Dataset, linear: LinearOptions, trees: TreeOptions) -> Models:
    return {
        "linear": linear_model(data, linear, usual_method(data)),
        "trees": training_run(data, trees).model,
    }


def compared(study: Study) -> Models:
    return both_models(study.data, LinearOptions.of(study.settings), TreeOptions.of(study.settings))


def mean_roc_area(data: Dataset, model: Model) -> float | None:
    areas = [each.auc for each in curves(data, model, held_out(data))]
    return float(np.mean(areas)) if areas else None


@cached
def fold_scores(
    data: Dataset, linear: LinearOptions, trees: TreeOptions, folds: int, threshold: float
) -> dict[ModelKind, Floats]:
    """For each model, (folds, 2): accuracy and log loss on the rows that each fold held out."""
    parts = data.folds(folds, trees.params.random_state)
    held = _fold_predictions(data, linear, trees, folds)
    found = {}
    for kind in KINDS:
        each = [
            score_of(part.y[part.test], p[kind], threshold, part.counts_of(part.test))
            for part, p in zip(parts, held, strict=True)
        ]
        found[kind] = np.array([[score.accuracy.value, score.log_loss] for score in each])
    return found


@cached
def _fold_predictions(
    data: Dataset, linear: LinearOptions, trees: TreeOptions, folds: int
) -> list[dict[ModelKind, Floats]]:
    rows, terms = design_for(data, linear).X.shape
    seconds = boosting_seconds(data, trees) + estimates.linear_seconds(
        rows, terms, len(data.classes) - 1
    )
    workload.check(
        folds * seconds,
        say("Fitting both models {folds} times", folds=folds),
        say("use fewer folds or trees"),
    )

    def predict(part: Dataset) -> dict[ModelKind, Floats]:
        with holding([]):  # a visitor has no further use for a fold's matrices
            models = both_models(part, linear, trees)
        return {
            kind: each.log_probabilities(part.values, part.test) for kind, each in models.items()
        }

    return progress.in_threads(
        predict, data.folds(folds, trees.params.random_state), Task.CROSS_VALIDATING
    )


@dataclass(frozen=True)
class FoldScore:
    by_fold: Floats

    @property
    def mean(self) -> float:
        return float(self.by_fold.mean())

    @property
    def sd(self) -> float:
        return float(self.by_fold.std(ddof=1))


@dataclass(frozen=True, kw_only=True)
class CrossValidation:
    accuracy: dict[ModelKind, FoldScore]
    log_loss: dict[ModelKind, FoldScore]
    folds: int
    leader: ModelKind | None  # by mean log loss
    folds_led: int
    is_clear: bool  # the lead exceeds two standard errors


def cross_validation(study: Study) -> CrossValidation:
    settings, folds = study.settings, study.settings[S.FOLDS]
    found = fold_scores(
        study.data, LinearOptions.of(settings), TreeOptions.of(settings), folds, study.threshold
    )
    accuracy, log_loss = {}, {}
    for kind, each in found.items():
        accuracy[kind], log_loss[kind] = map(FoldScore, each.T)
    gaps = FoldScore(log_loss["linear"].by_fold - log_loss["trees"].by_fold)
    leader: ModelKind = "trees" if gaps.mean > 0 else "linear"
    count = len(gaps.by_fold)
    return CrossValidation(
        accuracy=accuracy,
        log_loss=log_loss,
        folds=count,
        leader=None if abs(gaps.mean) < 1e-9 else leader,
        folds_led=int((np.sign(gaps.by_fold) == np.sign(gaps.mean)).sum()),
        is_clear=bool(abs(gaps.mean) > 2 * gaps.sd / np.sqrt(count)),
    )
