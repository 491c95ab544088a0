"""A visitor's language: the switch's, else the address's, else the browser's."""

import streamlit as st

from sharing.links import Parameters
from text.languages import KEY, LANGUAGES, language_of, own_name, translations
from text.lists import listed, quoted
from text.message import SOURCE_LANGUAGE, say, speak
from ui.session import session
from ui.text import literal


def settle_language() -> None:
    """For the rest of this run, whose thread is this visitor's alone."""
    now, tag = session(), st.query_params.get(KEY, "")
    # After a switch, the address may still be an earlier one: from Back, or a slow browser.
    if not now.has_switched_language:
        now.asked_language = language_of(tag) or now.asked_language
    now.language = now.asked_language or language_of(st.context.locale or "") or SOURCE_LANGUAGE
    speak(translations(now.language))
    if tag and not language_of(tag):
        fault = say(
            "The link's language {name} was ignored; there are {known}.",
            name=quoted(tag),
            known=listed(LANGUAGES),
        )
        st.toast(literal(fault))


def language_switch() -> None:
    """Each other language under its own name, which its readers know whatever the page is in."""
    for language in LANGUAGES:
        if language != session().language:
            name, key = own_name(language), f"{KEY}-{language}"
            st.button(name, key=key, type="tertiary", on_click=_switch, args=(language,))


def _switch(language: str) -> None:
    now = session()
    now.asked_language, now.has_switched_language = language, True


def language_parameters() -> Parameters:
    """What the address needs, for a reload or a new tab to open in the same language."""
    asked = session().asked_language
    return {KEY: [asked]} if asked else {}
