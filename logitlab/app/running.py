"""What every page's run has in common: its title, styles and navigation, progress and refusals."""

import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.progress import Task
from logitlab.app import browser, embedding
from logitlab.app.assets import WEB, asset
from logitlab.app.internals import batching, flush_batch
from logitlab.app.language import apply_language, language_parameters, language_switch
from logitlab.app.presenting import apply_presenting, is_presenting, present_button
from logitlab.app.server import uploads
from logitlab.app.server.sessions import admit
from logitlab.app.session import current_session
from logitlab.app.text import literal, refuse, warn
from logitlab.app.widgets.drawing import send_drawing_script
from logitlab.app.widgets.state import Drawn
from logitlab.catalog import PAGES
from logitlab.errors import DataError
from logitlab.features.lessons.page import LEARN
from logitlab.kit.html.markup import BLOCK_STYLES
from logitlab.limits.jobs import UNASKED_SECONDS, LongWorkError, job
from logitlab.limits.memory import RAN_OUT
from logitlab.sharing.links import Parameters
from logitlab.text.message import Phrase, say

HISTORY_SCRIPT = asset("history.js")
FULL = say("The server is full just now. Try again in a few minutes; your link will still work.")
QUIET_SECONDS, REPORT_SECONDS = 0.6, 0.15
TASKS = {
    Task.READING_FILE: say("Reading the file…"),
    Task.READING_CELLS: say("Reading the cells…"),
    Task.READING_COLUMNS: say("Reading the columns…"),
    Task.DESCENDING: say("Running gradient descent…"),
    Task.SCORING_PATH: say("Scoring the regularization path…"),
    Task.CROSS_VALIDATING: say("Cross-validating…"),
    Task.FOLLOWING_PATH: say("Computing the regularization path…"),
    Task.FITTING: say("Fitting…"),
    Task.FIRTH: say("Finding Firth's estimates…"),
    Task.FINDING_ENTRIES: say("Finding where terms enter the model…"),
    Task.ADDING_TREES: say("Adding up the trees…"),
    Task.GROWING_TREES: say("Growing trees…"),
    Task.EXPLAINING: say("Computing SHAP values…"),
    Task.FITTING_EACH_CLASS: say("Fitting one model for each class…"),
}


def start_page(title: Phrase, *, in_lesson: bool = False) -> DeltaGenerator:
    """Starts a page, and returns its navigation bar, which has room at its end.

    It sets the language, so it comes before any text. Only Home has no title.
    """
    apply_language()
    apply_presenting(is_possible=bool(title))
    if not in_lesson:
        current_session().learning.leave()
    name_page(title)
    st.html(BLOCK_STYLES)
    st.html(WEB / "layout.css")
    if embedding.is_embedded():
        st.html(WEB / "embedding.css")
    _stop_unless_admitted()
    with (
        bar := st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="bar")
    ):
        if not embedding.is_embedded():
            _links_to_pages()
            language_switch()
        browser.acknowledge_edits()
        send_drawing_script()
        if title and (is_presenting() or not embedding.is_embedded()):
            present_button()
        st.html(f"<script>{HISTORY_SCRIPT}</script>", unsafe_allow_javascript=True)
    uploads.report_refused_upload()
    return bar


def name_page(title: Phrase) -> None:
    st.set_page_config(f"{title} · Logit Lab" if title else "Logit Lab", "📈", "wide")


def draw_link(
    label: Phrase, link: Parameters, route: str = LEARN.route, *, on: bool = True
) -> None:
    """Draws a link that keeps the language. It leads to Learn, unless another `route` is given."""
    parameters = link | language_parameters()
    st.page_link(route, label=literal(label), query_params=parameters, disabled=not on)


def go_to_learn(link: Parameters) -> None:
    st.switch_page(LEARN.route, query_params=link | language_parameters())


def _links_to_pages() -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", key="links"):
        draw_link("Logit Lab", {}, "streamlit_app.py")
        draw_link(LEARN.title, {})
        for page in PAGES.values():
            draw_link(page.label, {}, page.route)


def _stop_unless_admitted() -> None:
    try:
        if admit(current_session()):
            return
    except DataError as error:  # the host has mistyped the budget
        refuse(error.message)
    else:
        st.header("Logit Lab", anchor=False)
        warn(FULL)
        st.button(literal(say("Try again")))
        browser.sync_storage()  # for a visitor who is only coming back
    flush_batch()  # a run that has stopped sends nothing more
    st.stop()


@contextmanager
def cancellable_progress(place: DeltaGenerator) -> Iterator[None]:
    """Shows a bar for long work. That also abandons the work, if a newer run has replaced this."""
    due = time.monotonic() + QUIET_SECONDS
    shown = False

    def watcher(task: Task, fraction: float) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            flush_batch()
            # Streamlit raises here if a newer run has replaced this one, which ends the work.
            place.progress(min(max(fraction, 0.0), 1.0), literal(TASKS[task]))
            due, shown = time.monotonic() + REPORT_SECONDS, True

    with job(watcher=watcher):
        yield
    if shown:
        place.empty()


def asking_before_long_work() -> AbstractContextManager[object]:
    """A job that refuses work which is longer than the visitor has agreed to, for this data."""
    session = current_session()
    return job(agreed_seconds=session.agreed_seconds.get(session.visit.data, UNASKED_SECONDS))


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
    """Runs a page with a model, and yields its bar. Its results are held until the next ends."""
    session, held = current_session(), list[object]()
    replaces = None if in_lesson else session.held
    with batching(), job(held=held, replaces=replaces, queued=True, waits_for_numba=False):
        bar = start_page(title, in_lesson=in_lesson)
        session.reset(Drawn)
        with cancellable_progress(bar.container(key="progress").empty()):
            yield bar
    if not (in_lesson and session.lab.own.held):  # an upload's results outlast a look at a lesson
        session.held = held
