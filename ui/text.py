"""Literal text, for the places where Streamlit reads Markdown."""

import re

import streamlit as st

from text.message import Message, Phrase

# Streamlit turns these into links, emoji or arrows even when they are escaped.
REWRITTEN = re.compile(r":[\w+/-]+:|www\.|://|\w@\w|^(<->|->|<-|--|>=|<=|~=)$", re.IGNORECASE)


def literal(text: Phrase) -> str:
    return " ".join(map(_word, str(text).split()))


def _word(word: str) -> str:
    if REWRITTEN.search(word):
        fence = "`" * (word.count("`") + 1)
        # A word joiner, because icon names are rewritten even inside code.
        word = word.replace(":material/", ":material\N{WORD JOINER}/")
        return f"{fence} {word} {fence}"
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", word)


def caption(text: Message) -> None:
    st.caption(literal(text))


def warn(text: Message) -> None:
    if text:
        st.warning(literal(text))


def refuse(text: Message) -> None:
    st.error(literal(text))
