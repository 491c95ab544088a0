"""Sending a run's elements to the browser together."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from streamlit.runtime.scriptrunner import get_script_run_ctx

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
