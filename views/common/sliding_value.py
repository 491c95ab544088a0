"""The slider for a new row's value."""

from analysis import settings as S
from analysis.common.sliding_value import SlidingValue
from views.controls import Slider, bind


def value_slider(name: str, at: SlidingValue) -> Slider:
    return Slider(bind(S.AT, at.value, name), low=at.low, high=at.high, step=at.step)
