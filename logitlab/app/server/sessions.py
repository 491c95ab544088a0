"""Who is here, who may come in, and what is kept for those who are away.

Streamlit keeps a lost session, with all that it computed, until other visitors displace it. Here it
is closed soon. Only the visitor's files and choices wait longer, for a phone that is asleep.
"""

import asyncio
import time
from dataclasses import dataclass

from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

from logitlab.app.session import Session
from logitlab.limits import cache, memory

RECONNECT_SECONDS, SLEEP_SECONDS = 30, 15 * 60
TIDY_SECONDS, GIVE_BACK_SECONDS = 2, 60


@dataclass
class Seat:
    session: Session
    streamlit_id: str  # empty once Streamlit's own session is closed
    away_since: float | None = None
    is_given_up: bool = False  # its tab has closed, or has come back to another seat


_seats: dict[str, Seat] = {}  # by token


def take_seat(now: Session) -> bool:
    """False for a newcomer when the memory is nearly full."""
    is_new = now.token not in _seats
    if is_new and not now.has_returned and not memory.is_within(memory.FOR_NEWCOMERS):
        return False
    if is_new and (context := get_script_run_ctx()):
        _seats[now.token] = Seat(now, context.session_id)
    return True


def session_with(token: str) -> Session:
    return _seats[token].session


def session_at(streamlit_id: str) -> Session | None:
    found = (seat for seat in tuple(_seats.values()) if seat.streamlit_id == streamlit_id)
    return next((seat.session for seat in found), None)


def leave(token: str) -> None:
    _seats[token].is_given_up = True


def resume(now: Session, token: str) -> bool:
    """Gives a browser what it had under that token. A copy of a tab that is in use gets nothing."""
    seat = _seats.get(token)
    if seat is None or seat.is_given_up or _is_connected(seat):
        return False
    seat.is_given_up = now.has_returned = True
    now.lab, now.agreed_seconds = seat.session.lab, seat.session.agreed_seconds
    return True


def _is_connected(seat: Seat) -> bool:
    return runtime.get_instance().is_active_session(seat.streamlit_id)


async def keep_tidy() -> None:
    """On the server's own loop, where alone a session may be closed."""
    due = time.monotonic() + GIVE_BACK_SECONDS
    while True:
        await asyncio.sleep(TIDY_SECONDS)
        if time.monotonic() > due:
            cache.forget_old()
            await asyncio.to_thread(memory.give_back)
            due = time.monotonic() + GIVE_BACK_SECONDS
        if tidy(time.monotonic()):
            due = 0  # at the next turn, when their runs have ended too


def tidy(clock: float) -> bool:
    """True if a visitor's own data was let go."""
    freed = False
    for token, seat in tuple(_seats.items()):
        if _is_connected(seat):
            seat.away_since = None
            continue
        seat.away_since = seat.away_since or clock
        away, lab = clock - seat.away_since, seat.session.lab
        if seat.streamlit_id and (seat.is_given_up or away >= RECONNECT_SECONDS):
            _close(seat)
            freed = freed or lab.has_files
        is_awaited = lab.has_files and not seat.is_given_up and away < SLEEP_SECONDS
        if not (seat.streamlit_id or is_awaited):
            del _seats[token]
            freed = freed or lab.has_files
    return freed


def _close(seat: Seat) -> None:
    """Both sessions are emptied, because Streamlit's loop keeps hold of its last."""
    server, old = runtime.get_instance(), seat.session
    found = server._session_mgr.get_session_info(seat.streamlit_id)
    server.close_session(seat.streamlit_id)
    if found:
        found.session._session_state = SessionState()
    if not seat.is_given_up:
        old.lab.keep_only_inputs()
    seat.session, seat.streamlit_id = Session(lab=old.lab, agreed_seconds=old.agreed_seconds), ""
    old.held.clear()
    vars(old).update(vars(Session()))
