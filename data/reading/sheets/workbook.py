"""Rows of text from a sheet of an .xlsx workbook."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from data import limits
from data.errors import DataError
from data.reading.merged import Block
from text.lists import listed, quoted
from text.message import say

ZIP_SIGNATURE = b"PK\x03\x04"
OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
# Cells with content; those that only carry formatting close themselves.
CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>""")


@dataclass(frozen=True)
class Sheet:
    name: str
    all_names: tuple[str, ...]
    rows: Iterator[list[str]]
    merged: tuple[Block, ...]


def open_sheet(raw: bytes, name: str | None) -> Sheet:
    """The named sheet, or the first visible one that looks like a table and not a cover page."""
    try:
        _check_unpacked_size(raw)
        book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        if name is not None and name not in book.sheet_names:
            raise DataError(
                say(
                    "There is no sheet {name}, only {sheets}.",
                    name=quoted(name),
                    sheets=listed(book.sheet_names),
                )
            )
        sheet = book.get_sheet_by_name(name) if name is not None else _first_table(book)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError):
        raise DataError(
            say("This file is a damaged workbook, or a ZIP archive that is not one.")
        ) from None
    rows = ([_cell_text(cell) for cell in row] for row in sheet.to_python(skip_empty_area=False))
    merged = tuple(
        Block(range(top, bottom + 1), range(left, right + 1))
        for (top, left), (bottom, right) in sheet.merged_cell_ranges or ()
    )
    return Sheet(sheet.name, tuple(book.sheet_names), rows, merged)


def _check_unpacked_size(raw: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        parts = archive.infolist()
        limits.MEGABYTES.check(
            sum(p.file_size for p in parts) / 1e6,
            lambda limit: say(
                "Unpacked, this workbook is more than the limit of {limit:,} MB.", limit=limit
            ),
        )
        for part in parts:
            if part.filename.endswith(".xml"):
                _check_extent(archive.read(part))


def _check_extent(xml: bytes) -> None:
    """A sheet is loaded as a full rectangle, so one far-away cell could exhaust the memory."""
    letters, rows = set(), 0
    for cell in CELL.finditer(xml):
        letters.add(cell[1])
        rows = max(rows, int(cell[2]))
    last = max(letters, key=lambda column: (len(column), column), default=b"")
    columns = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
    limits.ROWS.check(
        rows - 1,
        lambda limit: say(
            "A sheet of this workbook has more than the limit of {limit:,} rows.", limit=limit
        ),
    )
    limits.COLUMNS.check(
        columns,
        lambda limit: say(
            "A sheet of this workbook has more than the limit of {limit:,} columns.", limit=limit
        ),
    )
    limits.MEGABYTES.check(
        8 * rows * columns / 1e6,
        lambda limit: say(
            "With its empty cells, a sheet would be more than the limit of {limit:,} MB.",
            limit=limit,
        ),
    )


def _first_table(book: CalamineWorkbook) -> CalamineSheet:
    visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    small = []
    for name in visible or book.sheet_names:
        sheet = book.get_sheet_by_name(name)
        if sheet.width >= 2 and sheet.height >= 10:
            return sheet
        small.append(sheet)
    if not small:
        raise DataError(say("This workbook has no sheets."))
    return max(small, key=lambda sheet: (sheet.width >= 2, sheet.height))


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return f"{cell:.15g}"  # Excel's own precision, and 1 rather than 1.0
    return str(cell)
