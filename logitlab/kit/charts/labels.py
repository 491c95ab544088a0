"""Users' text in a figure: measured, cut to fit, and escaped."""

import html
import re
import unicodedata
from functools import lru_cache

from logitlab.text.escaping import isolated
from logitlab.text.message import Phrase

LINE_BREAK = re.compile(r"[ =_-]|[a-z](?=[A-Z])")  # a line may end after these
SLACK = 1.15  # `text_width` errs on the wide side by about this much


def text_width(text: str, size: float) -> float:
    """The text's width in pixels in Arial, erring on the wide side."""
    return size * sum(map(_width, text))


@lru_cache(maxsize=4096)
def _width(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF" or character in "mwMW@%…—":
        return 1.0
    if character in " .,:;!'|iljtfr()[]-":
        return 0.32
    return 0.58 if character.islower() or character.isdigit() else 0.76


def shortened(phrase: Phrase, pixels: float, size: float = 12) -> str:
    """The text, cut to fit. The cut is in the middle, since names often differ at their ends."""
    text = " ".join(str(phrase).split())
    kept = min(len(text), 200)
    shown = text if kept == len(text) else f"{text[:100]}…{text[-100:]}"
    while kept > 2 and text_width(shown, size) > pixels:
        kept -= max(1, kept // 20)
        shown = f"{text[: kept - kept // 2]}…{text[len(text) - kept // 2 :]}"
    return shown


def plain(text: Phrase, pixels: float = 330) -> str:
    """Users' text, safe from Plotly's tags and templates, and isolated if it is right-to-left."""
    return _escaped(shortened(text, pixels))


def _escaped(text: str) -> str:
    return html.escape(isolated(text), quote=False).replace("%", "&#37;")


def in_two_lines(phrase: Phrase, pixels: float) -> str:
    """As `plain`, but it is cut only if a second line does not make room for it."""
    text = shortened(phrase, 2 * pixels)
    if text_width(text, 12) <= pixels:
        return _escaped(text)

    def longer_line(place: int) -> float:
        return max(text_width(text[:place].strip(), 12), text_width(text[place:], 12))

    breaks = [found.end() for found in LINE_BREAK.finditer(text)]
    fitting = [place for place in breaks if longer_line(place) <= pixels]
    place = min(fitting, key=longer_line, default=len(text) // 2)
    return f"{plain(text[:place], SLACK * pixels)}<br>{plain(text[place:], SLACK * pixels)}"
