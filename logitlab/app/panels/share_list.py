"""The Share button of a list: its link and its file, and including its views' data and models."""

import streamlit as st

from logitlab.app.panels import share
from logitlab.app.panels.including import draw_including, note_expiry
from logitlab.app.running import explaining_refusals
from logitlab.app.session import current_session
from logitlab.app.text import caption, literal, warn
from logitlab.sharing.links import VERSION, Parameters
from logitlab.sharing.playlist import Playlist
from logitlab.sharing.store import Store, host_store
from logitlab.text.escaping import named_after
from logitlab.text.lists import joined, listed
from logitlab.text.message import Message, Phrase, say, say_count, sentences
from logitlab.visit.attachments import Consent
from logitlab.visit.kept_rows import ROW_ID, without_identifiers
from logitlab.visit.lesson import STOP
from logitlab.visit.progress import STORED_LIST, Playing, link_to_list
from logitlab.visit.shared_list import SharedList

LONGEST_SCANNABLE = 300  # in bytes; a larger list makes a QR code that a class cannot scan


def title_of_list(playlist: Playlist) -> Phrase:
    return playlist.title.strip() or say("Untitled list")


def shared_list(playing: Playing) -> SharedList:
    """The list as it would be sent now: as it was saved, without the changes of this visit."""
    session, own, playlist = current_session(), current_session().learning.own, playing.playlist
    consent = session.part(Consent)
    for entry in playing.source.get(STORED_LIST, ()):  # it came by a short link
        consent.stored_lists[playlist.digest] = entry
    own.forget_copies(session.copies.gone)
    consent.stored_lists |= own.stored
    consent.forget(session.copies.gone)
    if not playing.is_own:
        return SharedList(playlist, session.lab, consent)
    shared = SharedList(playlist, session.lab, consent, own.sent)
    if not consent.sends_identifiers and shared.playlist.digest not in own.stored:
        shared.playlist = without_identifiers(shared.playlist)
    digest = shared.playlist.digest
    stored = consent.stored_lists.get(digest)
    own.note_sent(shared.sent, {digest: stored} if stored else own.stored)
    return shared


def share_list_button(playing: Playing) -> None:
    if not (panel := share.share_popover()):
        return
    session = current_session()
    with panel, st.container(width=440), explaining_refusals():
        store, consent = host_store(), session.part(Consent)
        with st.container(), explaining_refusals():
            if store:
                session.copies.check(session.lab, store)
        shared = shared_list(playing)
        playlist, number = shared.playlist, session.learning.number
        stored = consent.stored_lists.get(playlist.digest)
        source = {STORED_LIST: [stored]} if stored else link_to_list(playlist)
        link: Parameters = {"v": [VERSION], **(source or {})}
        link |= {STOP: [str(number)]} if number else {}
        if source:
            share.draw_address(link)
        else:
            warn(say("This list is too long for a link; send its file."))
        files = [(each, view.link) for view in shared.views for each in view.attachments]
        draw_including(files, consent)
        _offer_identifiers(playing, playlist, consent)
        _note_absent_files(shared)
        if source:
            share.draw_qr_code(link)
        with st.container(), explaining_refusals():
            if store and not stored and len(playlist.packed) > LONGEST_SCANNABLE:
                _offer_short_link(playlist, consent, store)
        download_list(playlist, "shared_list_file")
        if source:
            share.draw_snippet(link | {STOP: [str(number or 1)]}, title_of_list(playlist))
        if store:
            share.draw_deleting(store, _stored_copies(playlist, stored))


def _stored_copies(playlist: Playlist, stored: str | None) -> dict[str, Message]:
    """What each delete code deletes, by id in the store."""
    used = [share.stored_copies(each.parameters) for each in playlist.items]
    copies = (
        {stored: say("This code deletes the stored list and its short link.")} if stored else {}
    )
    for entry, text in (pair for of_stop in used for pair in of_stop.items()):
        stops = [str(number) for number, of_stop in enumerate(used, 1) if entry in of_stop]
        copies[entry] = sentences(text, say("Stops that use it: {stops}.", stops=joined(stops)))
    return copies


def _offer_identifiers(playing: Playing, sent: Playlist, consent: Consent) -> None:
    def identifiers(playlist: Playlist) -> list[str]:
        return [cell for item in playlist.items for cell in item.parameters.get(ROW_ID, [])[1:]]

    def send(is_sent: bool) -> None:
        own = current_session().learning.own
        own.note_sent(own.sent, {})  # the short link is to the list as it was
        consent.sends_identifiers = is_sent

    if cells := identifiers(sent):
        caption(say("The link and the file name these rows: {rows}.", rows=listed(cells)))
        if playing.is_own:
            st.button(literal(say("Leave the identifiers out")), on_click=send, args=(False,))
    elif cells := identifiers(playing.playlist):
        rows = listed(cells)
        caption(say("To find {rows} in another file, a reader needs the identifiers.", rows=rows))
        st.button(literal(say("Include the identifiers")), on_click=send, args=(True,))


def download_list(playlist: Playlist, key: str) -> None:
    name = named_after(f"{playlist.title}.json" if playlist.title else "", "list.json")
    label = literal(say("Download the list"))
    st.download_button(label, playlist.as_file, name, "application/json", key, on_click="ignore")


def _note_absent_files(shared: SharedList) -> None:
    if absent := sum(each.lacks_data for each in shared.views):
        caption(
            say_count(
                "{count} of its views needs a file that is not here, and will ask for it.",
                "{count} of its views need a file that is not here, and will ask for it.",
                absent,
            )
        )


def _offer_short_link(playlist: Playlist, consent: Consent, store: Store) -> None:
    caption(
        say(
            "For a short link and a code that scans from afar, store the list on this server, with"
            " any data that it includes. You get a code that deletes it."
        )
    )
    note_expiry()
    if st.button(literal(say("Store the list"))):
        receipt = store.save(playlist.packed)
        consent.stored_lists[playlist.digest] = receipt.id
        current_session().copies.add(receipt, str(title_of_list(playlist)))
        st.rerun()
