"""Drawing a view's blocks. Charts go through one small component that updates them in place."""

import hashlib
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import cast

import plotly
import streamlit as st
from streamlit.components.v1 import declare_component

from text.message import say
from ui.session import choose, session
from ui.text import literal
from views.blocks import Block, Charts, Click, Folded, Text
from views.markup import chart_json, chart_script, html_of

PLOTLY_FOLDER = Path(plotly.__file__).with_name("package_data")

_component = st.components.v2.component(
    "logitlab_charts",
    js=chart_script() + Path(__file__).with_name("chart.js").read_text(encoding="utf-8"),
    isolate_styles=False,
)


def draw(blocks: Sequence[Block], name: str, data_key: str = "") -> None:
    """`name` tells this view's charts from all others; new data resets their zoom."""
    position = 0
    for kind, run in groupby(
        blocks, lambda block: type(block) if isinstance(block, Charts | Folded) else None
    ):
        if kind is None:
            st.html(html_of(cast(list[Text], list(run))))
            continue
        for block in run:
            if isinstance(block, Folded):
                st.expander(literal(block.title)).html(html_of(block.blocks))
            elif isinstance(block, Charts):
                _charts(block, f"charts-{name}-{(position := position + 1)}", data_key)


def _charts(charts: Charts, key: str, data_key: str) -> None:
    def clicked() -> None:
        if charts.on_click and (click := st.session_state[key].get("click")):
            choose(charts.on_click(Click(float(click["x"]), float(click["y"]), click["item"])))

    def played() -> None:
        if charts.player and (frame := st.session_state[key].get("frame")) in charts.player.values:
            choose({charts.player.setting: frame})

    if charts.player:
        session().drawn[charts.player.setting] = charts.player.current
    # Declaring a folder is how Streamlit is made to serve it: Plotly's own copy, with no CDN.
    served = declare_component("plotly", path=PLOTLY_FOLDER)
    data = {
        "charts": chart_json(charts, hashlib.sha256(data_key.encode()).hexdigest()[:8]),
        "plotly": f"component/{served.name}/plotly.min.js?v={plotly.__version__}",
        "failure": str(say("The chart library could not be loaded; reload the page.")),
    }
    _component(key=key, data=data, on_click_change=clicked, on_frame_change=played)
