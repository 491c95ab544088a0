"""What surrounds every page: its title, styles and navigation."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logitlab.app import browser
from logitlab.app.assets import asset
from logitlab.app.batching import stop_holding_back
from logitlab.app.browser import acknowledge_edits
from logitlab.app.language import language_parameters, language_switch, settle_language
from logitlab.app.presenting import present_button, settle_presenting
from logitlab.app.server import uploads
from logitlab.app.server.sessions import admit
from logitlab.app.session import session
from logitlab.app.text import literal, refuse, warn
from logitlab.catalog import PAGES
from logitlab.errors import DataError
from logitlab.features.lessons.page import LEARN
from logitlab.kit.html.markup import web_file
from logitlab.text.message import Phrase, say

ONE_ENTRY_A_PAGE = asset("history.js")
FULL = say("The server is full just now. Try again in a few minutes; your link will still work.")
STYLES = f"<style>{web_file('blocks.css')}{asset('frame.css')}</style>"


def frame(title: Phrase, *, in_lesson: bool = False) -> DeltaGenerator:
    """Comes before any text. Returns the navigation bar, which has room at its end.

    Only Home has no title.
    """
    settle_language()
    settle_presenting(can=bool(title))
    if not in_lesson:
        session().learning.place = None
    kept = language_parameters()
    st.set_page_config(f"{title} · Logit Lab" if title else "Logit Lab", "📈", "wide")
    st.html(STYLES)
    _admit()
    with (
        bar := st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="bar")
    ):
        with st.container(horizontal=True, vertical_alignment="center", gap="xxsmall", key="links"):
            st.page_link("streamlit_app.py", label="Logit Lab", query_params=kept)
            st.page_link(LEARN.route, label=literal(LEARN.title), query_params=kept)
            for page in PAGES.values():
                st.page_link(page.route, label=literal(page.label), query_params=kept)
        acknowledge_edits()
        language_switch()
        if title:
            present_button()
        st.html(f"<script>{ONE_ENTRY_A_PAGE}</script>", unsafe_allow_javascript=True)
    if session().upload_was_refused:
        session().upload_was_refused = False
        st.toast(literal(uploads.FULL), duration="infinite")
    return bar


def _admit() -> None:
    try:
        if admit(session()):
            return
    except DataError as error:  # the host has mistyped the budget
        refuse(error.message)
    else:
        st.header("Logit Lab", anchor=False)
        warn(FULL)
        st.button(literal(say("Try again")))
        browser.listen()  # for a visitor who is only coming back
    stop_holding_back()  # a run that has stopped sends nothing more
    st.stop()
