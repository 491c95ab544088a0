"""Blocks as HTML and JSON. All text is escaped here."""

from collections.abc import Iterable
from functools import cache
from html import escape
from pathlib import Path

from plotly.io.json import to_json_plotly

from analysis.words import Cell, TextTable, number
from figures.blocks import Beside, Charts, Text, Words
from figures.theme import INK, PAPER

MOST_ROWS = 500
LONGEST_CELL = 300


@cache
def web_file(name: str) -> str:
    return (Path(__file__).with_name("web") / name).read_text(encoding="utf-8")


def html_of(blocks: Iterable[Text]) -> str:
    return f'<div class="lab">{"".join(map(_block, blocks))}</div>'


def _block(block: Text) -> str:
    if isinstance(block, Words):
        tag = "h3" if block.tone == "heading" else "p"
        return f'<{tag} class="{block.tone}">{escape(block.text)}</{tag}>' if block.text else ""
    if isinstance(block, Beside):
        return f'<div class="beside">{"".join(map(html_of, block.columns))}</div>'
    return _table(block)


def _table(table: TextTable) -> str:
    rows = table.rows[:MOST_ROWS]
    sides = [' class="right"' if _is_numeric(column) else "" for column in zip(*rows, strict=True)]
    sides = sides or [""] * len(table.header)
    head = "".join(
        f"<th{side}>{escape(name)}</th>" for name, side in zip(table.header, sides, strict=True)
    )
    body = "".join(
        "<tr>"
        + "".join(
            f"<td{side}>{_cell(cell, table.digits)}</td>"
            for cell, side in zip(row, sides, strict=True)
        )
        + "</tr>"
        for row in rows
    )
    cut = f"The first {MOST_ROWS} of {len(table.rows):,} rows are shown." * (
        len(rows) < len(table.rows)
    )
    return (
        '<div class="scroll"'
        f' tabindex="0"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'
        + _block(Words(cut, "small"))
    )


def _is_numeric(column: Iterable[Cell]) -> bool:
    return all(
        not isinstance(cell, str | tuple)
        or (
            isinstance(cell, str)
            and len(cell) < 34
            and not any(map(str.isalpha, cell.replace(" to ", "").replace("undefined", "")))
        )
        for cell in column
    )


def _cell(cell: Cell, digits: int) -> str:
    if isinstance(cell, tuple):
        bars = "".join(
            f'<i style="height:{100 * count / max(1, *cell):.0f}%"></i>' for count in cell
        )
        return f'<span class="bars">{bars}</span>'
    if isinstance(cell, str):
        return escape(cell if len(cell) <= LONGEST_CELL else cell[:LONGEST_CELL] + "…")
    return number(cell, digits)


def chart_json(charts: Charts, revision: str = "") -> str:
    """What web/charts.js draws. Zoom is kept while `revision` and the axes stay the same."""
    player = charts.player
    text: str = to_json_plotly(
        {
            "figures": [figure.to_dict() for figure in charts.figures],
            "narrowest": charts.narrowest,
            "clickable": charts.on_click is not None,
            "player": (
                player
                and {
                    "label": player.setting.label,
                    "values": list(player.values),
                    "current": player.current,
                }
            ),
            "revision": revision,
            "ink": INK,
            "paper": PAPER,
        }
    )
    return text
