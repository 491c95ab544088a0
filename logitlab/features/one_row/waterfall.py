"""A sum that leads from a start to one row's log-odds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from logitlab.kit.model import Model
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


def shap_waterfall(
    data: Observations, model: Model, values: Floats, label: int, contrast: int | None
) -> Waterfall:
    """From the average row's log-odds of `label` against `contrast` to this row's, by feature.

    With no `contrast` they are against the rest, as one-vs-rest has them.
    """
    shap = model.shap_values(data, values[None])[0]
    if len(shap) == 1:  # the log-odds of the second class
        shap = np.vstack([np.zeros_like(shap), shap])
    parts = shap[label]
    if contrast is not None:
        logs = model.log_probabilities(values[None])[0]
        parts = _adding_up_to(logs[label] - logs[contrast], parts - shap[contrast])
    steps = steps_by_feature(data, values, range(len(values)), parts[:-1])
    return Waterfall(say("Average row"), float(parts[-1]), steps)


def _adding_up_to(total: float, parts: Floats) -> Floats:
    """`parts`, without their floating-point error, and with the largest making up the `total`."""
    is_double_precision = math.isclose(parts.sum(), total, abs_tol=1e-12, rel_tol=1e-12)
    parts = parts.round(9 if is_double_precision else 6)
    parts[np.abs(parts).argmax()] += total - parts.sum()
    return parts


def contrast_class(data: Observations, label: int) -> int:
    """The class that log-odds are taken against: the reference, or for the reference the next."""
    return (label + 1) % len(data.classes) if label == data.reference else data.reference
