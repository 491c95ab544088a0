"""`present=1`: one screen, in large type. presenting.css hides the rest."""

from collections.abc import Callable, Mapping
from html import escape

import streamlit as st

from logitlab.app.assets import asset, styles
from logitlab.app.session import session
from logitlab.app.text import literal
from logitlab.sharing.links import Parameters
from logitlab.text.message import Phrase, say

KEY = "present"
STYLES = styles("presenting.css")

_component = st.components.v2.component("logitlab_presenting", js=asset("presenting.js"))


def settle_presenting(*, can: bool) -> None:
    """After the button was pressed, the address may still be an earlier one."""
    now = session()
    if not can:
        now.is_presenting = False
    elif not now.has_switched_presenting and KEY in st.query_params:
        now.is_presenting = st.query_params[KEY].lower() in ("1", "true", "yes")


def presenting_parameters() -> Parameters:
    return {KEY: ["1"]} if session().is_presenting else {}


def present_button() -> None:
    is_on = session().is_presenting
    label = say("Stop presenting") if is_on else say("Present")
    st.button(literal(label), key=KEY, type="tertiary", on_click=_switch, args=(not is_on,))
    if is_on:
        st.html(STYLES)
        _component(key="presenter")


def _switch(is_on: bool) -> None:
    now = session()
    now.is_presenting, now.has_switched_presenting = is_on, True


def draw_turning(titles: Mapping[str, Phrase], name: str, turn: Callable[[str], None]) -> None:
    """In place of a strip of tabs: the open one's title, and the way to its neighbours."""
    names = list(titles)
    place = names.index(name)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="turning"):
        st.html(f'<p class="lab-turned">{escape(str(titles[name]))}</p>')
        ways = {"previous": (say("← Previous"), place - 1), "next": (say("Next →"), place + 1)}
        for key, (label, to) in ways.items():
            is_there = 0 <= to < len(names)
            goal = names[to] if is_there else name
            st.button(literal(label), key=key, on_click=turn, args=(goal,), disabled=not is_there)
