"""A widget for each kind of setting.

The visit holds the values. A widget gets its value as a default, which covers a newly drawn one,
and through session state only when they differ, so that a slow run never pulls a slider back.
"""

from collections.abc import Callable, Sequence
from typing import Any, Literal

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analysis import settings as S
from analysis.settings.kinds import Changes, Choice, Flag, Names, Number, Setting, Settings, Text
from ui.browser import seen_screen
from ui.session import choose, session
from ui.text import literal

Width = int | Literal["stretch"]


def bound(
    key: str,
    value: Any,
    changes: Callable[[Any], Changes],
    options: Sequence[Any] | None = None,
    shown: str = "",
) -> dict[str, Any]:
    """The browser knows an option by how it is `shown`, so a new wording has to be sent too."""
    now = session()
    looks, now.controls[key] = (now.visit.page, shown), value
    if key not in st.session_state or st.session_state[key] != value or now.looks.get(key) != looks:
        st.session_state[key], now.looks[key] = value, looks

    def changed() -> None:
        new = st.session_state[key]
        picked = new if isinstance(new, list) else [new]
        offered = options is None or all(each in options for each in picked)
        if offered and now.screens.was_moved(seen_screen(), key, new):
            choose(changes(new))

    return {"key": key, "on_change": changed}


def _for(
    setting: Setting[Any], value: Any, label: str | None = None, **among: Any
) -> dict[str, Any]:
    session().drawn[setting] = value
    wording = {"label": literal(label) if label else setting.label, "help": setting.help}
    if isinstance(setting, Names):
        return wording | bound(
            setting.key, list(value), lambda names: {setting: tuple(names)}, **among
        )
    return wording | bound(setting.key, value, lambda new: {setting: new}, **among)


def control(settings: Settings, setting: Setting[Any], width: Width = "stretch") -> None:
    """The usual widget, for a setting whose range does not depend on the data."""
    value = settings[setting]
    if isinstance(setting, Flag):
        st.toggle(value=value, **_for(setting, value))
    elif (
        isinstance(setting, Choice)
        and len(setting.options) <= 3
        and sum(map(len, setting.options.values())) < 28
        and setting is not S.FIRST_LEAF
    ):
        segments(setting, value)
    elif isinstance(setting, Choice):
        menu(setting, value, list(setting.options), setting.options.__getitem__, width)
    elif isinstance(setting, Text):
        st.text_input(value=value, width=width, max_chars=500, **_for(setting, value))
    elif isinstance(setting, Number) and setting.stops:
        stops(setting, value, sorted({*setting.stops, value}), width)
    elif isinstance(setting, Number):
        slider(setting, value, setting.low, setting.high, setting.step, width)


def controls(settings: Settings, *several: Setting[Any]) -> None:
    for setting in several:
        control(settings, setting)


def segments(setting: Choice, value: str) -> None:
    labels = setting.options
    st.segmented_control(
        options=list(labels),
        default=value,
        format_func=labels.__getitem__,
        required=True,
        wrap=True,
        **_for(setting, value),
    )


def slider(
    setting: Number[Any],
    value: float,
    low: float,
    high: float,
    step: float,
    width: Width = "stretch",
    label: str | None = None,
) -> None:
    kind: Any = type(step)
    shape = {
        "min_value": kind(low),
        "max_value": kind(high),
        "step": step,
        "format": "%g",
        "width": width,
    }
    st.slider(value=kind(value), **shape, **_for(setting, kind(value), label))


def stops(
    setting: Number[Any],
    value: float,
    options: Sequence[float],
    width: Width = "stretch",
    shown: Callable[[float], str] = "{:.10g}".format,
    label: str | None = None,
) -> None:
    binding = _for(setting, value, label, options=options, shown=shown(value))
    st.select_slider(options=options, value=value, format_func=shown, width=width, **binding)


def number_box(
    setting: Number[Any],
    value: float | None,
    width: Width = 150,
    *,
    high: float | None = None,
    step: float | None = None,
) -> None:
    kind: Any = type(setting.step)
    value = None if value is None else kind(value)
    limits = {
        "min_value": kind(setting.low),
        "max_value": kind(setting.high if high is None else high),
    }
    st.number_input(
        value=None if setting.default is None else value,  # None lets the box be emptied
        step=kind(step or setting.step),
        format="%d" if kind is int else "%.10g",
        placeholder="automatic",
        width=width,
        **limits,
        **_for(setting, value),
    )


def menu(
    setting: Setting[Any],
    value: Any,
    options: Sequence[Any],
    shown: Callable[[Any], str] = str,
    width: Width = "stretch",
) -> None:
    index, label = (None, "") if value is None else (options.index(value), shown(value))
    binding = _for(setting, value, options=options, shown=label)
    st.selectbox(options=options, index=index, format_func=shown, width=width, **binding)


def several(setting: Names, value: Sequence[str], options: Sequence[str]) -> None:
    st.multiselect(
        options=options, default=list(value), **_for(setting, tuple(value), options=options)
    )


def preset(label: str, changes: Changes, help: str, *, disabled: bool = False) -> None:
    st.button(label, help=help, on_click=choose, args=(changes,), disabled=disabled)


def row() -> DeltaGenerator:
    return st.container(horizontal=True, vertical_alignment="bottom")


def new_line() -> DeltaGenerator:
    """Within a row of controls."""
    return st.container(horizontal=True, width=2000)  # no wider than the row, in fact


def folded(label: str, key: str, help: str) -> DeltaGenerator | None:
    """A popover, if it is open. What a closed one holds costs nothing."""
    popover = st.popover(label, key=key, on_change="rerun", help=help)
    return popover if popover.open else None
