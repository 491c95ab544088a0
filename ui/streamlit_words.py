"""Streamlit's own words. It has no translations, so a script replaces them on the page."""

import streamlit as st

from text.message import say
from ui.assets import asset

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
    say("Copy to clipboard"),
    say("Copied"),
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


def translate_streamlits_words() -> None:
    pairs = [[each.template, str(each)] for each in WORDS if str(each) != each.template]
    _component(key="words", data=pairs)
