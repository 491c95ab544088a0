"""Home: what Logit Lab is, the lessons, an upload, and worked examples."""

from pathlib import Path

import streamlit as st

from logitlab.app import browser
from logitlab.app.panels.data import take_upload, uploader
from logitlab.app.panels.scoring import draw_scoring_offer
from logitlab.app.panels.target import Landing
from logitlab.app.running import cancellable_progress, draw_link, start_page
from logitlab.app.server.uploads import uploads
from logitlab.app.session import current_session
from logitlab.app.text import caption, literal, warn
from logitlab.catalog import PAGES, usual_page
from logitlab.features.lessons.page import COURSE, EXAMPLES
from logitlab.features.logistic.page import LOGISTIC
from logitlab.features.setup.page import DATASET
from logitlab.sharing.links import parameters_of
from logitlab.text.message import say, say_count, sentences
from logitlab.visit.address import arrive
from logitlab.visit.lesson import link_to

PICTURES = Path(__file__).parents[1] / "pictures"


def show_home() -> None:
    start_page("")
    arrive(current_session().visit, None, {})
    st.header(literal(say("See how a classifier works, on your own data")), anchor=False)
    promise = say(
        "Logistic regression, softmax, regularization and XGBoost, with the arithmetic behind"
        " every number. Move a slider, check the result against the real library, and send the"
        " link."
    )
    st.markdown(literal(promise))
    with st.container(key="starts"):
        _lesson_cards()
        with st.container(border=True, height="stretch"):
            _upload()
    _example_cards()
    browser.end_run("", {})


def _upload() -> None:
    """Draws the uploader. A new upload goes straight to the page that suits it."""
    visit = current_session().visit
    if uploads().unread:
        with cancellable_progress(st.empty()):
            take_upload()
    if uploader(say("Start with your own CSV or Excel file")) and visit.own.held:
        with cancellable_progress(st.empty()):
            scene = visit.look(DATASET)
        if scene.asks_for_target:
            current_session().part(Landing).is_pending = True
            st.switch_page(LOGISTIC.route)
        # The Data page says what is wrong, and has the controls to mend it.
        st.switch_page(usual_page(scene.study).route if scene.study else DATASET.route)
    warn(sentences(*visit.notices))
    draw_scoring_offer(visit)


def _lesson_cards() -> None:
    for lesson in COURSE.values():
        with st.container(border=True, gap="xsmall", height="stretch", key=f"start-{lesson.name}"):
            draw_link(say("Lesson: {title} →", title=lesson.title), link_to(lesson))
            stops = say_count("{count} stop.", "{count} stops.", len(lesson.stops))
            st.markdown(literal(sentences(lesson.summary, stops)))
            st.image(PICTURES / f"lesson-{lesson.name}.png", alt=str(lesson.title), width="stretch")


def _example_cards() -> None:
    st.subheader(literal(say("Worked examples")), anchor=False)
    with st.container(key="cards"):
        for example in EXAMPLES:
            with st.container(border=True, gap="xsmall", height="stretch"):
                st.image(PICTURES / f"{example.name}.png", alt=str(example.title), width="stretch")
                draw_link(example.title, parameters_of(example.query), PAGES[example.page].route)
                caption(example.sentence)
