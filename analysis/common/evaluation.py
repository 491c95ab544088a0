"""Scores and curves, for any model. Only the probabilities depend on the fit."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.special import xlogy
from sklearn import calibration
from sklearn import metrics as sklearn_metrics

from analysis.cache import cached
from analysis.common.model import Model
from core import metrics
from core.arrays import Floats, Ints
from core.cases import Counts, cases_in, quantiles, tally
from core.metrics import Fraction
from core.ranking import Ranking, ranking, roc_area_interval
from data.dataset import Dataset
from data.parts import Part

MOST_CURVES = 12


@dataclass(frozen=True)
class Score:
    confusion: Ints
    log_loss: float

    @property
    def accuracy(self) -> Fraction:
        return metrics.accuracy(self.confusion)

    def per_class(self, metric: Callable[[Ints, int], Fraction]) -> list[Fraction]:
        return [metric(self.confusion, k) for k in range(len(self.confusion))]


@dataclass(frozen=True, kw_only=True)
class Curves:
    """One class against the rest. Each curve is (2, points)."""

    label: int
    roc: Floats
    auc: float
    auc_interval: tuple[float, float] | None  # 95%
    precision_recall: Floats
    average_precision: float
    calibration: Floats


def held_out(data: Dataset) -> Part:
    """The part to judge by."""
    return list(data.parts)[-1]


@cached
def log_predictions(data: Dataset, model: Model, part: Part) -> Floats:
    return model.log_probabilities(data.values, data.parts[part])


def predictions(data: Dataset, model: Model, part: Part) -> Floats:
    return np.asarray(np.exp(log_predictions(data, model, part)))


@cached
def ranked_rows(data: Dataset, model: Model, part: Part, label: int) -> Ranking:
    """By the probability of one class, against the rest."""
    rows, p = data.parts[part], predictions(data, model, part)[:, label]
    return ranking(data.y[rows] == label, p, data.counts_of(rows))


def score_of(y: Ints, log_probabilities: Floats, threshold: float, counts: Counts = None) -> Score:
    predicted = metrics.predicted_classes(np.exp(log_probabilities), threshold)
    confusion = metrics.confusion_matrix(y, predicted, log_probabilities.shape[1], counts)
    return Score(confusion, metrics.log_loss(y, log_probabilities, counts))


@cached
def scores(data: Dataset, model: Model, threshold: float) -> dict[Part, Score]:
    return {
        part: score_of(
            data.y[rows], log_predictions(data, model, part), threshold, data.counts_of(rows)
        )
        for part, rows in data.parts.items()
    }


@cached
def majority_score(data: Dataset) -> Score:
    """Of always guessing the commonest training class, on the part to judge by."""
    shares = data.class_cases(data.train) / data.training_cases
    rows = data.class_cases(data.parts[held_out(data)])
    guessed = np.outer(rows, np.arange(len(shares)) == shares.argmax())
    return Score(guessed, float(-xlogy(rows, shares).sum() / rows.sum()))


def disagreeing_rows(
    data: Dataset, first: Model, second: Model, threshold: float
) -> tuple[int, int]:
    """How many of the rows to judge by get different classes, and out of how many."""
    both = (predictions(data, model, held_out(data)) for model in (first, second))
    one, other = (metrics.predicted_classes(each, threshold) for each in both)
    rows = data.parts[held_out(data)]
    return data.cases(rows[one != other]), data.cases(rows)


@cached
def curves(data: Dataset, model: Model, part: Part, only: int | None = None) -> list[Curves]:
    """For `only` one class, the positive of two, or else the commonest that the part holds."""
    rows, probabilities = data.parts[part], predictions(data, model, part)
    y, totals = data.y[rows], data.class_cases(rows)
    labels = (
        [1]
        if len(totals) == 2
        else sorted(np.argsort(-totals, kind="stable")[:MOST_CURVES].tolist())
    )
    labels = labels if only is None else [only]
    return [
        _curves(k, y == k, probabilities[:, k], data.counts_of(rows))
        for k in labels
        if 0 < totals[k] < totals.sum()
    ]


def _curves(label: int, actual: Ints, p: Floats, counts: Counts) -> Curves:
    false_rate, true_rate, _ = sklearn_metrics.roc_curve(actual, p, sample_weight=counts)
    precision, recall, _ = sklearn_metrics.precision_recall_curve(actual, p, sample_weight=counts)
    return Curves(
        label=label,
        roc=np.array([false_rate, true_rate])[:, thinned(len(true_rate))],
        auc=float(sklearn_metrics.auc(false_rate, true_rate)),
        auc_interval=roc_area_interval(ranking(actual.astype(bool), p, counts)),
        precision_recall=np.array([recall, precision])[:, thinned(len(recall))],
        average_precision=float(-np.diff(recall) @ precision[:-1]),
        calibration=_calibration(actual, p, counts),
    )


def _calibration(actual: Ints, p: Floats, counts: Counts) -> Floats:
    """Predicted and observed rates, in groups of about equal size."""
    bins = int(np.clip(cases_in(p, counts) // 12, 2, 10))
    if counts is None:
        observed, predicted = calibration.calibration_curve(
            actual, p, n_bins=bins, strategy="quantile"
        )
        return np.array([predicted, observed])
    groups = np.searchsorted(quantiles(p, np.arange(1, bins) / bins, counts), p)
    sizes = tally(groups, counts)
    sums = np.array([np.bincount(groups, counts * each) for each in (p, actual)])
    return np.asarray(sums[:, sizes > 0] / sizes[sizes > 0])


def thinned(count: int, most: int = 400) -> Ints:
    """Evenly spaced positions, with both ends."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
