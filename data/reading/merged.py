"""A sheet's merged cells, whose value is stored in their first cell alone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from data import limits
from data.reading.rows import Row, Stretch, is_blank


@dataclass(frozen=True)
class Block:
    """A rectangle of cells, counted from 0."""

    rows: range
    columns: range


def merged_as_one(upper: Row, lower: Row, merged: Sequence[Block]) -> bool:
    """One name is merged down through both rows, and another stands over several of the lower."""
    blocks = [block for block in merged if block.rows[0] == upper.number - 1]
    below = (lower.cells[block.columns.start : block.columns.stop] for block in blocks)
    has_group = any(sum(map(bool, cells)) > 1 for cells in below)
    return has_group and any(lower.number - 1 in block.rows for block in blocks)


def merged_across(header: list[Row], merged: Sequence[Block]) -> list[list[str]] | None:
    """The header with each merged value over all of its columns, if it has any such."""
    cells = {row.number - 1: list(row.cells) for row in header}
    across = [block for block in merged if block.rows[0] in cells and len(block.columns) > 1]
    for block in across:
        row = cells[block.rows[0]]
        for column in range(block.columns[0], min(block.columns.stop, len(row))):
            row[column] = row[block.columns[0]]
    return list(cells.values()) if across else None


def filled_down(rows: Iterable[Row | Stretch], merged: Sequence[Block]) -> Iterator[Row | Stretch]:
    """A row with nothing of its own stays empty."""
    starting = defaultdict(list)
    for block in merged:
        starting[block.rows[0]].append(block)
    carried: dict[int, tuple[range, str]] = {}
    copied = 0
    for row in rows:
        if isinstance(row, Row) and not is_blank(row.cells):
            for column, (covered, value) in carried.items():
                if row.number - 1 in covered:
                    row.cells[column] = value
                    copied += len(value)
                    limits.check_spelt_out(copied)
            for block in starting.get(row.number - 1, ()):
                if (column := block.columns[0]) < len(row.cells):
                    carried[column] = block.rows, row.cells[column]
        yield row
