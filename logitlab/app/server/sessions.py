"""The register of sessions: who is admitted, and what is kept for those who are disconnected.

A disconnected session's results are dropped soon. Only the visitor's files and choices wait longer,
for a phone that is asleep.
"""

import asyncio
import time
from dataclasses import dataclass

import streamlit as st

from logitlab.app import internals
from logitlab.app.session import Session
from logitlab.limits import cache, memory

KEEP_RESULTS_SECONDS, KEEP_FILES_SECONDS = 30, 15 * 60
CLEAN_UP_SECONDS, GIVE_BACK_SECONDS = 2, 60


@dataclass
class _Record:
    session: Session
    streamlit_id: str = ""
    is_watched: bool = False  # Streamlit will call `_released` when its connection ends
    disconnected_at: float | None = None
    is_closed: bool = False  # only its files and choices are left
    is_abandoned: bool = False  # its tab has closed, or has resumed in another session

    @property
    def is_connected(self) -> bool:
        return self.is_watched or internals.is_connected(self.streamlit_id)


_records: dict[str, _Record] = {}  # by token


def admit(session: Session) -> bool:
    """Registers the session as connected, unless it is new and the memory is nearly full."""
    if session.token not in _records:
        if not memory.is_within(memory.FOR_NEWCOMERS):
            return False
        _records[session.token] = _Record(session)
    _watch(session.token)
    return True


def _released(record: _Record) -> None:
    record.is_watched = False


@st.cache_resource(scope="session", on_release=_released, show_spinner=False)
def _watch(token: str) -> _Record:
    """Ties the record to this run's connection, as a resource that is released when it ends."""
    record = _records[token]
    record.streamlit_id, record.is_watched = internals.session_id(), True
    return record


def session_with(token: str) -> Session:
    return _records[token].session


def session_named_in(path: str) -> Session | None:
    """The session whose id in Streamlit is a part of the path."""
    parts = set(path.split("/")) - {""}
    records = tuple(_records.values())
    return next((record.session for record in records if record.streamlit_id in parts), None)


def abandon(token: str) -> None:
    """Notes that the session's tab has closed, so that its files need not wait."""
    if record := _records.get(token):
        record.is_abandoned = True


def resume(session: Session, token: str) -> bool:
    """Moves a disconnected session's files and choices into `session`, and returns whether it did.

    A copy of a tab that is still in use gets nothing.
    """
    earlier = _records.get(token)
    if earlier is None or earlier.is_abandoned or earlier.is_connected:
        return False
    earlier.is_abandoned = True
    session.lab, session.agreed_seconds = earlier.session.lab, earlier.session.agreed_seconds
    _records.setdefault(session.token, _Record(session))  # so even a full server admits it
    _watch(session.token)
    return True


async def clean_up_forever() -> None:
    """Drops expired sessions and results, and returns their memory to the system."""
    due = time.monotonic() + GIVE_BACK_SECONDS
    while True:
        await asyncio.sleep(CLEAN_UP_SECONDS)
        if time.monotonic() > due:
            cache.forget_old()
            await asyncio.to_thread(memory.give_back)
            due = time.monotonic() + GIVE_BACK_SECONDS
        if drop_expired(time.monotonic()):
            due = 0  # in the next round, when their runs have ended too


def drop_expired(now: float) -> bool:
    """Closes and forgets disconnected sessions in time, and returns whether any held files."""
    freed = False
    for token, record in tuple(_records.items()):
        if record.is_connected:
            record.disconnected_at = None
            continue
        record.disconnected_at = record.disconnected_at or now
        away, has_files = now - record.disconnected_at, record.session.lab.has_files
        if not record.is_closed and (record.is_abandoned or away >= KEEP_RESULTS_SECONDS):
            _close(record)
            freed = freed or has_files
        may_resume = has_files and not record.is_abandoned and away < KEEP_FILES_SECONDS
        if record.is_closed and not may_resume:
            del _records[token]
            freed = freed or has_files
    return freed


def _close(record: _Record) -> None:
    old = record.session
    internals.close_session(record.streamlit_id)
    if not record.is_abandoned:
        old.lab.keep_only_inputs()
    record.session = Session(lab=old.lab, agreed_seconds=old.agreed_seconds)
    record.streamlit_id, record.is_closed = "", True
    # Streamlit may still hold the old one. If it runs again, it is a new session that can resume.
    old.held.clear()
    vars(old).update(vars(Session()))
