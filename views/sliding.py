"""What a slider's new value changes. A browser can send anything, so it is read as a link's is."""

import re
from contextlib import suppress

from analysis.settings.kinds import Changes, Number, UnreadableError
from data.errors import DataError
from text.message import NOTHING, say
from views.controls import Slider, Stops

THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")


def moved_changes(slider: Slider | Stops, value: object) -> Changes:
    bound = slider.bound
    try:
        return bound.changes((bound.setting or _own_range(slider)).parse([str(value)]))
    except UnreadableError as error:
        raise DataError(
            say("{label} must be {expected}.", label=bound.label, expected=error.expected)
        ) from None


def _own_range(slider: Slider | Stops) -> Number[float]:
    """For a slider that holds only a part of a setting."""
    assert isinstance(slider, Slider)
    return Number(
        slider.bound.key,
        label=NOTHING,
        default=slider.bound.value,
        help=NOTHING,
        low=slider.low,
        high=slider.high,
        step=slider.step,
    )


def typed_changes(slider: Slider | Stops, text: str) -> Changes:
    """An empty box gives the default. A comma is a decimal one, unless it parts thousands."""
    text = text.strip().replace("−", "-")
    value: object = text.replace(",", "" if THOUSANDS.fullmatch(text) else ".")
    if isinstance(slider, Stops):
        with suppress(ValueError, ZeroDivisionError):
            value = slider.from_shown(float(str(value)))
    return moved_changes(slider, value)
