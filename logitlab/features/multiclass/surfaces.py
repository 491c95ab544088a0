"""Softmax and one-vs-rest over a plane: their scores, and where they disagree."""

from dataclasses import replace

import numpy as np

from core.arrays import Floats
from core.linear.losses import logit, sigmoid
from logitlab.features.linear.model import LinearModel
from logitlab.features.linear.softmax import TIE_TOLERANCE
from logitlab.features.surface.outlines import disagreeing_rings, rings_around
from logitlab.kit.plane import Plane, surface
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import REST
from logitlab.text.message import Phrase


@cached
def _binary_scores(plane: Plane, model: LinearModel) -> Floats:
    """Each binary model's own score over the plane."""
    return sigmoid(model.logits(plane.grid())).T.reshape(*plane.shape, -1)


def _against_the_rest(
    plane: Plane, model: LinearModel, label: int, names: tuple[Phrase, Phrase]
) -> tuple[Plane, Floats]:
    """One binary model's own two-class picture. `names` are for the rest and for the class."""
    own = replace(
        plane,
        classes=names,
        class_numbers=(REST, plane.class_numbers[label]),
        y=(plane.y == label).astype(np.intp),
    )
    scores = _binary_scores(plane, model)[..., label]
    return own, np.stack([1 - scores, scores], axis=-1)


def score_sum_range(plane: Plane, model: LinearModel) -> tuple[float, float]:
    sums = _binary_scores(plane, model).sum(axis=-1)
    return float(sums.min()), float(sums.max())


def disagreeing_places(
    plane: Plane, first: LinearModel, second: LinearModel, threshold: float
) -> list[Floats]:
    return disagreeing_rings(plane, surface(plane, first), surface(plane, second), threshold)


def unclaimed_and_contested(plane: Plane, raw_scores: Floats) -> tuple[list[Floats], list[Floats]]:
    """Rings around where no binary model's score reaches one half, and where several do."""
    logits = logit(np.clip(np.sort(raw_scores, axis=-1)[..., -2:], 1e-300, 1 - 1e-16))
    second, first = np.moveaxis(logits, -1, 0)
    return rings_around(plane, -first), rings_around(plane, second + TIE_TOLERANCE)
