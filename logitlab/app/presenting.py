"""`present=1`: one screen, in large type. presenting.css hides the rest."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from html import escape

import streamlit as st

from logitlab.app.assets import WEB, asset
from logitlab.app.session import Session, current_session
from logitlab.app.text import literal
from logitlab.sharing.links import Parameters
from logitlab.text.message import Phrase, say
from logitlab.visit.lesson import OpenStop
from logitlab.visit.scene import Scene, Shown, parts_of, presented_parts_of, shown

KEY = "present"

_component = st.components.v2.component("logitlab_presenting", js=asset("presenting.js"))


@dataclass
class _Presenting:
    is_on: bool = False
    was_switched: bool = False


def is_presenting() -> bool:
    return current_session().part(_Presenting).is_on


def apply_presenting(*, is_possible: bool) -> None:
    """Follows the address until the button is pressed, after which that may be an earlier one."""
    state = current_session().part(_Presenting)
    if not is_possible:
        state.is_on = False
    elif not state.was_switched and KEY in st.query_params:
        state.is_on = st.query_params[KEY].lower() in ("1", "true", "yes")


def shown_parts(session: Session, scene: Scene) -> dict[str, Shown]:
    """The parts of the scene's view, cut down for a lesson's stop or for presenting."""
    place = session.learning.place
    # A frame may outlive a change of page.
    if isinstance(place, OpenStop) and scene.page is place.stop.as_page:
        return place.shown(scene)
    is_on = session.part(_Presenting).is_on
    return shown(scene, presented_parts_of(scene) if is_on else parts_of(scene))


def presenting_parameters() -> Parameters:
    return {KEY: ["1"]} if is_presenting() else {}


def present_button() -> None:
    is_on = is_presenting()
    label = say("Stop presenting") if is_on else say("Present")
    st.button(literal(label), key=KEY, type="tertiary", on_click=_switch, args=(not is_on,))
    if is_on:
        st.html(WEB / "presenting.css")
        _component(key="presenter")


def _switch(is_on: bool) -> None:
    state = current_session().part(_Presenting)
    state.is_on, state.was_switched = is_on, True


def draw_pager(titles: Mapping[str, Phrase], name: str, go_to: Callable[[str], None]) -> None:
    """Draws the open view's title with Previous and Next, in place of a strip of tabs."""
    names = list(titles)
    place = names.index(name)
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="pager"):
        st.html(f'<p class="lab-pager-title">{escape(str(titles[name]))}</p>')
        buttons = {"previous": (say("← Previous"), place - 1), "next": (say("Next →"), place + 1)}
        for key, (label, to) in buttons.items():
            is_there = 0 <= to < len(names)
            goal = names[to] if is_there else name
            st.button(literal(label), key=key, on_click=go_to, args=(goal,), disabled=not is_there)
