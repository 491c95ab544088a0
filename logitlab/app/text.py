"""Drawing titles, captions and alerts, with text kept literal where Streamlit reads Markdown."""

import re
import string
from html import escape

import streamlit as st

from logitlab.text.escaping import isolated
from logitlab.text.message import Message, Phrase

# Streamlit turns these into links, emoji or arrows even when they are escaped.
REWRITTEN = re.compile(r":[\w+/-]+:|www\.|://|\w@\w|^(<->|->|<-|--|>=|<=|~=)$", re.IGNORECASE)
ESCAPES = {ord(sign): f"\\{sign}" for sign in string.punctuation}


def literal(text: Phrase) -> str:
    return " ".join(map(_word, isolated(str(text)).split()))


def _word(word: str) -> str:
    if REWRITTEN.search(word):
        fence = "`" * (word.count("`") + 1)
        # A word joiner, because icon names are rewritten even inside code.
        word = word.replace(":material/", ":material\N{WORD JOINER}/")
        return f"{fence} {word} {fence}"
    return word.translate(ESCAPES)


def draw_title(title: Phrase, line: Phrase) -> None:
    """Draws a page's title, and one line about what it shows."""
    title, line = escape(isolated(str(title))), escape(isolated(str(line)))
    st.html(f'<div class="lab-heading"><h1>{title}</h1><span>{line}</span></div>')


def caption(text: Message) -> None:
    st.caption(literal(text))


def warn(text: Message) -> None:
    if text:
        st.warning(literal(text))


def refuse(text: Message) -> None:
    st.error(literal(text))
