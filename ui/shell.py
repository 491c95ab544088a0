"""One run of a page: the link, the data, the controls, the open tab, and the link again."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analysis import settings as S
from analysis.cache import Entry, holding
from analysis.models import notes_of, warnings_of
from analysis.pages import PAGES, Page
from analysis.setting import Settings
from analysis.study import Study, fitted_to, sample_file, study_of, table_of
from analysis.words import number
from analysis.workload import asking_beyond
from core.compiled import not_waiting_for_numba
from data.messages import DataError, counted, listed
from data.preparing import default_features
from data.table import Table
from data.target import ContinuousTargetError
from figures.views.tabs import VIEWS
from ui import address, sidebar
from ui.controls import bound, preset
from ui.drawing import draw
from ui.exporting import export_button
from ui.frame import frame
from ui.sections.reading import reading_controls
from ui.sharing import share_button
from ui.text import refuse, warn
from ui.visit import Visit, current_visit
from ui.waiting import explaining_refusals, in_one_burst, showing_progress, warm_up_once

Section = Callable[[Study], None]


@dataclass
class Run:
    """As far as the data could be taken: a page goes on with whatever there is."""

    visit: Visit
    page: Page
    settings: Settings
    heading: DeltaGenerator
    notices: DeltaGenerator
    table: Table | None = None
    study: Study | None = None


def show_page(
    name: str,
    sliders: Section,
    *,
    above: Mapping[str, Section],
    below: Mapping[str, Section] | None = None,
) -> None:
    """`sliders` set the model. `above` and `below` hold the controls around each tab's view."""
    with shell(name) as run:
        if (study := run.study) is None:
            return
        with st.container(key="sliders"):
            sliders(study)
        warnings = st.container()
        tab, place = open_tab(run)
        with place, explaining_refusals(run.visit):
            with warnings:
                for warning in warnings_of(study):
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
    page, visit = PAGES[name], current_visit()
    held: list[Entry] = []
    with (
        in_one_burst(),
        holding(held),
        not_waiting_for_numba(),
        asking_beyond(visit.agreed_seconds),
        showing_progress((bar := frame(page.title)).container(key="progress").empty()),
    ):
        address.arrive(visit, page)
        visit.drawn = {}
        visit.show(visit.chosen.get(S.DATA.key, page.sample))
        heading = st.container(horizontal=True, vertical_alignment="bottom")
        run = Run(visit, page, page.effective(visit.chosen), heading, st.container())
        with run.notices, explaining_refusals(visit):
            _load(run)
        _heading(run)
        yield run
        if run.study:
            address.check_drawn(visit)
        with run.notices:
            for problem in visit.problems:
                warn(problem)
        link = address.current_link(visit, page, run.settings, run.study)
        with bar:
            share_button(visit, page, run.study, link)
            if run.study and page.model:
                export_button(run.study)
        address.write(visit, link)
    visit.held = held
    warm_up_once()


def _load(run: Run) -> None:
    visit = run.visit
    with st.sidebar:
        sidebar.data_choice(visit, run.settings)
    name, run.table = _table(visit, run.settings)
    if run.table is None:
        return
    run.settings, misfits = fitted_to(run.table, run.settings)
    for setting, value in misfits:
        address.name_misfit(visit, setting, value)
        visit.chosen[setting.key] = run.settings[setting]
    usual = default_features(run.table, run.settings[S.TARGET] or "")
    if list(run.settings.names(S.FEATURES)) == usual:  # so that they follow a new target
        visit.forget(S.FEATURES)
    with st.sidebar:
        sidebar.column_choices(run.table, run.settings)
        positive = st.container()
        sidebar.more_choices(run.settings, with_noise=run.page.name != "regularization")
    try:
        run.study = study_of(run.page, name, run.table, run.settings)
    except ContinuousTargetError as error:
        warn(str(error))
        preset(
            f"Cut it at {number(error.median, 6)}",
            {S.CUT: error.median},
            "You can then move the threshold in the sidebar.",
        )
        return
    run.settings = run.study.settings
    with positive:
        sidebar.positive_choice(run.study)


def _table(visit: Visit, settings: Settings) -> tuple[str, Table | None]:
    own = settings[S.DATA] == S.FILE
    if own and visit.upload is None:
        if visit.received is None:
            needed = [name for name in (settings[S.TARGET], *(settings.names(S.FEATURES))) if name]
            columns = f" It needs {listed(needed, 10)}." if needed else ""
            warn(
                f"{visit.missing} Upload the file in the sidebar, and the link's settings will be"
                f" applied to it.{columns}"
            )
        return visit.own_name or "", visit.received
    file = visit.upload if own and visit.upload else sample_file(settings)
    try:
        return file.name, table_of(file, settings)
    except DataError as error:
        refuse(str(error))
        with st.expander(
            "Say how the file is written", expanded=bool(settings.overridden(S.READING))
        ):
            reading_controls(settings, ())
        return file.name, None


def _heading(run: Run) -> None:
    summary = run.study.summary if run.study else ""
    if run.study and run.settings[S.DATA] == S.FILE and not run.visit.chosen.get(S.TARGET.key):
        summary += " The target is a guess; change it in the sidebar."
    run.heading.html(
        f'<div class="lab"><h1>{run.page.title}</h1><p class="small">{escape(summary)}</p></div>'
    )


def open_tab(run: Run) -> tuple[str, DeltaGenerator]:
    """Only the open tab is computed."""
    page, tab = run.page, run.settings[run.page.tab]
    names = {label: name for name, label in page.tabs.items()}
    binding = bound(page.tab.key, page.tabs[tab], lambda label: {page.tab: names[label]})
    places = st.tabs(list(names), **binding)
    return tab, places[list(page.tabs).index(tab)]
