"""A file's rows, before it is known which of them are data."""

from data.reading.missing import PADDING
from text.lists import listed

Row = tuple[int, list[str]]  # numbered from 1, as a spreadsheet shows it


def is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip(PADDING)


def used_width(cells: list[str]) -> int:
    return next((i + 1 for i in reversed(range(len(cells))) if cells[i].strip(PADDING)), 0)


def quoted_rows(rows: list[Row]) -> str:
    return listed((" ".join(filter(None, map(str.strip, cells))) for _, cells in rows), most=3)
