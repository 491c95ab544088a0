"""Long work: showing its progress, asking before it, and compiling ahead of it."""

import gc
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.runtime.scriptrunner import get_script_run_ctx
from threadpoolctl import threadpool_limits

from analysis.workload import LongWorkError
from core import progress
from core.warming import warm_up
from data.errors import DataError
from ui.session import session
from ui.text import refuse, warn

QUIET_SECONDS, REPORT_SECONDS = 0.6, 0.15

_release: ContextVar[Callable[[], None]] = ContextVar("release", default=lambda: None)


@contextmanager
def in_one_burst() -> Iterator[None]:
    """Holds a run's elements back until it ends or reports progress.

    The browser renders the whole page for each batch that arrives, and a trickle of them delays the
    chart. Streamlit has no public way to batch, so this uses a private hook.
    """
    context: Any = get_script_run_ctx()
    send, waiting = context._enqueue, deque[Any]()

    def release() -> None:
        context._enqueue = send
        while waiting:
            send(waiting.popleft())

    context._enqueue, token = waiting.append, _release.set(release)
    try:
        yield
    finally:
        _release.reset(token)
        release()


def stop_holding_back() -> None:
    _release.get()()


@contextmanager
def showing_progress(place: DeltaGenerator) -> Iterator[None]:
    """Streamlit ends an outdated run at its next element, so reporting also abandons the work."""
    due = time.monotonic() + QUIET_SECONDS
    shown = False

    def watcher(task: str, fraction: float) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            stop_holding_back()
            place.progress(min(max(fraction, 0.0), 1.0), f"{task}…")
            due, shown = time.monotonic() + REPORT_SECONDS, True

    with progress.watching(watcher):
        yield
    if shown:
        place.empty()


@contextmanager
def explaining_refusals() -> Iterator[None]:
    try:
        yield
    except LongWorkError as error:
        warn(str(error))
        agreed = {session().visit.data: 1.5 * error.seconds}
        st.button("Run it anyway", on_click=session().agreed_seconds.update, args=(agreed,))
    except DataError as error:
        refuse(str(error))
    except MemoryError:
        refuse("The server ran out of memory; choose fewer features or a smaller model.")


@cache
def warm_up_once() -> None:
    """After the first page, so that it does not compete with it."""
    # Idle BLAS threads spin, at other visitors' cost. Folds and classes have their own threads.
    threadpool_limits(1, "blas")
    gc.freeze()  # imported modules are no garbage, and scanning them slows every collection
    threading.Thread(target=warm_up, name="warm-up", daemon=True).start()
