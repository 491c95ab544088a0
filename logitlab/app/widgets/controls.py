"""Drawing a view's controls: inputs, buttons, and what holds others."""

from collections.abc import Iterable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logitlab.app.embedding import is_embedded
from logitlab.app.internals import flush_batch
from logitlab.app.session import choose_if_possible, current_session
from logitlab.app.text import caption, literal
from logitlab.app.widgets.inputs import draw_input
from logitlab.app.widgets.state import Appearances, drawn
from logitlab.catalog import PAGES
from logitlab.kit.controls import Button, Caption, Check, Control, Fold, Later, Line, Question
from logitlab.text.message import Message, say


def draw_controls(controls: Iterable[Control]) -> None:
    waiting = []
    for control in controls:
        if isinstance(control, Later):
            waiting.append((st.container(), control))
        else:
            draw_control(control)
    for place, later in waiting:
        with place:
            draw_controls(later.content())


def draw_row(controls: Iterable[Control]) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        draw_controls(controls)


def draw_control(control: Control) -> None:
    match control:
        case Button():
            _button(control)
        case Check():
            _check(control)
        case Question():
            draw_controls(control.then(_answer(control)))
        case Caption():
            caption(control.text)
        case Fold():
            if (fold := lazy_expander(control.label, control.key)).open:
                with fold:
                    draw_controls(control.content())
        case Line():
            with st.container(horizontal=True, width=2000):  # no wider than its row, in fact
                draw_controls(control.content)
        case Later():
            draw_controls(control.content())
        case _:
            draw_input(control)


def lazy_expander(label: Message, key: str) -> Any:
    """Draws an expander, whose `open` says whether there is any need to fill it."""
    appearances, language = current_session().part(Appearances), current_session().language
    if appearances.get(key, language) != language and key in st.session_state:
        st.session_state[key] = st.session_state[key]  # a new label would close it
    appearances[key] = language
    return st.expander(literal(label), key=key, on_change="rerun")


def lazy_popover(label: Message, key: str) -> DeltaGenerator | None:
    """Draws a popover, and returns it if it is open."""
    popover = st.popover(literal(label), key=key, on_change="rerun")
    return popover if popover.open else None


def draw_guide() -> None:
    """Draws one fold with the help of all controls, in place of an icon on each."""
    if (fold := lazy_expander(say("What the controls do"), "guide")).open:
        for label, help in drawn().help.items():
            fold.markdown(f"**{literal(label)}**: {literal(help)}")


def _button(button: Button) -> None:
    session = current_session()
    if button.opens and (session.learning.place or is_embedded()):
        return  # it would leave the stop or the frame
    label, visit = literal(button.label), session.visit
    drawn().help[button.label] = button.help
    if not button.opens:
        st.button(label, on_click=visit.choose, args=(button.changes,), disabled=button.disabled)
    elif st.button(label, disabled=button.disabled):
        visit.open_on(PAGES[button.opens], button.changes)
        st.switch_page(PAGES[button.opens].route)


def _check(check: Check) -> None:
    with st.container(width=2000):
        drawn().help[check.label] = check.help
        if st.button(literal(check.label)):
            with st.spinner(literal(check.busy)):
                flush_batch()
                findings = check.run()
            for finding in findings:
                (st.success if finding.agrees else st.warning)(literal(finding.text))


def _answer(question: Question) -> str:
    label = literal(question.label)
    drawn().help[question.label] = question.help
    if question.options:
        hint = str(say("Choose an option"))
        return st.selectbox(label, question.options, key=question.key, placeholder=hint)

    def answered() -> None:
        choose_if_possible(lambda: question.changes(st.session_state[question.key]))

    return st.text_input(label, key=question.key, on_change=answered)
