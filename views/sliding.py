"""What a slider's new value changes. A browser can send anything, so it is read as a link's is."""

from contextlib import suppress

from analysis.settings.kinds import Changes
from views.controls import Slider, Stops


def moved_changes(slider: Slider | Stops, value: object) -> Changes:
    setting = slider.bound.setting
    assert setting is not None
    return slider.bound.changes(setting.parse([str(value)]))


def typed_changes(slider: Slider | Stops, text: str) -> Changes:
    """An empty box gives the default."""
    value: object = text.strip().replace("−", "-")
    if isinstance(slider, Stops):
        with suppress(ValueError, ZeroDivisionError):
            value = slider.from_shown(float(str(value)))
    return moved_changes(slider, value)
