"""A table's forms for pasting into a word processor or a spreadsheet, and for a phone."""

import csv
import io
import re
from collections.abc import Sequence
from html import escape, unescape
from typing import Literal

from logitlab.kit.charts.labels import text_width
from logitlab.text.escaping import spreadsheet_safe
from logitlab.text.message import Message
from logitlab.text.numbers import number
from logitlab.text.table import Cell, PaperTable

# Without this Excel would make a date of a level such as 1-2.
AS_TEXT = r"mso-number-format:'\@';"
RULE = "border-bottom:1px solid;"


# blocks.css has these. A "headed" row has its first cell on a line above the others, and a
# "labelled" row wraps, with its column's name over each cell.
Form = Literal["", "headed", "labelled"]
# In pixels: what a phone 360 wide leaves, the size of Arial that is as wide as a cell's letters,
# and a cell's padding.
ROOM, FONT, PADDING = 330, 11, 8
BARS = 96
TAG = re.compile("<[^>]*>")


def tab_separated(table: PaperTable) -> str:
    text = io.StringIO()
    lines = [table.header, *table.rows, [], [table.methods]]
    csv.writer(text, "excel-tab").writerows([_text(cell) for cell in line] for line in lines)
    return text.getvalue()


def pasteable_html(table: PaperTable) -> str:
    header = "".join(_cell("th", cell, RULE) for cell in table.header)
    lines = [f"<tr>{header}</tr>"]
    for place, (first, *others) in enumerate(table.rows):
        indent = "padding-left:18pt;" if place in table.indented else ""
        bold = "font-weight:bold;" if place in table.headings else ""
        cells = [_cell("td", first, indent + bold), *(_cell("td", cell) for cell in others)]
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return (
        f'<meta charset="utf-8"><table style="border-collapse:collapse">{"".join(lines)}</table>'
        f"<p>{escape(_text(table.methods))}</p>"
    )


def _cell(tag: str, cell: Cell, style: str = "") -> str:
    kind = AS_TEXT if isinstance(cell, Message | str) else ""
    whole = f"padding:2pt 6pt;text-align:left;{kind}{style}"
    return f'<{tag} style="{whole}">{escape(_text(cell))}</{tag}>'


def _text(cell: Cell) -> str:
    if isinstance(cell, Message | str | tuple):
        return spreadsheet_safe(" ".join(str(cell).split()))
    return number(cell)


def phone_form(lines: Sequence[Sequence[str]], unbroken: Sequence[bool]) -> Form:
    """The layout in which a table fits a phone.

    `lines` are the cells' HTML, header first. An `unbroken` column wraps only in formulas.
    """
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
