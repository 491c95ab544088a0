"""The Share button: the link, its QR code, and including or deleting data and models."""

import time
from collections.abc import Callable
from html import escape

import streamlit as st

from logitlab.app.language import language_parameters
from logitlab.app.running import explaining_refusals
from logitlab.app.session import current_session
from logitlab.app.text import caption, literal, warn
from logitlab.app.widgets.controls import lazy_popover
from logitlab.app.widgets.state import drawn
from logitlab.kit.study import AnyStudy, pinned_features
from logitlab.sharing.included_data import Included, disguised_column, include, include_model
from logitlab.sharing.links import (
    DATA_PARAMETERS,
    LONGEST_LINK,
    MODEL_PARAMETERS,
    DataReference,
    Parameters,
    query_of,
    short_link,
)
from logitlab.sharing.qr import qr_code_of
from logitlab.sharing.store import Store, date_of, host_store
from logitlab.text import counts
from logitlab.text.lists import listed, quoted
from logitlab.text.message import Message, say, say_count, sentences
from logitlab.visit.address import data_reference, link_of
from logitlab.visit.own_files import OwnData
from logitlab.visit.scene import Scene
from logitlab.visit.stored_copies import Copy

LONGEST_READ_OUT = 120  # nobody types a longer link from a screen


def draw_code(link: Parameters) -> None:
    """Draws the link's QR code, in the sender's language if they chose one, but not presenting."""
    url = f"{st.context.url or ''}?{query_of(link | language_parameters())}"
    code = qr_code_of(url)
    if code.picture:
        label = escape(str(say("A QR code that opens this view")))
        shown = url if len(url) <= LONGEST_READ_OUT else str(say("Scan it to open this view."))
        st.html(
            f'<figure class="lab-code"><img src="{escape(code.picture)}" alt="{label}">'
            f"<figcaption>{escape(shown)}</figcaption></figure>"
        )
    for caution in code.cautions:
        warn(caution)


def draw_deleting(store: Store, in_link: list[str]) -> None:
    session = current_session()

    def delete(code: str) -> None:
        session.copies.lose(session.visit, store.delete(code))
        st.toast(literal(say("That copy of the data was deleted.")))
        st.rerun()

    def offer(copy: Copy, text: Message) -> None:
        caption(text)
        st.code(copy.receipt.delete_code, language=None)
        if st.button(literal(say("Delete it now")), key=f"delete-{copy.receipt.id}"):
            delete(copy.receipt.delete_code)

    copies = dict(session.copies.live)
    for entry in copies.keys() & in_link:
        text = say("This code deletes this link's data. This browser keeps it too.")
        if (model := session.visit.models.shown) and model.reference.stored == entry:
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


def share_button(scene: Scene, link_to_stop: Callable[[], Parameters] | None = None) -> None:
    """Draws the button. In a lesson the link is the stop's, and the scene is that of its data."""
    if not (panel := lazy_popover(say("Share"), "share")):
        return
    session, store = current_session(), host_store()
    visit = session.lab if scene is session.lab.scene else session.visit
    own = visit.own.get(visit.data)
    with panel, st.container(width=600 if scene.model else 440):  # both buttons stay in sight
        with st.container(), explaining_refusals():
            if store and session.copies.check(visit, store):
                warn(say("The stored copy of this data has been deleted or has expired."))
        link = link_to_stop() if link_to_stop else link_of(visit, scene, drawn().settings)
        _address(f"{st.context.url or scene.page.name}?{query_of(link | language_parameters())}")
        with st.container(), explaining_refusals():
            has_data = DATA_PARAMETERS["inline"] in link or DATA_PARAMETERS["stored"] in link
            study = None if scene.is_without_rows else scene.study
            if study and own and own.included and has_data:
                _included(own, own.included, study)
            elif study and own:
                _private(own, study, scene.model_reference)
        with st.container(), explaining_refusals():
            _model(scene, link)
        with st.container(key="code", gap="xsmall"):
            draw_code(link if link_to_stop else short_link(scene.page, link))
        if store:
            with explaining_refusals():
                draw_deleting(
                    store,
                    [
                        *link.get(DATA_PARAMETERS["stored"], []),
                        *link.get(MODEL_PARAMETERS["stored"], []),
                    ],
                )


def share_stop(link: Parameters) -> None:
    if panel := lazy_popover(say("Share"), "share"):
        with panel, st.container(width=440):
            _address(f"{st.context.url or 'learn'}?{query_of(link | language_parameters())}")
            with st.container(key="code", gap="xsmall"):
                draw_code(link)


def _address(url: str) -> None:
    with st.container(key="address", gap="xsmall"):
        caption(say("This link restores the view. The button at its top right copies it."))
        st.code(url, language=None, wrap_lines=True, height=80)
    if len(url) > LONGEST_LINK:
        warn(
            say(
                "With so many predictor names the link is too long for some servers; choose fewer"
                " predictors."
            )
        )


def _columns(study: AnyStudy) -> str:
    return literal(listed((n for n in study.table.columns if n in study.columns_in_use), 12))


def _markdown(message: Message) -> None:
    """Draws a message with our own emphasis. Users' text in it must already be `literal`."""
    st.markdown(str(message))


def _private(own: OwnData, study: AnyStudy, model: DataReference | None) -> None:
    pinned = [n for n in pinned_features(study.settings) if n not in study.whole.feature_names]
    reusable = own.included and own.included.reference_for(
        study.table, study.columns_in_use, [*study.whole.feature_names, *pinned]
    )
    if own.included and not reusable:
        _markdown(say("The columns or rows in use have changed since the data was included."))
    _markdown(
        say(
            "**Your data is not in this link**, only the settings and the names that they use."
            " Whoever opens it is asked for the file."
        )
    )
    _markdown(
        say(
            "If you include it, **anyone with the link can read** {rows} of {columns}. Small data"
            " travels in the link itself; larger data is stored on this server.",
            rows=counts.rows(study.table.rows),
            columns=_columns(study),
        )
    )
    if pinned:
        caption(
            say(
                "Only the pinned model uses {columns}. Unpin it to share less.",
                columns=listed(pinned, 12),
            )
        )
    if study.table.rows < study.table.file_rows:
        caption(say("The rows that your conditions leave out are not included."))
    if column := disguised_column(study):
        caption(
            say(
                "The values of {column} are replaced by “group 1”, “group 2” and so on.",
                column=quoted(column),
            )
        )
    if study.data.edited_rows:
        caption(say("The rows that you added or changed are in it."))
    if (store := host_store()) and store.days:
        caption(
            say_count(
                "Stored data expires after {count:,} day.",
                "Stored data expires after {count:,} days.",
                store.days,
            )
        )
    if st.button(literal(say("Include the data")), type="primary"):
        if not reusable:
            own.included, receipt = include(study, own.private, model)
            if receipt:
                current_session().copies.add(Copy(receipt, study.name, time.time()))
        own.withheld = False
        st.rerun()


def _included(own: OwnData, included: Included, study: AnyStudy) -> None:
    who = say("**Anyone with this link can read** {columns}.", columns=_columns(study))
    _markdown(sentences(who, _where(included.reference, included.expires)))
    st.button(
        literal(say("Leave the data out")),
        on_click=setattr,
        args=(own, "withheld", True),
        help=literal(say("Links that you have already sent keep it.")),
    )


def _where(reference: DataReference, expires: float | None) -> Message:
    if not reference.stored:
        return say("It travels in the link itself, and nothing is stored.")
    if expires:
        return say("It is stored on this server until {date}.", date=date_of(expires))
    return say("It is stored on this server until it is deleted.")


def _model(scene: Scene, link: Parameters) -> None:
    """Offers to include a trained model in the link, or to leave it out, apart from the data."""
    session, model = current_session(), scene.model
    if not (model and model.file and scene.study):
        return
    if MODEL_PARAMETERS["inline"] in link or MODEL_PARAMETERS["stored"] in link:
        who = say("**Anyone with this link can read** the model.")
        _markdown(sentences(who, _where(model.reference, model.expires)))
        st.button(
            literal(say("Leave the model out")),
            on_click=setattr,
            args=(model, "withheld", True),
            help=literal(say("Links that you have already sent keep it.")),
        )
        return
    _markdown(
        say(
            "**Your model is not in this link**, so whoever opens it is asked for the model's"
            " file. If you include it, **anyone with the link can read** all of that file: its"
            " trees, and the names of its columns and categories. A small model travels in the"
            " link itself; a larger one is stored on this server."
        )
    )
    if st.button(literal(say("Include the model")), type="primary"):
        if not (model.included and model.included.stored):
            data = data_reference(session.visit, scene)
            model.included, receipt = include_model(model.file, scene.study, data, model.private)
            model.expires = receipt.expires if receipt else None
            if receipt:
                session.copies.add(Copy(receipt, model.name, time.time()))
        model.withheld = False
        st.rerun()
