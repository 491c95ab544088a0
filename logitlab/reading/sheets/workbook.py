"""Choosing the sheet of an .xlsx, .xls or .ods workbook, and reading its rows as text."""

import io
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from zipfile import ZipFile

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from core import progress
from logitlab.errors import DataError, StoppedError
from logitlab.limits import jobs, sizes
from logitlab.reading.archive import ZIP_SIGNATURE
from logitlab.reading.header_evidence import filled_cells, looks_like_value
from logitlab.reading.rows import Block
from logitlab.reading.sheets.extent import check_sheet
from logitlab.reading.sheets.layout import Layout
from logitlab.reading.sheets.ods import OdsSheets
from logitlab.reading.sheets.xls import XlsSheets
from logitlab.reading.sheets.xlsx import XlsxSheets
from logitlab.text.lists import listed, quoted
from logitlab.text.message import Message, say

SAMPLE_ROWS = 200
ABOUT_THE_DATA = re.compile(
    r"(?i)cover.*|read ?me|about.*|info(rmation)?|notes?|contents|index|instructions?|meta ?data"
    r"|code ?book|(data )?dictionary|legend|variables|summary"
    r"|표지|목차|안내|설명|요약|코드북|메타정보"
)


OLD_OFFICE_SIGNATURE = b"\xd0\xcf\x11\xe0"
DAMAGED = say(
    "This file is a damaged workbook, one with a password, or another kind of document; save the"
    " table as a plain .xlsx or CSV."
)


@dataclass(frozen=True, kw_only=True)
class SheetSummary:
    """The size of the table in a sheet's first rows, and whether it is mostly words."""

    cells: int  # those that share their row with another
    rows: int = 0
    is_prose: bool = False


def summary_of(rows: list[list[str]]) -> SheetSummary:
    rows = [row for row in rows if filled_cells(row) > 1]
    cells = sum(map(filled_cells, rows))
    words = {cell for row in rows[1:] for cell in row if cell and not looks_like_value(cell)}
    is_wordy = bool(rows) and 2 * len(words) >= cells - filled_cells(rows[0])
    has_measurements = cells > 2 * len(rows) and any(map(_is_measured, zip(*rows[1:], strict=True)))
    return SheetSummary(cells=cells, rows=len(rows), is_prose=is_wordy and not has_measurements)


def _is_measured(column: tuple[str, ...]) -> bool:
    """Whether the column holds numbers, other than the 1, 2, 3 of a list."""
    values = [cell for cell in column if looks_like_value(cell)]
    counting = [str(place) for place in range(1, len(values) + 1)]
    return 2 * len(values) > len(column) and values != counting


def data_sheet(names: Sequence[str], summarise: Callable[[str], SheetSummary]) -> str:
    """The first sheet with a table that is not far smaller than another, or else the fullest."""
    seen: dict[str, SheetSummary] = {}
    names = sorted(names, key=lambda name: bool(ABOUT_THE_DATA.fullmatch(name.strip())))
    for name in names:
        seen[name] = summary = summarise(name)
        if summary.rows >= 30 and not summary.is_prose:
            break
    most = max(summary.cells for summary in seen.values())
    for name, summary in seen.items():
        is_large = summary.rows >= 30 or (summary.rows >= 10 and 4 * summary.cells >= most)
        if is_large and not summary.is_prose:
            return name
    tables = [name for name, summary in seen.items() if summary.rows >= 5 and not summary.is_prose]
    return max(tables or seen, key=lambda name: seen[name].cells)


@dataclass(frozen=True)
class Sheet:
    rows: Iterator[list[str]]
    layout: Layout


class Workbook:
    def __init__(self, raw: bytes) -> None:
        with _refusing(DAMAGED):
            self._details = _details_of(raw)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
        # Calamine raises if asked for the merged cells of an .ods; OdsSheets reads those.
        self._is_excel = not isinstance(self._details, OdsSheets)
        sheets = [
            each for each in self._book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet
        ]
        if not sheets:
            raise DataError(say("This workbook has no sheets."))
        self.names = tuple(each.name for each in sheets)
        self.unreadable: list[str] = []  # found while choosing
        self._visible = [each.name for each in sheets if each.visible == SheetVisibleEnum.Visible]
        self._loaded: CalamineSheet | None = None

    def choose(self) -> str:
        names = self._visible or self.names
        return data_sheet(names, self._summary) if len(names) > 1 else names[0]

    def sheet(self, name: str) -> Sheet:
        if name not in self.names:
            raise DataError(
                say(
                    "There is no sheet {name}, only {sheets}.",
                    name=quoted(name),
                    sheets=listed(self.names),
                )
            )
        sheet = self._load(name)
        if not sheet.height:
            raise DataError(say("The sheet {name} is empty.", name=quoted(name)))
        with _refusing(DAMAGED):
            layout = self._details.layout(name)
        if self._is_excel:
            layout.merged += [
                Block(range(top, bottom + 1), range(left, right + 1))
                for (top, left), (bottom, right) in sheet.merged_cell_ranges
            ]
        try:
            return Sheet(_rows(sheet, None), layout)
        except StoppedError:
            raise
        except DataError:
            raise DataError(
                say(
                    "Row {row:,} of the sheet {name} holds a date or a duration that is far out of"
                    " range; correct that cell, or give it the format of a number.",
                    row=_first_unreadable_row(sheet),
                    name=quoted(name),
                )
            ) from None

    def _load(self, name: str) -> CalamineSheet:
        if self._loaded is None or self._loaded.name != name:
            with _refusing(DAMAGED):
                check_sheet(name, self._details.extent(name))
                self._loaded = self._book.get_sheet_by_name(name, load_merged_cells=self._is_excel)
        return self._loaded

    def _summary(self, name: str) -> SheetSummary:
        """The sheet's summary, which is only its size if it cannot be read."""
        try:
            return summary_of(list(_rows(self._load(name), SAMPLE_ROWS)))
        except StoppedError:
            raise
        except DataError:
            self.unreadable.append(name)
        with _refusing(DAMAGED):
            return SheetSummary(cells=self._details.extent(name).filled)


def _details_of(raw: bytes) -> XlsxSheets | OdsSheets | XlsSheets:
    if not raw.startswith(ZIP_SIGNATURE):
        return XlsSheets(raw)
    archive = ZipFile(io.BytesIO(raw))
    unpacked = sum(part.file_size for part in archive.infolist())
    sizes.MEGABYTES.check(
        unpacked / 1e6,
        lambda limit: say(
            "Unpacked, this workbook is larger than the limit of {limit:,} MB.", limit=limit
        ),
    )
    jobs.claim_memory_up_to(3 * unpacked)
    return OdsSheets(archive) if "content.xml" in archive.namelist() else XlsxSheets(archive)


@contextmanager
def _refusing(message: Message) -> Iterator[None]:
    """Turns any failure of a parser into this refusal, even a Rust panic, which is no Exception."""
    try:
        yield
    except (DataError, MemoryError):
        raise
    except BaseException as error:
        if isinstance(error, Exception) or type(error).__module__ == "pyo3_runtime":
            progress.checkpoint()  # if it was a watcher that raised, it does so again
            raise DataError(message) from None
        raise


def _rows(sheet: CalamineSheet, count: int | None) -> Iterator[list[str]]:
    with _refusing(DAMAGED):
        values = sheet.to_python(skip_empty_area=False, nrows=count)
    return ([_cell_text(cell) for cell in row] for row in progress.with_checkpoints(values, 100))


def _first_unreadable_row(sheet: CalamineSheet) -> int:
    def fails_within(count: int) -> bool:
        progress.checkpoint()
        try:
            _rows(sheet, count)
        except StoppedError:
            raise
        except DataError:
            return True
        return False

    return bisect_left(range(sheet.total_height + 2), True, lo=1, key=fails_within)


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return f"{cell:.15g}"  # Excel's own precision, and 1 rather than 1.0
    return str(cell)
