"""What the browser keeps: its address, the number of its screen, and a memory of the visit."""

from typing import Any

import streamlit as st

from logitlab.app import internals, presenting
from logitlab.app.assets import asset
from logitlab.app.language import language_parameters, translate_streamlits_words
from logitlab.app.server import sessions
from logitlab.app.server.uploads import forget_files_out_of_sight
from logitlab.app.session import sent_by, session
from logitlab.kit.page import Page
from logitlab.sharing.links import Parameters, parameters_of, query_of
from logitlab.text import languages
from logitlab.visit.own_files import Absence
from logitlab.visit.restoring import restore, snapshot_of

CAUSES = {"reload": Absence.RELOADED, "reconnect": Absence.DISCONNECTED}
STREAMLITS_KEYS = ("embed", "embed_options")

_component = st.components.v2.component("logitlab_memory", js=asset("browser.js"))


KEY = "clicks"

_clicks_component = st.components.v2.component(
    "logitlab_clicks", js=asset("numbers.js") + asset("clicks.js")
)


def address() -> Parameters:
    """Without the language and presenting, which belong to the visitor and not to the view."""
    own = (languages.KEY, presenting.KEY)
    return {key: values for key, values in _whole_address().items() if key not in own}


def _whole_address() -> Parameters:
    asked = parameters_of(internals.query_string())
    return {key: values for key, values in asked.items() if key.lower() not in STREAMLITS_KEYS}


def came_from_history() -> bool:
    return internals.came_from_history()


def seen_screen() -> int:
    text = st.session_state.get("screen", "")
    return int(text) if text.isdecimal() else 0


def keep(page: Page[Any] | None, link: Parameters, name: str = "") -> None:
    """Ends a run, so that a browser which has this has the rest too.

    `name` is the route of a page that is not one of the lab's.
    """
    now, link = session(), link | language_parameters() | presenting.presenting_parameters()
    screen = str(now.screens.draw(now.controls))
    if st.session_state.get("screen") != screen:
        st.session_state["screen"] = screen
    with st.container(key="unseen"):
        st.text_input("Screen", key="screen")
        translate_streamlits_words()
        listen(page.name if page else name, query_of(link))
    forget_files_out_of_sight()
    # A slow browser may report this very link, and then take an older answer's in its place.
    if (page or name or link) and (link != _whole_address() or link != now.last_link):
        st.query_params.from_dict(link)
    now.last_link, now.last_page = link, page.name if page else name


def listen(page: str = "", query: str = "") -> None:
    now = session()
    data = {
        "session": now.token,
        "language": now.language,
        "restored": now.greeted,
        "memory": snapshot_of(now.lab),
        "copies": now.copies.records(),
        "page": page,
        "query": query,
    }
    _component(key="memory", data=data, on_saved_change=_greeted)


def _greeted() -> None:
    now, greeting = session(), sent_by("memory", "saved")
    if now.greeted or not isinstance(greeting, dict):
        return
    now.greeted = True
    now.copies.recall(list(greeting.get("copies", ())))
    cause = CAUSES.get(str(greeting.get("cause")))
    if cause and not sessions.resume(now, str(greeting.get("token"))):
        restore(now.lab, str(greeting.get("memory")), cause)


def acknowledge_edits() -> None:
    """Comes early in a run, so that the browser need not wait for long work."""
    now = session()
    now.heard = sent_by(KEY, "edits") or now.heard  # a new page's component starts with none
    data = {"acknowledged": now.heard, "applied": now.answered, "token": now.token}
    _clicks_component(
        key=KEY, data=data, on_edits_change=lambda: None, on_removed_change=lambda: None
    )


def was_file_removed() -> bool:
    """Whether an uploader's ✕ started this run. An uploader also empties to take another file."""
    return bool(sent_by(KEY, "removed"))
