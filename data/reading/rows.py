"""A file's rows, before it is known which of them are data."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

from core.progress import pulsing
from data.reading.missing import PADDING
from text.lists import listed
from text.message import Message, say

EMPTY_FILE = say("This file is empty.")


class Row(NamedTuple):
    number: int  # from 1, as a spreadsheet shows it
    cells: list[str]


@dataclass(frozen=True)
class Stretch:
    """Consecutive rows of the same width, which never became Python strings."""

    first_number: int
    table: pa.Table


def numbered(rows: Iterable[list[str] | pa.Table], start: int = 1) -> Iterator[Row | Stretch]:
    number = start
    for item in rows:
        if isinstance(item, list):
            yield Row(number, item)
            number += 1
        else:
            yield Stretch(number, item)
            number += len(item)


def is_blank(cells: list[str]) -> bool:
    return not "".join(cells).strip(PADDING)


def used_width(cells: list[str]) -> int:
    return next((i + 1 for i in reversed(range(len(cells))) if cells[i].strip(PADDING)), 0)


def quoted_rows(rows: Sequence[Row]) -> Message:
    return listed(
        (" ".join(filter(None, map(str.strip, row.cells))) for row in pulsing(rows)), most=3
    )
