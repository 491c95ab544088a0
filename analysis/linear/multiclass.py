"""The arithmetic of softmax and of one-vs-rest, for one point and over a picture."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_expit, logsumexp

from analysis.cache import cached
from analysis.common.outlines import disagreeing_rings, rings_around
from analysis.common.surface import Plane, surface
from analysis.linear.model import LinearModel
from core.arrays import Floats
from core.linear.losses import logit, sigmoid, softmax
from data import limits
from data.dataset import REST
from data.errors import DataError
from text.lists import quoted
from text.message import Phrase, say

TIED = 1e-12  # logits this close differ only by rounding


def read_logits(text: str) -> Floats:
    logits = []
    for word in filter(None, re.split(r"[,;\s]+", text.replace("−", "-"))):
        try:
            logits.append(float(word))
        except ValueError:
            logits.append(math.nan)
        if not abs(logits[-1]) <= 1e6:
            raise DataError(
                say("{text} is not a number between −1,000,000 and 1,000,000.", text=quoted(word))
            )
    if len(logits) < 2:
        raise DataError(say("Type at least two logits, such as 2, 1, 0.1."))
    if len(logits) > (limit := limits.CLASSES.value):
        raise DataError(say("That is more than the limit of {limit:,} classes.", limit=limit))
    return np.array(logits)


@cached
def raw_surface(plane: Plane, model: LinearModel) -> Floats:
    """Each binary model's own score over the plane."""
    return sigmoid(model.logits(plane.grid())).T.reshape(*plane.shape, -1)


@dataclass(frozen=True, kw_only=True)
class Normalising:
    """From logits, through a positive score for each class, to probabilities."""

    logits: Floats
    scores: Floats
    probabilities: Floats
    losses: Floats  # the cross-entropy, if the point had that class
    shifted: bool = False  # the largest logit was first taken from all, or exp would overflow

    @property
    def leaders(self) -> list[int]:
        return [int(k) for k in np.flatnonzero(self.logits >= self.logits.max() - TIED)]

    @property
    def claims(self) -> int:
        """How many of one-vs-rest's models take the point for their own."""
        return int((self.scores >= 0.5).sum())


def softmax_steps(logits: Floats) -> Normalising:
    shifted = bool(np.abs(logits).max() > 300)
    return Normalising(
        logits=logits,
        scores=np.exp(logits - logits.max() if shifted else logits),
        probabilities=softmax(logits),
        losses=logsumexp(logits) - logits,
        shifted=shifted,
    )


def one_vs_rest_steps(logits: Floats) -> Normalising:
    logs = log_expit(logits)
    return Normalising(
        logits=logits,
        scores=sigmoid(logits),
        probabilities=softmax(logs),
        losses=logsumexp(logs) - logs,
    )


def against_the_rest(
    plane: Plane, model: LinearModel, label: int, names: tuple[Phrase, Phrase]
) -> tuple[Plane, Floats]:
    """One binary model's own two-class picture. `names` are for the rest and for the class."""
    own = replace(
        plane,
        classes=names,
        class_numbers=(REST, plane.class_numbers[label]),
        y=(plane.y == label).astype(np.intp),
    )
    scores = raw_surface(plane, model)[..., label]
    return own, np.stack([1 - scores, scores], axis=-1)


def score_sum_range(plane: Plane, model: LinearModel) -> tuple[float, float]:
    sums = raw_surface(plane, model).sum(axis=-1)
    return float(sums.min()), float(sums.max())


def disagreeing_places(
    plane: Plane, first: LinearModel, second: LinearModel, threshold: float
) -> list[Floats]:
    return disagreeing_rings(plane, surface(plane, first), surface(plane, second), threshold)


def unclaimed_and_contested(plane: Plane, raw_scores: Floats) -> tuple[list[Floats], list[Floats]]:
    """Rings around where no binary model's score reaches one half, and where several do."""
    logits = logit(np.clip(np.sort(raw_scores, axis=-1)[..., -2:], 1e-300, 1 - 1e-16))
    second, first = np.moveaxis(logits, -1, 0)
    return rings_around(plane, -first), rings_around(plane, second + TIED)
