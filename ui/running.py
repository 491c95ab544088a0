"""What a run of any page with a model has in common."""

from collections.abc import Iterator
from contextlib import contextmanager

from streamlit.delta_generator import DeltaGenerator

from analysis.cache import Entry, holding
from core.compiled import not_waiting_for_numba
from text.message import Phrase
from ui.burst import in_one_burst
from ui.frame import frame
from ui.progress import showing_progress
from ui.session import session


@contextmanager
def running(title: Phrase, *, in_lesson: bool = False) -> Iterator[DeltaGenerator]:
    """Yields the navigation bar. What the run computes stays held until the next has ended."""
    now, held = session(), list[Entry]()
    with in_one_burst(), holding(held), not_waiting_for_numba():
        bar = frame(title, in_lesson=in_lesson)
        now.controls, now.drawn, now.guide = {}, {}, {}
        with showing_progress(bar.container(key="progress").empty()):
            yield bar
    if not (in_lesson and now.lab.held):  # an upload's results outlast a look at a lesson
        now.held = held
