"""The Keep button, which adds the open view or stop to the visitor's own list."""

from collections.abc import Callable
from dataclasses import replace
from typing import Literal

import streamlit as st

from logitlab.app.embedding import is_embedded
from logitlab.app.running import draw_link
from logitlab.app.session import current_session
from logitlab.app.text import caption, literal
from logitlab.app.widgets.controls import lazy_popover
from logitlab.errors import DataError
from logitlab.sharing.playlist import LONGEST_TITLE, LONGEST_WORDS, Item
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say, say_count
from logitlab.visit.kept_items import includes_files, needs_files, title_of
from logitlab.visit.kept_rows import ROW_ID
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
            learning = current_session().learning
            if not learning.playing and learning.left in learning.own.playlist.items:
                number = learning.own.playlist.items.index(learning.left) + 1
                title = quoted(str(title_of(learning.own.playlist.items[number - 1])), 30)
                label = literal(say("Replace stop {number}, {title}", number=number, title=title))
                st.form_submit_button(label, on_click=_replace, args=(number, item))
        if includes_files(item):
            caption(say("This view's link includes data or a model, which the list keeps too."))
        elif needs_files(item):
            caption(say("The list keeps the settings and the names that they use, not your file."))
        if cells := item.parameters.get(ROW_ID, [])[1:]:
            caption(
                say(
                    "This browser also keeps {row}, to find the row in a refreshed file.",
                    row=quoted(cells[0]),
                )
            )
        link_to_own_list()


def _with_typed_words(item: Item) -> Item:
    title, words = (st.session_state.get(key, "") for key in (TITLE, WORDS))
    return replace(item, title=title or item.title, words=words or item.words)


def _replace(number: int, view: Item) -> None:
    learning = current_session().learning
    if learning.left and learning.own.playlist.items[number - 1 : number] == (learning.left,):
        item = _with_typed_words(replace(learning.left, page=view.page, link=view.link))
        if change_list(lambda: learning.own.put(number, item)):
            learning.left, st.session_state[PANEL] = item, False
            _toast(say("Stop {number} now shows this view.", number=number))


def _keep(item: Item) -> None:
    session = current_session()
    if change_list(lambda: session.learning.own.add(_with_typed_words(item))):
        st.session_state[PANEL] = False
        _toast(
            say_count(
                "Added. Your list, under Learn, has {count} stop.",
                "Added. Your list, under Learn, has {count} stops.",
                len(session.learning.own.playlist.items),
            )
        )


def change_list(change: Callable[[], None]) -> bool:
    """Makes a change to the visitor's own list, or says why it cannot. Returns whether it did."""
    try:
        change()
    except DataError as error:
        _toast(error.message, "long")
        return False
    return True


def _toast(message: Message, duration: Literal["short", "long"] = "short") -> None:
    with current_session().speaking():  # a callback comes before the run that sets the language
        st.toast(literal(message), duration=duration)


def link_to_own_list() -> None:
    count = len(current_session().learning.own.playlist.items)
    draw_link(say("My list ({count}) →", count=count), OWN_LIST)
