"""Keeping the browser in step: its address, its saved copy of the visit, and its edits."""

from dataclasses import dataclass, field

import streamlit as st

from logitlab.app import embedding, internals, presenting
from logitlab.app.assets import asset
from logitlab.app.language import language_parameters, translate_streamlits_words
from logitlab.app.server import sessions
from logitlab.app.server.live import DraggableControls
from logitlab.app.server.uploads import drop_hidden_uploads
from logitlab.app.session import component_value, current_session
from logitlab.app.widgets.state import draw_screen_number
from logitlab.sharing.links import Parameters, parameters_of, query_of
from logitlab.text import languages
from logitlab.visit.own_files import Absence
from logitlab.visit.restoring import restore, snapshot_of

CAUSES = {"reload": Absence.RELOADED, "reconnect": Absence.DISCONNECTED}
STREAMLITS_KEYS = ("embed", "embed_options")

EDITS_KEY, STORAGE_KEY, LIST_KEY = "clicks", "memory", "own_list"

_storage = st.components.v2.component("logitlab_memory", js=asset("browser.js"))
_own_list = st.components.v2.component("logitlab_own_list", js=asset("own_list.js"))
_edits = st.components.v2.component("logitlab_clicks", js=asset("numbers.js") + asset("clicks.js"))


@dataclass
class BrowserState:
    """What the server last told this browser, or learnt from it."""

    link: Parameters = field(default_factory=dict)
    page: str = ""  # the name of the page that was drawn last
    is_restored: bool = False  # whether what the browser had saved has been applied
    edits: int = 0  # how many it has reported; see clicks.js


def state() -> BrowserState:
    return current_session().part(BrowserState)


def address() -> Parameters:
    """The address's parameters, without the language and presenting, which are not the view's."""
    own = (languages.KEY, presenting.KEY)
    return {key: values for key, values in _whole_address().items() if key not in own}


def _whole_address() -> Parameters:
    asked = parameters_of(internals.query_string())
    return {key: values for key, values in asked.items() if key.lower() not in STREAMLITS_KEYS}


def end_run(page: str, link: Parameters) -> None:
    """Writes the address and what the browser saves. A browser that has this has the whole run."""
    if embedding.is_embedded():
        embedding.draw_link_to_app(link | language_parameters())
    link = link | language_parameters() | presenting.presenting_parameters()
    last = state()
    with st.container(key="unseen"):
        draw_screen_number()
        translate_streamlits_words()
        sync_storage(page, query_of(link))
        if not embedding.is_embedded():
            _sync_own_list()
    drop_hidden_uploads()
    # A slow browser may report this very link, and then take an older answer's in its place.
    if (page or link) and (link != _whole_address() or link != last.link):
        st.query_params.from_dict(link)
    last.link, last.page = link, page


def sync_storage(page: str = "", query: str = "") -> None:
    """Has the browser save the visit, once it has handed over what it saved before."""
    session = current_session()
    data = {
        "session": session.token,
        "language": session.language,
        "restored": state().is_restored,
        "memory": snapshot_of(session.lab),
        "stops": session.learning.snapshot(),
        "copies": session.copies.records(),
        "page": page,
        "query": query,
    }
    _storage(key=STORAGE_KEY, data=data, on_saved_change=_apply_saved)


def _apply_saved() -> None:
    session, saved = current_session(), component_value(STORAGE_KEY, "saved")
    if state().is_restored or not isinstance(saved, dict):
        return
    state().is_restored = True
    session.copies.recall(list(saved.get("copies", ())))
    cause = CAUSES.get(str(saved.get("cause")))
    if cause:
        session.learning.recall(str(saved.get("stops")))
    if cause and not sessions.resume(session, str(saved.get("token"))):
        restore(session.lab, str(saved.get("memory")), cause)


def _sync_own_list() -> None:
    own = current_session().learning.own

    def recall() -> None:
        own.recall(component_value(LIST_KEY, "stored"))

    _own_list(key=LIST_KEY, data=own.record(), on_stored_change=recall)


def acknowledge_edits() -> None:
    """Tells the browser which edits this run knows. It comes early, ahead of any long work."""
    session, known = current_session(), state()
    # A new page's component has reported none.
    known.edits = component_value(EDITS_KEY, "edits") or known.edits
    data = {
        "acknowledged": known.edits,
        "applied": session.part(DraggableControls).applied,
        "token": session.token,
    }
    _edits(key=EDITS_KEY, data=data, on_edits_change=lambda: None, on_removed_change=lambda: None)


def was_file_removed() -> bool:
    """Whether an uploader's ✕ started this run. An uploader also empties to take another file."""
    return bool(component_value(EDITS_KEY, "removed"))
