"""Sliders. They redraw the view while they move (see `ui.live`), and take a typed value."""

from functools import partial
from typing import Any

import streamlit as st

from text.message import say
from ui import live
from ui.assets import asset
from ui.session import choose_if_possible, sent_by, session
from views.controls import Slider, Stops
from views.sliding import moved_changes, typed_changes

_component = st.components.v2.component(
    "logitlab_slider",
    js=live.SCRIPT + asset("slider.js"),
    isolate_styles=False,
)


def draw_slider(slider: Slider | Stops) -> None:
    bound = slider.bound
    data = {
        "label": str(bound.label),
        "box_label": str(say("Type a value for {label}", label=bound.label)),
        "help": str(bound.help),
        "waiting": str(say("This takes a while, so it follows when you let go.")),
        **live.mover(bound.key, partial(moved_changes, slider)),
        **_scale(slider),
    }
    _component(key=bound.key, data=data, on_move_change=partial(_moved, slider))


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
    now, news = session(), sent_by(slider.bound.key, "move")
    if not news:
        return
    now.answered = max(now.answered, int(news["stamp"]))
    if "typed" in news:
        choose_if_possible(partial(typed_changes, slider, str(news["typed"])))
    else:
        choose_if_possible(partial(moved_changes, slider, news["value"]))
