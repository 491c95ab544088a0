"""Scores and curves, for any model. Only the probabilities depend on the fit."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import xlogy

from core import metrics
from core.arrays import Array, Floats, Ints
from core.calibration import Calibration, calibration
from core.metrics import Fraction
from core.ranking import Ranking, ranking, roc_area, roc_influence
from core.rows import Rows
from core.weighted_statistics import tally
from logitlab.kit.model import Model, log_predictions, predictions
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.splitting import Part

MOST_CURVES, MOST_POINTS = 12, 400


@dataclass(frozen=True)
class Score:
    confusion: Array
    log_loss: float
    brier: float

    @property
    def accuracy(self) -> Fraction:
        return metrics.accuracy(self.confusion)

    def per_class(self, metric: Callable[[Array, int], Fraction]) -> list[Fraction]:
        return [metric(self.confusion, k) for k in range(len(self.confusion))]


@dataclass(frozen=True, kw_only=True)
class Curves:
    """The curves of one class against the rest. Each is (2, points)."""

    label: int
    roc: Floats
    auc: float
    auc_interval: tuple[float, float] | None  # 95%
    precision_recall: Floats
    average_precision: float
    calibration: Calibration


@cached
def ranked_rows(data: Dataset, model: Model, part: Part, label: int) -> Ranking:
    """A part's rows, ranked by the probability of one class."""
    rows = data.rows_of(part)
    return ranking(rows.y == label, predictions(data, model, part)[:, label], rows.weights)


@cached
def score(data: Dataset, model: Model, part: Part, threshold: float) -> Score:
    rows, logs = data.rows_of(part), log_predictions(data, model, part)
    p = np.exp(logs)
    predicted = metrics.predicted_classes(p, threshold)
    return Score(
        metrics.confusion_matrix(rows.y, predicted, len(data.classes), rows.weights),
        float(np.average(metrics.log_losses(rows.y, logs), weights=rows.weights)),
        float(np.average(metrics.brier_scores(rows.y, p), weights=rows.weights)),
    )


def scores(data: Dataset, model: Model, threshold: float) -> dict[Part, Score]:
    """The scores of the training rows, and then of the held-out ones."""
    return {part: score(data, model, part, threshold) for part in data.scored_parts}


@cached
def majority_score(data: Dataset) -> Score:
    """The held-out score of always guessing the commonest class."""
    shares, labels = data.class_shares, np.arange(len(data.classes))
    totals = data.rows_of(data.held_out).class_weights(len(labels))
    briers = metrics.brier_scores(labels, np.tile(shares, (len(labels), 1)))
    # Over time the commonest class can change, and a model should have to beat the better guess.
    commonest = (shares if data.sampling.times is None else totals).argmax()
    return Score(
        np.outer(totals, labels == commonest),
        float(-xlogy(totals, shares).sum() / totals.sum()),
        float(np.average(briers, weights=totals)),
    )


def disagreeing_rows(
    data: Dataset, first: Model, second: Model, threshold: float
) -> tuple[int, int]:
    """How many of the held-out rows get different classes, and out of how many."""
    both = (predictions(data, model, data.held_out) for model in (first, second))
    one, other = (metrics.predicted_classes(each, threshold) for each in both)
    rows = data.rows_of(data.held_out)
    return rows.where(one != other).cases, rows.cases


@cached
def curves(data: Dataset, model: Model, part: Part, only: int | None = None) -> list[Curves]:
    """A part's curves, for `only` one class, or else for each of `curved_classes`."""
    rows, p = data.rows_of(part), predictions(data, model, part)
    labels = curved_classes(rows, len(data.classes), only)
    return [_curves(label, against_rest(rows, label), p[:, label]) for label in labels]


def curved_classes(rows: Rows, classes: int, only: int | None = None) -> list[int]:
    """The classes that get curves: the positive of two, or else the commonest that can have one."""
    totals = tally(rows.y, rows.counts, classes)
    usual = [1] if classes == 2 else np.argsort(-totals, kind="stable")[:MOST_CURVES].tolist()
    return [k for k in (sorted(usual) if only is None else [only]) if 0 < totals[k] < totals.sum()]


def against_rest(rows: Rows, label: int) -> Rows:
    return replace(rows, y=(rows.y == label).astype(np.intp))


def _curves(label: int, rows: Rows, p: Floats) -> Curves:
    ranked = ranking(rows.y == 1, p, rows.weights)
    recall, false_rate = ranked.found / ranked.positives, ranked.false_alarms / ranked.negatives
    precision = np.divide(ranked.found, ranked.taken, np.ones(len(recall)), where=ranked.taken > 0)
    drawn = np.arange(len(recall))
    if len(drawn) > MOST_POINTS:  # evenly along the curve, since a rare class rises in few rows
        drawn = np.unique(np.searchsorted(recall + false_rate, np.linspace(0, 2, MOST_POINTS)))
    area = roc_area(rows, *roc_influence(rows, p))
    return Curves(
        label=label,
        roc=np.array([false_rate, recall])[:, drawn],
        auc=area.value,
        auc_interval=area.interval and (max(0.0, area.interval[0]), min(1.0, area.interval[1])),
        precision_recall=np.array([recall, precision])[:, drawn],
        average_precision=float(np.diff(recall) @ precision[1:]),
        calibration=calibration(rows, p),
    )


def thinned(count: int, most: int = MOST_POINTS) -> Ints:
    """Evenly spaced positions, with both ends."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
