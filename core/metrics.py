"""Scores for predicted classes and probabilities."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats, Ints
from core.weighted_statistics import Weights, tally


@dataclass(frozen=True)
class Fraction:
    """A score that keeps its numerator and denominator, so that it can be written out."""

    numerator: float  # whole, unless the rows have sampling weights
    denominator: float

    @property
    def value(self) -> float | None:
        return self.numerator / self.denominator if self.denominator else None


def predicted_classes(probabilities: Floats, threshold: float = 0.5) -> Ints:
    """Returns each row's most probable class; with two classes, 1 at or above the threshold."""
    if probabilities.shape[1] == 2:
        return (probabilities[:, 1] >= threshold).astype(np.intp)
    return np.asarray(probabilities.argmax(axis=1))


def confusion_matrix(y: Ints, predicted: Ints, classes: int, weights: Weights = None) -> Array:
    """Returns the total weights by actual class (rows) and predicted class (columns)."""
    return tally(y * classes + predicted, weights, classes**2).reshape(classes, classes)


def accuracy(confusion: Array) -> Fraction:
    return Fraction(np.trace(confusion).item(), confusion.sum().item())


def precision(confusion: Array, label: int) -> Fraction:
    return Fraction(confusion[label, label].item(), confusion[:, label].sum().item())


def recall(confusion: Array, label: int) -> Fraction:
    return Fraction(confusion[label, label].item(), confusion[label].sum().item())


def specificity(confusion: Array, label: int) -> Fraction:
    """Returns TN / (TN + FP): the share of other classes' rows that were not given this label."""
    others = np.delete(confusion, label, axis=0)
    return Fraction(np.delete(others, label, axis=1).sum().item(), others.sum().item())


def f1(confusion: Array, label: int) -> Fraction:
    """Returns 2·TP / (2·TP + FP + FN), the harmonic mean of precision and recall."""
    predicted_and_actual = confusion[:, label].sum() + confusion[label].sum()
    return Fraction(2 * confusion[label, label].item(), predicted_and_actual.item())


def average(scores: list[Fraction], weights: Weights = None) -> float:
    """Returns the macro or weighted mean. An undefined score counts as 0, as in scikit-learn."""
    return float(np.average([score.value or 0.0 for score in scores], weights=weights))


def log_losses(y: Ints, log_probabilities: Floats) -> Floats:
    """Returns each row's log loss. It takes logarithms, since a probability can round to 0."""
    return np.asarray(0.0 - log_probabilities[np.arange(len(y)), y])


def brier_scores(y: Ints, probabilities: Floats) -> Floats:
    """Returns each row's (p − y)², summed over the classes if there are more than two."""
    classes = probabilities.shape[1]
    errors = ((probabilities - (y[:, None] == np.arange(classes))) ** 2).sum(axis=1)
    return np.asarray(errors / 2 if classes == 2 else errors)
