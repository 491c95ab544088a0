"""Rows of text from a delimited file."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from charset_normalizer import from_bytes

from core import progress
from data import limits
from data.messages import DataError, quoted

ENCODINGS = {"utf-8": "utf_8", "utf-16": "utf_16", "cp949": "cp949", "cp1252": "cp1252"}
# In order of preference: decimal commas can make a semicolon file look comma-separated too.
SEPARATORS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|"}
NOT_A_TABLE = (
    "This file is not a table of text or an .xlsx workbook; it may be a picture or a document."
)
SAMPLE_CHARACTERS = 500_000

csv.field_size_limit(2**24)


def decode(raw: bytes, encoding: str | None) -> tuple[str, str, list[str]]:
    """The text, the name of its encoding, and a note if another would have done as well."""
    if encoding:
        try:
            return raw.decode(encoding).removeprefix("\ufeff"), encoding, []
        except UnicodeError:
            raise DataError(
                f"This file is not valid {encoding} text; choose another encoding."
            ) from None
    # Tables are not prose. Scored as language, English column names outvote a few Korean cells.
    matches = from_bytes(
        raw,
        cp_isolation=list(ENCODINGS.values()),
        steps=1,
        chunk_size=len(raw),
        threshold=1.0,
        language_threshold=1.0,
    )
    if not matches:
        raise DataError(NOT_A_TABLE)
    best = min(matches, key=lambda match: match.encoding != "utf_8")
    text, name = str(best).removeprefix("\ufeff"), best.encoding.replace("_", "-")
    rivals = [m.encoding for m in matches if m is not best and m.chaos < best.chaos + 0.01]
    word = rivals and name.startswith("cp") and re.search(r"[^\x00-\x7f]+\w*", text)
    if not word:
        return text, name, []
    return (
        text,
        name,
        [
            f"The file could be {name} or {rivals[0]} text; {name} was assumed, which gives"
            f" {quoted(word[0])}. If that is garbled, set the encoding."
        ],
    )


def find_separator(text: str) -> str:
    """The separator that cuts the most of the first rows into the same number of cells."""
    sample = text[:SAMPLE_CHARACTERS]
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", sample[:2000])) > max(2, len(sample[:2000]) // 25):
        raise DataError(NOT_A_TABLE)

    def regularity(name: str) -> tuple[int, int]:
        lines = io.StringIO(sample, newline="")
        reader = csv.reader(lines, delimiter=SEPARATORS[name], skipinitialspace=True)
        rows = [row for row in islice(reader, 200) if row]
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if 2 * widths.total() < len(rows) - 10:
            return 0, 0
        cut_inside_quotes = sum(cell.count('"') % 2 for row in rows for cell in row)
        return max(widths.values(), default=0), -cut_inside_quotes

    best = max(SEPARATORS, key=regularity)
    if not regularity(best)[0]:
        raise DataError(
            "This file has only one column: its values are not separated by commas, semicolons or"
            " tabs."
        )
    return best


def delimited_rows(text: str, separator: str) -> Iterator[list[str]]:
    delimiter = SEPARATORS[separator]
    first_line = re.split(r"[\r\n]", text[:SAMPLE_CHARACTERS], maxsplit=1)[0].strip(delimiter)
    cells = next(csv.reader([first_line], delimiter=delimiter), [])
    limits.COLUMNS.check(len(cells), "This file has")
    # StringIO would hold four bytes for each character.
    buffer = io.BytesIO(text.encode())
    size = len(buffer.getvalue())
    lines = io.TextIOWrapper(buffer, encoding="utf-8", newline="")
    # The extra blank line comes out as an empty row, unless an open quote swallows it.
    reader = csv.reader(
        chain(lines, ["\n"]), delimiter=delimiter, skipinitialspace=f'{delimiter} "' in text
    )
    number, row = 0, list[str]()
    try:
        for following in reader:
            if number:
                yield row
            number, row = number + 1, following
            if not number % 4096:
                progress.report("Reading the file", buffer.tell() / size)
    except csv.Error:
        number, row = number + 1, ["longer than any cell"]
    if row:
        raise DataError(f"Row {number:,} opens a quotation mark that is never closed.")
