"""Telling a control that the user moved from one that a slow browser has not yet updated.

A browser reports every control each time. If it has not seen the last answer, the old values look
like changes. So each screen has a number, which the browser reports too.
"""

from dataclasses import dataclass, field
from typing import Any

KEPT = 50


@dataclass
class Screens:
    shown: dict[int, dict[str, Any]] = field(default_factory=lambda: {0: {}})

    @property
    def latest(self) -> int:
        return max(self.shown)

    def draw(self, values: dict[str, Any]) -> int:
        """The number of the screen whose controls hold these values."""
        if values != self.shown[self.latest]:
            self.shown[self.latest + 1] = dict(values)
            self.shown.pop(self.latest - KEPT, None)
        return self.latest

    def was_moved(self, seen: int, key: str, value: Any) -> bool:
        """Whether the value is news, from a browser that shows the screen `seen`."""
        screen = self.shown.get(seen, {})
        if key in screen and screen[key] == value:
            return False
        latest = self.shown[self.latest]
        is_news = key not in latest or latest[key] != value
        for number, later in self.shown.items():
            if number >= seen and key in later:
                later[key] = value
        return is_news

    def may_lack(self, seen: int, key: str) -> bool:
        """Whether that browser may have to draw the control anew, and so start at its default."""
        return any(key not in screen for number, screen in self.shown.items() if number >= seen)
