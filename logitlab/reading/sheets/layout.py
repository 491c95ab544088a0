"""What a sheet shows otherwise than its values say: hidden rows and columns, and percentages."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from logitlab.reading.grid import Placement
from logitlab.reading.rows import Block
from logitlab.text.lists import listed
from logitlab.text.message import Message, say, say_count


@dataclass(kw_only=True)
class Layout:
    """Rows and columns are counted from 0."""

    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)
    percent_rows: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    merged: list[Block] = field(default_factory=list)


def shows_percent(number_format: str) -> bool:
    """A sign in quotation marks, or behind a backslash, is only written after the number."""
    return "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^\]]*\]', "", number_format)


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
    if hidden := [
        name for name, at in columns if any(at in span for span in layout.hidden_columns)
    ]:
        yield say_count(
            "The column {columns} is hidden in the sheet, and was read like the others.",
            "The columns {columns} are hidden in the sheet, and were read like the others.",
            len(hidden),
            columns=listed(hidden),
        )
    percent = {at for at, found in layout.percent_rows.items() if np.isin(found, rows).any()}
    if shares := [name for name, at in columns if at in percent]:
        yield say(
            "{columns}: the sheet shows percentages but holds fractions, so 76% is read as 0.76."
            " Saved as CSV, it would be read as 76.",
            columns=listed(shares),
        )
