"""A table as a word processor and a spreadsheet take it."""

import csv
import io
from html import escape

from text.cells import guarded
from text.message import Message
from text.numbers import number
from text.table import Cell, PaperTable

# Without this Excel would make a date of a level such as 1-2.
AS_TEXT = r"mso-number-format:'\@';"
RULE = "border-bottom:1px solid;"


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
        return guarded(" ".join(str(cell).split()))
    return number(cell)
