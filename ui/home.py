"""The parts of the home page."""

from pathlib import Path

import streamlit as st

from analysis.examples import EXAMPLES
from analysis.pages import PAGES
from sharing.links import parameters_of
from ui.session import session
from ui.sidebar import uploader
from ui.waiting import showing_progress

PICTURES = Path(__file__).with_name("pictures")


def upload() -> None:
    """A new upload goes straight to the page that suits it."""
    visit = session().visit
    if uploader("Start with your own CSV or Excel file") and visit.held:
        with showing_progress(st.empty()):
            study = visit.look(PAGES["dataset"]).study
        if study is None:
            page = "dataset"  # it says what is wrong, and has the controls to mend it
        else:
            page = "logistic" if len(study.whole.classes) == 2 else "multiclass"
        st.switch_page(PAGES[page].route)


def example_cards() -> None:
    with st.container(key="cards"):
        for example in EXAMPLES:
            with st.container(border=True, gap="xsmall", height="stretch"):
                st.image(PICTURES / f"{example.name}.png", alt=example.title, width="stretch")
                st.page_link(
                    PAGES[example.page].route,
                    label=example.title,
                    query_params=parameters_of(example.query),
                )
                st.caption(example.sentence)
