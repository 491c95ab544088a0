"""A page's body: its tabs, the open tab's controls, and its view."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analysis import settings as S
from text.message import say, say_count, verbatim
from ui.controls import draw_controls, draw_guide
from ui.drawing import draw_view
from ui.presenting import draw_turning
from ui.refusals import explaining_refusals
from ui.scoring import draw_downloads, new_file_controls
from ui.session import choose, session
from ui.shell import shell
from ui.text import literal
from ui.widgets import binding
from views.common.adjustments import Adjustment, adjustments, possible_obstacles
from views.controls import Control, Segments, bind
from views.dataset.page import DATASET
from views.declaring import Page
from views.pages import notes_of
from visit.showing import subject_of


def show_page(page: Page[Any]) -> None:
    with shell(page) as run:
        scene, subject, page = run.scene, subject_of(run.scene), run.scene.page
        name = scene.settings[page.tab]
        with run.side:
            if scene.study:
                _adjustments(adjustments(page, scene.study, name))
            elif scene.table and not scene.model:
                _adjustments(possible_obstacles(scene.settings))
        if subject is None:
            return
        with run.side:
            own = st.container(key="own")
            # Drawn first, so that they can abandon the fit that the tab's controls may wait for.
            with st.container(key="sliders"):
                draw_controls(page.sliders_on(name, scene.study) if scene.study else ())
        if session().is_presenting:
            with run.heading:
                titles = {each: tab.label for each, tab in page.tabs.items()}
                draw_turning(titles, name, lambda goal: choose({S.TAB: goal}))
        else:
            with run.strip:
                _tab_strip(page, name)
        tab = page.tabs[name]
        # Under the picture, by frame.css. It stays when the view refuses a file.
        between = run.stage.container(horizontal=True, vertical_alignment="bottom", key="between")
        if tab.takes_new_file:
            with between:
                new_file_controls(subject)
        with run.stage, explaining_refusals():
            with own:
                draw_controls([*_lesson_menu(page, name)])
                draw_controls(tab.controls(subject))
            draw_view(scene)
            if tab.takes_new_file:
                with between:
                    draw_downloads(subject)
            place = between if tab.acts_early else run.stage
            with place.container(horizontal=True, vertical_alignment="bottom", key="actions"):
                draw_controls(tab.actions(subject))
            if scene.study and page.model_settings and not scene.is_without_rows:
                # An opened model's notes are on its first tab.
                _link_to_notes(run.heading, 0 if scene.model else len(notes_of(scene.study)))
        with run.side:
            draw_guide()


def _tab_strip(page: Page[Any], name: str) -> None:
    """Only the open tab is computed. A group of tabs opens on its first."""
    firsts: dict[str, str] = {}
    for each, tab in page.tabs.items():
        firsts.setdefault(str(tab.heading), each)
    shown = str(page.tabs[name].heading)
    bound = binding(S.TAB.key, shown, lambda label: {S.TAB: firsts[label]}, list(firsts))
    st.tabs(list(firsts), **bound)


def _lesson_menu(page: Page[Any], name: str) -> Iterator[Control]:
    if group := page.tabs[name].group:
        members = [each for each, tab in page.tabs.items() if tab.group == group]
        label = say("Show") if page.tabs[members[0]].label == group else group
        bound = replace(bind(S.TAB, name, label), key="lesson", setting=None)
        yield Segments(bound, members, lambda each: page.tabs[each].label)


def _adjustments(found: list[Adjustment]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="also"):
        if found:
            st.caption(literal(say("Also in force:")), width="content")
        for each in found:
            label = literal(verbatim("{setting} ✕", setting=each.text))
            st.button(label, on_click=choose, args=({each.setting: each.usual},))


def _link_to_notes(place: DeltaGenerator, notes: int) -> None:
    label = say("See the data →")
    if notes:
        label = say_count("{count:,} note on the data →", "{count:,} notes on the data →", notes)
    place.page_link(DATASET.route, label=literal(label))
