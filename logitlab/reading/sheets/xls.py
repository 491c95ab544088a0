"""The extent and layout of .xls sheets, which calamine does not give, from xlrd."""

import io

import xlrd

from core.progress import with_checkpoints
from logitlab.reading.sheets.extent import Extent, check_all_sheets
from logitlab.reading.sheets.layout import Layout, shows_percent


class XlsSheets:
    def __init__(self, raw: bytes) -> None:
        book = xlrd.open_workbook(
            file_contents=raw,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            logfile=io.StringIO(),
        )
        # A sheet is parsed in one long call, which asks the book for each record.
        book.get_record_parts = with_checkpoints(iter(book.get_record_parts, None)).__next__
        formats = {
            key for key, each in book.format_map.items() if shows_percent(each.format_str or "")
        }
        percent = {style.xf_index for style in book.xf_list if style.format_key in formats}
        self._extents: dict[str, Extent] = {}
        self._layouts: dict[str, Layout] = {}
        for name in book.sheet_names():
            sheet = book.sheet_by_name(name)
            self._extents[name], self._layouts[name] = _extent(sheet), _layout(sheet, percent)
            book.unload_sheet(name)  # even its empty rows take room
        check_all_sheets(self._extents)

    def extent(self, name: str) -> Extent:
        return self._extents[name]

    def layout(self, name: str) -> Layout:
        return self._layouts[name]


def _extent(sheet: xlrd.sheet.Sheet) -> Extent:
    blank = (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)
    rows = columns = filled = text = 0
    for row in with_checkpoints(range(sheet.nrows)):
        if used := [at for at, kind in enumerate(sheet.row_types(row)) if kind not in blank]:
            rows, columns, filled = row + 1, max(columns, used[-1] + 1), filled + len(used)
            text += sum(len(cell) for cell in sheet.row_values(row) if isinstance(cell, str))
    return Extent(rows, columns, filled, text)


def _layout(sheet: xlrd.sheet.Sheet, percent_styles: set[int]) -> Layout:
    layout = Layout(
        hidden_rows=[range(at, at + 1) for at, row in sheet.rowinfo_map.items() if row.hidden],
        hidden_columns=[range(at, at + 1) for at, c in sheet.colinfo_map.items() if c.hidden],
    )
    for row in with_checkpoints(range(sheet.nrows)) if percent_styles else ():
        for column, kind in enumerate(sheet.row_types(row)):
            if kind == xlrd.XL_CELL_NUMBER and sheet.cell_xf_index(row, column) in percent_styles:
                layout.percent_rows[column].append(range(row, row + 1))
    return layout
