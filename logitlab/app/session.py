"""All that the server keeps for one browser tab."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from logitlab.errors import DataError
from logitlab.kit.files import File
from logitlab.kit.setting_types import Changes, Setting
from logitlab.text.languages import translations
from logitlab.text.message import SOURCE_LANGUAGE, Phrase, speaking
from logitlab.visit.lesson import LessonProgress
from logitlab.visit.scene import Scene, Shown, parts_of, presented_parts_of, shown
from logitlab.visit.stored_copies import StoredCopies
from logitlab.visit.visit import Visit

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


@dataclass(kw_only=True)
class Session:
    token: str = field(default_factory=lambda: secrets.token_hex(16))
    lab: Visit = field(default_factory=Visit)
    learning: LessonProgress = field(default_factory=LessonProgress)
    copies: StoredCopies = field(default_factory=StoredCopies)
    language: str = SOURCE_LANGUAGE  # of the screen
    asked_language: str = ""  # by the address or the switch, and not merely by the browser
    has_switched_language: bool = False
    is_presenting: bool = False
    has_switched_presenting: bool = False
    has_returned: bool = False  # with the files of a session that was lost
    greeted: bool = False  # whether the browser has told what it remembers
    last_link: dict[str, list[str]] = field(default_factory=dict)
    last_page: str = ""  # the name of the page that was drawn last
    last_upload: str = ""
    arriving: File | None = None  # uploaded, and not yet read
    shown_uploads: set[str] = field(default_factory=set)  # see uploads.forget_files_out_of_sight
    upload_was_refused: bool = False
    uploader_suffix: str = ""
    screens: Screens = field(default_factory=Screens)
    controls: dict[str, Any] = field(default_factory=dict)  # this run's widgets, by key
    drawn: dict[Setting[Any], Any] = field(default_factory=dict)  # and those of settings
    movers: dict[str, Callable[[Any], Changes]] = field(default_factory=dict)  # see live.mover
    answered: int = 0  # the stamp of the last move that was applied
    heard: int = 0  # the number of the browser's last edit; see clicks.js
    guide: dict[Phrase, Phrase] = field(default_factory=dict)  # this run's help, by label
    panel_folded_for: object = None  # see data_panel._fold
    panel_folds: int = 0
    panel_opens: bool = False
    looks: dict[str, object] = field(default_factory=dict)  # see widgets.binding
    drafts: dict[str, tuple[str, str]] = field(default_factory=dict)  # see widgets._text_area
    held: list[object] = field(default_factory=list)
    agreed_seconds: dict[str, float] = field(default_factory=dict)  # by data

    @property
    def visit(self) -> Visit:
        """The one on screen. A lesson has its own, so that it cannot touch the lab's."""
        return self.learning.place.visit if self.learning.place else self.lab

    def shown(self, scene: Scene) -> dict[str, Shown]:
        place = self.learning.place
        if place and scene.page is place.stop.as_page:  # a frame may outlive a change of page
            return place.shown(scene)  # a stop is already cut down to what a projector shows
        return shown(scene, presented_parts_of(scene) if self.is_presenting else parts_of(scene))


def session() -> Session:
    if "session" not in st.session_state:
        st.session_state["session"] = Session()
    found: Session = st.session_state["session"]
    return found


def sent_by(key: str, name: str) -> Any:
    """A component's message. Streamlit still calls back for one that a page change took away."""
    return st.session_state.get(key, {}).get(name)


def choose(changes: Changes) -> None:
    session().visit.choose(changes)


def choose_if_possible(changes: Callable[[], Changes]) -> None:
    """A change that the data cannot take is not made, and the page says why."""
    try:
        with speaking(translations(session().language)):  # a callback comes before the page's run
            choose(changes())
    except DataError as error:
        session().visit.notices = [error.message]
