"""The Share button: the link, its QR code, and including or deleting data and models."""

import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from html import escape

import numpy as np
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from logitlab.app.embedding import is_embedded, snippet
from logitlab.app.language import language_parameters
from logitlab.app.running import explaining_refusals
from logitlab.app.session import current_session
from logitlab.app.text import caption, literal, warn
from logitlab.app.widgets.controls import lazy_popover
from logitlab.app.widgets.state import drawn
from logitlab.kit.study import AnyStudy, pinned_features
from logitlab.preparing.shaping import names_in
from logitlab.sharing.included_data import Included, disguised_column, include, optional_identifiers
from logitlab.sharing.links import (
    DATA_PARAMETERS,
    LONGEST_LINK,
    DataReference,
    Parameters,
    includes,
    query_of,
    short_link,
    stored_in,
)
from logitlab.sharing.qr import qr_code_of
from logitlab.sharing.store import Receipt, Store, date_of, host_store
from logitlab.text import counts
from logitlab.text.lists import listed, quoted
from logitlab.text.message import Message, Phrase, say, say_count, sentences, verbatim
from logitlab.visit.address import include_own_model, link_of
from logitlab.visit.kept_items import title_of
from logitlab.visit.own_files import OwnData, OwnModel
from logitlab.visit.scene import Scene
from logitlab.visit.stored_copies import Copy

LONGEST_READ_OUT = 120  # nobody types a longer link from a screen
ALREADY_SENT = say("Links that you have already sent keep it.")


def open_panel() -> DeltaGenerator | None:
    """Draws the Share button, except in a frame, and returns its panel if that is open."""
    return None if is_embedded() else lazy_popover(say("Share"), "share")


def _url(link: Parameters) -> str:
    """The link in full: in the sender's language if they chose one, but not presenting."""
    return f"{st.context.url or ''}?{query_of(link | language_parameters())}"


def draw_snippet(link: Parameters, title: Phrase) -> None:
    with st.container(key="snippet"), st.expander(literal(say("Embed in a blog or course site"))):
        caption(say("Paste this into the page's HTML. It shows what the link does."))
        st.code(snippet(_url(link), title), language=None, wrap_lines=True, height=120)


def draw_code(link: Parameters) -> None:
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
        if any(each.reference.stored == entry for each in session.visit.models.models.values()):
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
    if not (panel := open_panel()):
        return
    session, store = current_session(), host_store()
    visit = session.lab if scene is session.lab.scene else session.visit
    with panel, st.container(width=600 if scene.model else 440):  # both buttons stay in sight
        with st.container(), explaining_refusals():
            if store and session.copies.check(visit, store):
                warn(say("The stored copy of this data has been deleted or has expired."))
        link = link_to_stop() if link_to_stop else link_of(visit, scene, drawn().settings)
        draw_address(link)
        with st.container(), explaining_refusals():
            if (own := visit.own.get(visit.data)) and scene.study and not scene.is_without_rows:
                _data(own, scene.study, scene.model_reference, link)
        with st.container(), explaining_refusals():
            _models(scene, link)
        short = link if link_to_stop else short_link(scene.page, link)
        draw_code(short)
        tab = scene.page.tabs[scene.settings[scene.page.tab]]
        title = verbatim("{page}: {tab}", page=scene.page.title, tab=tab.label)
        draw_snippet(short, title_of(session.learning.item) if link_to_stop else title)
        if store:
            with explaining_refusals():
                draw_deleting(store, stored_in(link))


def share_stop(link: Parameters, title: Phrase) -> None:
    if panel := open_panel():
        with panel, st.container(width=440):
            draw_address(link)
            draw_code(link)
            draw_snippet(link, title)


def draw_address(link: Parameters) -> None:
    url = _url(link)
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


def _columns(studies: Sequence[AnyStudy], identifier: str | None) -> str:
    """The columns that a link includes. An identifier comes first, so that it is always named."""
    added = [names_in(studies[0].table).get(identifier, identifier)] if identifier else []
    used = (name for each in studies for name in each.table.columns if name in each.columns_in_use)
    return literal(listed(dict.fromkeys([*added, *used]), 12))


def _chosen_identifier(own: OwnData, study: AnyStudy) -> str | None:
    if not (offered := optional_identifiers(study)):
        return None
    return st.selectbox(
        literal(say("Identifier to include, so that rows can be found by it")),
        offered,
        index=None,
        format_func=offered.__getitem__,
        key=f"identifier-{own.private.fingerprint}",
        placeholder=str(say("None")),
    )


def _markdown(message: Message) -> None:
    """Draws a message with our own emphasis. Users' text in it must already be `literal`."""
    st.markdown(str(message))


def _data(own: OwnData, study: AnyStudy, model: DataReference | None, link: Parameters) -> None:
    if own.included and includes(link, DATA_PARAMETERS):
        draw_included_data([study], own.included, partial(setattr, own, "withheld", True))
        return
    reusable = own.included and own.included.reference_for(
        study.table,
        study.columns_in_use,
        [*study.whole.feature_names, *pinned_features(study.settings)],
    )
    if own.included and not reusable:
        _markdown(say("The columns or rows in use have changed since the data was included."))
    note_data_left_out()
    identifier = _chosen_identifier(own, study)
    if offer_data([study], identifier):
        receipt = None
        if not (reusable and own.included and own.included.identifier == identifier):
            own.included, receipt = include(study, own.private, model, identifier)
        own.withheld = False
        record_copies([(receipt, study.name)])


def record_copies(copies: Iterable[tuple[Receipt | None, str]]) -> None:
    """Keeps the delete code of each file that was stored, and draws the page again."""
    for receipt, name in copies:
        if receipt:
            current_session().copies.add(Copy(receipt, name, time.time()))
    st.rerun()


def note_data_left_out() -> None:
    _markdown(
        say(
            "**Your data is not in this link**, only the settings and the names that they use."
            " Whoever opens it is asked for the file."
        )
    )


def offer_data(studies: Sequence[AnyStudy], identifier: str | None = None) -> bool:
    """Says what including these views' data would reveal, and returns whether it was asked for."""
    rows = len(np.unique(np.concatenate([each.table.row_numbers for each in studies])))
    _markdown(
        say(
            "If you include it, **anyone with the link can read** {rows} of {columns}. Small data"
            " travels in the link itself; larger data is stored on this server.",
            rows=counts.rows(rows),
            columns=_columns(studies, identifier),
        )
    )
    features = {name for each in studies for name in each.whole.feature_names}
    pinned = (name for each in studies for name in pinned_features(each.settings))
    if only_pinned := [name for name in dict.fromkeys(pinned) if name not in features]:
        caption(
            say(
                "Only the pinned model uses {columns}. Unpin it to share less.",
                columns=listed(only_pinned, 12),
            )
        )
    if rows < studies[0].table.file_rows:
        caption(say("The rows that your conditions leave out are not included."))
    column, *others = dict.fromkeys(disguised_column(each, identifier) for each in studies)
    if column and not others:
        caption(
            say(
                "The values of {column} are replaced by “group 1”, “group 2” and so on.",
                column=quoted(column),
            )
        )
    if any(each.data.edited_rows for each in studies):
        caption(say("The rows that you added or changed are in it."))
    note_expiry(host_store())
    return st.button(literal(say("Include the data")), type="primary")


def note_expiry(store: Store | None) -> None:
    if store and store.days:
        caption(
            say_count(
                "Stored data expires after {count:,} day.",
                "Stored data expires after {count:,} days.",
                store.days,
            )
        )


def draw_included_data(
    studies: Sequence[AnyStudy], included: Included, withhold: Callable[[], None]
) -> None:
    who = say(
        "**Anyone with this link can read** {columns}.",
        columns=_columns(studies, included.identifier),
    )
    _markdown(sentences(who, _where(included.reference, included.expires)))
    st.button(literal(say("Leave the data out")), on_click=withhold, help=literal(ALREADY_SENT))


def _where(reference: DataReference, expires: float | None) -> Message:
    if not reference.stored:
        return say("It travels in the link itself, and nothing is stored.")
    if expires:
        return say("It is stored on this server until {date}.", date=date_of(expires))
    return say("It is stored on this server until it is deleted.")


def _models(scene: Scene, link: Parameters) -> None:
    """Offers to include each trained model in the link, or to leave it out, apart from the data."""
    for model, names in scene.models:
        if not (model.file and scene.study):
            continue
        is_pinned = model is not scene.model
        if includes(link, names):
            withhold = partial(setattr, model, "withheld", True)
            draw_included_model(model, withhold, is_pinned=is_pinned)
        elif _offer_pinned_model() if is_pinned else offer_model():
            receipt = None
            if not (model.included and model.included.stored):
                model.included, receipt = include_own_model(current_session().visit, scene, model)
                model.expires = receipt.expires if receipt else None
            model.withheld = False
            record_copies([(receipt, model.name)])


def draw_included_model(
    model: OwnModel, withhold: Callable[[], None], *, is_pinned: bool = False
) -> None:
    who, action = say("**Anyone with this link can read** the model."), say("Leave the model out")
    if is_pinned:
        who = say("**Anyone with this link can read** the pinned model.")
        action = say("Leave the pinned model out")
    _markdown(sentences(who, _where(model.reference, model.expires)))
    st.button(literal(action), on_click=withhold, help=literal(ALREADY_SENT))


def _offer_pinned_model() -> bool:
    _markdown(
        say(
            "**The pinned model is not in this link.** If you include it, **anyone with the link"
            " can read** all of its file too."
        )
    )
    return st.button(literal(say("Include the pinned model")), type="primary")


def offer_model() -> bool:
    """Says what including a trained model would reveal, and returns whether it was asked for."""
    _markdown(
        say(
            "**Your model is not in this link**, so whoever opens it is asked for the model's"
            " file. If you include it, **anyone with the link can read** all of that file: its"
            " trees, and the names of its columns and categories. A small model travels in the"
            " link itself; a larger one is stored on this server."
        )
    )
    return st.button(literal(say("Include the model")), type="primary")
