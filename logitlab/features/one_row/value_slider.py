"""A slider that moves one feature's value across the range of the data."""

import math
from dataclasses import KW_ONLY, dataclass
from functools import partial

import numpy as np

from core.arrays import Floats
from logitlab.kit import settings as S
from logitlab.kit.controls import Slider, Stops, bind
from logitlab.preparing.edits import cell_value
from logitlab.preparing.feature import Feature
from logitlab.text.numbers import round_step


@dataclass(frozen=True)
class SlidingValue:
    value: float
    _: KW_ONLY
    low: float
    high: float
    step: float


def sliding_value(column: Floats, middle: float, wanted: float | None) -> SlidingValue:
    """The slider's value and range: round numbers, widened to hold the `wanted` value."""
    least, most = float(np.nanmin(column)), float(np.nanmax(column))
    step = round_step((most - least) / 15)

    def in_steps(steps: float) -> float:
        return float(f"{steps * step:.12g}")

    value = in_steps(round(middle / step)) if wanted is None else wanted
    low, high = in_steps(math.floor(least / step)), in_steps(math.ceil(most / step))
    return SlidingValue(value, low=min(low, value), high=max(high, value), step=step)


def value_slider(feature: Feature, at: SlidingValue) -> Slider | Stops:
    bound = bind(S.AT, at.value, feature.title)
    if not feature.is_date:
        return Slider(bound, low=at.low, high=at.high, step=at.step)
    days = np.linspace(at.low, at.high, min(200, round((at.high - at.low) / at.step)) + 1)
    stops = sorted({*days.round(9 if feature.has_time else 0).tolist(), at.value})
    return Stops(bound, stops, feature.written, from_text=partial(cell_value, feature))
