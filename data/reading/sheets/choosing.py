"""Which sheet is the data, and not a cover, a codebook or a summary."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from data.reading.evidence import filled_cells, looks_like_value

SAMPLE_ROWS = 200
ABOUT_THE_DATA = re.compile(
    r"(?i)cover.*|read ?me|about.*|info(rmation)?|notes?|contents|index|instructions?|meta ?data"
    r"|code ?book|(data )?dictionary|legend|variables|summary"
    r"|표지|목차|안내|설명|요약|코드북|메타정보"
)


@dataclass(frozen=True, kw_only=True)
class Glance:
    """What a sheet's first rows say of it."""

    cells: int  # those that share their row with another
    rows: int = 0
    is_prose: bool = False


def glance_at(rows: list[list[str]]) -> Glance:
    rows = [row for row in rows if filled_cells(row) > 1]
    cells = sum(map(filled_cells, rows))
    words = {cell for row in rows[1:] for cell in row if cell and not looks_like_value(cell)}
    is_wordy = bool(rows) and 2 * len(words) >= cells - filled_cells(rows[0])
    has_measurements = cells > 2 * len(rows) and any(map(_is_measured, zip(*rows[1:], strict=True)))
    return Glance(cells=cells, rows=len(rows), is_prose=is_wordy and not has_measurements)


def _is_measured(column: tuple[str, ...]) -> bool:
    """Numbers, other than the 1, 2, 3 of a list."""
    values = [cell for cell in column if looks_like_value(cell)]
    counting = [str(place) for place in range(1, len(values) + 1)]
    return 2 * len(values) > len(column) and values != counting


def data_sheet(names: Sequence[str], look: Callable[[str], Glance]) -> str:
    """The first that holds a table and is not dwarfed by another; failing that, the fullest."""
    seen: dict[str, Glance] = {}
    names = sorted(names, key=lambda name: bool(ABOUT_THE_DATA.fullmatch(name.strip())))
    for name in names:
        seen[name] = glance = look(name)
        if glance.rows >= 30 and not glance.is_prose:
            break
    most = max(glance.cells for glance in seen.values())
    for name, glance in seen.items():
        is_large = glance.rows >= 30 or (glance.rows >= 10 and 4 * glance.cells >= most)
        if is_large and not glance.is_prose:
            return name
    tables = [name for name, glance in seen.items() if glance.rows >= 5 and not glance.is_prose]
    return max(tables or seen, key=lambda name: seen[name].cells)
