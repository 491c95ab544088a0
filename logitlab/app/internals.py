"""All that the app's Python uses of Streamlit beyond its public interface.

Each function does without if Streamlit has changed, and warns. Its docstring says what is then
lost. Streamlit's names are imported inside them for that reason.
"""

import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlencode

import streamlit as st


@contextmanager
def _if_unchanged() -> Iterator[None]:
    try:
        yield
    except (AttributeError, ImportError, TypeError) as error:
        warnings.warn(f"Streamlit's internals have changed: {error}", RuntimeWarning, stacklevel=3)


def _run_context() -> Any:
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx()


def _runtime() -> Any:
    from streamlit.runtime import get_instance

    return get_instance()


def query_string() -> str:
    """The query that this run was asked for.

    `st.query_params` is shared with a run that this one replaced, which may yet write its own.
    """
    with _if_unchanged():
        return str(_run_context().query_string)
    return urlencode({key: st.query_params.get_all(key) for key in st.query_params}, doseq=True)


def came_from_history() -> bool:
    """Whether Back or Forward started this run. Without this, they act as a link does."""
    with _if_unchanged():
        return bool(_run_context().is_history_navigation)
    return False


def session_id() -> str:
    """Streamlit's name for this session. Without it, no upload is refused before it arrives."""
    with _if_unchanged():
        return str(_run_context().session_id)
    return ""


def remove_uploads(file_ids: Iterable[str]) -> None:
    """Drops Streamlit's copies of this session's files, which it would keep until that ends."""
    with _if_unchanged():
        for file_id in file_ids:
            context = _run_context()
            context.uploaded_file_mgr.remove_file(context.session_id, file_id)


def is_connected(streamlit_id: str) -> bool:
    """Whether the session's browser is connected.

    Without this, a visitor who clears Streamlit's caches makes every session seem disconnected.
    """
    with _if_unchanged():
        return bool(_runtime().is_active_session(streamlit_id))
    return False


def close_session(streamlit_id: str) -> None:
    """Drops a disconnected session's uploads and widgets. Call it on the server's own loop.

    Streamlit would keep them until other visitors displace the session.
    """
    with _if_unchanged():
        runtime = _runtime()
        found = runtime._session_mgr.get_session_info(streamlit_id)
        runtime.close_session(streamlit_id)
        if found:  # Streamlit's loop keeps hold of the last session that it served
            found.session._session_state = type(found.session._session_state)()


class _Batch:
    """Stands in for a run's function that sends elements, and holds them until `flush`."""

    def __init__(self, context: Any) -> None:
        self.context, self.held = context, deque[Any]()
        self.send: Callable[[Any], None] = context._enqueue

    def __call__(self, message: Any) -> None:
        self.held.append(message)

    def flush(self) -> None:
        self.context._enqueue = self.send
        while self.held:
            self.send(self.held.popleft())


@contextmanager
def batching() -> Iterator[None]:
    """Sends the block's elements together. One at a time, they cost the server a quarter more."""
    with _if_unchanged():
        context = _run_context()
        context._enqueue = _Batch(context)
    try:
        yield
    finally:
        flush_batch()


def flush_batch() -> None:
    """Sends what `batching` holds, and later elements as they come."""
    with _if_unchanged():
        if isinstance(batch := getattr(_run_context(), "_enqueue", None), _Batch):
            batch.flush()
