"""`embed=true`, which is Streamlit's own parameter: a page in another site's frame."""

from html import escape

import streamlit as st

from logitlab.sharing.links import Parameters, query_of
from logitlab.text.message import Phrase, say

HEIGHT = 760  # in pixels: a picture and its first sliders, even in a blog's narrow column
OPEN_IN_FULL = say("Open in Logit Lab")


def is_embedded() -> bool:
    return bool(st.context.is_embedded)


def snippet(url: str, title: Phrase) -> str:
    """The HTML that shows a link's view in a frame. The link under it is for sites that bar one."""
    return (
        f'<iframe src="{escape(f"{url}&embed=true")}" title="{escape(str(title))}" width="100%"'
        f' height="{HEIGHT}" style="border: 0" loading="lazy" allow="clipboard-write"></iframe>\n'
        f'<p><a href="{escape(url)}">{escape(str(OPEN_IN_FULL))}</a></p>'
    )


def draw_link_to_app(link: Parameters) -> None:
    """Draws the link that opens an embedded view, as it now is, in a tab of its own."""
    st.container(key="full_app").html(
        f'<a href="?{escape(query_of(link))}" target="_blank">{escape(str(OPEN_IN_FULL))} ↗</a>'
    )
