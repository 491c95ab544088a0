"""A page's body: its sliders, its tabs, and the open tab's controls and view."""

from typing import Any, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analysis import settings as S
from analysis.study import Study
from text.message import say, say_count, verbatim
from ui.controls import draw_control, draw_controls, draw_row
from ui.drawing import draw
from ui.refusals import explaining_refusals
from ui.shell import shell
from ui.text import literal, warn
from ui.widgets import binding
from views.common.adjustments import adjustments
from views.controls import Button
from views.dataset.page import DATASET
from views.declaring import Page
from views.pages import notes_of, warnings_of
from visit.scene import Scene

Subject = TypeVar("Subject")


def show_model_page(page: Page[Study]) -> None:
    with shell(page) as run:
        if (study := run.scene.study) is None:
            return
        with st.container(key="sliders"):
            draw_controls(page.sliders(study))
        above = st.container()
        tab, place = open_tab(run.scene)
        with place, explaining_refusals():
            with above:
                show_adjustments(page, study, tab)
                for warning in warnings_of(study, tab):
                    warn(warning)
            show_tab(page, tab, study, study.data.key)
            _link_to_notes(run.heading, len(notes_of(study)))


def open_tab(scene: Scene) -> tuple[str, DeltaGenerator]:
    """Only the open tab is computed."""
    names, tab = list(scene.page.tabs), scene.settings[scene.page.tab]
    labels = [str(each.label) for each in scene.page.tabs.values()]
    shown = labels[names.index(tab)]
    bound = binding(S.TAB.key, shown, lambda label: {S.TAB: names[labels.index(label)]}, labels)
    return tab, st.tabs(labels, **bound)[names.index(tab)]


def show_tab(page: Page[Subject], name: str, subject: Subject, data_key: str = "") -> None:
    tab = page.tabs[name]
    draw_row(tab.controls(subject))
    draw(tab.view(subject), f"{page.name}-{name}", data_key)
    if actions := list(tab.actions(subject)):
        draw_row(actions)


def show_adjustments(page: Page[Any], study: Study, tab: str | None = None) -> None:
    if found := adjustments(page, study, tab):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="also"):
            st.caption(literal(say("Also in force:")), width="content")
            for each in found:
                label = verbatim("{setting} ✕", setting=each.text)
                draw_control(Button(label, {each.setting: each.usual}, say("Click to undo this.")))


def _link_to_notes(place: DeltaGenerator, notes: int) -> None:
    label = say("See the data →")
    if notes:
        label = say_count("{count:,} note on the data →", "{count:,} notes on the data →", notes)
    place.page_link(DATASET.route, label=literal(label))
