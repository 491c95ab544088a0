"""The Share button: the link, its QR code, its HTML, and deleting stored copies."""

from collections.abc import Callable
from html import escape

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logitlab.app.embedding import is_embedded, snippet
from logitlab.app.language import language_parameters
from logitlab.app.panels.including import draw_including
from logitlab.app.running import explaining_refusals
from logitlab.app.session import current_session
from logitlab.app.text import caption, literal, warn
from logitlab.app.widgets.controls import lazy_popover
from logitlab.app.widgets.drawing import draw_copyable
from logitlab.app.widgets.state import drawn
from logitlab.sharing.links import (
    DATA_PARAMETERS,
    LONGEST_LINK,
    MODEL_PARAMETERS,
    PINNED_PARAMETERS,
    Parameters,
    query_of,
    short_link,
)
from logitlab.sharing.qr import qr_code_of
from logitlab.sharing.store import Store, date_of, host_store
from logitlab.text.lists import quoted
from logitlab.text.message import Message, Phrase, say, say_count, sentences, verbatim
from logitlab.visit.address import link_of
from logitlab.visit.attachments import Consent, attachments_of
from logitlab.visit.kept_items import title_of
from logitlab.visit.scene import Scene
from logitlab.visit.stored_copies import Copy

LONGEST_READ_OUT = 120  # nobody types a longer link from a screen
DELETES = {
    DATA_PARAMETERS: say("This code deletes this link's data."),
    MODEL_PARAMETERS: say("This code deletes this link's model."),
    PINNED_PARAMETERS: say("This code deletes this link's pinned model."),
}


def share_popover() -> DeltaGenerator | None:
    """Draws the Share button, except in a frame, and returns its panel if that is open."""
    return None if is_embedded() else lazy_popover(say("Share"), "share")


def _url(link: Parameters) -> str:
    """The link in full: in the sender's language if they chose one, but not presenting."""
    return f"{st.context.url or ''}?{query_of(link | language_parameters())}"


def draw_snippet(link: Parameters, title: Phrase) -> None:
    with st.container(key="snippet"), st.expander(literal(say("Embed in a blog or course site"))):
        caption(say("Paste this into the page's HTML. It shows what the link does."))
        draw_copyable(snippet(_url(link), title), say("Copy HTML"), "snippet_text")


def draw_qr_code(link: Parameters) -> None:
    url, box = _url(link), st.container(key="code", gap="xsmall")
    code = qr_code_of(url)
    if code.picture:
        label = escape(str(say("A QR code that opens this view")))
        shown = url if len(url) <= LONGEST_READ_OUT else str(say("Scan it to open this view."))
        box.html(
            f'<figure class="lab-code"><img src="{escape(code.picture)}" alt="{label}">'
            f"<figcaption>{escape(shown)}</figcaption></figure>"
        )
    with box:
        for caution in code.cautions:
            warn(caution)


def stored_copies(link: Parameters) -> dict[str, Message]:
    """What each of the link's delete codes deletes, by id in the store."""
    return {entry: text for kind, text in DELETES.items() for entry in link.get(kind.stored, ())}


def draw_deleting(store: Store, in_link: dict[str, Message]) -> None:
    session = current_session()

    def delete(code: str) -> None:
        session.copies.lose(session.visit, store.delete(code))
        st.toast(literal(say("That copy was deleted.")))
        st.rerun()

    def offer(copy: Copy, text: Message) -> None:
        caption(text)
        draw_copyable(copy.receipt.delete_code, say("Copy delete code"), f"code-{copy.receipt.id}")
        if st.button(literal(say("Delete it now")), key=f"delete-{copy.receipt.id}"):
            delete(copy.receipt.delete_code)

    copies = dict(session.copies.live)
    for entry, text in in_link.items():
        if entry in copies:
            offer(copies.pop(entry), sentences(text, say("This browser keeps the code too.")))
    label = say("Delete data with its code")
    if copies:
        label = say_count(
            "{count} other copy is still stored",
            "{count} other copies are still stored",
            len(copies),
        )
    with st.expander(literal(label)):
        for copy in copies.values():
            text = say(
                "This code deletes the copy of {file} from {date}, which earlier links still open.",
                file=quoted(copy.name),
                date=date_of(copy.stored),
            )
            offer(copy, text)
        with st.form("deleting", border=False, clear_on_submit=True):
            help = literal(say("It was shown when you included the data."))
            code = st.text_input(literal(say("Delete code")), help=help)
            if st.form_submit_button(literal(say("Delete"))):
                delete(code)


def share_button(scene: Scene, link_to_stop: Callable[[], Parameters] | None = None) -> None:
    """Draws the button. In a lesson the link is the stop's, and the scene is that of its data."""
    if not (panel := share_popover()):
        return
    session = current_session()
    visit = session.lab if scene is session.lab.scene else session.visit
    width = 600 if scene.model else 440  # both buttons stay in sight
    with panel, st.container(width=width), explaining_refusals():
        store = host_store()
        with st.container(), explaining_refusals():
            if store and session.copies.check(visit, store):
                warn(say("The stored copy of this data has been deleted or has expired."))
        link = link_to_stop() if link_to_stop else link_of(visit, scene, drawn().settings)
        draw_address(link)
        draw_including([(each, link) for each in attachments_of(visit, scene)], Consent())
        short = link if link_to_stop else short_link(scene.page, link)
        draw_qr_code(short)
        tab = scene.page.tabs[scene.settings[scene.page.tab]]
        title = verbatim("{page}: {tab}", page=scene.page.title, tab=tab.label)
        draw_snippet(short, title_of(session.learning.item) if link_to_stop else title)
        if store:
            draw_deleting(store, stored_copies(link))


def share_exercise(link: Parameters, title: Phrase) -> None:
    if panel := share_popover():
        with panel, st.container(width=440):
            draw_address(link)
            draw_qr_code(link)
            draw_snippet(link, title)


def draw_address(link: Parameters) -> None:
    url = _url(link)
    with st.container(key="address", gap="xsmall"):
        caption(say("This link restores the view."))
        draw_copyable(url, say("Copy link"), "address_text")
    if len(url) > LONGEST_LINK:
        warn(
            say(
                "With so many predictor names the link is too long for some servers; choose fewer"
                " predictors."
            )
        )
