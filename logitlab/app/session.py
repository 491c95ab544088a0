"""All that the server keeps for one browser tab, and applying its visitor's choices."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, TypeVar

import streamlit as st

from logitlab.errors import DataError
from logitlab.kit.setting_types import Changes
from logitlab.text.languages import translations
from logitlab.text.message import SOURCE_LANGUAGE, speaking
from logitlab.visit.progress import LessonProgress
from logitlab.visit.stored_copies import StoredCopies
from logitlab.visit.visit import Visit

Part = TypeVar("Part")


@dataclass(kw_only=True)
class Session:
    token: str = field(default_factory=lambda: secrets.token_hex(16))
    lab: Visit = field(default_factory=Visit)
    learning: LessonProgress = field(default_factory=LessonProgress)
    copies: StoredCopies = field(default_factory=StoredCopies)
    language: str = SOURCE_LANGUAGE  # of the screen
    held: list[object] = field(default_factory=list)
    agreed_seconds: dict[str, float] = field(default_factory=dict)  # of long work, by data
    parts: dict[type, Any] = field(default_factory=dict)

    @property
    def visit(self) -> Visit:
        """The visit on screen. A lesson has its own, which cannot touch the lab's."""
        return self.learning.place.visit if self.learning.place else self.lab

    def part(self, kind: type[Part]) -> Part:
        """This session's one object of a class, in which a part of the app keeps its own state."""
        if kind not in self.parts:
            self.parts[kind] = kind()
        found: Part = self.parts[kind]
        return found

    @contextmanager
    def speaking(self) -> Iterator[None]:
        """Draws messages in its language, where no run has set that: in a callback or a thread."""
        with speaking(translations(self.language)):
            yield

    def reset(self, kind: type) -> None:
        self.parts.pop(kind, None)


def current_session() -> Session:
    found: Session | None = st.session_state.get("session")
    if found is None:
        found = st.session_state["session"] = Session()
    return found


def component_value(key: str, name: str) -> Any:
    """What a component sent, or None: Streamlit also calls back for one that has left the page."""
    return st.session_state.get(key, {}).get(name)


def choose(changes: Changes) -> None:
    current_session().visit.choose(changes)


def choose_if_possible(changes: Callable[[], Changes]) -> None:
    """Applies the changes, or has the page say why the data cannot take them."""
    try:
        with current_session().speaking():
            choose(changes())
    except DataError as error:
        current_session().visit.notices = [error.message]
