"""Blocks as HTML and JSON, and whole documents that work offline. All text is escaped here."""

import base64
import gzip
import json
import re
from collections.abc import Iterable, Sequence
from functools import cache, partial
from html import escape
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader
from markupsafe import Markup
from plotly.io.json import to_json_plotly
from plotly.offline import get_plotlyjs

from logitlab.kit.blocks import (
    Beside,
    Block,
    Charts,
    ColumnRow,
    ColumnTable,
    Folded,
    OnlyOffline,
    PickTable,
    StackedBar,
    Words,
)
from logitlab.kit.charts.figure import Figure
from logitlab.kit.charts.theme import INK, PAPER
from logitlab.kit.html.mathml import mathml
from logitlab.kit.html.tables import pasteable_html, phone_form, tab_separated
from logitlab.text.escaping import END_OF_ISOLATE, ISOLATE, isolated
from logitlab.text.formula import Formula
from logitlab.text.lists import quoted
from logitlab.text.message import Message, Phrase, say, spoken
from logitlab.text.numbers import UNDEFINED, number
from logitlab.text.table import Cell, PaperTable, TextTable

BLOCK_STYLES = Path(__file__).with_name("blocks.css")
LONG_TABLE, MOST_ROWS = 40, 500
LONGEST_CELL = 300
# For charts.js, which fills in the names between braces.
WORDS = {
    "play": say("Play"),
    "pause": say("Pause"),
    "png": say("Save as PNG"),
    "svg": say("Save as SVG"),
    "zoom": say("Zoom in"),
    "reset": say("Reset views"),
    "axes": say("{up} against {across}", up="{up}", across="{across}"),
}
COLUMN_WORDS = {
    "find": say("Find a column"),
    "tick": say("Predictors:"),
    "all": say("All"),
    "none": say("None"),
    "default": say("Default"),
    "ticked": say("{count} ticked", count="{count}"),
    "hint": say("Shift-click ticks a range."),
    "empty": say("Tick at least one predictor. Until you do, the model keeps its last ones."),
    "predictor": say("Predictor"),
    "column": say("Column"),
    "role": say("Role"),
    "kind": say("Kind"),
    "missing": say("Missing"),
    "picture": say("By outcome"),
    "histogram": say("Distribution"),
    "notes": say("Notes and suggestions"),
}


_templates = Environment(loader=PackageLoader("logitlab", ""), autoescape=True)


@cache
def packed_plotly() -> str:
    """Plotly's script, gzipped and in base64."""
    return base64.b64encode(gzip.compress(get_plotlyjs().encode(), 6, mtime=0)).decode()


@cache
def view_script() -> str:
    parts = ("patching", "scaling", "editing", "charts", "blocks")
    return "".join(BLOCK_STYLES.with_name(f"{part}.js").read_text("utf-8") for part in parts)


def html_of(blocks: Iterable[Block], revision: str = "", *, is_moving: bool = False) -> str:
    """The blocks as HTML, in which blocks.js draws the charts. See `chart_json` for the rest."""
    parts = (_block(block, revision, is_moving=is_moving) for block in blocks)
    return f'<div class="lab">{"".join(parts)}</div>'


def _block(block: Block, revision: str = "", *, is_moving: bool = False) -> str:
    nested = partial(html_of, revision=revision, is_moving=is_moving)
    match block:
        case Words(text=text, tone=tone):
            tag = "h3" if tone == "heading" else "p"
            return f'<{tag} class="{tone}">{_phrase(text)}</{tag}>' if text else ""
        case Charts():
            # Between apostrophes, since JSON is full of quotation marks.
            spec = chart_json(block, revision, is_moving=is_moving)
            spec = spec.replace("&", "&amp;").replace("'", "&#39;")
            return f"<div data-charts='{spec}'></div>"
        case Folded():
            title = f"<summary>{_phrase(block.title)}</summary>"
            return f"<details>{title}{nested(block.blocks)}</details>"
        case Beside():
            shares = " ".join(f"minmax(0,{share}fr)" for share in block.shares)
            style = f' style="--shares:{shares}"' if shares else ""
            columns = "".join(map(nested, block.columns))
            return f'<div class="beside"{style}>{columns}</div>'
        case OnlyOffline():
            return ""
        case ColumnTable():
            return _column_table(block)
        case PaperTable():
            methods = _block(
                Folded(say("Methods, as copied with the table"), [Words(block.methods)])
            )
            button = _copy_button(
                say("Copy table"),
                html=pasteable_html(block),
                text=tab_separated(block),
                done=say("Copied, with the methods"),
                failed=say("The browser refused; select the table and copy it"),
            )
            return f'<div class="paper">{button}{_table(block)}{methods}</div>'
    return _table(block)


def _column_table(table: ColumnTable) -> str:
    def gradient(bar: StackedBar) -> str:
        stops = zip(table.legend, bar.shares, accumulate(bar.shares), strict=True)
        return ",".join(f"{colour} 0 {top:.1%}" for (_, colour), share, top in stops if share)

    def summary(row: ColumnRow) -> Phrase:
        """The row's first remark, without the column's name in front."""
        first = row.reason or [*(offer.finding for offer in row.offers), *row.notes][0]
        return str(first).removeprefix(f"{quoted(row.name)}: ")

    return _templates.get_template("kit/html/columns.html.jinja").render(
        table=table,
        words={name: str(message) for name, message in COLUMN_WORDS.items()},
        phrase=lambda phrase: Markup(_phrase(phrase)),
        plain=lambda phrase: isolated(str(phrase)),
        cell=lambda cell: Markup(_cell(cell, 4)),
        exact=json.dumps,  # an attribute would change a carriage return or a NUL
        gradient=gradient,
        summary=summary,
    )


def copyable_html(text: str, label: Message) -> str:
    """A text in a box, and a button with that label that copies it."""
    failed = say("The browser refused; select the text and copy it")
    button = _copy_button(label, text=text, done=say("Copied"), failed=failed)
    return f'<div class="lab"><code class="copyable">{escape(text)}</code>{button}</div>'


def _copy_button(label: Message, **held: Phrase) -> str:
    """A button that holds what blocks.js copies (`text`, `html`) and says (`done`, `failed`)."""
    attributes = "".join(f' data-{name}="{escape(str(value))}"' for name, value in held.items())
    return f'<p><button class="copy"{attributes}>{_phrase(label)}</button> <output></output></p>'


def _phrase(phrase: Phrase) -> str:
    if isinstance(phrase, Formula):
        return mathml(phrase)
    if isinstance(phrase, Message):
        return "".join(escape(literal) + _phrase(value) for literal, value in phrase.pieces())
    # As elements, so that no invisible mark is copied with a selection.
    return escape(isolated(phrase)).replace(ISOLATE, "<bdi>").replace(END_OF_ISOLATE, "</bdi>")


def _table(table: TextTable) -> str:
    rows = table.rows[:MOST_ROWS]
    header = [_cell(cell, table.digits) for cell in table.header]
    cells = [[_cell(cell, table.digits) for cell in row] for row in rows]
    numeric = [all(_is_numeric(row[place]) for row in rows) for place in range(len(header))]
    sides = [' class="right"' if is_numeric else "" for is_numeric in numeric]
    form, marks = phone_form([header, *cells], numeric), sides
    if form == "labelled":
        names = (escape(isolated(str(name)[:LONGEST_CELL])) for name in table.header)
        marks = [f'{side} data-label="{name}"' for side, name in zip(sides, names, strict=True)]
    if isinstance(table, PickTable):
        for row, drawn in zip(rows, cells, strict=True):
            drawn[0] = f'<button class="pick" value="{escape(str(row[0]))}">{drawn[0]}</button>'
    kinds: dict[int, str] = {}
    if isinstance(table, PaperTable):
        kinds = dict.fromkeys(table.indented, "level") | dict.fromkeys(table.headings, "part")
    body = "".join(_line("td", row, marks, kinds.get(place, "")) for place, row in enumerate(cells))
    style = f' class="{form}" style="--others:{len(header) - 1}"' if form else ""
    whole = (
        f"<table{style}><thead>{_line('th', header, sides)}</thead><tbody>{body}</tbody></table>"
    )
    if len(rows) <= LONG_TABLE:
        return f'<div class="scroll" tabindex="0">{whole}</div>'
    remark = Words(say("The table scrolls: it has {rows} rows.", rows=len(rows)), "hint")
    if len(rows) < len(table.rows):
        cut = say(
            "The first {most} of {rows:,} rows are shown.", most=MOST_ROWS, rows=len(table.rows)
        )
        remark = Words(cut, "small")
    return f'<div class="scroll long" tabindex="0">{whole}</div>{_block(remark)}'


def _line(tag: str, cells: Sequence[str], attributes: Sequence[str], kind: str = "") -> str:
    pairs = zip(cells, attributes, strict=True)
    inner = "".join(f"<{tag}{own}>{cell}</{tag}>" for cell, own in pairs)
    return f'<tr class="{kind}">{inner}</tr>' if kind else f"<tr>{inner}</tr>"


def _is_numeric(cell: Cell) -> bool:
    if isinstance(cell, Message) and cell.is_figure:
        return True
    if isinstance(cell, Message | str):
        letters = re.search(r"[^\W\d]", str(cell).replace(str(UNDEFINED), ""))
        return len(str(cell)) < 34 and not letters
    return not isinstance(cell, tuple)


def _cell(cell: Cell, digits: int) -> str:
    if isinstance(cell, tuple):
        bars = "".join(
            f'<i style="height:{100 * count / max(1, *cell):.0f}%"></i>' for count in cell
        )
        return f'<span class="bars">{bars}</span>'
    if isinstance(cell, Message | str):
        text = str(cell)
        return _phrase(cell if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…")
    return number(cell, digits)


def chart_json(charts: Charts, revision: str = "", *, is_moving: bool = False) -> str:
    """The JSON that charts.js draws. Zoom is kept while `revision` and the axes stay the same.

    While a slider `is_moving`, nobody can save a picture, so the whole figures are left out.
    """
    wholes = [] if is_moving else [each.whole and each.whole() for each in charts.figures]
    player = charts.player
    text: str = to_json_plotly(
        {
            "figures": list(map(_plain_figure, charts.figures)),
            "wholes": [whole and _plain_figure(whole) for whole in wholes],
            "narrowest": charts.narrowest,
            "clickable": charts.on_click is not None,
            "player": (
                player
                and {
                    "label": str(player.setting.label),
                    "values": list(player.values),
                    "current": player.current,
                    "captions": list(map(str, player.captions)),
                }
            ),
            "words": {name: str(message) for name, message in WORDS.items()},
            "revision": revision,
            "ink": INK,
            "paper": PAPER,
        }
    )
    return text


def _plain_figure(figure: Figure) -> dict[str, Any]:
    return {"data": _packed(figure.data), "layout": figure.layout, "frames": _packed(figure.frames)}


def _packed(item: Any) -> Any:
    """The item with its arrays in Plotly's base64 form."""
    if isinstance(item, np.ndarray):
        dtype = {"uint8": "u1", "float32": "f4"}.get(item.dtype.name, "f8")
        content = base64.b64encode(item.astype(f"<{dtype}").tobytes()).decode()
        return {"dtype": dtype, "bdata": content, "shape": ",".join(map(str, item.shape))}
    if isinstance(item, dict):
        return {key: _packed(value) for key, value in item.items() if value is not None}
    is_nested = isinstance(item, list) and item and not isinstance(item[0], str | int | float)
    return list(map(_packed, item)) if is_nested else item


def document(template: str, **values: object) -> str:
    """Renders a template, given by its path in the package without `.html.jinja`."""
    return _templates.get_template(f"{template}.html.jinja").render(
        language=spoken(),
        css=Markup(BLOCK_STYLES.read_text("utf-8")),
        script=Markup(view_script()),
        plotly=get_plotlyjs,
        **values,
    )
