"""A list's own page: the editor of the visitor's list, or the outline of someone else's."""

from difflib import get_close_matches
from typing import Any

import streamlit as st

from logitlab.app.embedding import is_embedded
from logitlab.app.panels.data import uploader
from logitlab.app.panels.keep import change_list, link_to_own_list
from logitlab.app.panels.scoring import draw_scoring_offer
from logitlab.app.panels.share_list import download_list, shared_list, title_of_list
from logitlab.app.running import draw_link, explaining_refusals, go_to_learn
from logitlab.app.server import live
from logitlab.app.session import component_value, current_session
from logitlab.app.text import caption, draw_title, literal, warn
from logitlab.app.widgets.drawing import list_editor_component
from logitlab.features.lessons.page import COURSE
from logitlab.features.lessons.stop import Lesson
from logitlab.sharing.links import FILE_PARAMETERS, stored_in
from logitlab.sharing.playlist import (
    FORMAT,
    FORMAT_KEY,
    LONGEST_TITLE,
    LONGEST_WORDS,
    Item,
    Playlist,
    read_playlist,
)
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, say_count, sentences, verbatim
from logitlab.visit.kept_items import origin_of, title_of, usual_words
from logitlab.visit.own_list import UNREADABLE
from logitlab.visit.progress import OWN_LIST, Playing
from logitlab.visit.renamed_columns import possible_renames, with_renamed_column
from logitlab.visit.shared_list import SharedList

EDITOR = "list_editor"
BY_AUTHOR = say("Titles and words are its author's, not Logit Lab's.")
UNSAVED = say("Changed during this visit. Open the stop to save the changes, or to start over.")
EDITOR_WORDS = {
    "list": say("The list's title"),
    "title": say("Title"),
    "words": say("A few words"),
    "position": say("Position"),
    "up": say("Move up"),
    "down": say("Move down"),
    "remove": say("Remove"),
}


def draw_outline(
    playing: Playing, current: int = 0, notes: dict[int, Message] | None = None
) -> None:
    """Draws a link to each stop as it was left, with any note under it."""
    progress = current_session().learning
    for number, item in enumerate(playing.playlist.items, 1):
        label = verbatim("{number}. {title}", number=number, title=title_of(item))
        draw_link(label, progress.link_to(number, playing), on=number != current)
        if notes and notes.get(number):
            caption(notes[number])


def draw_uploader(label: Message) -> None:
    """Draws the uploader of a list's data, model or file, and says why one was not taken."""
    lab = current_session().lab
    with st.container(key="list_files", gap="xsmall"):
        if not (uploader(label) or lab.page):  # on a page, the lab's notices are the stop's
            warn(sentences(*lab.notices))
        draw_scoring_offer(lab)


def show_list(playing: Playing) -> None:
    playlist = playing.playlist
    stops = say_count("{count} stop.", "{count} stops.", len(playlist.items))
    with st.container(key="heading"):
        if playing.is_own:
            draw_title(say("My list"), sentences(stops, say("This browser keeps it.")))
        else:
            draw_title(title_of_list(playlist), sentences(stops, BY_AUTHOR))
    with st.container(key="list_page"):
        main, side = st.container(key="list_main"), st.container(key="list_side")
    with side:
        actions = st.container(horizontal=True, gap="xsmall", key="list_actions")
        if playing.is_own:
            _offer_lessons()
        if not is_embedded():
            draw_uploader(say("Open a list's file, or the data for its views"))
    with actions, st.container(width="content", key="play"):
        first = current_session().learning.link_to(1) if playlist.items else {}
        draw_link(say("Play →"), first, on=bool(playlist.items))
    shared = None
    with main.container(), explaining_refusals():
        shared = shared_list(playing)
        _say_which_file(shared)
        _offer_renames(playing)
    notes = shared.notes if shared else {}
    if playing.is_own:
        with main:
            _offer_unreadable()
            _edit(playlist, notes)
        with actions:
            _own_actions(playlist)
    else:
        with main.container(key="stops-list", gap=None):
            draw_outline(playing, notes=notes)
        if not is_embedded():
            with actions:
                _offer_to_copy(playing)
    if shared and playlist.items and not is_embedded():
        with actions, explaining_refusals():
            download_list(shared.playlist, "list_file")
        with actions:
            _say_what_file_holds(shared.playlist)


def _say_what_file_holds(playlist: Playlist) -> None:
    links = [item.parameters for item in playlist.items]
    if any(kind.inline in link for link in links for kind in FILE_PARAMETERS):
        caption(say("The file includes data or a model; Share says which."))
    elif any(map(stored_in, links)):
        caption(say("The file has no copy of the data or the model, but opens this server's."))


def _offer_unreadable() -> None:
    if (own := current_session().learning.own).unreadable:
        warn(UNREADABLE)
        with st.container(horizontal=True):
            label, file = literal(say("Download the list")), own.unreadable.encode(errors="replace")
            st.download_button(label, file, "list.json", on_click="ignore")
            st.button(literal(say("Remove it")), on_click=own.remove_unreadable)


def _offer_renames(playing: Playing) -> None:
    """Asks which of the file's columns stands for each one that it lacks."""
    session = current_session()
    for old, spare in possible_renames(playing.playlist, session.lab).items():
        with st.form(f"renaming-{old}"), st.container(horizontal=True, vertical_alignment="bottom"):
            label = say("This file has no {column}. What is it called now?", column=quoted(old))
            closest = get_close_matches(old, spare, n=1, cutoff=0)[0]
            new = st.selectbox(literal(label), spare, spare.index(closest))
            if st.form_submit_button(literal(say("Use it in every view"))):
                repaired = with_renamed_column(playing.playlist, old, new)
                if not playing.is_own:
                    go_to_learn(session.learning.link_to_file(repaired))
                session.learning.own.change(repaired)
                st.rerun()


def _say_which_file(shared: SharedList) -> None:
    if name := next((each.other_file for each in shared.views if each.other_file), ""):
        warn(
            say(
                "Views that were kept from another file now run on {file}, so what their titles"
                " and words say may no longer hold.",
                file=quoted(name),
            )
        )


def _add_to_own_list(playing: Playing) -> bool:
    progress = current_session().learning
    title = playing.playlist.title
    return change_list(lambda: progress.own.add(*playing.playlist.items, title=title))


def _offer_to_copy(playing: Playing) -> None:
    if st.button(literal(say("Add to my list"))) and _add_to_own_list(playing):
        go_to_learn(OWN_LIST)
    link_to_own_list()


def _offer_lessons() -> None:
    def add(lesson: Lesson) -> None:
        _add_to_own_list(Playing.of(lesson))

    caption(say("Keep, at the top of any view or stop, adds it here. Or cut down a lesson:"))
    with st.container(horizontal=True, gap="xsmall"):
        for lesson in COURSE.values():
            label = say("Add “{lesson}” ({count})", lesson=lesson.title, count=len(lesson.stops))
            st.button(literal(label), f"add-{lesson.name}", on_click=add, args=(lesson,))


def _own_actions(playlist: Playlist) -> None:
    own = current_session().learning.own
    st.button(literal(say("Undo")), "undo", on_click=own.undo, disabled=not own.earlier)
    label, empty = literal(say("Remove all")), Playlist()
    st.button(label, "remove_all", on_click=own.change, args=(empty,), disabled=playlist == empty)


def _edit(playlist: Playlist, notes: dict[int, Message]) -> None:
    """Draws the editor, which changes the list in the browser and sends back all of its file."""
    session = current_session()
    rows = []
    for number, item in enumerate(playlist.items, 1):
        unsaved = UNSAVED if session.learning.changes_in(number) else NOTHING
        rows.append(_row(item, sentences(notes.get(number, NOTHING), unsaved)))
    data = {
        "list": {FORMAT_KEY: FORMAT, "title": playlist.title, "items": rows},
        "longest": {"title": LONGEST_TITLE, "words": LONGEST_WORDS},
        "labels": {name: str(each) for name, each in EDITOR_WORDS.items()},
        "token": session.token,
        "applied": session.part(live.DraggableControls).applied,
    }
    result = list_editor_component(
        key=EDITOR, data=data, on_edit_change=_apply_edit, on_open_change=lambda: None
    )
    if result.open in range(1, len(playlist.items) + 1):
        go_to_learn(session.learning.link_to(int(result.open)))


def _row(item: Item, note: Message) -> dict[str, Any]:
    title, words = usual_words(item)
    return {
        "kept": {"page": item.page, "link": item.link, "title": item.title, "words": item.words},
        "usual": {"title": str(title), "words": str(words)},
        "origin": str(origin_of(item)),
        "note": str(note),
    }


def _apply_edit() -> None:
    own = current_session().learning.own
    if edit := component_value(EDITOR, "edit"):
        live.acknowledge_move(int(edit["stamp"]))
        change_list(lambda: own.change(read_playlist(str(edit["file"]).encode())))
