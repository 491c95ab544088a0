"""The Learn page: the lessons' outlines, a list, or one stop of either."""

from dataclasses import replace
from functools import partial
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logitlab.app import browser
from logitlab.app.assets import WEB
from logitlab.app.embedding import is_embedded
from logitlab.app.internals import came_from_history
from logitlab.app.pages.lab import draw_tab, explain_missing_study
from logitlab.app.pages.playlist import draw_outline, draw_uploader, show_list
from logitlab.app.panels.data import take_upload
from logitlab.app.panels.keep import change_list, keep_button, link_to_own_list
from logitlab.app.panels.model import draw_pin_buttons
from logitlab.app.panels.offers import draw_urgent
from logitlab.app.panels.share import share_button
from logitlab.app.panels.share_list import share_list_button, title_of_list
from logitlab.app.panels.target import target_menu
from logitlab.app.presenting import is_presenting
from logitlab.app.running import (
    asking_before_long_work,
    draw_link,
    explaining_refusals,
    name_page,
    running,
)
from logitlab.app.session import current_session
from logitlab.app.text import caption, draw_title, literal, warn
from logitlab.app.widgets.controls import draw_controls, lazy_popover
from logitlab.app.widgets.state import drawn
from logitlab.app.widgets.view import draw_view
from logitlab.catalog import SECTIONS
from logitlab.features.lessons.page import COURSE, LEARN
from logitlab.features.setup.page import DATASET
from logitlab.features.setup.reading_tab import sheet_menu
from logitlab.kit import settings as S
from logitlab.kit.study import Study
from logitlab.sharing.links import Parameters
from logitlab.sharing.playlist import Item
from logitlab.text.escaping import isolated
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, sentences, strung
from logitlab.visit.address import check_link
from logitlab.visit.kept_items import OpenView, Place, kept_item, title_of
from logitlab.visit.kept_rows import explained_row
from logitlab.visit.lesson import ON_OWN_DATA, STOP, OpenStop, link_to
from logitlab.visit.progress import Playing
from logitlab.visit.scene import Scene, offers_on

EXERCISES = SECTIONS.get("exercises")
OWN_LESSON = say("A lesson of your own, from these stops and from any view that you keep.")
CHOOSE_AGAIN = say("So no row is shown. To choose one, open the view in the lab.")
WHOLE_LIST = say("The whole list →")


def show_lessons() -> None:
    session, progress = current_session(), current_session().learning
    with running(LEARN.title, in_lesson=True) as bar:
        st.html(WEB / "learn.css")
        take_upload()
        progress.arrive(session.lab, browser.address(), from_history=came_from_history())
        if (playing := progress.playing) is None:
            link = {}
            _draw_all_lessons()
        elif progress.place:
            link = _draw_stop(playing, progress.place, bar)
        else:
            show_list(playing)
            link = progress.link()
            if playing.playlist.items:
                with bar:
                    share_list_button(playing)
        browser.end_run(LEARN.name, link)


def _draw_all_lessons() -> None:
    warn(sentences(*current_session().learning.problems))
    columns = st.columns(len(COURSE), gap="large")
    for column, lesson in zip(columns, COURSE.values(), strict=True):
        with column:
            st.subheader(literal(lesson.title), anchor=False)
            caption(lesson.summary)
            with st.container(key=f"stops-{lesson.name}", gap=None):
                draw_outline(Playing.of(lesson))
    with columns[-1]:
        if not is_embedded():
            with st.container(horizontal=True, vertical_alignment="center", key="own_lesson"):
                link_to_own_list()
                caption(OWN_LESSON)
        if EXERCISES:
            st.subheader(literal(EXERCISES.title), anchor=False)
            caption(EXERCISES.summary)
            with st.container(horizontal=True, gap="xsmall", key="onward"):
                for name, title in EXERCISES.entries.items():
                    draw_link(title, EXERCISES.link_to(name), EXERCISES.route)


def _draw_stop(playing: Playing, place: Place, bar: DeltaGenerator) -> Parameters:
    """Draws a stop of a lesson or of a list, and returns its link."""
    progress = current_session().learning
    if playing.lesson:  # a list's titles must not pass for the app's
        name_page(title_of(progress.item))
    heading = st.container(horizontal=True, vertical_alignment="center", key="heading")
    with st.container(key="body"):
        side, stage = st.container(key="side"), st.container(key="stage")
    notices, scene = stage.container(key="notices"), place.look()
    with asking_before_long_work():
        if words := progress.item.words.strip():
            author = say("Your words") if playing.is_own else say("From the list's author")
            (notices if is_presenting() else side).container(key="idea").html(
                f'<p class="lab-quoted"><small>{escape(str(author))}</small>'
                f"{escape(isolated(words))}</p>"
            )
        # A tab can have so many controls that links under them would be out of sight.
        onward = side.container() if isinstance(place, OpenView) else side
        if place.lost_row:
            with stage:
                warn(sentences(place.lost_row, CHOOSE_AGAIN))
        elif isinstance(place, OpenView):
            _draw_kept_view(place, scene, side, stage, notices)
        elif place.is_waiting:
            _ask_for_data(place, scene, side, stage)
        else:
            _idea_and_view(place, scene, side, stage, has_words=bool(words))
    check_link(place.visit, scene, drawn().settings)
    link = progress.link(scene, drawn().settings)
    with onward.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="onward"):
        _draw_links(playing, place, scene)
    _draw_heading(heading, playing, place)
    with notices:
        warn(sentences(*place.notices))
    with bar:
        keep_button(partial(_as_kept, place, scene))
        if playing.lesson:
            share_button(
                place.data_visit.scene or scene, partial(progress.link, scene, drawn().settings)
            )
        else:
            share_list_button(playing)
    return link


def _as_kept(place: Place, scene: Scene) -> Item:
    """The open stop's item, with what has been changed in it."""
    item, link = current_session().learning.item, place.kept_link(scene, drawn().settings)
    if place.lost_row or (explained_row(item) and not scene.study):  # its row is not here
        return item
    return replace(item, link=kept_item(place.data_visit, item.page, link).link)


def _draw_kept_view(
    place: OpenView,
    scene: Scene,
    side: DeltaGenerator,
    stage: DeltaGenerator,
    notices: DeltaGenerator,
) -> None:
    visit = place.visit
    own, model = visit.own.get(visit.data), scene.model
    with notices:
        offers = offers_on(scene, visit.chosen[visit.data].dismissed)
        draw_urgent([offer for offer in offers if offer.is_urgent])
        if model and model.file is None:
            why = model.why_absent
            if other := visit.models.held:
                why = say(
                    "{file} is not the model that this view was kept from.", file=quoted(other.name)
                )
            warn(sentences(why, say("Upload the model's file under “Data”.")))
        elif scene.pinned and not scene.pinned.is_here:
            warn(say("The pinned model's file is not here. To give it, open this view in the lab."))
        warn(scene.caution)
        explain_missing_study(visit, scene)
    if (own and not own.is_here) or scene.waiting:
        with stage:
            draw_uploader(S.DATA.label)
    draw_tab(scene, side, stage, has_tabs=False)


def _idea_and_view(
    place: OpenStop, scene: Scene, side: DeltaGenerator, stage: DeltaGenerator, *, has_words: bool
) -> None:
    """Draws a lesson's stop. `has_words` says that a list's words replace its idea and its task."""
    stop = place.stop
    if not isinstance(scene.study, Study):  # the host's limits stopped it
        with stage:
            explain_missing_study(place.visit, scene)
        return
    if not has_words:
        side.container(key="idea").html(f"<p>{escape(str(stop.idea))}</p>")
    with stage, explaining_refusals():
        with side.container(key="own"):
            draw_controls(stop.inputs(scene.study))
            draw_pin_buttons(scene)
        draw_view(scene)
    if not has_words:
        label, task = escape(str(say("Try it"))), escape(str(stop.task))
        side.container(key="task").html(f"<p><b>{label}</b> {task}</p>")


def _draw_links(playing: Playing, place: Place, scene: Scene) -> None:
    """Draws the links beside the view. A frame has only the one that stays in it."""
    progress = current_session().learning
    start = playing.source | {STOP: [str(progress.number)]}
    if isinstance(place, OpenView) and not is_embedded():
        draw_link(say("Open in the lab"), place.link(scene, drawn().settings), place.page.route)
    elif isinstance(place, OpenStop) and not is_embedded():
        _data_links(playing, place, start)
        if not place.is_waiting:
            lab = place.link_to_lab(scene, drawn().settings)
            draw_link(say("Open in the lab"), lab, place.stop.page.route)
        if place.stop.exercise and EXERCISES:
            draw_link(EXERCISES.title, EXERCISES.link_to(place.stop.exercise), EXERCISES.route)
    draw_link(say("Start over"), start)
    if playing.is_own and progress.changes_in(progress.number) and not place.lost_row:
        item = _as_kept(place, scene)

        def save() -> None:
            change_list(partial(progress.save_changes, item))

        st.button(literal(say("Save the changes")), "save_changes", on_click=save)


def _data_links(playing: Playing, place: OpenStop, start: Parameters) -> None:
    """Draws the switch between the sample and the visitor's file, and the way to its columns."""
    if place.lab and playing.lesson:
        draw_link(say("Use the sample"), link_to(place.lesson, place.number))
        if place.lab.data in place.lab.own.held:
            draw_link(say("Choose columns"), {}, DATASET.route)
    elif place.stop.own and not place.lab:
        draw_link(say("Use my data"), start | ON_OWN_DATA)


def _ask_for_data(
    place: OpenStop, scene: Scene, side: DeltaGenerator, stage: DeltaGenerator
) -> None:
    lab = place.visit
    with side:
        caption(say("The lesson will run on your own file, with the outcome that you choose."))
        with st.container(key="own"):
            if scene.table and lab.data in lab.own:
                target_menu(scene.table, scene.settings)
            draw_controls(sheet_menu(scene.table, scene.refusal))
    with stage:
        with st.container():
            explain_missing_study(lab, scene)
        draw_uploader(S.DATA.label)


def _position_line(playing: Playing) -> Message:
    """Which lesson or whose list the open stop is in."""
    progress, stops = current_session().learning, len(playing.playlist.items)
    name = playing.lesson.title if playing.lesson else title_of_list(playing.playlist)
    is_shared = not (playing.lesson or playing.is_own)
    name = say("Shared list {title}", title=quoted(name, 40)) if is_shared else name
    where = say("{lesson}, {number} of {stops}", lesson=name, number=progress.number, stops=stops)
    by_author = say("title by its author") if is_shared and progress.item.title else NOTHING
    return strung(" · ", [where, by_author])


def _data_line(place: Place) -> Message:
    """Where the stop's numbers come from, unless it is a lesson's own sample."""
    scene, visit = place.visit.scene, place.visit
    if not (scene and (study := scene.study) and study.target) or scene.is_without_rows:
        return NOTHING
    if isinstance(place, OpenStop) and visit.data not in visit.own:
        return NOTHING
    if isinstance(place, OpenStop) and not place.stop.own:
        return say("made-up numbers")
    return say("{file}, outcome {outcome}", file=study.name, outcome=quoted(study.target, 30))


def _draw_heading(heading: DeltaGenerator, playing: Playing, place: Place) -> None:
    progress = current_session().learning
    number, stops = progress.number, len(playing.playlist.items)
    with heading:
        draw_title(
            title_of(progress.item), strung(" · ", [_position_line(playing), _data_line(place)])
        )
    if is_embedded() and (playing.lesson or stops == 1):
        return
    with heading.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", width="content", key="pager"
    ):
        with st.container(width="content", key="previous"):
            draw_link(say("← Previous"), progress.link_to(max(1, number - 1)), on=number > 1)
        # A new key for each stop, so that choosing one closes it.
        with st.container(width="content", key="outline"):
            if panel := lazy_popover(say("Outline"), f"outline-{number}"):
                with panel, st.container(key="stops-open", gap=None):
                    draw_outline(playing, number)
                    if not playing.lesson:
                        label = say("Edit the list →") if playing.is_own else WHOLE_LIST
                        draw_link(label, progress.link_to(0))
        with st.container(width="content", key="next"):
            if number < stops:
                draw_link(say("Next →"), progress.link_to(number + 1))
            elif playing.lesson:
                draw_link(say("All lessons →"), {})
            else:
                draw_link(WHOLE_LIST, progress.link_to(0))
