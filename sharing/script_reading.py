"""The start of an exported script: from the original file to `table`, which holds text."""

from collections.abc import Iterator

import numpy as np

from analysis.study import Study
from data.reading.grid import Placement
from data.reading.missing import PADDING
from data.reading.numbers import Spellings
from data.reading.origin import Origin
from data.reading.separators import SEPARATORS
from data.table import Table


def reading_lines(study: Study) -> Iterator[str]:
    table = study.table
    names = [name for name in table.columns if name in study.columns_in_use]
    placement = table.placement or Placement(
        np.arange(1, table.rows + 1), {name: i for i, name in enumerate(table.columns)}
    )
    columns = {placement.columns[name]: name for name in names}
    span = range(int(placement.rows[0]), int(placement.rows[-1]) + 1)
    yield "# Read the columns in use as text, by their position."
    yield f"COLUMNS = {columns!r}"
    yield from _opening(table.origin)
    if table.origin.format == "parquet":
        yield from _parquet()
    elif table.origin.format == "workbook":
        yield from _sheet(table.origin, span)
    else:
        yield from _text(table, span)
    if merged := [
        (block.rows[0] - span.start, block.rows[-1] - span.start, block.columns[0])
        for block in placement.merged
        if block.columns[0] in columns
    ]:
        yield f"for first, last, column in {merged}:  # merged cells"
        yield "    table.loc[first:last, column] = table.loc[first, column]"
    if skipped := np.setdiff1d(np.arange(len(span)), placement.rows - span.start).tolist():
        yield f"table = table.drop({skipped})  # empty rows, comments and repeats of the header"
    if table.placement is None:
        yield "# The download put an apostrophe before whatever Excel could take for a formula."
        yield """table = table.apply(lambda cells: cells.str.removeprefix("'"))"""
    padded = (set(Spellings(table.columns[name].text).raw.to_pylist()) for name in names)
    edges = {end for cells in padded for cell in cells for end in _padding_of(cell)}
    stripped = f".apply(lambda cells: cells.str.strip({''.join(sorted(edges))!r}))" if edges else ""
    yield f"table = table.rename(columns=COLUMNS){stripped}"


def _opening(origin: Origin) -> Iterator[str]:
    """The content decides, as it does in the app, whatever the file is called."""
    if origin.gzipped:
        yield "import gzip, io"
        yield "source = io.BytesIO(gzip.open(FILE).read())"
    elif origin.member is not None:
        yield "import io, zipfile"
        yield f"source = io.BytesIO(zipfile.ZipFile(FILE).read({origin.member!r}))"
    else:
        yield "import io, pathlib"
        yield "source = io.BytesIO(pathlib.Path(FILE).read_bytes())"


def _parquet() -> Iterator[str]:
    yield "import pyarrow.parquet"
    yield "columns = pyarrow.parquet.ParquetFile(source).read().columns"
    yield 'cells = {at: columns[at].cast("string").fill_null("").to_pylist() for at in COLUMNS}'
    yield "table = pd.DataFrame(cells)"


def _sheet(origin: Origin, span: range) -> Iterator[str]:
    yield f"sheet = CalamineWorkbook.from_filelike(source).get_sheet_by_name({origin.sheet!r})"
    yield f"cells = sheet.to_python(skip_empty_area=False)[{span.start}:{span.stop}]"
    yield "table = pd.DataFrame(cells, dtype=object)[list(COLUMNS)].map(cell_text)"


def _text(table: Table, span: range) -> Iterator[str]:
    encoding, separator = table.dialect.encoding or "utf-8", table.dialect.separator or "comma"
    if comments := set(table.origin.quoting_comments):
        yield f"lines = enumerate(io.TextIOWrapper(source, {encoding!r}, newline=''))"
        yield f"COMMENTS = {comments}  # their quotation marks open no cell"
        yield r'text = "".join("\n" if at in COMMENTS else line for at, line in lines)'
        yield "source = io.StringIO(text)"
    between = r"\s+" if separator == "space" else SEPARATORS[separator]
    yield "table = pd.read_csv("
    yield (
        f"    source, encoding={encoding!r}, sep={between!r}, header=None, skiprows={span.start},"
        f" nrows={len(span)},"
    )
    yield (
        "    usecols=list(COLUMNS), dtype=str, na_filter=False, skip_blank_lines=False,"
        " skipinitialspace=True,"
    )
    yield ")"


def _padding_of(cell: str) -> str:
    return cell.replace(cell.strip(PADDING), "", 1)
