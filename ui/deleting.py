"""Deleting stored copies, at the foot of the Share panel."""

import streamlit as st

from sharing.store import Store, date_of
from text.lists import quoted
from text.message import Message, say, say_count
from ui.session import session
from ui.text import caption, literal
from visit.copies import Copy


def draw_deleting(store: Store, in_link: list[str]) -> None:
    now = session()

    def delete(code: str) -> None:
        now.copies.lose(now.visit, store.delete(code))
        st.toast(literal(say("That copy of the data was deleted.")))
        st.rerun()

    def offer(copy: Copy, text: Message) -> None:
        caption(text)
        st.code(copy.receipt.delete_code, language=None)
        if st.button(literal(say("Delete it now")), key=f"delete-{copy.receipt.id}"):
            delete(copy.receipt.delete_code)

    copies = dict(now.copies.live)
    for entry in copies.keys() & in_link:
        text = say("This code deletes this link's data. This browser keeps it too.")
        if (model := now.visit.opening.shown) and model.reference.stored == entry:
            text = say("This code deletes this link's model. This browser keeps it too.")
        offer(copies.pop(entry), text)
    label = say("Delete data with its code")
    if copies:
        label = say_count(
            "{count} other copy is still stored",
            "{count} other copies are still stored",
            len(copies),
        )
    with st.expander(literal(label)):
        for copy in copies.values():
            offer(
                copy,
                say(
                    "This code deletes the copy of {file} from {date}, which earlier links still"
                    " open.",
                    file=quoted(copy.name),
                    date=date_of(copy.stored),
                ),
            )
        with st.form("deleting", border=False, clear_on_submit=True):
            help = literal(say("It was shown when you included the data."))
            code = st.text_input(literal(say("Delete code")), help=help)
            if st.form_submit_button(literal(say("Delete"))):
                delete(code)
