"""A Streamlit widget for each kind of input.

The visit holds the values. A widget gets its value as a default, which covers a newly drawn one,
and through session state only when they differ, so that a slow run never pulls a slider back.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, assert_never

import streamlit as st

from logitlab.app.server import live
from logitlab.app.session import choose_if_possible, component_value, current_session
from logitlab.app.text import literal
from logitlab.app.widgets.drawing import slider_component
from logitlab.app.widgets.state import Appearances, Screens, drawn, seen_screen
from logitlab.kit.charts.labels import text_width
from logitlab.kit.controls import (
    Bound,
    Input,
    Menu,
    NumberBox,
    Segments,
    Several,
    Slider,
    Stops,
    TextArea,
    TextBox,
    Toggle,
    moved_changes,
    typed_changes,
)
from logitlab.kit.setting_types import Changes
from logitlab.text.escaping import isolated
from logitlab.text.languages import translations
from logitlab.text.message import say, speaking

# In pixels. layout.css gives a wide menu a row of its own.
HALF_A_ROW, WIDE_MENU = 100, 260


def draw_slider(slider: Slider | Stops) -> None:
    bound = slider.bound
    data = {
        "label": str(bound.label),
        "box_label": str(say("Type a value for {label}", label=bound.label)),
        "help": str(bound.help),
        "waiting": {cause: str(why) for cause, why in live.WAITING.items()},
        **live.mover(bound.key, partial(moved_changes, slider)),
        **_scale(slider),
    }
    slider_component(key=bound.key, data=data, on_move_change=partial(_moved, slider))


def _scale(slider: Slider | Stops) -> dict[str, Any]:
    value = slider.bound.value
    if isinstance(slider, Slider):
        ends = {"min": slider.low, "max": slider.high, "step": slider.step}
        return {"range": ends, "position": value, "text": f"{value:.6g}".replace("-", "−")}
    stops = list(slider.options)
    return {
        "range": {"min": 0, "max": len(stops) - 1, "step": 1},
        "position": stops.index(value),
        "text": slider.shown(value),
        "stops": stops,
        "texts": list(map(slider.shown, stops)),
    }


def _moved(slider: Slider | Stops) -> None:
    move = component_value(slider.bound.key, "move")
    if not move:
        return
    live.acknowledge_move(int(move["stamp"]))
    if "typed" in move:
        choose_if_possible(partial(typed_changes, slider, str(move["typed"])))
    else:
        choose_if_possible(partial(moved_changes, slider, move["value"]))


def binding(
    key: str,
    value: Any,
    changes: Callable[[Any], Changes],
    options: Sequence[Any] | None = None,
    shown: str = "",
) -> dict[str, Any]:
    """The `key` and `on_change` that bind a widget to a value of the visit.

    The browser knows an option by how it is `shown`, so the value is sent again with a new wording.
    So it is with new options: a strip of other tabs is another widget, with a value of its own.
    A control that can be emptied starts empty, so its value is sent until the browser has it.
    """
    session = current_session()
    screens, appearances = session.part(Screens), session.part(Appearances)
    appearance, drawn().values[key] = (session.visit.page, session.language, shown, options), value
    is_new = key not in st.session_state or screens.may_lack(seen_screen(), key)
    if is_new or st.session_state[key] != value or appearances.get(key) != appearance:
        st.session_state[key], appearances[key] = value, appearance

    def changed() -> None:
        if key not in st.session_state:  # a page change took it away
            return
        new = st.session_state[key]
        picked = new if isinstance(new, list) else [new]
        offered = options is None or all(each in options for each in picked)
        if offered and screens.was_moved(seen_screen(), key, new):
            choose_if_possible(partial(changes, new))

    return {"key": key, "on_change": changed}


def _arguments(bound: Bound, value: Any, **among: Any) -> dict[str, Any]:
    return {"label": literal(bound.label), **binding(bound.key, value, bound.changes, **among)}


def draw_input(control: Input) -> None:
    bound, value = control.bound, control.bound.value
    drawn().help[bound.label] = bound.help
    if bound.setting:
        drawn().settings[bound.setting] = value
    match control:
        case Toggle():
            st.toggle(value=value, **_arguments(bound, value))
        case TextBox():
            st.text_input(value=value, max_chars=500, **_arguments(bound, value))
        case TextArea():
            _text_area(bound)
        case Several():
            _several(control)
        case Segments():
            _segments(control)
        case Menu():
            _menu(control)
        case NumberBox():
            _number_box(control)
        case Slider() | Stops():
            draw_slider(control)
        case _:
            assert_never(control)


class _Drafts(dict[str, tuple[str, str]]):
    """By key, a text area's value, and the text that was refused in its place."""


def _text_area(bound: Bound) -> None:
    """Draws a box in which refused text stays to be mended, until the value under it changes."""
    drafts = current_session().part(_Drafts)

    def changes(text: str) -> Changes:
        drafts[bound.key] = (bound.value, text)
        accepted = bound.changes(text)
        del drafts[bound.key]
        return accepted

    under, text = drafts.get(bound.key, (None, ""))
    if under != bound.value:
        drafts.pop(bound.key, None)
        text = bound.value
    arguments = _arguments(replace(bound, changes=changes), text)
    st.text_area(value=text, height=170, max_chars=100_000, **arguments)
    if bound.key in drafts:
        st.caption(literal(say("This text was not applied. Correct it, and apply it again.")))


def _several(control: Several) -> None:
    names, is_open = list(control.bound.value), bool(control.typing_hint)
    st.multiselect(
        options=control.options,
        default=names,
        accept_new_options=is_open,
        placeholder=str(control.typing_hint or say("Choose options")),
        **_arguments(control.bound, names, options=None if is_open else control.options),
    )


def _wording(control: Segments | Menu, escape: Callable[[str], str]) -> Callable[[Any], str]:
    """The options' `format_func`. Streamlit also calls it between runs, when no language is set."""
    language = translations(current_session().language)
    return speaking(language)(lambda option: escape(str(control.shown(option))))


def _segments(control: Segments) -> None:
    value = control.bound.value
    st.segmented_control(
        options=control.options,
        default=value,
        format_func=_wording(control, literal),  # unlike a menu's options, these are Markdown
        required=True,
        wrap=True,
        **_arguments(control.bound, value, options=control.options),
    )


def _menu(control: Menu) -> None:
    value, options = control.bound.value, control.options
    # Streamlit lets a menu be emptied only if it starts empty.
    index = None if value is None or control.may_be_empty else options.index(value)
    shown = "" if value is None else str(control.shown(value))
    allowed = [None, *options] if index is None else options
    st.selectbox(
        options=options,
        index=index,
        format_func=_wording(control, isolated),
        placeholder=str(control.placeholder or say("Choose an option")),
        width=WIDE_MENU if text_width(shown, 14) > HALF_A_ROW else "stretch",
        **_arguments(control.bound, value, options=allowed, shown=shown),
    )


def _number_box(control: NumberBox) -> None:
    kind: Any = type(control.step)
    value = None if control.bound.value is None else kind(control.bound.value)
    st.number_input(
        value=None if control.if_empty else value,  # None lets the box be emptied
        min_value=kind(control.low),
        max_value=None if control.high is None else kind(control.high),
        step=control.step,
        format="%d" if kind is int else f"%.{control.digits}g",
        placeholder=str(control.if_empty or ""),
        **_arguments(control.bound, value),
    )
