"""Showing the progress of long work."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from streamlit.delta_generator import DeltaGenerator

from analysis.workload import on_the_clock
from core import progress
from core.progress import Task
from text.message import say
from ui.burst import stop_holding_back
from ui.text import literal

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
    """Streamlit ends an outdated run at its next element, so reporting also abandons the work."""
    due = time.monotonic() + QUIET_SECONDS
    shown = False

    def watcher(task: Task, fraction: float) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            stop_holding_back()
            place.progress(min(max(fraction, 0.0), 1.0), literal(TASKS[task]))
            due, shown = time.monotonic() + REPORT_SECONDS, True

    with progress.watching(watcher), on_the_clock():
        yield
    if shown:
        place.empty()
