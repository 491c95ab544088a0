"""Functions with which exported scripts read a new file. They are carried as source text.

They use only each other, the constants that `script_scoring` writes, and these imports.
"""

import csv
import gzip
import io
import itertools
import pathlib
import re
import sys
import unicodedata
import zipfile
from typing import Any

import numpy as np
import pandas as pd

from data.reading import numbers
from data.reading.labels import label_key
from data.reading.missing import MISSING, PADDING
from sharing.script_parts import cell_text

NUMBER_PATTERNS = {numbers.DECIMAL_MARKS[mark]: each for mark, each in numbers.PATTERNS.items()}
NUMBER_REWRITES = [(numbers.BEYOND, ""), *numbers.REWRITES]


def ways_to_read(raw: bytes, encodings: Any) -> Any:
    """Each is a separator, or None, and rows of text."""
    raw = gzip.decompress(raw) if raw.startswith(b"\x1f\x8b") else raw
    members = zipfile.ZipFile(io.BytesIO(raw)).namelist() if raw.startswith(b"PK\x03") else []
    if raw.startswith(b"\xd0\xcf") or {"[Content_Types].xml", "mimetype"} & set(members):
        book = pd.read_excel(
            io.BytesIO(raw), None, header=None, dtype=object, na_filter=False, engine="calamine"
        )
        yield from ((None, each.map(cell_text).to_numpy().tolist()) for each in book.values())
    elif members:
        for name in members:
            yield from ways_to_read(zipfile.ZipFile(io.BytesIO(raw)).read(name), encodings)
    elif raw.startswith(b"PAR1") and raw.endswith(b"PAR1"):
        import pyarrow.parquet

        stored = pyarrow.parquet.read_table(io.BytesIO(raw))
        columns = (each.cast("string").fill_null("").to_pylist() for each in stored.columns)
        yield None, [stored.column_names, *zip(*columns, strict=True)]
    else:
        for encoding in ["utf-16"] if raw.startswith((b"\xff\xfe", b"\xfe\xff")) else encodings:
            try:
                text = raw.decode(encoding)
            except UnicodeError:
                continue
            for separator in ",;\t| ":
                lines = io.StringIO(text, newline="")
                spaced = separator == " " or f'{separator} "' in text
                yield separator, csv.reader(lines, delimiter=separator, skipinitialspace=spaced)


def read_new(path: str, names: Any, encodings: Any, unnamed: Any) -> Any:
    """The file as text; its columns for `names`; and its separator.

    `unnamed` has the headers that a file without one may stand for.
    """
    lacking = list(names)
    for separator, lines in ways_to_read(pathlib.Path(path).read_bytes(), encodings):
        rows = (row for row in lines if any(cell.strip() for cell in row))
        head = list(itertools.islice(rows, 50))
        head = [each for each in unnamed if head and len(each) == len(head[0])] + head
        for at, header in enumerate(head):
            places = {label_key(name): place for place, name in enumerate(header)}
            places |= {name: place for place, name in enumerate(header)}
            found = {
                name: next((places[key] for key in keys if key in places), None)
                for name, keys in names.items()
            }
            absent = [name for name, place in found.items() if place is None]
            lacking = min(lacking, absent or lacking, key=len)
            if absent or any(any(row[len(header) :]) for row in head[at:]):
                continue
            body = [row for row in itertools.chain(head[at + 1 :], rows) if row != header]
            new = pd.DataFrame(body, dtype=object).reindex(columns=range(len(header))).fillna("")
            own = {
                name: new[place].map(lambda c: c.strip(PADDING)) for name, place in found.items()
            }
            return new.set_axis(header, axis=1), pd.DataFrame(own, dtype=object), separator
    sys.exit(f"No table in {path} has the columns {lacking}, which the model needs.")


def values_of(cell: str) -> Any:
    """Its value under each decimal mark that makes it a number."""
    bare = unicodedata.normalize("NFKC", cell)
    for pattern, replacement in NUMBER_REWRITES:
        bare = re.sub(pattern, replacement, bare)
    return {
        mark: float(re.sub(rf"[^\deE{mark}-]", "", bare).replace(",", "."))
        for mark, pattern in NUMBER_PATTERNS.items()
        if re.match(pattern, bare) and re.search(r"\d", bare)
    }


def new_numbers(table: Any, marks: Any, codes: Any) -> Any:
    """A column's own cells decide its decimal mark; else the other columns do, or else `marks`."""
    found = {name: table[name].map({c: values_of(c) for c in set(table[name])}) for name in marks}
    votes = {name: [mark for c in found[name] if len(c) == 1 for mark in c] for name in marks}
    everywhere, result = list(itertools.chain(*votes.values())), pd.DataFrame(index=table.index)
    for name, usual in marks.items():
        mark = max((usual, ".", ","), key=(votes[name] or everywhere).count)
        values = np.array([c.get(mark, next(iter(c.values()), np.nan)) for c in found[name]], float)
        values[np.isin(values, codes.get(name, ())) | (abs(values) > 3.4e38)] = np.nan
        if len(blank := table[name][np.isnan(values)]):
            print(f"{name}: no number in {len(blank)} row(s), such as {sorted(set(blank))[-5:]}")
        result[name] = values
    return result


def new_levels(cells: Any, levels: Any) -> Any:
    """Spelt as `levels` says, whatever their case or their way of writing a number."""

    def loosely(cell: str) -> Any:
        return next(iter(values_of(cell).values()), label_key(cell))

    alike = {loosely(cell): level for cell, level in levels.items()}
    exact = dict.fromkeys(MISSING, "") | levels
    spelt = cells.map({c: exact.get(c, alike.get(loosely(c), c)) for c in set(cells)})
    if len(unseen := cells[~spelt.isin(["", *levels.values()])]):
        print(f"{cells.name}: a rare or unseen level in {len(unseen)} row(s), such as", end=" ")
        print(sorted(set(unseen))[:5])
    return spelt
