"""The server's side of clicks.js, which holds a click back until the edit before it is answered."""

import streamlit as st

from ui.assets import asset
from ui.session import sent_by, session

KEY = "clicks"

_component = st.components.v2.component(
    "logitlab_clicks", js=asset("numbers.js") + asset("clicks.js")
)


def acknowledge_edits() -> None:
    """Comes early in a run, so that the browser need not wait for long work."""
    now = session()
    now.heard = sent_by(KEY, "asked") or now.heard  # a new page's component starts with none
    data = {"heard": now.heard, "answered": now.answered, "token": now.token}
    _component(key=KEY, data=data, on_asked_change=lambda: None, on_removed_change=lambda: None)


def was_file_removed() -> bool:
    """Whether an uploader's ✕ started this run. An uploader also empties to take another file."""
    return bool(sent_by(KEY, "removed"))
