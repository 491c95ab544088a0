"""The QR code under Share."""

from html import escape

import streamlit as st

from sharing.links import Parameters, query_of
from sharing.qr import code_of
from text.message import say
from ui.language import language_parameters
from ui.text import warn

LONGEST_READ_OUT = 120  # nobody types a longer link from a screen


def draw_code(link: Parameters) -> None:
    """In the sender's language, if they chose one, but never presenting."""
    url = f"{st.context.url or ''}?{query_of(link | language_parameters())}"
    code = code_of(url)
    if code.picture:
        label = escape(str(say("A QR code that opens this view")))
        shown = url if len(url) <= LONGEST_READ_OUT else str(say("Scan it to open this view."))
        st.html(
            f'<figure class="lab-code"><img src="{escape(code.picture)}" alt="{label}">'
            f"<figcaption>{escape(shown)}</figcaption></figure>"
        )
    for caution in code.cautions:
        warn(caution)
