"""The parts of the home page."""

from pathlib import Path

import streamlit as st

from sharing.links import parameters_of
from text.message import say
from ui.data_panel import uploader
from ui.progress import showing_progress
from ui.scoring import draw_scoring_offer
from ui.session import session
from ui.text import caption, literal
from views.dataset.page import DATASET
from views.examples import EXAMPLES
from views.pages import PAGES, usual_page

PICTURES = Path(__file__).with_name("pictures")


def upload() -> None:
    """A new upload goes straight to the page that suits it."""
    visit = session().visit
    if uploader(say("Start with your own CSV or Excel file")) and visit.held:
        with showing_progress(st.empty()):
            study = visit.look(DATASET).study
        # The Data page says what is wrong, and has the controls to mend it.
        st.switch_page(usual_page(study).route if study else DATASET.route)
    draw_scoring_offer(visit)


def example_cards() -> None:
    with st.container(key="cards"):
        for example in EXAMPLES:
            with st.container(border=True, gap="xsmall", height="stretch"):
                st.image(PICTURES / f"{example.name}.png", alt=str(example.title), width="stretch")
                st.page_link(
                    PAGES[example.page].route,
                    label=literal(example.title),
                    query_params=parameters_of(example.query),
                )
                caption(example.sentence)
