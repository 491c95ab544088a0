"""What was noticed in the data, beside the model that it bears on."""

import streamlit as st

from logitlab.app.session import choose, current_session
from logitlab.app.text import literal
from logitlab.kit.controls import Offer
from logitlab.text.message import say, say_count


def draw_offers(offers: list[Offer]) -> None:
    """Draws the first offer, and folds the others so that the controls stay in reach."""
    with st.container(key="offers"):
        if not offers:
            return
        first, *others = offers
        _offer(first)
        if others:
            label = say_count(
                "{count} more thing to check", "{count} more things to check", len(others)
            )
            with st.expander(literal(label)):
                for offer in others:
                    _offer(offer)


def draw_urgent(offers: list[Offer]) -> None:
    """Draws the offers that put the results in doubt, and so stand above them."""
    for offer in offers:
        with st.container(key="urgent"):
            _offer(offer)


def _offer(offer: Offer) -> None:
    st.markdown(literal(offer.finding))
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if offer.changes:
            label, key = literal(offer.label), f"accept-{offer.key}"
            st.button(label, key=key, on_click=choose, args=(offer.changes,))
        st.button(
            literal(say("It is known beforehand; keep it") if offer.is_urgent else say("Dismiss")),
            key=f"dismiss-{offer.key}",
            type="tertiary",
            on_click=_dismiss,
            args=(offer,),
        )


def _dismiss(offer: Offer) -> None:
    visit = current_session().visit
    visit.chosen[visit.data].dismissed.add(offer.key)
