"""The Keep button, which adds the open view or stop to the visitor's own list."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import streamlit as st

from logitlab.app.embedding import is_embedded
from logitlab.app.language import language_parameters
from logitlab.app.session import current_session
from logitlab.app.text import caption, literal
from logitlab.app.widgets.controls import lazy_popover
from logitlab.errors import DataError
from logitlab.features.lessons.page import LEARN
from logitlab.sharing.playlist import LONGEST_TITLE, LONGEST_WORDS, Item
from logitlab.text.message import say, say_count
from logitlab.visit.kept_items import includes_files, needs_files, title_of
from logitlab.visit.progress import OWN_LIST

PANEL, TITLE, WORDS = "keep", "keep_title", "keep_words"


def keep_button(item_of_view: Callable[[], Item]) -> None:
    if is_embedded() or not (panel := lazy_popover(say("Keep"), PANEL)):
        return
    item = item_of_view()
    with panel, st.container(width=400, gap="xsmall"):
        caption(say("Your list plays as a lesson does, and can be sent as one link."))
        with st.form("keeping", border=False):
            usual = str(title_of(item))
            st.text_input(literal(say("Title")), "", LONGEST_TITLE, TITLE, placeholder=usual)
            st.text_area(literal(say("A few words")), max_chars=LONGEST_WORDS, key=WORDS)
            label = literal(say("Add to my list"))
            st.form_submit_button(label, type="primary", on_click=_keep, args=(item,))
        if includes_files(item):
            caption(say("This view's link includes data or a model, which the list keeps too."))
        elif needs_files(item):
            caption(say("The list keeps the settings and the names that they use, not your file."))
        link_to_own_list()


def _keep(item: Item) -> None:
    session = current_session()
    title, words = (st.session_state.get(key, "") for key in (TITLE, WORDS))
    kept = replace(item, title=title or item.title, words=words or item.words)
    with session.speaking():
        if add_to_list([kept]):
            st.session_state[PANEL] = False
            said = say_count(
                "Added. Your list, under Learn, has {count} stop.",
                "Added. Your list, under Learn, has {count} stops.",
                len(session.learning.own.playlist.items),
            )
            st.toast(literal(said))


def add_to_list(items: Iterable[Item], title: str = "") -> bool:
    """Adds to the visitor's own list, and returns whether that had room. If not, it says so."""
    try:
        current_session().learning.own.add(*items, title=title)
    except DataError as error:
        st.toast(literal(error.message), duration="long")
        return False
    return True


def link_to_own_list() -> None:
    label = say("My list ({count}) →", count=len(current_session().learning.own.playlist.items))
    st.page_link(LEARN.route, label=literal(label), query_params=OWN_LIST | language_parameters())
