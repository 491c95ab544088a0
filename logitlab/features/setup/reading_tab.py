"""The Preview and Reading tabs: the file as it is written, and how it was read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from encodings.aliases import aliases
from functools import cache
from typing import Any

from logitlab.errors import DataError
from logitlab.features.setup.columns_tab import Inspection
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Folded, Words
from logitlab.kit.controls import Button, Control, Menu, bind, number_box, usual
from logitlab.kit.setting_types import Setting, Settings
from logitlab.reading.decoding import is_text_codec
from logitlab.reading.rows import SheetError
from logitlab.reading.table import Table
from logitlab.text.message import Message, Phrase, say
from logitlab.text.table import TextTable

COMMON: dict[str, Phrase] = {
    **S.AUTO,
    "utf-8": "utf-8",
    "utf-16": "utf-16",
    "cp949": say("cp949, Korean"),
    "cp1252": say("cp1252, Western European"),
    "cp1250": say("cp1250, Central European"),
    "cp932": say("cp932, Japanese (Shift JIS)"),
    "gb18030": say("gb18030, Simplified Chinese"),
    "cp950": say("cp950, Traditional Chinese"),
    "cp1251": say("cp1251, Cyrillic"),
    "cp1253": say("cp1253, Greek"),
    "cp1254": say("cp1254, Turkish"),
    "cp1255": say("cp1255, Hebrew"),
    "cp1256": say("cp1256, Arabic"),
    "cp1257": say("cp1257, Baltic"),
    "cp1258": say("cp1258, Vietnamese"),
    "cp874": say("cp874, Thai"),
}


PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 60
AUTO = say("auto")  # short, for a box that shares its row
NO_USE_FOR: dict[str, Sequence[Setting[Any]]] = {
    "text": (),
    "workbook": (S.ENCODING, S.SEPARATOR),
    "json": (S.SEPARATOR, S.HEADER_ROW, S.HEADER_ROWS),
    "parquet": (S.ENCODING, S.SEPARATOR, S.HEADER_ROW, S.HEADER_ROWS),
}


def _encoding_menu(settings: Settings) -> Menu:
    """The common encodings by their language, then the others. Typing narrows the list."""
    chosen = settings[S.ENCODING]
    names = list(dict.fromkeys([*COMMON, *_codecs(), chosen]))
    return Menu(bind(S.ENCODING, chosen), names, lambda name: COMMON.get(name, name))


@cache
def _codecs() -> list[str]:
    names = {name.replace("_", "-") for name in aliases.values()}
    return sorted(filter(is_text_codec, names))


def preview(shown: Inspection) -> list[Block]:
    columns = list(shown.table.columns.values())[:PREVIEW_COLUMNS]
    cells = zip(*(column.text[:PREVIEW_ROWS].to_pylist() for column in columns), strict=True)
    numbers = shown.table.row_numbers[:PREVIEW_ROWS].tolist()
    rows = [[number, *row] for number, row in zip(numbers, cells, strict=True)]
    remark = say("The first {rows} rows, as the file writes them.", rows=len(rows))
    if len(columns) < len(shown.table.columns):
        remark = say(
            "The first {rows} rows and {columns} columns, as the file writes them.",
            rows=len(rows),
            columns=len(columns),
        )
    cells_table = TextTable([say("Row"), *(each.name for each in columns)], rows)
    return [*_descriptions(shown.table), cells_table, Words(remark, "small")]


def _descriptions(table: Table) -> Iterator[Block]:
    if rows := [
        [each.name, each.description] for each in table.columns.values() if each.description
    ]:
        described = TextTable([say("Column"), say("Description")], rows)
        yield Folded(say("What the file says about its columns"), [described])


def reading_summary(table: Table) -> Message:
    """One sentence on the file's format, header and size."""
    dialect = table.dialect
    if table.placement is None:
        return say("This data came with a link, already read.")
    if table.origin.format in ("parquet", "json"):
        return say(
            "Read as {format}: {rows:,} rows and {columns:,} columns.",
            format="JSON" if table.origin.format == "json" else "Parquet",
            rows=table.file_rows,
            columns=len(table.columns),
        )
    if table.origin.format == "workbook":
        source = say("sheet “{sheet}”", sheet=table.origin.sheet)
    else:
        separator = S.SEPARATOR.describe(dialect.separator or "comma")
        source = say(
            "{encoding} text, {separator}-separated", encoding=dialect.encoding, separator=separator
        )
    values = {
        "source": source,
        "mark": S.DECIMAL.describe(dialect.decimal or "point"),
        "rows": table.file_rows,
        "columns": len(table.columns),
    }
    if dialect.header_row and dialect.header_rows != 1:
        return say(
            "Read as {source}, with a decimal {mark} and a header of {height} rows from row"
            " {header}: {rows:,} rows and {columns:,} columns.",
            header=dialect.header_row,
            height=dialect.header_rows,
            **values,
        )
    if dialect.header_row:
        return say(
            "Read as {source}, with a decimal {mark} and the header in row {header}: {rows:,} rows"
            " and {columns:,} columns.",
            header=dialect.header_row,
            **values,
        )
    return say(
        "Read as {source}, with a decimal {mark} and no header: {rows:,} rows and {columns:,}"
        " columns.",
        **values,
    )


def reading(shown: Inspection) -> list[Block]:
    return [Words(reading_summary(shown.table), "lead"), *preview(shown)]


def reading_tab_controls(shown: Inspection) -> Iterator[Control]:
    if shown.table.placement:
        yield from reading_controls(shown.settings, NO_USE_FOR[shown.table.origin.format])


def sheet_menu(table: Table | None, refusal: DataError | None) -> Iterator[Control]:
    """The menu of sheets, whenever there is a choice, also after one that was refused."""
    if isinstance(refusal, SheetError):
        sheet, sheets = refusal.sheet, refusal.sheets
    elif table and table.dialect.sheet and len(table.sheets) > 1:
        sheet, sheets = table.dialect.sheet, table.sheets
    else:
        return
    # It shows a sheet that nobody chose as well, which a link need not name.
    bound = replace(bind(S.SHEET, sheet if sheet in sheets else None), setting=None)
    yield Menu(bound, sheets, placeholder=say("Choose a sheet"))


def reading_controls(settings: Settings, without: Sequence[Setting[Any]]) -> Iterator[Control]:
    """The controls that override how a file is read, apart from those of `without`."""
    controls: dict[Setting[Any], Control] = {
        S.ENCODING: _encoding_menu(settings),
        S.SEPARATOR: usual(settings, S.SEPARATOR),
        S.DECIMAL: usual(settings, S.DECIMAL),
        S.DATE_ORDER: usual(settings, S.DATE_ORDER),
        S.HEADER_ROW: replace(number_box(S.HEADER_ROW, settings[S.HEADER_ROW]), if_empty=AUTO),
        S.HEADER_ROWS: replace(number_box(S.HEADER_ROWS, settings[S.HEADER_ROWS]), if_empty=AUTO),
    }
    yield from (control for setting, control in controls.items() if setting not in without)
    if changed := settings.overridden(S.READING):
        defaults = {each: each.default for each in changed}
        yield Button(say("Detect all again"), defaults, say("Undoes the choices above."))
