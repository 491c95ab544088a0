"""One run of a page: the link, the data, the controls, the open tab, and the link again."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analysis import settings as S
from analysis.adjustments import adjustments
from analysis.cache import Entry, holding
from analysis.models import notes_of, warnings_of
from analysis.pages import PAGES
from analysis.study import Study
from analysis.workload import UNASKED_SECONDS, asking_beyond
from core.compiled import not_waiting_for_numba
from data.target import ContinuousTargetError
from text.counts import counted
from text.lists import listed
from text.numbers import number
from ui import browser, sidebar
from ui.controls import bound, preset
from ui.drawing import draw
from ui.exporting import export_button
from ui.frame import frame
from ui.sections.reading import reading_controls
from ui.session import choose, session
from ui.sharing import share_button
from ui.text import literal, refuse, warn
from ui.waiting import explaining_refusals, in_one_burst, showing_progress, warm_up_once
from views.tabs import VIEWS
from visit.scene import Scene, named_columns
from visit.visit import Visit

Section = Callable[[Study], None]


@dataclass(frozen=True)
class Run:
    scene: Scene
    heading: DeltaGenerator


def show_page(
    name: str,
    sliders: Section,
    *,
    above: Mapping[str, Section],
    below: Mapping[str, Section] | None = None,
) -> None:
    """`sliders` set the model. `above` and `below` hold the controls around each tab's view."""
    with shell(name) as run:
        if (study := run.scene.study) is None:
            return
        with st.container(key="sliders"):
            sliders(study)
        warnings = st.container()
        tab, place = open_tab(run.scene)
        with place, explaining_refusals():
            with warnings:
                show_adjustments(study, tab)
                for warning in warnings_of(study, tab):
                    warn(warning)
            with st.container(horizontal=True, vertical_alignment="bottom"):
                if tab in above:
                    above[tab](study)
            draw(VIEWS[name][tab](study), f"{name}-{tab}", study.data.key)
            if below and tab in below:
                below[tab](study)
            count = len(notes_of(study))
            run.heading.page_link(
                PAGES["dataset"].route,
                label=f"{counted(count, 'note')} on the data →" if count else "See the data →",
            )


@contextmanager
def shell(name: str) -> Iterator[Run]:
    page, now = PAGES[name], session()
    visit, held = now.visit, list[Entry]()
    with (
        in_one_burst(),
        holding(held),
        not_waiting_for_numba(),
        showing_progress((bar := frame(page.title)).container(key="progress").empty()),
    ):
        visit.arrive(page, browser.address())
        now.controls, now.drawn = {}, {}
        heading = st.container(horizontal=True, vertical_alignment="bottom")
        notices = st.container()
        with st.sidebar:
            sidebar.data_choice(visit)
        scene = visit.look(page)
        with st.sidebar:
            sidebar.choices(visit, scene)
        with notices:
            _explain_stop(visit, scene)
        _heading(heading, visit, scene)
        with asking_beyond(now.agreed_seconds.get(visit.data, UNASKED_SECONDS)):
            yield Run(scene, heading)
            visit.check_link(scene, now.drawn)
            with notices:
                if visit.notices:
                    warn(" ".join(visit.notices))
            with bar:
                share_button(scene)
                if scene.study and page.model:
                    export_button(scene.study)
        browser.keep(page, visit.link(scene, now.drawn))
    now.held = held
    warm_up_once()


def _explain_stop(visit: Visit, scene: Scene) -> None:
    """Says why there is no model, and offers what would mend it."""
    refusal = scene.refusal
    if isinstance(refusal, ContinuousTargetError):
        warn(str(refusal))
        preset(
            f"Cut it at {number(refusal.median, 6)}",
            {S.CUT: refusal.median},
            "You can then move the threshold in the sidebar.",
        )
    elif refusal:
        refuse(str(refusal))
        if scene.table is None:
            overridden = bool(scene.settings.overridden(S.READING))
            with st.expander("Say how the file is written", expanded=overridden):
                reading_controls(scene.settings, ())
    elif scene.table is None:
        sentences = [
            visit.own[visit.data].why_absent,
            "Upload the file in the sidebar, and this view's settings will be applied to it.",
        ]
        if needed := sorted(named_columns(scene.settings)):
            sentences.append(f"It needs {listed(needed, 10)}.")
        warn(" ".join(sentences))


def _heading(place: DeltaGenerator, visit: Visit, scene: Scene) -> None:
    summary = scene.study.summary if scene.study else ""
    chosen = visit.chosen[visit.data].values.get(S.TARGET.key)
    if scene.study and visit.data in visit.own and chosen != scene.settings[S.TARGET]:
        summary += " The target is a guess; change it in the sidebar."
    place.html(
        f'<div class="lab"><h1>{scene.page.title}</h1><p class="small">{escape(summary)}</p></div>'
    )


def show_adjustments(study: Study, tab: str) -> None:
    if found := adjustments(study, tab):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="also"):
            st.caption("Also in force:", width="content")
            for each in found:
                st.button(
                    literal(f"{each.text} ✕"),
                    key=f"undo-{each.setting.key}",
                    help="Click to undo this.",
                    on_click=choose,
                    args=({each.setting: each.usual},),
                )


def open_tab(scene: Scene) -> tuple[str, DeltaGenerator]:
    """Only the open tab is computed."""
    page, tab = scene.page, scene.settings[scene.page.tab]
    names = {label: name for name, label in page.tabs.items()}
    binding = bound(page.tab.key, page.tabs[tab], lambda label: {page.tab: names[label]})
    places = st.tabs(list(names), **binding)
    return tab, places[list(page.tabs).index(tab)]
