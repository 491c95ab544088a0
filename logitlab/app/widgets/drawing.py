"""The components that draw views, sliders and the list's editor.

Streamlit sends a component's script again with each change of its data. So these have one script,
in a further component that has no data, and a browser is sent that once.
"""

from collections.abc import Callable
from typing import Any

import streamlit as st

from logitlab.app.assets import asset
from logitlab.kit.html.markup import view_script

PARTS = ("live.js", "columns.js", "view.js", "slider.js", "list_editor.js")
ENDING = """
window.labDrawing = { drawView, drawSlider, drawListEditor };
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
_script = st.components.v2.component(
    "logitlab_drawing", js=view_script() + "".join(map(asset, PARTS)) + ENDING
)


def send_drawing_script() -> None:
    _script(key="drawing")
