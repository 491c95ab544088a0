"""The file as it is written, and how it was read."""

from collections.abc import Iterator, Sequence

from analysis import settings as S
from analysis.settings.kinds import Settings
from data.table import Table
from text.message import Message, say
from text.table import TextTable
from views.blocks import Block, Folded, Words
from views.controls import Button, Control, Menu, bind, number_box, usual
from views.dataset.encodings import encoding_menu
from views.dataset.tabs import Inspection

PREVIEW_ROWS, PREVIEW_COLUMNS = 100, 60


def preview(shown: Inspection) -> list[Block]:
    columns = list(shown.table.columns.values())[:PREVIEW_COLUMNS]
    cells = zip(*(column.text[:PREVIEW_ROWS].to_pylist() for column in columns), strict=True)
    rows = [[place, *row] for place, row in enumerate(cells, start=1)]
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
    dialect = table.dialect
    if table.placement is None:
        return say("This data came with a link, already read.")
    if dialect.sheet:
        source = say("sheet “{sheet}”", sheet=dialect.sheet)
    else:
        separator = S.SEPARATOR.describe(dialect.separator or "comma")
        source = say(
            "{encoding} text, {separator}-separated", encoding=dialect.encoding, separator=separator
        )
    values = {
        "source": source,
        "mark": S.DECIMAL.describe(dialect.decimal or "point"),
        "rows": table.rows,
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
        yield from reading_controls(shown.settings, shown.table.sheets)


def reading_controls(settings: Settings, sheets: Sequence[str]) -> Iterator[Control]:
    if sheets:
        yield Menu(bind(S.SHEET, settings[S.SHEET]), sheets)
    else:
        yield encoding_menu(settings)
        yield usual(settings, S.SEPARATOR)
    yield usual(settings, S.DECIMAL)
    yield number_box(S.HEADER_ROW, settings[S.HEADER_ROW])
    yield number_box(S.HEADER_ROWS, settings[S.HEADER_ROWS])
    if changed := settings.overridden(S.READING):
        defaults = {each: each.default for each in changed}
        yield Button(say("Work it all out"), defaults, say("Removes the overrides."))
