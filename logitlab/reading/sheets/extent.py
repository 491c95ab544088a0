"""Refusing a sheet that reaches too far: it loads as a full rectangle, however empty."""

from collections.abc import Mapping
from dataclasses import dataclass

from logitlab.errors import DataError
from logitlab.limits import jobs, sizes
from logitlab.text.lists import quoted
from logitlab.text.message import say

CSV_BYTES_PER_CELL = 8  # to hold a sheet to the limit on a file's size
LOADED_BYTES_PER_CELL = 64  # in calamine, which also keeps a rectangle of formulas
READ_BYTES_PER_CELL = 150  # in calamine, as a Python object, and as text
MOST_SPARSE_CELLS, CELLS_PER_FILLED = 2e6, 100


@dataclass(frozen=True)
class Extent:
    """The size of a sheet, from A1 to the farthest cells that hold something."""

    rows: int
    columns: int
    filled: int
    repeated_text: int = 0  # a file stores a text once, and reading copies it into every cell

    @property
    def cells(self) -> int:
        return self.rows * self.columns


def check_sheet(name: str, extent: Extent) -> None:
    """Refuses a sheet that is too large to read."""
    _check_for_strays(name, extent)
    sheet = quoted(name)
    sizes.ROWS.check(
        extent.rows - 1,
        lambda limit: say(
            "The sheet {sheet} reaches beyond the limit of {limit:,} rows.",
            sheet=sheet,
            limit=limit,
        ),
    )
    sizes.COLUMNS.check(
        extent.columns,
        lambda limit: say(
            "The sheet {sheet} reaches beyond the limit of {limit:,} columns.",
            sheet=sheet,
            limit=limit,
        ),
    )
    sizes.MEGABYTES.check(
        CSV_BYTES_PER_CELL * extent.cells / 1e6,
        lambda limit: say(
            "With its empty cells, the sheet {sheet} would be more than the limit of {limit:,} MB.",
            sheet=sheet,
            limit=limit,
        ),
    )
    sizes.check_spelt_out(extent.repeated_text)
    jobs.claim_memory_up_to(READ_BYTES_PER_CELL * extent.cells + 4 * extent.repeated_text)


def check_all_sheets(extents: Mapping[str, Extent]) -> None:
    """Refuses an .xls or .ods whose sheets, which calamine loads all at once, are too large."""
    for name, extent in extents.items():
        _check_for_strays(name, extent)
    cells = sum(each.cells for each in extents.values())
    text = sum(each.repeated_text for each in extents.values())
    sizes.MEGABYTES.check(
        CSV_BYTES_PER_CELL * cells / 1e6,
        lambda limit: say(
            "With their empty cells, this workbook's sheets would be more than the limit of"
            " {limit:,} MB; save it as .xlsx or CSV.",
            limit=limit,
        ),
    )
    sizes.check_spelt_out(text)
    jobs.claim_memory_up_to(LOADED_BYTES_PER_CELL * cells + 2 * text)


def _check_for_strays(name: str, extent: Extent) -> None:
    most = min(MOST_SPARSE_CELLS, sizes.MEGABYTES.value * 1e6 / CSV_BYTES_PER_CELL)
    if extent.cells > max(most, CELLS_PER_FILLED * extent.filled):
        raise DataError(
            say(
                "The sheet {sheet} is nearly empty, but reaches to row {row:,} and column {column};"
                " delete the stray cells there, or copy the table into a new workbook.",
                sheet=quoted(name),
                row=extent.rows,
                column=_letters(extent.columns),
            )
        )


def _letters(column: int) -> str:
    """A column's name in a spreadsheet: A for 1, and AA for 27."""
    before, last = divmod(column - 1, 26)
    return (_letters(before) if before else "") + chr(ord("A") + last)
