"""The arithmetic of softmax and of one-vs-rest for one point."""

from dataclasses import dataclass

import numpy as np
from scipy.special import log_expit, logsumexp

from core.arrays import Floats
from core.linear.losses import sigmoid, softmax

TIE_TOLERANCE = 1e-12  # logits this close differ only by rounding


@dataclass(frozen=True, kw_only=True)
class ProbabilitySteps:
    """The steps from logits, through a positive score for each class, to probabilities."""

    logits: Floats
    scores: Floats
    probabilities: Floats
    losses: Floats  # the cross-entropy, if the point had that class
    shifted: bool = False  # the largest logit was first taken from all, or exp would overflow

    @property
    def leaders(self) -> list[int]:
        return [int(k) for k in np.flatnonzero(self.logits >= self.logits.max() - TIE_TOLERANCE)]


def softmax_steps(logits: Floats) -> ProbabilitySteps:
    shifted = bool(np.abs(logits).max() > 300)
    return ProbabilitySteps(
        logits=logits,
        scores=np.exp(logits - logits.max() if shifted else logits),
        probabilities=softmax(logits),
        losses=logsumexp(logits) - logits,
        shifted=shifted,
    )


def one_vs_rest_steps(logits: Floats) -> ProbabilitySteps:
    logs = log_expit(logits)
    return ProbabilitySteps(
        logits=logits,
        scores=sigmoid(logits),
        probabilities=softmax(logs),
        losses=logsumexp(logs) - logs,
    )
