"""The extent and layout of .ods sheets, which calamine does not give, from their XML."""

from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from core.progress import with_checkpoints
from logitlab.limits import sizes
from logitlab.reading.rows import Block
from logitlab.reading.sheets.extent import Extent, check_all_sheets
from logitlab.reading.sheets.layout import Layout

TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
VALUE_TYPE = f"{OFFICE}value-type"


class OdsSheets:
    def __init__(self, archive: ZipFile) -> None:
        self._sheets: dict[str, _Sheet] = {}
        sheet = _Sheet()
        for _, element in with_checkpoints(iterparse(archive.open("content.xml"))):
            if element.tag == f"{TABLE}table-column":
                sheet.add_columns(element)
            elif element.tag == f"{TABLE}table-row":
                sheet.add_rows(element)
                element.clear()
            elif element.tag == f"{TABLE}table":
                self._sheets[element.get(f"{TABLE}name", "")], sheet = sheet, _Sheet()
        check_all_sheets({name: each.extent for name, each in self._sheets.items()})

    def extent(self, name: str) -> Extent:
        return self._sheets[name].extent

    def layout(self, name: str) -> Layout:
        return self._sheets[name].layout


class _Sheet:
    """A sheet's layout and extent so far. One element may stand for many rows or cells."""

    def __init__(self) -> None:
        self.layout, self.extent = Layout(), Extent(0, 0, 0)
        self._rows = self._columns = 0

    def add_columns(self, element: Element) -> None:
        columns = _span(element, "columns-repeated", self._columns)
        self._columns = columns.stop
        if _is_hidden(element):
            self.layout.hidden_columns.append(columns)

    def add_rows(self, element: Element) -> None:
        rows, columns = _span(element, "rows-repeated", self._rows), range(0)
        self._rows = rows.stop
        if _is_hidden(element):
            self.layout.hidden_rows.append(rows)
        for cell in element:
            columns = _span(cell, "columns-repeated", columns.stop)
            if cell.get(VALUE_TYPE) or len(cell):
                self._add_cells(cell, Block(rows, columns))

    def _add_cells(self, cell: Element, block: Block) -> None:
        rows, columns, before = block.rows, block.columns, self.extent
        copies = (rows.stop - rows.start) * (columns.stop - columns.start)
        self.extent = Extent(
            rows.stop,
            max(before.columns, columns.stop),
            before.filled + copies,
            before.repeated_text + copies * _text_size(cell),
        )
        if cell.get(VALUE_TYPE) == "percentage":
            for column in columns[: sizes.COLUMNS.value]:
                self.layout.percent_rows[column].append(rows)
        down = _span(cell, "rows-spanned", rows.start)
        across = _span(cell, "columns-spanned", columns.start)
        if down[1:] or across[1:]:
            self.layout.merged.append(Block(down, across))


def _text_size(cell: Element) -> int:
    spaces = sum(max(0, int(run.get(f"{TEXT}c", 1))) for run in cell.iter(f"{TEXT}s"))
    return spaces + sum(map(len, cell.itertext())) + len(cell.get(f"{OFFICE}string-value", ""))


def _span(element: Element, count: str, start: int) -> range:
    return range(start, start + max(1, int(element.get(f"{TABLE}number-{count}", 1))))


def _is_hidden(element: Element) -> bool:
    return element.get(f"{TABLE}visibility", "visible") != "visible"
