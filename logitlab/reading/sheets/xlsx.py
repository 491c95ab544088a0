"""The extent and layout of .xlsx sheets, which calamine does not give, from their XML."""

import re
from collections import Counter
from functools import cached_property
from xml.etree import ElementTree
from zipfile import ZipFile

from core.progress import with_checkpoints
from logitlab.reading.sheets.extent import Extent
from logitlab.reading.sheets.layout import Layout, shows_percent

# Cells with content; those that only carry formatting close themselves.
CELL = rb"""<(?:\w+:)?c(?=\s)%s[^>]*?\sr=["']([A-Z]+)(\d+)["'][^>]*(?<!/)>(?!</)"""
HIDDEN = re.compile(rb"""<(?:\w+:)?(row|col)\s([^>]*\bhidden=["'](?:1|true)["'][^>]*)>""")
NUMBERED = re.compile(rb"""\b(r|min|max)=["'](\d+)""")
TEXT_NUMBER = re.compile(rb"""\st=["']s["'][^>]*(?<!/)>\s*<(?:\w+:)?v\b[^>]*>\s*(\d{1,9})""")
PERCENT_FORMATS = {"9", "10"}  # built in


class XlsxSheets:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive
        self._paths = {path.lower(): path for path in archive.namelist()}
        targets = {
            link.attrib["Id"]: link.attrib["Target"].removeprefix("/").removeprefix("xl/")
            for link in self._tree("_rels/workbook.xml.rels")
        }
        self._parts = {
            sheet.attrib["name"]: targets.get(value, "")
            for sheet in self._tree("workbook.xml").iterfind(".//{*}sheet")
            for key, value in sheet.items()
            if key.endswith("}id")
        }

    def extent(self, name: str) -> Extent:
        xml, letters, rows, filled = self._read(self._parts[name]), set(), 0, 0
        for cell in with_checkpoints(re.finditer(CELL % b"", xml)):
            letters.add(cell[1])
            rows, filled = max(rows, int(cell[2])), filled + 1
        uses = Counter(int(cell[1]) for cell in with_checkpoints(TEXT_NUMBER.finditer(xml)))
        text = sum(uses[number] * size for number, size in enumerate(self._text_sizes))
        return Extent(rows, max(map(_column_number, letters), default=0), filled, text)

    @cached_property
    def _text_sizes(self) -> list[int]:
        if not (path := self._paths.get("xl/sharedstrings.xml")):
            return []
        sizes = []
        for _, element in with_checkpoints(ElementTree.iterparse(self._archive.open(path))):
            if element.tag.rpartition("}")[2] == "si":
                sizes.append(len("".join(element.itertext()).encode()))
                element.clear()
        return sizes

    def layout(self, name: str) -> Layout:
        xml, layout = self._read(self._parts[name]), Layout()
        for kind, attributes in with_checkpoints(HIDDEN.findall(xml)) if b"hidden=" in xml else ():
            at = {key: int(value) for key, value in NUMBERED.findall(attributes)}
            if kind == b"col":
                layout.hidden_columns.append(range(at[b"min"] - 1, at[b"max"]))
            elif b"r" in at:
                layout.hidden_rows.append(range(at[b"r"] - 1, at[b"r"]))
        if styles := "|".join(self._percent_styles()).encode():
            numbers_in_style = rb"""(?=[^>]*\ss=["'](?:%s)["'])(?![^>]*\st=["'][^n])""" % styles
            for cell in with_checkpoints(re.finditer(CELL % numbers_in_style, xml)):
                row = int(cell[2]) - 1
                layout.percent_rows[_column_number(cell[1]) - 1].append(range(row, row + 1))
        return layout

    def _percent_styles(self) -> list[str]:
        if "xl/styles.xml" not in self._paths:
            return []
        styles = self._tree("styles.xml")
        formats = PERCENT_FORMATS | {
            each.get("numFmtId")
            for each in styles.iterfind("{*}numFmts/{*}numFmt")
            if shows_percent(each.get("formatCode", ""))
        }
        used = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
        return [str(place) for place, style in used if style.get("numFmtId") in formats]

    def _read(self, part: str) -> bytes:
        return self._archive.read(self._paths[f"xl/{part}".lower()])

    def _tree(self, part: str) -> ElementTree.Element:
        return ElementTree.fromstring(self._read(part))


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * int(26**place) for place, letter in enumerate(reversed(letters)))
