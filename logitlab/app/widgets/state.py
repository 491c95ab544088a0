"""What the widgets hold: in this run, and on the screens that a slow browser may still show."""

from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from logitlab.app.session import current_session
from logitlab.kit.setting_types import Setting
from logitlab.text.message import Phrase

SCREEN_KEY = "screen"
KEPT_SCREENS = 50


@dataclass
class Drawn:
    """The controls that this run has drawn so far."""

    values: dict[str, Any] = field(default_factory=dict)  # by widget key
    settings: dict[Setting[Any], Any] = field(default_factory=dict)
    help: dict[Phrase, Phrase] = field(default_factory=dict)  # by label


class Appearances(dict[str, object]):
    """How each widget last looked, by key. One that looks different needs its value sent again."""


@dataclass
class Screens:
    """The widgets' values on each screen that was sent, by its number.

    A browser reports every widget each time, so on a slow connection old values look like changes.
    """

    shown: dict[int, dict[str, Any]] = field(default_factory=lambda: {0: {}})

    @property
    def latest(self) -> int:
        return max(self.shown)

    def draw(self, values: dict[str, Any]) -> int:
        """The number of the screen whose controls hold these values."""
        if values != self.shown[self.latest]:
            self.shown[self.latest + 1] = dict(values)
            self.shown.pop(self.latest - KEPT_SCREENS, None)
        return self.latest

    def was_moved(self, seen: int, key: str, value: Any) -> bool:
        """Whether the user changed the value, in a browser that shows the screen `seen`."""
        screen = self.shown.get(seen, {})
        if key in screen and screen[key] == value:
            return False
        latest = self.shown[self.latest]
        is_new = key not in latest or latest[key] != value
        for number, later in self.shown.items():
            if number >= seen and key in later:
                later[key] = value
        return is_new

    def may_lack(self, seen: int, key: str) -> bool:
        """Whether that browser may have to draw the control anew, and so start at its default."""
        return any(key not in screen for number, screen in self.shown.items() if number >= seen)


def drawn() -> Drawn:
    return current_session().part(Drawn)


def seen_screen() -> int:
    """The number of the screen that the browser showed when it asked for this run."""
    text = st.session_state.get(SCREEN_KEY, "")
    return int(text) if text.isdecimal() else 0


def draw_screen_number() -> None:
    """Draws a box with this screen's number, which the browser reports with its other widgets."""
    number = str(current_session().part(Screens).draw(drawn().values))
    if st.session_state.get(SCREEN_KEY) != number:
        st.session_state[SCREEN_KEY] = number
    st.text_input("Screen", key=SCREEN_KEY)
