"""Scores and curves, for any model. Only the probabilities depend on the fit."""

from dataclasses import dataclass

import numpy as np
from sklearn import calibration
from sklearn import metrics as sklearn_metrics

from analysis.cache import cached
from analysis.common.surface import Model
from core import metrics
from core.arrays import Floats, Ints
from core.metrics import Fraction
from data.dataset import Dataset
from text.numbers import percent
from text.table import Cell, TextTable

MAJORITY = "Always the majority"
MOST_CURVES = 12
PER_CLASS = {"Precision": metrics.precision, "Recall": metrics.recall, "F1": metrics.f1}


@dataclass(frozen=True)
class Score:
    confusion: Ints
    log_loss: float

    @property
    def accuracy(self) -> Fraction:
        return metrics.accuracy(self.confusion)

    def per_class(self, name: str) -> list[Fraction]:
        return [PER_CLASS[name](self.confusion, k) for k in range(len(self.confusion))]


@dataclass(frozen=True)
class Curves:
    """One class against the rest. Each curve is (2, points)."""

    name: str
    label: int
    roc: Floats
    auc: float
    precision_recall: Floats
    average_precision: float
    calibration: Floats


def held_out(data: Dataset) -> str:
    """The part to judge by."""
    return "test" if len(data.test) else "training"


@cached
def log_predictions(data: Dataset, model: Model, part: str) -> Floats:
    return model.log_probabilities(data.values, data.parts[part])


def predictions(data: Dataset, model: Model, part: str) -> Floats:
    return np.asarray(np.exp(log_predictions(data, model, part)))


def score_of(y: Ints, log_probabilities: Floats, threshold: float) -> Score:
    predicted = metrics.predicted_classes(np.exp(log_probabilities), threshold)
    confusion = metrics.confusion_matrix(y, predicted, log_probabilities.shape[1])
    return Score(confusion, metrics.log_loss(y, log_probabilities))


@cached
def scores(data: Dataset, model: Model, threshold: float) -> dict[str, Score]:
    """Training, test if there is one, and always guessing the training majority."""
    result = {
        part: score_of(data.y[rows], log_predictions(data, model, part), threshold)
        for part, rows in data.parts.items()
    }
    shares = np.bincount(data.y[data.train]) / len(data.train)
    counts = result[held_out(data)].confusion.sum(axis=1)
    guessed = np.outer(counts, np.arange(len(shares)) == shares.argmax())
    return result | {MAJORITY: Score(guessed, float(-counts @ np.log(shares) / counts.sum()))}


def written(fraction: Fraction) -> str:
    return f"{fraction.numerator:,} / {fraction.denominator:,} = {percent(fraction.value)}"


def score_table(found: dict[str, Score]) -> TextTable:
    parts = list(found.values())
    rows: list[list[Cell]] = [
        ["Accuracy", "right / all", *(written(part.accuracy) for part in parts)]
    ]
    formulas = ("TP / (TP + FP)", "TP / (TP + FN)", "2·TP / (2·TP + FP + FN)")
    for name, formula in zip(PER_CLASS, formulas, strict=True):
        if len(parts[0].confusion) == 2:
            rows.append([name, formula, *(written(part.per_class(name)[1]) for part in parts)])
        else:
            averages = (percent(metrics.average(part.per_class(name))) for part in parts)
            rows.append([f"{name}, macro", f"mean of {formula}", *averages])
    rows.append(
        ["Log loss", "mean of −log p(actual class)", *(f"{part.log_loss:.4f}" for part in parts)]
    )
    return TextTable(["Score", "Formula", *found], rows)


def class_table(classes: tuple[str, ...], score: Score) -> TextTable:
    columns = [score.per_class(name) for name in PER_CLASS]
    support = score.confusion.sum(axis=1)
    rows: list[list[Cell]] = [
        [name, *(written(column[k]) for column in columns), int(support[k])]
        for k, name in enumerate(classes)
    ]
    for name, weights in (("Macro average", None), ("Weighted average", support)):
        rows.append(
            [
                name,
                *(percent(metrics.average(column, weights)) for column in columns),
                int(support.sum()),
            ]
        )
    return TextTable(["Class", *PER_CLASS, "Rows"], rows)


@cached
def curves(data: Dataset, model: Model, part: str, only: int | None = None) -> list[Curves]:
    """For `only` one class, the positive of two, or else the commonest that the part holds."""
    y, probabilities = data.y[data.parts[part]], predictions(data, model, part)
    counts = np.bincount(y, minlength=len(data.classes))
    labels = (
        [1]
        if len(counts) == 2
        else sorted(np.argsort(-counts, kind="stable")[:MOST_CURVES].tolist())
    )
    labels = labels if only is None else [only]
    return [
        _curves(data.titles[k], k, y == k, probabilities[:, k])
        for k in labels
        if 0 < counts[k] < len(y)
    ]


def _curves(name: str, label: int, actual: Ints, p: Floats) -> Curves:
    false_rate, true_rate, _ = sklearn_metrics.roc_curve(actual, p)
    precision, recall, _ = sklearn_metrics.precision_recall_curve(actual, p)
    bins = int(np.clip(len(p) // 12, 2, 10))
    observed, predicted = calibration.calibration_curve(actual, p, n_bins=bins, strategy="quantile")
    return Curves(
        name,
        label,
        np.array([false_rate, true_rate])[:, thinned(len(true_rate))],
        float(sklearn_metrics.auc(false_rate, true_rate)),
        np.array([recall, precision])[:, thinned(len(recall))],
        float(-np.diff(recall) @ precision[:-1]),
        np.array([predicted, observed]),
    )


def thinned(count: int, most: int = 400) -> Ints:
    """Evenly spaced positions, with both ends."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)
