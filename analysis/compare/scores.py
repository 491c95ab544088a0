"""The linear model against the boosted trees, on the same held-out rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from analysis.boosting.training import trees_of
from analysis.cache import cached
from analysis.common.evaluation import against_rest, curved_classes
from analysis.common.held_out import log_predictions
from analysis.common.model import Model
from analysis.linear.model import linear_of
from analysis.study import Study
from core import metrics
from core.arrays import Floats
from core.ranking import roc_area, roc_influence
from core.rows import Estimate, Rows
from data.dataset import Dataset

ModelKind = Literal["linear", "trees"]
Measure = Literal["log loss", "Brier score", "ROC area", "accuracy"]
Models = Mapping[ModelKind, Model]
KINDS: tuple[ModelKind, ...] = ("linear", "trees")
FEWEST_UNITS = 10  # an interval from fewer is too rough to decide by


def compared(study: Study) -> Models:
    return {"linear": linear_of(study), "trees": trees_of(study)}


@dataclass(frozen=True, kw_only=True)
class Difference:
    linear: float
    trees: float
    gain: Estimate  # how much better the trees are, paired row by row

    @property
    def winner(self) -> ModelKind | None:
        """None if the 95% interval holds 0."""
        low, high = self.gain.interval or (0, 0)
        return "trees" if low > 0 else "linear" if high < 0 else None


def differences_of(study: Study) -> dict[Measure, Difference]:
    """Empty if too few rows are held out."""
    models = compared(study)
    return _differences(study.data, models["linear"], models["trees"], study.threshold)


@cached
def _differences(
    data: Dataset, linear: Model, trees: Model, threshold: float
) -> dict[Measure, Difference]:
    rows = data.rows_of(data.held_out)
    if data.held_out == "training" or rows.units < FEWEST_UNITS:
        return {}
    both = [log_predictions(data, model, data.held_out) for model in (linear, trees)]
    p = np.exp(both)
    found: dict[Measure, Difference | None] = {
        "log loss": _paired(rows, [metrics.log_losses(rows.y, each) for each in both], sign=-1),
        "Brier score": _paired(rows, [metrics.brier_scores(rows.y, each) for each in p], sign=-1),
        "ROC area": _paired_areas(rows, p),
        "accuracy": _paired(
            rows, [1.0 * (metrics.predicted_classes(each, threshold) == rows.y) for each in p]
        ),
    }
    return {measure: each for measure, each in found.items() if each}


def _paired(rows: Rows, by_row: list[Floats], sign: int = 1) -> Difference:
    linear, trees = by_row
    return Difference(
        linear=rows.mean(linear).value,
        trees=rows.mean(trees).value,
        gain=rows.mean(sign * (trees - linear)),
    )


def _paired_areas(rows: Rows, p: Floats) -> Difference | None:
    """With more than two classes, of the mean area of those that have curves."""
    areas, influences = [], []
    for label in curved_classes(rows, p.shape[2]):
        linear, trees = (roc_influence(against_rest(rows, label), each[:, label]) for each in p)
        areas.append((linear[0], trees[0]))
        influences.append(trees[1] - linear[1])
    if not areas:
        return None
    first, second = np.mean(areas, axis=0).tolist()
    gain = roc_area(rows, second - first, np.mean(influences, axis=0))
    return Difference(linear=first, trees=second, gain=gain)
