"""What surrounds every page: its title, styles and navigation."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logitlab.app import browser
from logitlab.app.assets import asset
from logitlab.app.browser import acknowledge_edits
from logitlab.app.internals import flush_batch
from logitlab.app.language import apply_language, language_parameters, language_switch
from logitlab.app.presenting import apply_presenting, present_button
from logitlab.app.server import uploads
from logitlab.app.server.sessions import admit
from logitlab.app.session import current_session
from logitlab.app.text import literal, refuse, warn
from logitlab.catalog import PAGES
from logitlab.errors import DataError
from logitlab.features.lessons.page import LEARN
from logitlab.kit.html.markup import web_file
from logitlab.text.message import Phrase, say

HISTORY_SCRIPT = asset("history.js")
FULL = say("The server is full just now. Try again in a few minutes; your link will still work.")
STYLES = f"<style>{web_file('blocks.css')}{asset('frame.css')}</style>"


def frame(title: Phrase, *, in_lesson: bool = False) -> DeltaGenerator:
    """Starts a page, and returns its navigation bar, which has room at its end.

    It sets the language, so it comes before any text. Only Home has no title.
    """
    apply_language()
    apply_presenting(is_possible=bool(title))
    if not in_lesson:
        current_session().learning.place = None
    kept = language_parameters()
    st.set_page_config(f"{title} · Logit Lab" if title else "Logit Lab", "📈", "wide")
    st.html(STYLES)
    _stop_unless_admitted()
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
        st.html(f"<script>{HISTORY_SCRIPT}</script>", unsafe_allow_javascript=True)
    uploads.report_refused_upload()
    return bar


def _stop_unless_admitted() -> None:
    try:
        if admit(current_session()):
            return
    except DataError as error:  # the host has mistyped the budget
        refuse(error.message)
    else:
        st.header("Logit Lab", anchor=False)
        warn(FULL)
        st.button(literal(say("Try again")))
        browser.sync_storage()  # for a visitor who is only coming back
    flush_batch()  # a run that has stopped sends nothing more
    st.stop()
