"""One run of any page: the link, the data, the heading, the page's body, and the link again."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analysis import settings as S
from analysis.workload import UNASKED_SECONDS, asking_beyond
from data.target import ContinuousTargetError
from text.lists import listed
from text.message import NOTHING, say, sentences
from ui import browser
from ui.controls import draw_control, draw_row
from ui.data_panel import data_panel, take_upload
from ui.exporting import export_button
from ui.model_panel import model_notices, model_panel
from ui.offers import draw_offers, draw_urgent
from ui.running import running
from ui.scoring import draw_scoring_offer
from ui.session import session
from ui.sharing import share_button
from ui.text import draw_title, literal, refuse, warn
from views.common.notes import study_summary
from views.controls import Button
from views.dataset.reading import reading_controls
from views.declaring import Page
from visit.scene import Scene, needed_columns
from visit.visit import Visit


@dataclass(frozen=True, kw_only=True)
class Run:
    scene: Scene
    heading: DeltaGenerator
    strip: DeltaGenerator  # for the tabs
    side: DeltaGenerator  # for controls
    stage: DeltaGenerator  # for the view


@contextmanager
def shell(page: Page[Any]) -> Iterator[Run]:
    now = session()
    with running(page.title) as bar:
        now.visit.arrive(page, browser.address(), from_history=browser.came_from_history())
        take_upload()
        scene = now.visit.look(page)
        run, notices = _lay_out(now.visit, scene)
        with asking_beyond(now.agreed_seconds.get(now.visit.data, UNASKED_SECONDS)):
            yield run
            now.visit.check_link(scene, now.drawn)
            with notices:
                warn(sentences(*now.visit.notices))
            with bar:
                share_button(scene)
                if scene.study and page.model_settings:
                    export_button(scene.study)
        browser.keep(page, now.visit.link(scene, now.drawn))


def _lay_out(visit: Visit, scene: Scene) -> tuple[Run, DeltaGenerator]:
    """With the place for notices."""
    heading = st.container(horizontal=True, vertical_alignment="center", key="heading")
    _heading(heading, visit, scene)
    with st.container(key="body"):
        # In the keyboard's order.
        strip, side, stage = (st.container(key=key) for key in ("strip", "side", "stage"))
    offers = visit.offers(scene)
    with side:
        draw_offers([offer for offer in offers if not offer.is_urgent])
        data_panel(visit, scene)
        model_panel(visit, scene)
    with (notices := stage.container(key="notices")):
        draw_urgent([offer for offer in offers if offer.is_urgent])
        draw_scoring_offer(visit)
        model_notices(visit, scene)
        _explain_stop(visit, scene)
    return Run(scene=scene, heading=heading, strip=strip, side=side, stage=stage), notices


def _explain_stop(visit: Visit, scene: Scene) -> None:
    """Says why there is no model, and offers what would mend it."""
    refusal = scene.refusal
    if isinstance(refusal, ContinuousTargetError):
        warn(refusal.message)
        label = say("Cut it at {cut:.10g}", cut=refusal.cut)
        help = say("You can then move the threshold under “Data”.")
        draw_control(Button(label, {S.CUT: refusal.cut}, help))
    elif refusal:
        refuse(refusal.message)
        if scene.table is None:
            overridden = any(each is not S.SHEET for each in scene.settings.overridden(S.READING))
            with st.expander(literal(say("Say how the file is written")), expanded=overridden):
                draw_row(reading_controls(scene.settings, ()))
    elif (own := visit.own.get(visit.data)) and not own.is_here:
        request = say(
            "Upload the file under “Data”, and this view's settings will be applied to it."
        )
        needed = sorted(needed_columns(scene.waiting or scene.settings))
        columns = say("It needs {columns}.", columns=listed(needed, 10)) if needed else NOTHING
        warn(sentences(own.why_absent, request, columns))


def _heading(place: DeltaGenerator, visit: Visit, scene: Scene) -> None:
    summary = study_summary(scene.study) if scene.study else NOTHING
    chosen = visit.chosen[visit.data].values.get(S.TARGET.key)
    has_target = scene.study and scene.study.data.has_target
    if has_target and visit.data in visit.own and chosen != scene.settings[S.TARGET]:
        summary = sentences(summary, say("The target is a guess; change it under “Data”."))
    with place:
        draw_title(scene.page.title, summary)
