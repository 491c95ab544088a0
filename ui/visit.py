"""One visitor's choices and data. They live in the session, and follow the visitor across pages."""

from collections import deque
from dataclasses import dataclass, field
from typing import Any

import streamlit as st

from analysis import settings as S
from analysis.cache import Entry
from analysis.pages import PRESETS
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
    # The visitor's own data is an upload, a table from a link, or still missing for a link.
    upload: File | None = None
    received: Table | None = None
    missing: str = ""
    linked: DataReference = field(default_factory=DataReference)
    included: Included | None = None
    receipts: list[Receipt] = field(default_factory=list)

    problems: list[str] = field(default_factory=list)  # shown until the next change
    unchecked: dict[str, Any] = field(default_factory=dict)  # a link's values, until they are drawn
    drawn: dict[Setting[Any], Any] = field(default_factory=dict)  # this run's controls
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
                self._leave_data(value)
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

    def show(self, data: str) -> None:
        """Until data is chosen, each page has a sample of its own."""
        if data != self.shown_data:
            self.forget(*S.TIED_TO_DATA)
            self.shown_data = data

    def take(self, upload: File | None) -> None:
        awaited = self.missing and self.chosen.get(S.DATA.key) == S.FILE
        self.problems = []
        if upload is None:
            self._leave_data("")
            self.forget(S.DATA)
        elif not awaited:
            self.choose({S.DATA: S.FILE})
        elif not upload.key.startswith(self.linked.fingerprint):
            self.problems = [
                "This is not the very file that the link was made from, so the numbers may differ."
            ]
        self.upload, self.received, self.missing, self.included = upload, None, "", None

    def _leave_data(self, new: str) -> None:
        self.forget(*S.TIED_TO_DATA, *PRESETS.get(self.shown_data, ()), *PRESETS.get(new, ()))
        self.shown_data, self.agreed_seconds = new, UNASKED_SECONDS


def current_visit() -> Visit:
    if "visit" not in st.session_state:
        st.session_state["visit"] = Visit()
    visit: Visit = st.session_state["visit"]
    return visit


def choose(changes: Changes) -> None:
    current_visit().choose(changes)
