"""A file's bytes → named columns of text, whatever its format and however it is packed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial

from logitlab.errors import DataError
from logitlab.reading.archive import (
    GZIP_SIGNATURE,
    ZIP_SIGNATURE,
    gunzip,
    is_archive,
    tables_in,
    unzip,
)
from logitlab.reading.comments import without_comments
from logitlab.reading.decoding import NOT_A_TABLE, decode
from logitlab.reading.delimited import DelimitedRows
from logitlab.reading.grid import Grid, read_grid
from logitlab.reading.header import ExpectedHeader
from logitlab.reading.records import JSON_START, PARQUET_SIGNATURE, json_grid, parquet_grid
from logitlab.reading.rows import EMPTY_FILE, Origin, Row, offering_other_sheets
from logitlab.reading.sheets.layout import layout_notes, with_percent_signs
from logitlab.reading.sheets.workbook import OLD_OFFICE_SIGNATURE, Workbook
from logitlab.reading.table import Dialect
from logitlab.text.lists import listed, quoted
from logitlab.text.message import NOTHING, Message, say, sentences

NESTED = say(
    "Only a table in one ZIP or gzip archive can be unpacked here; unpack this file first."
)
SIGNATURE_BYTES = 2**20  # blank lines or comments may come before a signature
# How the formats that cannot be read begin, and what to do with each.
OTHER_FORMATS = {
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\x00": say(
        "This is a Stata file. In Stata, run “export delimited using data.csv”, and use that CSV."
    ),
    rb"\$FL[23]|(?s:.{0,500})SPSS PORT FILE": say(
        "This is an SPSS file. In SPSS, choose File → Export → CSV Data, and use that CSV."
    ),
    rb"(?i)(?:\xef\xbb\xbf)?(?:\s|%[^\r\n]*+)*+@relation\s": say(
        "This is an ARFF file, from Weka. In Weka's Explorer, open it and save it with the ending"
        " .csv, and use that CSV."
    ),
    rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB": say(
        "This is a SAS file. In SAS, run PROC EXPORT with DBMS=CSV, and use that CSV."
    ),
    rb"RD[XA][23]\n|X\n\x00\x00\x00[\x02\x03]": say(
        "This is an R data file. In R, load it and save the table with write.csv, and use that CSV."
    ),
    rb"\s*%PDF-\d": say(
        "This is a PDF, whose tables cannot be read here. Get the table as a spreadsheet or CSV"
        " from its source, or copy it into one."
    ),
    rb'\s*\{\s*"learner"\s*:\s*\{\s*"attributes"|\s*\{"pipeline": \{"format"': say(
        "This is an XGBoost model, not a table; open it, unpacked, as a trained model."
    ),
    rb"7z\xbc\xaf|Rar!\x1a|BZh\d1AY&SY|\xfd7zXZ|\x28\xb5\x2f\xfd|\x1f\x8b": NESTED,
    rb"(?s:.{257})ustar(?:\x00|  \x00)": NESTED,
    rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html|table[\s>]|\?xml)": say(
        "This file is a web page or XML, whatever its name. If a spreadsheet opens it, save it from"
        " there as .xlsx or CSV."
    ),
}


@dataclass(frozen=True, kw_only=True)
class Contents:
    """A file's columns, with what had to be decided to get them."""

    grid: Grid
    dialect: Dialect
    origin: Origin
    notes: tuple[Message, ...] = ()
    encoding_note: Message = NOTHING
    sheets: tuple[str, ...] = ()


def contents_of(raw: bytes, wanted: Dialect, expected: ExpectedHeader | None) -> Contents:
    if raw.startswith(GZIP_SIGNATURE):
        return _unpacked(gunzip(raw), wanted, expected)
    return _zipped(raw, wanted, expected) if is_archive(raw) else _unpacked(raw, wanted, expected)


def _zipped(raw: bytes, wanted: Dialect, expected: ExpectedHeader | None) -> Contents:
    """The contents of the archive's file that `wanted.sheet` names, or of its likeliest table."""
    names = tables_in(raw)
    if len(names) == 1:
        return _unpacked(unzip(raw, names[0]), wanted, expected)
    name = wanted.sheet or names[0]
    with offering_other_sheets(name, names):
        if name not in names:
            raise DataError(
                say(
                    "The archive has no table {name}, only {names}.",
                    name=quoted(name),
                    names=listed(names),
                )
            )
        found = _unpacked(unzip(raw, name), replace(wanted, sheet=None), expected)
    note = say("Read {name}, one of the archive's {names}.", name=quoted(name), names=listed(names))
    return replace(
        found,
        dialect=replace(found.dialect, sheet=name),
        notes=(note, *found.notes),
        sheets=names,
    )


def _unpacked(raw: bytes, wanted: Dialect, expected: ExpectedHeader | None) -> Contents:
    for signature, advice in OTHER_FORMATS.items():
        if re.match(signature, raw[:SIGNATURE_BYTES]):
            raise DataError(advice)
    if is_archive(raw):
        raise DataError(NESTED)
    if raw.startswith((ZIP_SIGNATURE, OLD_OFFICE_SIGNATURE)):
        return _workbook(raw, wanted, expected)
    if raw.startswith(PARQUET_SIGNATURE) and b"\0" in raw[:1000]:  # PAR1 is also a gene's name
        grid = parquet_grid(raw, fewest_columns=1 if expected else 2)
        return Contents(grid=grid, dialect=Dialect(), origin=Origin(format="parquet"))
    return _text(raw, wanted, expected)


def _workbook(raw: bytes, wanted: Dialect, expected: ExpectedHeader | None) -> Contents:
    book = Workbook(raw)
    name = book.choose() if wanted.sheet is None else wanted.sheet
    comments: list[Row] = []
    with offering_other_sheets(name, book.names):
        sheet = book.sheet(name)
        grid = read_grid(
            without_comments(sheet.rows, comments),
            wanted.header_row,
            wanted.header_rows,
            merged=sheet.layout.merged,
            comments=comments,
            expected=expected,
        )
    return Contents(
        grid=with_percent_signs(grid, sheet.layout),
        dialect=Dialect(sheet=name),
        origin=Origin(format="workbook", sheet=name),
        notes=(*_sheet_notes(book, name), *layout_notes(sheet.layout, grid.placement)),
        sheets=book.names,
    )


def _sheet_notes(book: Workbook, name: str) -> Iterator[Message]:
    if len(book.names) > 1:
        sheets = listed(book.names)
        yield say("Read the sheet {sheet}, one of {sheets}.", sheet=quoted(name), sheets=sheets)
    if book.unreadable:
        yield say(
            "Skipped {sheets}, which cannot be read; choose a sheet to see why.",
            sheets=listed(book.unreadable),
        )


def _text(raw: bytes, wanted: Dialect, expected: ExpectedHeader | None) -> Contents:
    if not raw:
        raise DataError(EMPTY_FILE)
    decoded = decode(raw, wanted.encoding)
    if not decoded.text or decoded.text.isspace():
        raise DataError(EMPTY_FILE)
    if not wanted.separator and _is_binary(decoded.text[:2000]):
        raise DataError(NOT_A_TABLE)
    notes = (decoded.note,) if decoded.note else ()
    contents = partial(Contents, notes=notes, encoding_note=decoded.note)
    dialect = Dialect(encoding=decoded.encoding)
    if not wanted.separator and JSON_START.match(decoded.text, endpos=SIGNATURE_BYTES):
        grid = json_grid(decoded.text, fewest_columns=1 if expected else 2)
        return contents(grid=grid, dialect=dialect, origin=Origin(format="json"))
    try:
        rows = DelimitedRows(decoded.text, wanted.separator, wanted.header_row)
        grid = read_grid(
            rows, wanted.header_row, wanted.header_rows, comments=rows.comments, expected=expected
        )
    except DataError as error:  # a misread letter may have swallowed a separator
        raise DataError(sentences(error.message, decoded.note)) from None
    dialect = replace(dialect, separator=rows.separator)
    return contents(grid=grid, dialect=dialect, origin=Origin(format="text"))


def _is_binary(text: str) -> bool:
    return len(re.findall(r"[\x00-\x08\x0e-\x1a]", text)) > max(2, len(text) // 25)
