"""A page's body: its tabs, the open tab's controls, and its view."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logitlab.app import browser
from logitlab.app.embedding import is_embedded
from logitlab.app.internals import came_from_history
from logitlab.app.panels.data import data_panel, take_upload
from logitlab.app.panels.export import export_button
from logitlab.app.panels.keep import keep_button
from logitlab.app.panels.model import draw_pin_buttons, model_notices, model_panel
from logitlab.app.panels.offers import draw_offers, draw_urgent
from logitlab.app.panels.scoring import draw_downloads, draw_scoring_offer, new_file_controls
from logitlab.app.panels.share import share_button
from logitlab.app.panels.target import ask_for_target, land
from logitlab.app.presenting import draw_pager, is_presenting
from logitlab.app.running import asking_before_long_work, explaining_refusals, running
from logitlab.app.session import choose, current_session
from logitlab.app.text import draw_title, literal, refuse, warn
from logitlab.app.widgets.controls import draw_control, draw_controls, draw_guide, draw_row
from logitlab.app.widgets.inputs import binding
from logitlab.app.widgets.state import drawn
from logitlab.app.widgets.view import draw_view
from logitlab.errors import AmbiguityError
from logitlab.features.setup.adjustments_view import Adjustment, adjustments, possible_obstacles
from logitlab.features.setup.notes_view import notes_of, study_summary
from logitlab.features.setup.offers_view import answer_offers
from logitlab.features.setup.page import DATASET
from logitlab.features.setup.reading_tab import reading_controls
from logitlab.kit import settings as S
from logitlab.kit.controls import Button, Control, Fold, Segments, bind
from logitlab.kit.page import Page
from logitlab.kit.setting_types import Setting
from logitlab.kit.study import AnyStudy
from logitlab.preparing.target import ContinuousTargetError
from logitlab.sharing.links import without_defaults
from logitlab.sharing.playlist import Item
from logitlab.text.lists import listed
from logitlab.text.message import NOTHING, say, say_count, sentences, verbatim
from logitlab.visit.address import arrive, check_link, link_of
from logitlab.visit.kept_items import kept_item
from logitlab.visit.scene import Scene, needed_columns, offers_on, subject_of
from logitlab.visit.visit import Visit


def show_page(page: Page[Any]) -> None:
    with running(page.title) as bar:
        visit = current_session().lab
        arrive(visit, page, browser.address(), from_history=came_from_history())
        take_upload()
        scene = visit.look(page)
        land(scene)
        if page is not DATASET:  # links to the notes and the predictors must find them in sight
            visit.tabs[DATASET.name] = DATASET.tab.default
        heading = st.container(horizontal=True, vertical_alignment="center", key="heading")
        with heading:
            draw_title(scene.page.title, study_summary(scene.study) if scene.study else NOTHING)
        with st.container(key="body"):
            # In the keyboard's order.
            strip, side, stage = (st.container(key=key) for key in ("strip", "side", "stage"))
        notices = stage.container(key="notices")
        _draw_panels(visit, scene, side, notices)
        with asking_before_long_work():
            has_tabs = _has_tabs(scene)
            if has_tabs and subject_of(scene) is not None:
                with heading if is_presenting() else strip:
                    _draw_tabs(scene.page, scene.settings[scene.page.tab])
            draw_tab(scene, side, stage, has_tabs=has_tabs)
            with stage, explaining_refusals():
                _link_to_notes(heading, scene)
            check_link(visit, scene, drawn().settings)
            with notices:
                warn(sentences(*visit.notices))
            with bar:
                if subject_of(scene) is not None:
                    keep_button(partial(_kept_view, visit, scene))
                share_button(scene)
                if scene.study and page.model_settings and not is_embedded():
                    export_button(scene.study)
        browser.end_run(page.name, link_of(visit, scene, drawn().settings))


def _kept_view(visit: Visit, scene: Scene) -> Item:
    link = without_defaults(link_of(visit, scene, drawn().settings))
    return kept_item(visit, scene.page.name, link)


def _draw_panels(visit: Visit, scene: Scene, side: DeltaGenerator, notices: DeltaGenerator) -> None:
    """Draws the choice of data and model beside the view, and what needs attention above it."""
    offers = offers_on(scene, visit.chosen[visit.data].dismissed)
    if scene.page.model_settings:  # the Data page has them all
        offers = offers[:1]
    elif scene.settings[scene.page.tab] == "columns" and not scene.asks_for_target:
        offers = []  # they stand in the table's rows
    with side:
        if not is_embedded() or scene.study is None or scene.waiting:
            draw_offers([offer for offer in offers if not offer.is_urgent])
            data_panel(visit, scene)
            model_panel(visit, scene)
    with notices:
        draw_urgent([offer for offer in offers if offer.is_urgent])
        draw_scoring_offer(visit)
        model_notices(visit, scene)
        explain_missing_study(visit, scene)


def explain_missing_study(visit: Visit, scene: Scene) -> None:
    """Says why there is no model, and offers what would mend it."""
    refusal = scene.refusal
    if scene.table and scene.asks_for_target:
        ask_for_target(scene.table, scene.settings)
    elif isinstance(refusal, ContinuousTargetError):
        warn(refusal.message)
        label = say("Cut it at {cut:.10g}", cut=refusal.cut)
        help = say("You can change the cut-off later under “Data”.")
        draw_control(Button(label, {S.CUT: refusal.cut}, help))
    elif isinstance(refusal, AmbiguityError):
        warn(refusal.message)
        offers = answer_offers(refusal, S.DATE_ORDER)
        draw_row([Button(each.label, each.changes, S.DATE_ORDER.help) for each in offers])
    elif refusal:
        refuse(refusal.message)
        if scene.table is None:
            overridden = any(each is not S.SHEET for each in scene.settings.overridden(S.READING))
            with st.expander(literal(say("Set the file's format")), expanded=overridden):
                draw_row(reading_controls(scene.settings, ()))
    elif (own := visit.own.get(visit.data)) and not own.is_here:
        request = say(
            "Upload the file under “Data”, and this view's settings will be applied to it."
        )
        needed = sorted(needed_columns(scene.waiting or scene.settings))
        columns = say("It needs {columns}.", columns=listed(needed, 10)) if needed else NOTHING
        warn(sentences(own.why_absent, request, columns))


class _ShownTabs(set[str]):
    """The tabs that a frame has shown."""


def _has_tabs(scene: Scene) -> bool:
    """Whether the tabs are offered. A frame has them only as the way back from another tab."""
    shown = current_session().part(_ShownTabs)
    shown.add(scene.settings[scene.page.tab])
    return not is_embedded() or len(shown) > 1


def draw_tab(scene: Scene, side: DeltaGenerator, stage: DeltaGenerator, *, has_tabs: bool) -> None:
    """Draws the open tab's controls and view. `has_tabs` offers the others of its group."""
    subject, page = subject_of(scene), scene.page
    name = scene.settings[page.tab]
    also = side.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="also")
    own, sliders = side.container(key="own"), side.container(key="sliders")
    applied = possible_obstacles(scene.settings) if scene.table and not scene.model else []
    if scene.study:
        # Drawn first, so that they can abandon the fit that the tab's controls may wait for.
        with sliders:
            in_sight = _draw_model_controls(page, name, scene.study)
            draw_pin_buttons(scene)
        applied = [a for a in adjustments(page, scene.study, name) if a.setting not in in_sight]
    # Only the tab's controls show whether the threshold is in sight, and they may wait for a fit.
    early = [each for each in applied if each.setting is not S.THRESHOLD]
    _draw_adjustments(also, early, is_first=True)
    if subject is None:
        return
    tab = page.tabs[name]
    # Under the picture, by layout.css. It stays when the view refuses a file.
    between = stage.container(horizontal=True, vertical_alignment="bottom", key="between")
    if tab.takes_new_file:
        with between:
            new_file_controls(subject)
    with stage, explaining_refusals():
        with own:
            draw_controls([*_group_menu(page, name)] if has_tabs else [])
            draw_controls(tab.controls(subject))
        draw_view(scene)
        if tab.takes_new_file:
            with between:
                draw_downloads(subject)
        place = between if tab.acts_early else stage
        with place.container(horizontal=True, vertical_alignment="bottom", key="actions"):
            draw_controls(tab.actions(subject))
    if S.THRESHOLD not in drawn().settings:
        _draw_adjustments(also, [each for each in applied if each not in early], is_first=not early)
    with side:
        draw_guide()


def _draw_tabs(page: Page[Any], name: str) -> None:
    """Draws the tabs, without their content. A group of tabs opens on its first."""
    if is_presenting():
        titles = {each: tab.label for each, tab in page.tabs.items()}
        draw_pager(titles, name, lambda goal: choose({S.TAB: goal}))
        return
    firsts: dict[str, str] = {}
    for each, tab in page.tabs.items():
        firsts.setdefault(str(tab.heading), each)
    shown = str(page.tabs[name].heading)
    bound = binding(S.TAB.key, shown, lambda label: {S.TAB: firsts[label]}, list(firsts))
    st.tabs(list(firsts), **bound)


def _group_menu(page: Page[Any], name: str) -> Iterator[Control]:
    """The switch between the tabs that share the open one's place in the strip."""
    heading = page.tabs[name].heading
    if len(members := [each for each, tab in page.tabs.items() if tab.heading == heading]) > 1:
        bound = replace(bind(S.TAB, name, say("Show")), key="lesson", setting=None)
        yield Segments(bound, members, lambda each: page.tabs[each].label)


def _draw_model_controls(page: Page[Any], name: str, study: AnyStudy) -> set[Setting[Any]]:
    """Draws the page's sliders, and returns the settings of those that no closed fold hides."""
    controls, earlier = page.sliders_on(name, study), set(drawn().settings)
    if controls and page.folds_sliders(name, study.settings):
        label = say("Model settings")
        help = say("The model's own settings. The usual ones suit most data.")
        draw_control(Fold(key="tuning", label=label, help=help, content=lambda: controls))
    else:
        draw_controls(controls)
    return drawn().settings.keys() - earlier


def _draw_adjustments(place: DeltaGenerator, found: list[Adjustment], *, is_first: bool) -> None:
    with place:
        if found and is_first:
            st.caption(literal(say("Also applied:")), width="content")
        for each in found:
            label = literal(verbatim("{setting} ✕", setting=each.text))
            st.button(label, on_click=choose, args=({each.setting: each.usual},))


def _link_to_notes(place: DeltaGenerator, scene: Scene) -> None:
    if not (scene.study and scene.page.model_settings) or scene.is_without_rows or is_embedded():
        return
    label = say("See the data →")
    if notes := 0 if scene.model else len(notes_of(scene.study)):  # a model's are on its first tab
        label = say_count("{count:,} note on the data →", "{count:,} notes on the data →", notes)
    place.page_link(DATASET.route, label=literal(label))
