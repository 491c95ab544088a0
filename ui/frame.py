"""What surrounds every page: its title, styles and navigation."""

from functools import cache
from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from views.markup import web_file

LINKS = {
    "streamlit_app.py": "Logit Lab",
    "pages/dataset.py": "Data",
    "pages/logistic.py": "Logistic",
    "pages/multiclass.py": "Softmax",
    "pages/regularization.py": "Regularization",
    "pages/boosting.py": "XGBoost",
    "pages/compare.py": "Compare",
}
ONE_ENTRY_A_PAGE = Path(__file__).with_name("history.js").read_text(encoding="utf-8")


@cache
def _styles() -> str:
    own = Path(__file__).with_suffix(".css").read_text(encoding="utf-8")
    return f"<style>{web_file('blocks.css')}{own}</style>"


def frame(title: str) -> DeltaGenerator:
    """Returns the navigation bar, which has room at its end."""
    st.set_page_config(f"{title} · Logit Lab" if title else "Logit Lab", "📈", "wide")
    st.html(_styles())
    with (
        bar := st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="bar")
    ):
        for page, label in LINKS.items():
            st.page_link(page, label=label)
        st.html(f"<script>{ONE_ENTRY_A_PAGE}</script>", unsafe_allow_javascript=True)
    return bar
