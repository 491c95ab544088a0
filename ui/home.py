"""The parts of the home page."""

from pathlib import Path

import streamlit as st

from analysis import settings as S
from analysis.examples import EXAMPLES
from analysis.pages import PAGES
from analysis.study import fitted_to, table_of
from data.messages import DataError
from data.target import read_classes
from sharing.links import parameters_of
from ui.sidebar import uploader
from ui.visit import current_visit
from ui.waiting import explaining_refusals, showing_progress

PICTURES = Path(__file__).with_name("pictures")


def upload() -> None:
    """A new upload goes straight to the page that suits it."""
    visit = current_visit()
    with explaining_refusals(visit):
        uploader("Start with your own CSV or Excel file")
    if st.session_state.get("upload") and visit.upload:
        with showing_progress(st.empty()):
            try:
                settings = PAGES["dataset"].effective(visit.chosen)
                table = table_of(visit.upload, settings)
                target = table.columns[fitted_to(table, settings)[0][S.TARGET] or ""]
                page = "logistic" if len(read_classes(target, None).names) == 2 else "multiclass"
            except DataError:
                page = "dataset"  # it says what is wrong, and has the controls to mend it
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
