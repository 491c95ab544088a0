"""What a run of any page with a model has in common."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.progress import Task
from logitlab.app.frame import frame
from logitlab.app.internals import batching, flush_batch
from logitlab.app.session import current_session
from logitlab.app.text import literal, refuse, warn
from logitlab.app.widgets.state import Drawn
from logitlab.errors import DataError
from logitlab.limits.jobs import LongWorkError, job
from logitlab.limits.memory import RAN_OUT
from logitlab.text.message import Phrase, say

QUIET_SECONDS, REPORT_SECONDS = 0.6, 0.15
TASKS = {
    Task.READING_FILE: say("Reading the file…"),
    Task.READING_CELLS: say("Reading the cells…"),
    Task.READING_COLUMNS: say("Reading the columns…"),
    Task.DESCENDING: say("Descending…"),
    Task.SCORING_PATH: say("Scoring the path…"),
    Task.CROSS_VALIDATING: say("Cross-validating…"),
    Task.FOLLOWING_PATH: say("Following the path…"),
    Task.FITTING: say("Fitting…"),
    Task.FIRTH: say("Finding Firth's estimates…"),
    Task.FINDING_ENTRIES: say("Finding where terms enter…"),
    Task.ADDING_TREES: say("Adding up the trees…"),
    Task.GROWING_TREES: say("Growing trees…"),
    Task.EXPLAINING: say("Working out SHAP values…"),
    Task.FITTING_EACH_CLASS: say("Fitting one model for each class…"),
}


@contextmanager
def showing_progress(place: DeltaGenerator) -> Iterator[None]:
    """Shows a bar for long work. That also abandons the work, if a newer run has replaced this."""
    due = time.monotonic() + QUIET_SECONDS
    shown = False

    def watcher(task: Task, fraction: float) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            flush_batch()
            place.progress(min(max(fraction, 0.0), 1.0), literal(TASKS[task]))
            due, shown = time.monotonic() + REPORT_SECONDS, True

    with job(watcher=watcher):
        yield
    if shown:
        place.empty()


@contextmanager
def explaining_refusals() -> Iterator[None]:
    """Shows why work was refused, in place of an exception."""
    try:
        yield
    except LongWorkError as error:
        warn(error.message)
        session = current_session()
        agreed = {session.visit.data: 1.5 * error.seconds}
        st.button(
            literal(say("Run it anyway")), on_click=session.agreed_seconds.update, args=(agreed,)
        )
    except DataError as error:
        refuse(error.message)
    except MemoryError:
        refuse(RAN_OUT)


@contextmanager
def running(title: Phrase, *, in_lesson: bool = False) -> Iterator[DeltaGenerator]:
    """Yields the navigation bar. What the run computes stays held until the next has ended."""
    session, held = current_session(), list[object]()
    with batching(), job(held=held, queued=True, waits_for_numba=False):
        bar = frame(title, in_lesson=in_lesson)
        session.reset(Drawn)
        with showing_progress(bar.container(key="progress").empty()):
            yield bar
    if not (in_lesson and session.lab.own.held):  # an upload's results outlast a look at a lesson
        session.held = held
