"""The start of an exported script: from the original file to `table`, which holds text."""

from collections.abc import Iterator

import numpy as np

from analysis.study import Study
from data.reading.missing import PADDING
from data.reading.numbers import Spellings
from data.reading.separators import SEPARATORS


def reading_lines(study: Study) -> Iterator[str]:
    table, dialect = study.table, study.table.dialect
    names = [name for name in table.columns if name in study.columns_in_use]
    places = (
        table.placement.columns
        if table.placement
        else {name: i for i, name in enumerate(table.columns)}
    )
    rows = table.placement.rows if table.placement else np.arange(1, table.rows + 1)
    first, count = int(rows[0]), int(rows[-1] - rows[0]) + 1
    yield "# Read the columns in use as text, by their position."
    yield f"COLUMNS = { ({places[name]: name for name in names})!r}"
    if dialect.sheet is not None:
        yield f"sheet = CalamineWorkbook.from_path(FILE).get_sheet_by_name({dialect.sheet!r})"
        yield f"cells = sheet.to_python(skip_empty_area=False)[{first}:{first + count}]"
        yield "table = pd.DataFrame(cells, dtype=object)[list(COLUMNS)].map(cell_text)"
    else:
        yield "table = pd.read_csv("
        yield (
            f"    FILE, encoding={dialect.encoding or 'utf-8'!r},"
            f" sep={SEPARATORS[dialect.separator or 'comma']!r}, header=None, skiprows={first},"
            f" nrows={count},"
        )
        yield (
            "    usecols=list(COLUMNS), dtype=str, na_filter=False, skip_blank_lines=False,"
            " skipinitialspace=True,"
        )
        yield ")"
    if skipped := np.setdiff1d(np.arange(count), rows - first).tolist():
        yield f"table = table.drop({skipped})  # empty rows and repeats of the header"
    if table.placement is None:
        yield "# The download put an apostrophe before whatever Excel could take for a formula."
        yield """table = table.apply(lambda cells: cells.str.removeprefix("'"))"""
    padded = (set(Spellings(table.columns[name].text).raw.to_pylist()) for name in names)
    edges = {end for cells in padded for cell in cells for end in _padding_of(cell)}
    stripped = f".apply(lambda cells: cells.str.strip({''.join(sorted(edges))!r}))" if edges else ""
    yield f"table = table.rename(columns=COLUMNS){stripped}"


def _padding_of(cell: str) -> str:
    return cell.replace(cell.strip(PADDING), "", 1)
