"""The page of the lessons: their outlines, or one stop."""

from functools import partial
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logitlab.app import browser
from logitlab.app.assets import styles
from logitlab.app.internals import came_from_history
from logitlab.app.language import language_parameters
from logitlab.app.pages.lab import explain_missing_study
from logitlab.app.panels.data import take_upload, uploader
from logitlab.app.panels.model import draw_pin_buttons
from logitlab.app.panels.scoring import draw_scoring_offer
from logitlab.app.panels.share import share_button
from logitlab.app.panels.target import target_menu
from logitlab.app.running import explaining_refusals, running
from logitlab.app.session import current_session
from logitlab.app.text import caption, draw_title, literal, warn
from logitlab.app.widgets.controls import draw_controls, lazy_popover
from logitlab.app.widgets.state import drawn
from logitlab.app.widgets.view import draw_view
from logitlab.catalog import SECTIONS
from logitlab.features.lessons.page import COURSE, LEARN
from logitlab.features.lessons.stop import Lesson
from logitlab.features.setup.page import DATASET
from logitlab.features.setup.reading_tab import sheet_menu
from logitlab.kit import settings as S
from logitlab.kit.page import Section
from logitlab.kit.study import Study
from logitlab.limits.jobs import UNASKED_SECONDS, job
from logitlab.sharing.links import Parameters
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, Phrase, say, sentences, strung, verbatim
from logitlab.visit.address import check_link
from logitlab.visit.lesson import ON_OWN_DATA, OpenStop, link_to
from logitlab.visit.scene import Scene

EXERCISES = SECTIONS.get("exercises")
STYLES = styles("learn.css")


def show_lessons() -> None:
    session = current_session()
    session.learning.arrive(session.lab, browser.address(), from_history=came_from_history())
    place = session.learning.place
    with running(place.stop.title if place else LEARN.title, in_lesson=True) as bar:
        st.html(STYLES)
        if place:
            link = _stop(place, bar)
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


def _outline(lesson: Lesson, place: OpenStop | None = None) -> None:
    for number, stop in enumerate(lesson.stops, 1):
        label = verbatim("{number}. {title}", number=number, title=stop.title)
        link = place.link_to(number) if place else link_to(lesson, number)
        _link(label, link, on=not place or number != place.number)


def _stop(place: OpenStop, bar: DeltaGenerator) -> Parameters:
    """Draws a stop, or the request for the file that it is to run on, and returns its link."""
    session = current_session()
    if place.is_waiting:
        take_upload()
    heading = st.container(horizontal=True, vertical_alignment="center", key="heading")
    with st.container(key="body"):
        side, stage = st.container(key="side"), st.container(key="stage")
    notices = stage.container(key="notices")
    with job(agreed_seconds=session.agreed_seconds.get(session.lab.data, UNASKED_SECONDS)):
        scene = place.look()
        if place.is_waiting:
            _ask_for_data(place, scene, side, stage)
        else:
            _idea_and_view(place, scene, side, stage)
    _heading(heading, place)
    check_link(place.visit, scene, drawn().settings)
    with notices:
        warn(sentences(*place.notices, place.why_sample))
    link = partial(session.learning.link, scene, drawn().settings)
    with bar:
        share_button((place.lab and place.lab.scene) or scene, link)
    return link()


def _idea_and_view(
    place: OpenStop, scene: Scene, side: DeltaGenerator, stage: DeltaGenerator
) -> None:
    stop = place.stop
    assert isinstance(scene.study, Study), "a stop that is not waiting has data to study"
    side.container(key="idea").html(f"<p>{escape(str(stop.idea))}</p>")
    with stage, explaining_refusals():
        with side.container(key="own"):
            draw_controls(stop.inputs(scene.study))
            draw_pin_buttons(scene.study, stop.tab)
        draw_view(scene)
    with side:
        label, task = escape(str(say("Try it"))), escape(str(stop.task))
        st.container(key="task").html(f"<p><b>{label}</b> {task}</p>")
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="onward"):
            _data_links(place)
            lab = place.link_to_lab(scene, drawn().settings)
            _link(say("Open in the lab"), lab, stop.page.route)
            if stop.exercise and EXERCISES:
                _link(EXERCISES.title, EXERCISES.link_to(stop.exercise), EXERCISES.route)
            _link(say("Start over"), place.link_to(place.number))


def _data_links(place: OpenStop) -> None:
    """Draws the switch between the sample and the visitor's file, and the way to its columns."""
    on_sample = link_to(place.lesson, place.number)
    if place.lab:
        _link(say("Use the sample"), on_sample)
        if place.lab.data in place.lab.own.held:
            _link(say("Choose columns"), {}, DATASET.route)
    elif place.stop.own:
        _link(say("Use my data"), on_sample | ON_OWN_DATA)


def _ask_for_data(
    place: OpenStop, scene: Scene, side: DeltaGenerator, stage: DeltaGenerator
) -> None:
    lab = place.visit
    request = say("The lesson will run on your own file, with the outcome that you choose.")
    with side:
        st.container(key="idea").html(f"<p>{escape(str(request))}</p>")
        with st.container(key="own"):
            if scene.table and lab.data in lab.own:
                target_menu(scene.table, scene.settings)
            draw_controls(sheet_menu(scene.table, scene.refusal))
        with st.container(horizontal=True, gap="xsmall", key="onward"):
            _data_links(place)
    with stage:
        with st.container():
            draw_scoring_offer(lab)
            explain_missing_study(lab, scene)
        uploader(S.DATA.label)


def _source(place: OpenStop) -> Message:
    """Where the stop's numbers come from, if the visitor's file is in use."""
    study = place.visit.scene and place.visit.scene.study
    if not (study and place.visit.data in place.visit.own):
        return NOTHING
    if not place.stop.own:
        return say("made-up numbers")
    return say("{file}, outcome {outcome}", file=study.name, outcome=quoted(study.target, 30))


def _heading(heading: DeltaGenerator, place: OpenStop) -> None:
    lesson, number = place.lesson, place.number
    where = say(
        "{lesson}, {number} of {stops}", lesson=lesson.title, number=number, stops=len(lesson.stops)
    )
    with heading:
        draw_title(place.stop.title, strung(" · ", [where, _source(place)]))
    with heading.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", width="content", key="pager"
    ):
        with st.container(width="content", key="previous"):
            _link(say("← Previous"), place.link_to(max(1, number - 1)), on=number > 1)
        # A new key for each stop, so that choosing one closes it.
        with st.container(width="content", key="outline"):
            if panel := lazy_popover(say("Outline"), f"outline-{lesson.name}-{number}"):
                with panel, st.container(key="stops-open", gap=None):
                    _outline(lesson, place)
        with st.container(width="content", key="next"):
            if number < len(lesson.stops):
                _link(say("Next →"), place.link_to(number + 1))
            else:
                _link(say("All lessons →"), {})
