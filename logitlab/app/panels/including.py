"""The part of Share that says what a link reveals, and includes or leaves out data and models."""

from collections.abc import Sequence

import numpy as np
import streamlit as st

from logitlab.app.running import explaining_refusals
from logitlab.app.session import current_session
from logitlab.app.text import caption, literal
from logitlab.kit.study import pinned_features
from logitlab.preparing.shaping import names_in
from logitlab.sharing.included_data import Included, disguised_column, optional_identifiers
from logitlab.sharing.links import (
    DATA_PARAMETERS,
    FILE_PARAMETERS,
    MODEL_PARAMETERS,
    PINNED_PARAMETERS,
    Parameters,
)
from logitlab.sharing.store import date_of, host_store
from logitlab.text import counts
from logitlab.text.lists import listed, quoted
from logitlab.text.message import Message, say, say_count, sentences
from logitlab.visit.attachments import Attachment, Consent

ALREADY_SENT = say("Links that you have already sent keep it.")
BUTTONS = {
    DATA_PARAMETERS: (say("Include the data"), say("Leave the data out")),
    MODEL_PARAMETERS: (say("Include the model"), say("Leave the model out")),
    PINNED_PARAMETERS: (say("Include the pinned model"), say("Leave the pinned model out")),
}
MODEL_IS_READABLE = {
    MODEL_PARAMETERS: say("**Anyone with this link can read** the model."),
    PINNED_PARAMETERS: say("**Anyone with this link can read** the pinned model."),
}
IS_LEFT_OUT = {
    DATA_PARAMETERS: say(
        "**Your data is not in this link**, only the settings and the names that they use."
        " Whoever opens it is asked for the file."
    ),
    MODEL_PARAMETERS: say(
        "**Your model is not in this link**, so whoever opens it is asked for the model's"
        " file. If you include it, **anyone with the link can read** all of that file: its"
        " trees, and the names of its columns and categories. A small model travels in the"
        " link itself; a larger one is stored on this server."
    ),
    PINNED_PARAMETERS: say(
        "**The pinned model is not in this link.** If you include it, **anyone with the link"
        " can read** all of its file too."
    ),
}


def draw_including(files: Sequence[tuple[Attachment, Parameters]], consent: Consent) -> None:
    """Draws the choice for each kind of file. Each file comes with its view's link."""
    for kind in FILE_PARAMETERS:
        included = [each for each, link in files if each.kind == kind and kind.has_content(link)]
        private = [each for each, link in files if each.kind == kind and not kind.has_content(link)]
        with st.container(), explaining_refusals():
            if included:
                _offer_to_withhold(included, consent)
            if private:
                _offer_to_include(private, consent, are_all_private=not included)


def note_expiry() -> None:
    if (store := host_store()) and store.days:
        caption(
            say_count(
                "Stored data expires after {count:,} day.",
                "Stored data expires after {count:,} days.",
                store.days,
            )
        )


def _markdown(message: Message) -> None:
    """Draws a message with our own emphasis. Users' text in it must already be `literal`."""
    st.markdown(str(message))


def _offer_to_withhold(included: list[Attachment], consent: Consent) -> None:
    kind, copies = included[0].kind, [each.own.included for each in included if each.own.included]
    who = MODEL_IS_READABLE.get(kind) or say(
        "**Anyone with this link can read** {columns}.",
        columns=_columns(included, [each.identifier for each in copies]),
    )
    _markdown(sentences(who, _where(copies)))
    label, help = literal(BUTTONS[kind][1]), literal(ALREADY_SENT)
    st.button(label, on_click=consent.withhold, args=(included,), help=help)


def _where(copies: list[Included]) -> Message:
    if not (stored := [each for each in copies if each.reference.stored]):
        return say("It travels in the link itself, and nothing is stored.")
    if expires := stored[0].expires:
        return say("It is stored on this server until {date}.", date=date_of(expires))
    return say("It is stored on this server until it is deleted.")


def _offer_to_include(
    private: list[Attachment], consent: Consent, *, are_all_private: bool
) -> None:
    first, identifier = private[0], None
    if first.own.included and not first.own.included.suits(first.study):
        _markdown(say("The columns or rows in use have changed since the data was included."))
    if are_all_private or first.kind != DATA_PARAMETERS:
        _markdown(IS_LEFT_OUT[first.kind])
    else:
        caption(
            say_count(
                "{count} of its views is still without its data.",
                "{count} of its views are still without their data.",
                len(private),
            )
        )
    if first.kind == DATA_PARAMETERS:
        identifier = _chosen_identifier(first) if first.visit is current_session().lab else None
        _say_what_data_reveals(private, identifier)
    if st.button(literal(BUTTONS[first.kind][0]), type="primary"):
        for each in consent.include(private, identifier):
            if each.own.included and (receipt := each.own.included.receipt):
                current_session().copies.add(receipt, each.name)
        st.rerun()


def _chosen_identifier(data: Attachment) -> str | None:
    if not (offered := optional_identifiers(data.study)):
        return None
    return st.selectbox(
        literal(say("Identifier to include, so that rows can be found by it")),
        offered,
        index=None,
        format_func=offered.__getitem__,
        key=f"identifier-{data.own.linked.fingerprint}",
        placeholder=str(say("None")),
    )


def _columns(data: list[Attachment], identifiers: list[str | None]) -> str:
    """The columns that a link includes. Identifiers come first, so that they are always named."""
    studies = [each.study for each in data]
    added = [names_in(studies[0].table).get(name, name) for name in identifiers if name]
    used = (name for each in studies for name in each.table.columns if name in each.columns_in_use)
    return literal(listed(dict.fromkeys([*added, *used]), 12))


def _say_what_data_reveals(data: list[Attachment], identifier: str | None) -> None:
    studies = [each.study for each in data]
    rows = len(np.unique(np.concatenate([each.table.row_numbers for each in studies])))
    _markdown(
        say(
            "If you include the data, **anyone with the link can read** {rows} of {columns}. Small"
            " data travels in the link itself; larger data is stored on this server.",
            rows=counts.rows(rows),
            columns=_columns(data, [identifier]),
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
    note_expiry()
