"""Reading a file whose columns are known beforehand, as those of new rows for a model are."""

from dataclasses import dataclass

from data.reading.header import LONGEST_PREAMBLE, Start
from data.reading.labels import label_key
from data.reading.rows import Row

FEW_ROWS = 30  # too few to tell a header from data by how they look


@dataclass(frozen=True, kw_only=True)
class Awaited:
    names: tuple[str, ...]
    header_rows: int  # of the file that they are known from; 0 if it had no header


def awaited_start(head: list[Row], found: Start, awaited: Awaited) -> Start:
    """The header is the row with the names, however much it looks like data."""
    keys = set(map(label_key, awaited.names))
    named = [len(keys & set(map(label_key, row.cells))) for row in head[:LONGEST_PREAMBLE]]
    is_short, best = len(head) <= FEW_ROWS, named.index(max(named))
    if not named[best]:
        return Start(None, 0) if is_short and not awaited.header_rows else found
    is_found = found.header is not None and found.header <= best < found.first_data
    if is_found and (awaited.header_rows > 1 or not is_short):
        return found
    return Start(best, best + 1)
