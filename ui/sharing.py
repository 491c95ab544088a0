"""The Share button."""

import streamlit as st

from analysis.study import Study
from sharing.including import Included, include
from sharing.links import DATA_PARAMETERS, LONGEST_LINK, query_of
from sharing.store import Store, date_of, host_store
from text.counts import counted
from text.lists import listed, quoted
from ui.controls import folded
from ui.session import session
from ui.text import literal, warn
from ui.waiting import explaining_refusals
from visit.copies import Copy
from visit.own_data import OwnData
from visit.scene import Scene


def share_button(scene: Scene) -> None:
    if not (panel := folded("Share", "share", "A link to exactly this view.")):
        return
    now, store = session(), host_store()
    visit, own = now.visit, now.visit.own.get(now.visit.data)
    with panel, st.container(width=440):
        with st.container(), explaining_refusals():
            if store and now.copies.check(visit, store):
                warn("The stored copy of this data has been deleted or has expired.")
        link = visit.link(scene, now.drawn)
        url = f"{st.context.url or scene.page.name}?{query_of(link)}"
        st.caption("This link restores the view. The button at its top right copies it.")
        st.code(url, language=None, wrap_lines=True, height=110)
        if len(url) > LONGEST_LINK:
            warn(
                "With so many feature names the link is too long for some servers; choose fewer"
                " features."
            )
        with st.container(), explaining_refusals():
            has_data = DATA_PARAMETERS["inline"] in link or DATA_PARAMETERS["stored"] in link
            if scene.study and own and own.included and has_data:
                _included(own, own.included, scene.study)
            elif scene.study and own:
                _private(own, scene.study)
        if store:
            with explaining_refusals():
                _deleting(store, link.get(DATA_PARAMETERS["stored"], []))


def _columns(study: Study) -> str:
    return literal(listed((n for n in study.table.columns if n in study.columns_in_use), 12))


def _private(own: OwnData, study: Study) -> None:
    reusable = own.included and own.included.reference_for(study.table, study.columns_in_use)
    if own.included and not reusable:
        st.markdown("What was included earlier is not just what this view uses.")
    st.markdown(
        "**Your data is not in this link**, only the settings and the names that they use. Whoever"
        " opens it is asked for the file."
    )
    st.markdown(
        f"If you include it, **anyone with the link can read** {counted(study.table.rows, 'row')}"
        f" of {_columns(study)}. Small data travels in the link itself; larger data is stored by"
        " this host."
    )
    if (store := host_store()) and store.days:
        st.caption(f"Stored data expires after {counted(store.days, 'day')}.")
    if st.button("Include the data", type="primary"):
        if not reusable:
            own.included, receipt = include(study, own.private)
            if receipt:
                session().copies.add(Copy(receipt, study.name))
        own.withheld = False
        st.rerun()


def _included(own: OwnData, included: Included, study: Study) -> None:
    if not included.reference.stored:
        where = "It travels in the link itself, and nothing is stored."
    elif included.expires:
        where = f"It is stored by this host until {date_of(included.expires)}."
    else:
        where = "It is stored by this host until it is deleted."
    st.markdown(f"**Anyone with this link can read** {_columns(study)}. {where}")
    st.button(
        "Leave the data out",
        on_click=setattr,
        args=(own, "withheld", True),
        help="Links that you have already sent keep it.",
    )


def _deleting(store: Store, in_link: list[str]) -> None:
    now = session()

    def delete(code: str) -> None:
        now.copies.lose(now.visit, store.delete(code))
        st.toast("That copy of the data was deleted.")
        st.rerun()

    for entry, copy in list(now.copies.live.items()):
        if entry in in_link:
            st.caption("This code deletes this link's data. This browser keeps it too.")
        else:
            name = literal(quoted(copy.name))
            st.caption(f"This code deletes a copy of {name} that earlier links still open.")
        st.code(copy.receipt.delete_code, language=None)
        if st.button("Delete it now", key=f"delete-{entry}"):
            delete(copy.receipt.delete_code)
    with (
        st.expander("Delete data with its code"),
        st.form("deleting", border=False, clear_on_submit=True),
    ):
        code = st.text_input("Delete code", help="It was shown when you included the data.")
        if st.form_submit_button("Delete"):
            delete(code)
