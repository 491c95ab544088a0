"""A sum that leads from a start to one row's log-odds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from logitlab.preparing.dataset import Observations
from logitlab.text.message import Message, Phrase, say, verbatim

MOST_BARS = 14


@dataclass(frozen=True)
class Waterfall:
    start_name: Message
    start: float
    steps: Sequence[tuple[Phrase, float]]
    every_step: Sequence[tuple[Phrase, float]] = ()  # if `steps` may have merged the smallest

    @property
    def total(self) -> float:
        return self.start + math.fsum(value for _, value in self.steps)

    def largest_first(self) -> "Waterfall":
        every_step = sorted(self.steps, key=lambda step: -abs(step[1]))
        steps = list(every_step)
        if len(steps) > MOST_BARS + 1:
            rest = [amount for _, amount in steps[MOST_BARS:]]
            steps[MOST_BARS:] = [
                (say("{count} other predictors", count=len(rest)), math.fsum(rest))
            ]
        return replace(self, steps=steps, every_step=every_step)


def labelled_value(data: Observations, values: Floats, place: int) -> Message:
    feature = data.features[place]
    return verbatim("{name} = {value}", name=feature.name, value=feature.describe(values[place]))


def steps_by_feature(
    data: Observations, values: Floats, sources: Sequence[int], amounts: Floats
) -> list[tuple[Phrase, float]]:
    """A step for each feature: the sum of the amounts of the model's columns that come from it."""
    sums = np.bincount(sources, amounts, minlength=len(data.features))
    return [(labelled_value(data, values, place), float(each)) for place, each in enumerate(sums)]


def contrast_class(data: Observations, label: int) -> int:
    """The class that log-odds are taken against: the reference, or for the reference the next."""
    return (label + 1) % len(data.classes) if label == data.reference else data.reference
