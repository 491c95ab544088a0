"""What a slider's new value changes. A browser can send anything, so it is read as a link's is."""

from contextlib import suppress

from analysis.settings.kinds import Changes, UnreadableError
from data.errors import DataError
from text.message import say
from views.controls import Slider, Stops


def moved_changes(slider: Slider | Stops, value: object) -> Changes:
    bound = slider.bound
    assert bound.setting is not None
    try:
        return bound.changes(bound.setting.parse([str(value)]))
    except UnreadableError as error:
        raise DataError(
            say("{label} must be {expected}.", label=bound.label, expected=error.expected)
        ) from None


def typed_changes(slider: Slider | Stops, text: str) -> Changes:
    """An empty box gives the default."""
    value: object = text.strip().replace("−", "-")
    if isinstance(slider, Stops):
        with suppress(ValueError, ZeroDivisionError):
            value = slider.from_shown(float(str(value)))
    return moved_changes(slider, value)
