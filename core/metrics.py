"""Scores for predicted classes and probabilities."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.cases import Counts, tally


@dataclass(frozen=True)
class Fraction:
    """A score that keeps its numerator and denominator, so that it can be written out."""

    numerator: int
    denominator: int

    @property
    def value(self) -> float | None:
        return self.numerator / self.denominator if self.denominator else None


def predicted_classes(probabilities: Floats, threshold: float = 0.5) -> Ints:
    """Of two classes, 1 at or above the threshold; of more, the most probable."""
    if probabilities.shape[1] == 2:
        return (probabilities[:, 1] >= threshold).astype(np.intp)
    return np.asarray(probabilities.argmax(axis=1))


def confusion_matrix(y: Ints, predicted: Ints, classes: int, counts: Counts = None) -> Ints:
    """Rows are actual classes, columns predicted ones."""
    return tally(y * classes + predicted, counts, classes**2).reshape(classes, classes)


def accuracy(confusion: Ints) -> Fraction:
    return Fraction(int(np.trace(confusion)), int(confusion.sum()))


def precision(confusion: Ints, label: int) -> Fraction:
    return Fraction(int(confusion[label, label]), int(confusion[:, label].sum()))


def recall(confusion: Ints, label: int) -> Fraction:
    return Fraction(int(confusion[label, label]), int(confusion[label].sum()))


def specificity(confusion: Ints, label: int) -> Fraction:
    """TN / (TN + FP): of the other classes' rows, those that were not given this one."""
    others = np.delete(confusion, label, axis=0)
    return Fraction(int(others.sum() - others[:, label].sum()), int(others.sum()))


def f1(confusion: Ints, label: int) -> Fraction:
    """2·TP / (2·TP + FP + FN), the harmonic mean of precision and recall."""
    predicted_and_actual = confusion[:, label].sum() + confusion[label].sum()
    return Fraction(2 * int(confusion[label, label]), int(predicted_and_actual))


def average(scores: list[Fraction], weights: Ints | None = None) -> float:
    """The macro or weighted mean. An undefined score counts as 0, as in scikit-learn."""
    return float(np.average([score.value or 0.0 for score in scores], weights=weights))


def log_loss(y: Ints, log_probabilities: Floats, counts: Counts = None) -> float:
    """From logarithms, because a sure mistake's probability rounds to 0 and loses its size."""
    return float(0.0 - np.average(log_probabilities[np.arange(len(y)), y], weights=counts))
