"""Probability → odds → × exp(θ·step) → probability."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats
from core.linear.losses import logit, sigmoid


def odds(probability: float) -> float:
    return probability / (1 - probability)


def shifted_probability(probability: Floats | float, log_odds_change: float) -> Floats:
    return sigmoid(logit(probability) + log_odds_change)


@dataclass(frozen=True)
class OddsChange:
    """What a change of `step` in one feature does to the odds and to the probability."""

    coefficient: float
    step: float
    probability_before: float

    def __post_init__(self) -> None:
        if not 0 < self.probability_before < 1:
            raise ValueError("The starting probability must lie strictly between 0 and 1.")

    @property
    def log_odds_change(self) -> float:
        return self.coefficient * self.step

    @property
    def odds_ratio(self) -> float:
        with np.errstate(over="ignore"):
            return float(np.exp(self.log_odds_change))

    @property
    def odds_before(self) -> float:
        return odds(self.probability_before)

    @property
    def probability_after(self) -> float:
        return float(shifted_probability(self.probability_before, self.log_odds_change))

    @property
    def percentage_points(self) -> float:
        return 100 * (self.probability_after - self.probability_before)
