"""How a sheet shows its values: hidden rows and columns, merged cells, and percentages."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logitlab.reading.grid import Grid, Placement
from logitlab.reading.rows import Block
from logitlab.reading.spellings import matches
from logitlab.text.lists import listed
from logitlab.text.message import Message, say_count


@dataclass(kw_only=True)
class Layout:
    """Rows and columns are counted from 0."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    percent_rows: defaultdict[int, list[range]] = field(default_factory=lambda: defaultdict(list))
    merged: list[Block] = field(default_factory=list)


def shows_percent(number_format: str) -> bool:
    """Whether a number format multiplies by 100, which a quoted or escaped % does not."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^\]]*\]', "", number_format)


def with_percent_signs(grid: Grid, layout: Layout) -> Grid:
    """The grid with 76% wherever the sheet shows that and holds 0.76, as its CSV would have it."""
    columns, rows = dict(grid.columns), grid.placement.rows
    for name, at in grid.placement.columns.items():
        if spans := layout.percent_rows.get(at):
            edges = np.zeros(rows.max() + 2, dtype=int)
            np.add.at(edges, [min(span.start, len(edges) - 1) for span in spans], 1)
            np.add.at(edges, [min(span.stop, len(edges) - 1) for span in spans], -1)
            cells = columns[name].combine_chunks()
            is_number = matches(cells, r"^-?\d+(?:\.\d+)?(?:e[-+]\d+)?$")
            chosen = (edges.cumsum()[rows] > 0) & is_number
            shown = [f"{100 * float(cell):.15g}%" for cell in cells.filter(chosen).to_pylist()]
            cells = pc.replace_with_mask(cells, chosen, pa.array(shown, cells.type))
            columns[name] = pa.chunked_array([cells])
    return replace(grid, columns=columns)


def layout_notes(layout: Layout, placement: Placement) -> Iterator[Message]:
    rows, columns = placement.rows, placement.columns.items()
    starts = np.searchsorted(rows, [span.start for span in layout.hidden_rows])
    stops = np.searchsorted(rows, [span.stop for span in layout.hidden_rows])
    if hidden_rows := int((stops - starts).sum()):
        yield say_count(
            "{count:,} row is hidden or filtered out in the sheet, and was read like the others.",
            "{count:,} rows are hidden or filtered out in the sheet, and were read like the"
            " others.",
            hidden_rows,
        )
    hidden = [name for name, at in columns if any(at in span for span in layout.hidden_columns)]
    if hidden:
        yield say_count(
            "The column {columns} is hidden in the sheet, and was read like the others.",
            "The columns {columns} are hidden in the sheet, and were read like the others.",
            len(hidden),
            columns=listed(hidden),
        )
