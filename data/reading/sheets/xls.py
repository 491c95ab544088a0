"""What calamine does not tell of an .xls sheet, from xlrd."""

import io

import xlrd

from data import limits
from data.reading.sheets.layout import Extent, Layout, shows_percent


class XlsSheets:
    def __init__(self, raw: bytes) -> None:
        self._book = xlrd.open_workbook(
            file_contents=raw,
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
            logfile=io.StringIO(),
        )
        # Calamine loads all of this format's sheets at once.
        self._extents = {name: self._measure(name) for name in self._book.sheet_names()}
        limits.check_spelt_out(sum(each.repeated_text for each in self._extents.values()))

    def extent(self, name: str) -> Extent:
        return self._extents[name]

    def _measure(self, name: str) -> Extent:
        sheet = self._book.sheet_by_name(name)
        blank = (xlrd.XL_CELL_EMPTY, xlrd.XL_CELL_BLANK)
        rows = columns = filled = text = 0
        for row in range(sheet.nrows):
            if used := [at for at, kind in enumerate(sheet.row_types(row)) if kind not in blank]:
                rows, columns, filled = row + 1, max(columns, used[-1] + 1), filled + len(used)
                text += sum(len(cell) for cell in sheet.row_values(row) if isinstance(cell, str))
        return Extent(rows, columns, filled, text)

    def layout(self, name: str) -> Layout:
        book, sheet = self._book, self._book.sheet_by_name(name)
        layout = Layout(
            hidden_rows=[range(at, at + 1) for at, row in sheet.rowinfo_map.items() if row.hidden],
            hidden_columns=[range(at, at + 1) for at, c in sheet.colinfo_map.items() if c.hidden],
        )
        formats = {
            key for key, each in book.format_map.items() if shows_percent(each.format_str or "")
        }
        styles = {style.xf_index for style in book.xf_list if style.format_key in formats}
        for row in range(sheet.nrows):
            for column, kind in enumerate(sheet.row_types(row)):
                if kind == xlrd.XL_CELL_NUMBER and sheet.cell_xf_index(row, column) in styles:
                    layout.percent_rows[column].append(row)
        return layout
