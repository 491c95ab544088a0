"""The Share button."""

from dataclasses import replace

import streamlit as st

from analysis import settings as S
from analysis.pages import Page
from analysis.study import Study
from data.messages import counted, listed
from sharing.including import include
from sharing.links import DATA_PARAMETERS, LONGEST_LINK, DataReference, Parameters, query_of
from sharing.store import date_of, host_store
from ui.controls import folded
from ui.text import literal, warn
from ui.visit import Visit
from ui.waiting import explaining_refusals


def share_button(visit: Visit, page: Page, study: Study | None, link: Parameters) -> None:
    if not (panel := folded("Share", "share", "A link to exactly this view.")):
        return
    with panel, st.container(width=440), explaining_refusals(visit):
        url = f"{st.context.url or page.name}?{query_of(link)}"
        st.caption("This link restores the view. The button at its top right copies it.")
        st.code(url, language=None, wrap_lines=True, height=110)
        if len(url) > LONGEST_LINK:
            warn(
                "With so many feature names the link is too long for some servers; choose fewer"
                " features."
            )
        if study and study.settings[S.DATA] == S.FILE:
            if DATA_PARAMETERS["inline"] in link or DATA_PARAMETERS["stored"] in link:
                _included(visit)
            else:
                _private(visit, study)
        _deleting(visit)


def _private(visit: Visit, study: Study) -> None:
    columns = [name for name in study.table.columns if name in study.columns_in_use]
    reusable = visit.included is not None and visit.included.serves(study)
    stale = "What you included earlier does not cover this view. " * (
        visit.included is not None and not reusable
    )
    st.markdown(
        f"{stale}**Your data is not in this link**, only the settings and the names that they use."
        " Whoever opens it is asked for the file."
    )
    st.markdown(
        f"If you include it, **anyone with the link can read** {counted(study.table.rows, 'row')}"
        f" of {literal(listed(columns, 12))}. Small data travels in the link itself; larger data is"
        " stored by this host."
    )
    if (store := host_store()) and store.days:
        st.caption(f"Stored data expires after {counted(store.days, 'day')}.")
    if st.button("Include the data", type="primary"):
        if not (reusable and visit.included and visit.included.columns == study.columns_in_use):
            visit.included, receipt = include(
                study, DataReference(visit.private_reference.fingerprint)
            )
            visit.receipts += [receipt] if receipt else []
        visit.withheld = False
        st.rerun()


def _included(visit: Visit) -> None:
    included = visit.included
    if included is None:
        return
    where = "It travels in the link itself, and nothing is stored."
    if included.reference.stored:
        where = (
            "It is stored by this host until"
            f" {date_of(included.expires) if included.expires else 'it is deleted'}."
        )
    st.markdown(
        f"**Anyone with this link can read** {literal(listed(sorted(included.columns), 12))}."
        f" {where}"
    )
    if visit.upload:
        st.button(
            "Leave the data out",
            on_click=setattr,
            args=(visit, "withheld", True),
            help="Links that you have already sent keep it.",
        )


def _deleting(visit: Visit) -> None:
    store = host_store()
    if store is None:
        return

    def delete(code: str) -> None:
        deleted = store.delete(code)
        visit.receipts = [receipt for receipt in visit.receipts if receipt.id != deleted]
        if visit.included and visit.included.reference.stored == deleted:
            visit.included, visit.linked = None, replace(visit.linked, stored="")
        st.toast("That copy of the data was deleted.")
        st.rerun()

    for position, receipt in enumerate(visit.receipts, start=1):
        current = (
            visit.included and visit.included.reference.stored == receipt.id and not visit.withheld
        )
        which = (
            "this link's data"
            if current
            else f"copy {position}, which links that you sent earlier still open"
        )
        st.caption(f"Keep this code, to delete {which}:")
        st.code(receipt.delete_code, language=None)
        if st.button("Delete it now", key=f"delete-{receipt.id}"):
            delete(receipt.delete_code)
    with (
        st.expander("Delete data that you stored earlier"),
        st.form("deleting", border=False, clear_on_submit=True),
    ):
        code = st.text_input("Delete code", help="It was shown when you included the data.")
        if st.form_submit_button("Delete"):
            delete(code)
