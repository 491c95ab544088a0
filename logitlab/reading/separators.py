"""What stands between the cells of a line."""

import csv
import re
from collections import Counter
from itertools import islice

from logitlab.errors import DataError
from logitlab.text.message import say

# In order of preference: decimal commas can make a semicolon file look comma-separated too.
MARKS = {"tab": "\t", "semicolon": ";", "comma": ",", "pipe": "|"}
SEPARATORS = MARKS | {"space": " "}
SAMPLE_ROWS = 200
QUOTED = r'"[^"]*"'
NUMBER = r"[-+]?[\d.,]*\d[\d.]*"

csv.field_size_limit(2**24)


def cells_of(line: str, separator: str) -> list[str]:
    text = single_spaced(line) if separator == "space" else line
    return next(csv.reader([text[: 2**20]], delimiter=SEPARATORS[separator]), [])


def single_spaced(line: str) -> str:
    """With one space for each run of spaces and tabs that is outside quotation marks."""
    spaced = re.sub(rf"({QUOTED})|[ \t]+", lambda found: found[1] or " ", line)
    return spaced.strip(" \r\n") + "\n"


def find_separator(lines: list[str]) -> str:
    """The separator that cuts the most of the first rows into the same number of cells."""
    regularity = {name: _regularity(lines, mark) for name, mark in MARKS.items()}
    best = max(regularity, key=regularity.__getitem__)
    regular_rows, _ = regularity[best]
    if _is_spaced([line for line in lines if line.strip()], best, regular_rows):
        return "space"
    if not regular_rows:
        raise DataError(
            say(
                "This file has only one column: its values are not separated by commas, semicolons,"
                " tabs or the same number of spaces in every row."
            )
        )
    return best


def _regularity(lines: list[str], mark: str) -> tuple[int, int]:
    reader = csv.reader(lines, delimiter=mark, skipinitialspace=True)
    rows = [row for row in islice(reader, SAMPLE_ROWS) if row]
    widths = Counter(len(row) for row in rows if len(row) > 1)
    if 2 * widths.total() < len(rows) - 10:
        return 0, 0
    cut_inside_quotes = sum(cell.count('"') % 2 for row in rows for cell in row)
    return max(widths.values(), default=0), -cut_inside_quotes


def _is_spaced(lines: list[str], rival: str, rival_rows: int) -> bool:
    """Spaces also stand inside cells, so they separate only where the rival cannot be meant."""
    rows = [re.sub(QUOTED, "q", line).split() for line in lines]
    if not rows:
        return False
    width, regular = Counter(map(len, rows)).most_common(1)[0]
    regular += len(rows[0]) == width - 1  # the header above R's row names
    is_one_column = width < 2 or (width == 2 and len(rows[0]) < 2)
    if is_one_column or regular < max(0.6 * len(rows), 0.9 * len(rows) - 30, rival_rows):
        return False
    if 2 * rival_rows < regular:
        return True
    if rival == "tab":
        lined_up = rf"(?:^|\s){NUMBER}(?: {{2,}}\S|(?: +{NUMBER}){{3}}\s)"
        lined_up_rows = sum(bool(re.search(lined_up, line)) for line in lines)
        return regular > rival_rows + 2 or 2 * lined_up_rows > len(lines)
    # Only as a decimal mark, or between thousands, can the rival be part of a cell.
    cells = [cell for row in rows if len(row) == width for cell in row if MARKS[rival] in cell]
    return all(re.fullmatch(r"[-+]?(\d[\d.]*,\d+|\d{1,3}(,\d{3})+(\.\d+)?)", c) for c in cells)
