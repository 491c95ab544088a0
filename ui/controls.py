"""Drawing a view's controls: inputs, buttons, and what holds others."""

from collections.abc import Iterable

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from text.message import Message
from ui.burst import stop_holding_back
from ui.session import session
from ui.text import caption, literal
from ui.widgets import draw_input
from views.controls import Button, Caption, Check, Control, Expander, Later, Line, Popover, Question
from views.pages import PAGES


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
        case Popover():
            if panel := folded(control.label, control.key, control.help):
                with panel:
                    draw_controls(control.content())
        case Expander():
            with st.expander(literal(control.label)):
                draw_row(control.content)
        case Line():
            with st.container(horizontal=True, width=2000):  # no wider than its row, in fact
                draw_controls(control.content)
        case Later():
            draw_controls(control.content())
        case _:
            draw_input(control)


def folded(label: Message, key: str, help: Message) -> DeltaGenerator | None:
    """A popover, if it is open."""
    popover = st.popover(literal(label), key=key, on_change="rerun", help=literal(help))
    return popover if popover.open else None


def _button(button: Button) -> None:
    label, help, visit = literal(button.label), literal(button.help), session().visit
    if not button.opens:
        st.button(
            label,
            help=help,
            on_click=visit.choose,
            args=(button.changes,),
            disabled=button.disabled,
        )
    elif st.button(label, help=help, disabled=button.disabled):
        visit.open_on(PAGES[button.opens], button.changes)
        st.switch_page(PAGES[button.opens].route)


def _check(check: Check) -> None:
    with st.container(width=2000):
        if st.button(literal(check.label), help=literal(check.help)):
            with st.spinner(literal(check.busy)):
                stop_holding_back()
                findings = check.run()
            for finding in findings:
                (st.success if finding.agrees else st.warning)(literal(finding.text))


def _answer(question: Question) -> str:
    label, help = literal(question.label), literal(question.help)
    if question.options:
        return st.selectbox(label, question.options, key=question.key, help=help)
    return st.text_input(label, key=question.key, help=help)
