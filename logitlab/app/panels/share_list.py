"""The Share button of a list: its link and its file, and including its views' data and models."""

from dataclasses import replace
from functools import partial

import streamlit as st

from logitlab.app.panels import share
from logitlab.app.running import explaining_refusals
from logitlab.app.session import current_session
from logitlab.app.text import caption, literal, warn
from logitlab.sharing.links import VERSION, Parameters, stored_in
from logitlab.sharing.playlist import Playlist
from logitlab.sharing.store import Store, host_store
from logitlab.text.escaping import named_after
from logitlab.text.message import Phrase, say, say_count
from logitlab.visit.lesson import STOP
from logitlab.visit.progress import STORED_LIST, Playing, link_to_list
from logitlab.visit.shared_list import Consent, SharedList

LONGEST_SCANNABLE = 300  # in bytes; a larger list makes a QR code that a class cannot scan


def title_of_list(playlist: Playlist) -> Phrase:
    return playlist.title.strip() or say("Untitled list")


def shared_list(playing: Playing) -> SharedList:
    """The list as it would be sent now, with what has been changed in its stops."""
    session = current_session()
    consent = session.part(Consent)
    for entry in playing.source.get(STORED_LIST, ()):  # it came by a short link
        consent.stored_lists[playing.playlist.packed] = entry
    consent.forget(session.copies.gone)
    return SharedList(session.learning.as_played(playing), session.lab, consent)


def share_list_button(playing: Playing) -> None:
    if not (panel := share.open_panel()):
        return
    session, store = current_session(), host_store()
    with panel, st.container(width=440), explaining_refusals():
        with st.container(), explaining_refusals():
            if store:
                session.copies.check(session.lab, store)
        shared = shared_list(playing)
        playlist, number = shared.playlist, session.learning.number
        stored = shared.consent.stored_lists.get(playlist.packed)
        source = {STORED_LIST: [stored]} if stored else link_to_list(playlist)
        link: Parameters = {"v": [VERSION], **(source or {})}
        link |= {STOP: [str(number)]} if number else {}
        if source:
            share.draw_address(link)
        else:
            warn(say("This list is too long for a link; send its file."))
        with st.container(), explaining_refusals():
            _data(shared)
        with st.container(), explaining_refusals():
            _models(shared)
        if source:
            share.draw_code(link)
        with st.container(), explaining_refusals():
            if store and not stored and len(playlist.packed) > LONGEST_SCANNABLE:
                _offer_short_link(playlist, shared.consent, store)
        download_list(playlist, "shared_list_file")
        if source:
            share.draw_snippet(link | {STOP: [str(number or 1)]}, title_of_list(playlist))
        if store:
            files = (entry for each in playlist.items for entry in stored_in(each.parameters))
            share.draw_deleting(store, [stored or "", *files])


def download_list(playlist: Playlist, key: str) -> None:
    name = named_after(f"{playlist.title}.json" if playlist.title else "", "list.json")
    label = literal(say("Download the list"))
    st.download_button(label, playlist.as_file, name, "application/json", key, on_click="ignore")


def _data(shared: SharedList) -> None:
    views = [each for each in shared.views.values() if each.own]
    included = [each for each in views if each.has_data]
    private = [each.study for each in views if each.study and not each.has_data]
    if copies := [each.own.included for each in included if each.own and each.own.included]:
        furthest = max(copies, key=lambda each: bool(each.reference.stored))
        furthest = replace(furthest, identifier=max(each.identifier or "" for each in copies))
        studies = [each.study for each in included if each.study]
        share.draw_included_data(
            studies, furthest, partial(setattr, shared.consent, "withholds_data", True)
        )
    if private and included:
        caption(
            say_count(
                "{count} of its views is still without its data.",
                "{count} of its views are still without their data.",
                len(private),
            )
        )
    if private and not included:
        share.note_data_left_out()
    if private and share.offer_data(private):
        share.record_copies(shared.include_data())
    if absent := sum(each.lacks_data for each in shared.views.values()):
        caption(
            say_count(
                "{count} of its views needs a file that is not here, and will ask for it.",
                "{count} of its views need a file that is not here, and will ask for it.",
                absent,
            )
        )


def _models(shared: SharedList) -> None:
    views = shared.views.values()
    if included := [model for each in views for model in each.own_models(included=True)]:
        withhold = partial(setattr, shared.consent, "withholds_models", True)
        share.draw_included_model(included[0], withhold)
    if any(len(each.models) > 1 for each in views):
        caption(say("In a list, a pinned model is included or left out with the others."))
    if any(each.own_models(included=False) for each in views) and share.offer_model():
        share.record_copies(shared.include_models())


def _offer_short_link(playlist: Playlist, consent: Consent, store: Store) -> None:
    caption(
        say(
            "For a short link and a code that scans from afar, store the list on this server, with"
            " any data that it includes. You get a code that deletes it."
        )
    )
    share.note_expiry(store)
    if st.button(literal(say("Store the list"))):
        receipt = store.save(playlist.packed)
        consent.stored_lists[playlist.packed] = receipt.id
        share.record_copies([(receipt, str(title_of_list(playlist)))])
