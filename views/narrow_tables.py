"""How a table is laid out on a phone, so that none of its columns is out of sight."""

import re
from collections.abc import Sequence
from html import unescape
from typing import Literal

from figures.labels import text_width

# web/blocks.css has these. A "headed" row has its first cell on a line above the others, and a
# "labelled" row wraps, with its column's name over each cell.
Form = Literal["", "headed", "labelled"]
# In pixels: what a phone 360 wide leaves, the size of Arial that is as wide as a cell's letters,
# and a cell's padding.
ROOM, FONT, PADDING = 330, 11, 8
BARS = 96
TAG = re.compile("<[^>]*>")


def phone_form(lines: Sequence[Sequence[str]], unbroken: Sequence[bool]) -> Form:
    """`lines` are the cells' HTML, header first. An `unbroken` column wraps only in formulas."""
    columns = zip(zip(*lines, strict=True), unbroken, strict=True)
    widths = [_least_width(cells, is_unbroken) for cells, is_unbroken in columns]
    if sum(widths) <= ROOM:
        return ""
    return "headed" if sum(widths[1:]) <= ROOM else "labelled"


def _least_width(cells: Sequence[str], is_unbroken: bool) -> float:
    if any('class="bars"' in cell for cell in cells):
        return BARS + PADDING
    header, *values = (TAG.sub("", cell) for cell in cells)
    wraps = not is_unbroken or any("<math>" in cell for cell in cells)
    words = [*header.split(), *(" ".join(values).split() if wraps else values)]
    return text_width(unescape(max(words, key=len, default="")), FONT) + PADDING
