"""One visitor's choices and data. They live in the session, and follow the visitor across pages."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from analysis import settings as S
from analysis.cache import Entry
from analysis.pages import PRESETS, Page
from analysis.setting import Setting
from analysis.study import File
from analysis.workload import UNASKED_SECONDS
from data.table import Table
from figures.blocks import Changes
from sharing.including import Included
from sharing.links import DataReference
from sharing.store import Receipt


@dataclass
class Visit:
    chosen: dict[str, Any] = field(default_factory=dict)
    page: str = ""
    shown_data: str = ""
    left: dict[str, dict[str, Any]] = field(default_factory=dict)  # choices made on other data
    tabs: dict[str, str] = field(default_factory=dict)  # the open tab of the other pages
    # The visitor's own data is an upload, a table from a link, or still missing for a link.
    upload: File | None = None
    received: Table | None = None
    missing: str = ""
    linked: DataReference = field(default_factory=DataReference)
    included: Included | None = None
    withheld: bool = False  # the data was included, and then left out again
    receipts: list[Receipt] = field(default_factory=list)

    problems: list[str] = field(default_factory=list)  # shown until the next change
    unchecked: dict[str, Any] = field(default_factory=dict)  # a link's values, until they are drawn
    drawn: dict[Setting[Any], Any] = field(default_factory=dict)  # this run's controls
    looks: dict[str, tuple[str, str]] = field(default_factory=dict)  # see controls.bound
    written: deque[int] = field(default_factory=lambda: deque(maxlen=500))  # hashes of own links
    held: list[Entry] = field(default_factory=list)
    agreed_seconds: float = UNASKED_SECONDS

    @property
    def own_name(self) -> str | None:
        if self.upload:
            return self.upload.name
        return "shared.csv" if self.received else "The link's file" if self.missing else None

    @property
    def private_reference(self) -> DataReference:
        return DataReference(self.upload.key[:16]) if self.upload else self.linked

    def choose(self, changes: Changes) -> None:
        self.problems = []
        for setting, value in changes.items():
            if setting is S.DATA:
                self.show(value, with_presets=True)
            elif setting in S.DESCRIBING_DATA:
                self.chosen.setdefault(S.DATA.key, self.shown_data)
            self.forget(*(each for each in S.OUTDATES.get(setting, ()) if each not in changes))
            self.chosen[setting.key] = value
        if S.TARGET in changes and (features := self.chosen.get(S.FEATURES.key)):
            self.chosen[S.FEATURES.key] = (
                tuple(name for name in features if name != changes[S.TARGET]) or None
            )

    def forget(self, *settings: Setting[Any]) -> None:
        for setting in settings:
            self.chosen.pop(setting.key, None)

    def turn_to(self, page: Page) -> None:
        if page.name != self.page:
            if left_open := self.chosen.pop(page.tab.key, None):
                self.tabs[self.page] = left_open
            if page.name in self.tabs:
                self.chosen[page.tab.key] = self.tabs[page.name]
            self.page, self.problems = page.name, []

    def show(self, data: str, *, with_presets: bool = False) -> None:
        """Choices that belong to the data are put by until it is shown again."""
        if data == self.shown_data:
            return
        presets = (*PRESETS.get(self.shown_data, ()), *PRESETS.get(data, ())) * with_presets
        tied: list[Setting[Any]] = [*S.TIED_TO_DATA, *presets]
        keys = [each.key for each in tied]
        self.left[self.shown_data] = {
            key: self.chosen.pop(key) for key in keys if key in self.chosen
        }
        self.chosen |= self.left.pop(data, {})
        self.shown_data, self.agreed_seconds = data, UNASKED_SECONDS

    def take(self, upload: File | None) -> None:
        self.problems = []
        if upload and self.missing and self.shown_data == S.FILE:
            if not upload.key.startswith(self.linked.fingerprint):
                self.problems = [
                    "This is not the very file that the link was made from, so the numbers may"
                    " differ."
                ]
        else:
            self.show("", with_presets=True)
            self.left.pop(S.FILE, None)
            self.forget(S.DATA)
            self.choose({S.DATA: S.FILE} if upload else {})
        self.upload, self.received, self.missing, self.included = upload, None, "", None


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    visit: Visit = st.session_state["visit"]
    return visit


def choose(changes: Changes) -> None:
    current_visit().choose(changes)
