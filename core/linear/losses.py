"""The sigmoid, softmax and their cross-entropies.

Solvers hold logits and targets as (outputs, rows): one output for two classes, K for softmax.
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from core.arrays import Floats, Ints
from core.weighted_statistics import Weights, tally


def sigmoid(z: ArrayLike) -> Floats:
    """σ(z) = 1 / (1 + e⁻ᶻ)"""
    return np.asarray(special.expit(np.asarray(z, dtype=float)))


def sigmoid_derivative(z: Floats) -> Floats:
    """σ′ = σ(1 − σ)"""
    return sigmoid(z) * sigmoid(-z)


def logit(p: ArrayLike) -> Floats:
    """log(p / (1 − p)), the log-odds."""
    return np.asarray(special.logit(np.asarray(p, dtype=float)))


def softmax(z: Floats, axis: int = -1) -> Floats:
    """exp zₖ / Σⱼ exp zⱼ. Subtracting the largest logit changes nothing and avoids overflow."""
    exponentials = np.exp(z - z.max(axis=axis, keepdims=True))
    return np.asarray(exponentials / exponentials.sum(axis=axis, keepdims=True))


def cross_entropy(z: Floats, y: ArrayLike) -> Floats:
    """−y·log h − (1−y)·log(1−h) for h = σ(z), from the logit so that it stays finite."""
    return np.asarray(np.logaddexp(0, z) - np.asarray(y) * z)


def squared_error(z: Floats, y: ArrayLike) -> Floats:
    return np.asarray((sigmoid(z) - np.asarray(y)) ** 2)


def class_probabilities(logits: Floats) -> Floats:
    """Returns (rows, classes) probabilities from (outputs, rows) logits."""
    if len(logits) == 1:
        return np.column_stack([sigmoid(-logits[0]), sigmoid(logits[0])])
    return softmax(logits, axis=0).T


def class_log_probabilities(logits: Floats) -> Floats:
    """Returns the logarithms of `class_probabilities`, exact even where those round to 0."""
    if len(logits) == 1:
        return np.column_stack([special.log_expit(-logits[0]), special.log_expit(logits[0])])
    return np.asarray(special.log_softmax(logits, axis=0)).T


def against_reference(theta: Floats, reference: int) -> Floats:
    """Returns each class's θ minus the reference class's. A single output is class 1 against 0."""
    if len(theta) == 1:
        return np.vstack([np.zeros_like(theta), theta])
    return np.asarray(theta - theta[reference])


def balanced_weights(y: Ints, weights: Weights = None) -> Floats:
    """Returns m / (K · its class's rows) for each row, so that every class weighs the same."""
    totals = tally(y, weights)
    return np.asarray((totals.sum() / (len(totals) * totals))[y])


def one_hot(y: Ints, classes: int) -> Floats:
    return np.asarray(y == np.arange(classes)[:, None], dtype=float)


def targets_for(y: Ints, classes: int) -> Floats:
    """Returns the labels as (outputs, rows) targets: one output for two classes, else one-hot."""
    return y[None].astype(float) if classes == 2 else one_hot(y, classes)


def losses_and_probabilities(logits: Floats, targets: Floats) -> tuple[Floats, Floats]:
    """Returns each row's cross-entropy and the probabilities, from one pass of exponentials."""
    if len(logits) == 1:
        z = np.maximum(logits[0], -700.0)  # below this, e⁻ᶻ overflows
        denominator = 1 + np.exp(-z)
        return np.log(denominator) + z - targets[0] * logits[0], (1 / denominator)[None]
    shifted = logits - logits.max(axis=0)
    exponentials = np.exp(shifted)
    total = exponentials.sum(axis=0)
    return np.log(total) - np.einsum("kn,kn->n", targets, shifted), exponentials / total
