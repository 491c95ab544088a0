"""Drawing a view's blocks, through one small component that updates them in place."""

from functools import partial
from pathlib import Path

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

from text.message import say
from ui.session import choose, session
from views.blocks import Charts, Click, charts_in
from views.markup import html_of, view_script
from visit.scene import Scene
from visit.showing import parts_of, revision_of

PLOTLY_FOLDER = Path(plotly.__file__).with_name("package_data")

_component = st.components.v2.component(
    "logitlab_view",
    js=view_script() + Path(__file__).with_suffix(".js").read_text(encoding="utf-8"),
    isolate_styles=False,
)


def draw_view(scene: Scene) -> None:
    # Declaring a folder is how Streamlit is made to serve it: Plotly's own copy, with no CDN.
    served = declare_component("plotly", path=PLOTLY_FOLDER)
    now = session()
    for part, blocks in parts_of(scene).items():
        charts = charts_in(blocks)
        now.drawn |= {each.player.setting: each.player.current for each in charts if each.player}
        data = {
            "part": part,
            "view": f"{scene.page.name} {scene.settings[scene.page.tab]}",
            "html": html_of(blocks, revision_of(scene)),
            "answered": now.answered,
            "plotly": f"component/{served.name}/plotly.min.js?v={plotly.__version__}",
            "failure": str(say("The chart library could not be loaded; reload the page.")),
        }
        _component(key=part, data=data, on_event_change=partial(_heard, part, charts))


def _heard(part: str, all_charts: list[Charts]) -> None:
    event = st.session_state[part].get("event")
    if not event or event["chart"] >= len(all_charts):
        return
    charts, value = all_charts[event["chart"]], event["value"]
    if event["name"] == "click" and charts.on_click:
        choose(charts.on_click(Click(float(value["x"]), float(value["y"]), value["item"])))
    elif event["name"] == "frame" and charts.player and value in charts.player.values:
        choose({charts.player.setting: value})
