"""The page of the lessons: their outlines, or one stop."""

from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logitlab.app import browser
from logitlab.app.assets import styles
from logitlab.app.internals import came_from_history
from logitlab.app.language import language_parameters
from logitlab.app.panels.share import share_stop
from logitlab.app.running import explaining_refusals, running
from logitlab.app.session import current_session
from logitlab.app.text import caption, draw_title, literal, warn
from logitlab.app.widgets.controls import draw_controls, lazy_popover
from logitlab.app.widgets.state import drawn
from logitlab.app.widgets.view import draw_view
from logitlab.catalog import SECTIONS
from logitlab.features.lessons.page import COURSE, LEARN
from logitlab.features.lessons.stop import Lesson
from logitlab.kit.page import Section
from logitlab.kit.study import Study
from logitlab.sharing.links import Parameters
from logitlab.text.message import Phrase, say, sentences, verbatim
from logitlab.visit.address import arrive, check_link
from logitlab.visit.lesson import OpenStop, link_to

EXERCISES = SECTIONS.get("exercises")
STYLES = styles("learn.css")


def show_lessons() -> None:
    session = current_session()
    arrive(session.lab, None, {})
    session.learning.arrive(browser.address(), from_history=came_from_history())
    place = session.learning.place
    with running(place.stop.title if place else LEARN.title, in_lesson=True) as bar:
        st.html(STYLES)
        if place:
            link = _stop(place)
            with bar:
                share_stop(link)
        else:
            link = {}
            _front()
        browser.end_run(None, link, name="learn")


def _link(label: Phrase, link: Parameters, route: str = LEARN.route, *, on: bool = True) -> None:
    parameters = link | language_parameters()
    st.page_link(route, label=literal(label), query_params=parameters, disabled=not on)


def _front() -> None:
    warn(sentences(*current_session().learning.problems))
    *_, last = COURSE.values()
    for column, lesson in zip(st.columns(len(COURSE), gap="large"), COURSE.values(), strict=True):
        with column:
            st.subheader(literal(lesson.title), anchor=False)
            caption(lesson.summary)
            with st.container(key=f"stops-{lesson.name}", gap=None):
                _outline(lesson)
            if lesson is last and EXERCISES:
                _exercises(EXERCISES)


def _exercises(section: Section) -> None:
    st.subheader(literal(section.title), anchor=False)
    caption(section.summary)
    with st.container(horizontal=True, gap="xsmall", key="onward"):
        for name, title in section.entries.items():
            _link(title, section.link_to(name), section.route)


def _outline(lesson: Lesson, current: int = 0) -> None:
    for number, stop in enumerate(lesson.stops, 1):
        label = verbatim("{number}. {title}", number=number, title=stop.title)
        _link(label, link_to(lesson, number), on=number != current)


def _stop(place: OpenStop) -> Parameters:
    """Draws a stop, and returns its link."""
    session, stop, scene = current_session(), place.stop, place.look()
    assert isinstance(scene.study, Study), "a stop's sample can always be studied"
    heading = st.container(horizontal=True, vertical_alignment="center", key="heading")
    with st.container(key="body"):
        side, stage = st.container(key="side"), st.container(key="stage")
    notices = stage.container(key="notices")
    side.container(key="idea").html(f"<p>{escape(str(stop.idea))}</p>")
    with stage, explaining_refusals():
        with side.container(key="own"):
            draw_controls(stop.inputs(scene.study))
        draw_view(scene)
    with side:
        label, task = escape(str(say("Try it"))), escape(str(stop.task))
        st.container(key="task").html(f"<p><b>{label}</b> {task}</p>")
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="onward"):
            lab = place.link_to_lab(scene, drawn().settings)
            _link(say("Open in the lab"), lab, stop.page.route)
            if stop.exercise and EXERCISES:
                _link(EXERCISES.title, EXERCISES.link_to(stop.exercise), EXERCISES.route)
            _link(say("Start over"), link_to(place.lesson, place.number))
    _heading(heading, place)
    check_link(place.visit, scene, drawn().settings)
    with notices:
        warn(sentences(*place.visit.notices))
    return session.learning.link(scene, drawn().settings)


def _heading(heading: DeltaGenerator, place: OpenStop) -> None:
    lesson, number = place.lesson, place.number
    where = say(
        "{lesson}, {number} of {stops}", lesson=lesson.title, number=number, stops=len(lesson.stops)
    )
    with heading:
        draw_title(place.stop.title, where)
    with heading.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", width="content", key="pager"
    ):
        with st.container(width="content", key="previous"):
            _link(say("← Previous"), link_to(lesson, max(1, number - 1)), on=number > 1)
        # A new key for each stop, so that choosing one closes it.
        with st.container(width="content", key="outline"):
            if panel := lazy_popover(say("Outline"), f"outline-{lesson.name}-{number}"):
                with panel, st.container(key="stops-open", gap=None):
                    _outline(lesson, number)
        with st.container(width="content", key="next"):
            if number < len(lesson.stops):
                _link(say("Next →"), link_to(lesson, number + 1))
            else:
                _link(say("All lessons →"), {})
