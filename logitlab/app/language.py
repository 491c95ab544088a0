"""A visitor's language: the switch's, else the address's, else the browser's.

Streamlit's own words are translated in the browser.
"""

from dataclasses import dataclass

import streamlit as st

from logitlab.app.assets import asset
from logitlab.app.session import current_session
from logitlab.app.text import literal
from logitlab.sharing.links import Parameters
from logitlab.text.languages import KEY, LANGUAGES, language_of, own_name, translations
from logitlab.text.lists import listed, quoted
from logitlab.text.message import SOURCE_LANGUAGE, say, speak

# Each template is Streamlit's wording, letter for letter. The script fills in the names.
WORDS = (
    say("Upload"),
    say("{size} per file", size="{size}"),
    say("Drag and drop a file here"),
    say("File must be {size} or smaller.", size="{size}"),
    say("Upload failed"),
    say("Select all"),
    say("Select {number} matches", number="{number}"),
    say("Add: {text}", text="{text}"),
    say("No results"),
    say("Press Enter to apply"),
    say("Press Enter to submit form"),
    say("Press {key}+Enter to apply", key="{key}"),
    say(
        "Number is outside the allowed range. Please enter a value between {low} and {high}.",
        low="{low}",
        high="{high}",
    ),
    say(
        "Number is below the allowed range. Please enter a value greater than or equal to {low}.",
        low="{low}",
    ),
    say(
        "Number is above the allowed range. Please enter a value less than or equal to {high}.",
        high="{high}",
    ),
    say("Clear all"),
    say("Clear value"),
    say("Remove {name}", name="{name}"),
    say("Add files"),
    say("Increment"),
    say("Decrement"),
    say("Open"),
    say("Main menu"),
    say("Print"),
    say("Record screen"),
    say("System"),
    say("Light"),
    say("Dark"),
    say("Scroll tabs left"),
    say("Scroll tabs right"),
    say("Skip to main content"),
)

_component = st.components.v2.component("logitlab_words", js=asset("streamlit_words.js"))


@dataclass
class _Choice:
    language: str = ""  # named by the address or the switch, and not merely by the browser
    was_switched: bool = False


def apply_language() -> None:
    """Sets the language for the rest of this run, whose thread is this visitor's alone."""
    session, tag = current_session(), st.query_params.get(KEY, "")
    choice = session.part(_Choice)
    # After a switch, the address may still be an earlier one: from Back, or a slow browser.
    if not choice.was_switched:
        choice.language = language_of(tag) or choice.language
    session.language = choice.language or language_of(st.context.locale or "") or SOURCE_LANGUAGE
    speak(translations(session.language))
    if tag and not language_of(tag):
        fault = say(
            "The link's language {name} was ignored; there are {known}.",
            name=quoted(tag),
            known=listed(LANGUAGES),
        )
        st.toast(literal(fault))


def language_switch() -> None:
    """Draws a button for each other language, under its own name."""
    for language in LANGUAGES:
        if language != current_session().language:
            name, key = own_name(language), f"{KEY}-{language}"
            st.button(name, key=key, type="tertiary", on_click=_switch, args=(language,))


def _switch(language: str) -> None:
    choice = current_session().part(_Choice)
    choice.language, choice.was_switched = language, True


def language_parameters() -> Parameters:
    """What the address needs, for a reload or a new tab to open in the same language."""
    asked = current_session().part(_Choice).language
    return {KEY: [asked]} if asked else {}


def translate_streamlits_words() -> None:
    pairs = [[each.template, str(each)] for each in WORDS if str(each) != each.template]
    _component(key="words", data=pairs)
