"""The linear model against the boosted trees, on the same held-out rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from core import metrics
from core.arrays import Floats, Ints
from core.ranking import roc_area, roc_influence
from core.rows import Estimate, Rows
from core.weighted_statistics import tally
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.boosting.shap import shap_sample
from logitlab.features.boosting.training import trees_of
from logitlab.features.effects.shap import Swarm
from logitlab.features.evaluation.scores import against_rest, curved_classes
from logitlab.features.linear.model import LinearModel, linear_of
from logitlab.kit import settings as S
from logitlab.kit.model import Model, log_predictions, predictions
from logitlab.kit.plane import MOST_POINTS
from logitlab.kit.study import Study
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.splitting import stratified_sample

ModelKind = Literal["linear", "trees"]
Measure = Literal["log loss", "Brier score", "ROC area", "accuracy"]
Models = Mapping[ModelKind, Model]
KINDS: tuple[ModelKind, ...] = ("linear", "trees")
FEWEST_UNITS = 10  # an interval from fewer is too rough to decide by


MOST_DISPUTED = 15


def compared_models(study: Study) -> Models:
    return {"linear": linear_of(study), "trees": trees_of(study)}


@dataclass(frozen=True, kw_only=True)
class Difference:
    linear: float
    trees: float
    gain: Estimate  # how much better the trees are, paired row by row

    @property
    def winner(self) -> ModelKind | None:
        """The better model, or None if the 95% interval holds 0."""
        low, high = self.gain.interval or (0, 0)
        return "trees" if low > 0 else "linear" if high < 0 else None


def differences_of(study: Study) -> dict[Measure, Difference]:
    """The paired difference in each measure; empty if too few rows are held out."""
    models = compared_models(study)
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
    by_measure: dict[Measure, Difference | None] = {
        "log loss": _paired(rows, [metrics.log_losses(rows.y, each) for each in both], sign=-1),
        "Brier score": _paired(rows, [metrics.brier_scores(rows.y, each) for each in p], sign=-1),
        "ROC area": _paired_areas(rows, p),
        "accuracy": _paired(
            rows, [1.0 * (metrics.predicted_classes(each, threshold) == rows.y) for each in p]
        ),
    }
    return {measure: each for measure, each in by_measure.items() if each}


def _paired(rows: Rows, by_row: list[Floats], sign: int = 1) -> Difference:
    linear, trees = by_row
    return Difference(
        linear=rows.mean(linear).value,
        trees=rows.mean(trees).value,
        gain=rows.mean(sign * (trees - linear)),
    )


def _paired_areas(rows: Rows, p: Floats) -> Difference | None:
    """The difference in ROC area, averaged over the classes that have curves."""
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


def _disputed_classes(linear: Floats, trees: Floats) -> Ints:
    """For each row, the class that the models differ over most; of two, the positive."""
    if linear.shape[1] == 2:
        return np.ones(len(linear), dtype=np.intp)
    return np.asarray(np.abs(linear - trees).argmax(axis=1))


@dataclass(frozen=True)
class Dispute:
    """The two classes whose log-odds explain a row."""

    label: int
    contrast: int  # the class that the models differ over most in the other direction
    widest: int  # the class that they differ over most


def dispute_over(study: Study, models: Models, values: Floats) -> Dispute:
    """The row's classes to explain: the chosen one, or else the most disputed."""
    linear, trees = (models[kind].probabilities(values[None]) for kind in KINDS)
    widest = int(_disputed_classes(linear, trees)[0])
    label = study.shown_class if study.settings[S.SHOWN_CLASS] in study.data.classes else widest
    gaps = (linear - trees)[0]
    along = gaps.copy() if gaps[label] >= 0 else -gaps
    along[label] = np.inf
    return Dispute(label, int(along.argmin()), widest)


@dataclass(frozen=True, kw_only=True)
class Gaps:
    """A sample of the held-out rows, with each model's probability of the row's disputed class."""

    rows: Rows
    labels: Ints
    linear: Floats
    trees: Floats
    widest: Ints  # places in the sample, which always holds them


def gaps_between(data: Dataset, models: Models) -> Gaps:
    part = data.held_out
    held = data.rows_of(part)
    # A counted row can have cases in every fold, and is shown once.
    places, first, merged = np.unique(held.places, return_index=True, return_inverse=True)
    rows = data.rows(places, tally(merged, held.counts))
    linear, trees = (predictions(data, models[kind], part)[first] for kind in KINDS)
    widest = np.argsort(-np.abs(linear - trees).max(axis=1), kind="stable")[:MOST_DISPUTED]
    drawn = np.union1d(stratified_sample(rows.y, MOST_POINTS), widest)
    labels = _disputed_classes(linear[drawn], trees[drawn])
    return Gaps(
        rows=rows.where(drawn),
        labels=labels,
        linear=linear[drawn, labels],
        trees=trees[drawn, labels],
        widest=np.searchsorted(drawn, widest),
    )


def both_swarms(
    data: Dataset, linear: LinearModel, trees: BoostedModel, label: int, contrast: int
) -> dict[ModelKind, Swarm]:
    """Both models' SHAP values in log-odds, since one class's logit has an arbitrary offset."""
    sample = shap_sample(data, trees)

    def swarm(shap: Floats) -> Swarm:
        log_odds = shap[:, 0] if shap.shape[1] == 1 else shap[:, label] - shap[:, contrast]
        return Swarm(sample.rows, log_odds)

    of_linear = linear.shap_values(data, data.values[sample.rows])[..., :-1]
    return {"linear": swarm(of_linear), "trees": swarm(sample.values)}
