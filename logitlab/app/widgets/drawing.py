"""The components that draw views, sliders, the list's editor and texts to copy.

Streamlit sends a component's script again with each change of its data. So these have one script,
in a further component that has no data, and a browser is sent that once.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from logitlab.app import browser
from logitlab.app.assets import asset
from logitlab.kit.html.markup import copyable_html, view_script
from logitlab.text.message import Message

PARTS = ("live.js", "columns.js", "view.js", "slider.js", "list_editor.js")
ENDING = """
window.labDrawing = { drawView, drawSlider, drawListEditor, drawCopyable };
dispatchEvent(new Event("labDrawing"));
export default () => {};
"""


def _component(name: str, function: str) -> Callable[..., Any]:
    """A component that calls one of the script's functions, as soon as that has arrived."""
    call = f"""export default function draw(component) {{
      if (window.labDrawing) labDrawing.{function}(component);
      else addEventListener("labDrawing", () => draw(component), {{ once: true }});
    }}"""
    return st.components.v2.component(name, js=call, isolate_styles=False)


view_component = _component("logitlab_view", "drawView")
slider_component = _component("logitlab_slider", "drawSlider")
list_editor_component = _component("logitlab_list_editor", "drawListEditor")
_copyable_component = _component("logitlab_copyable", "drawCopyable")
_script = st.components.v2.component(
    "logitlab_drawing", js=view_script() + "".join(map(asset, PARTS)) + ENDING
)


def send_drawing_script() -> None:
    _script(key="drawing")


def draw_copyable(text: str, label: Message, key: str) -> None:
    """Draws a text and a button that copies it. `st.code` would fetch 1.5 MB of highlighters."""
    data = {"html": copyable_html(text, label), "edits": browser.state().edits}
    _copyable_component(key=key, data=data)
