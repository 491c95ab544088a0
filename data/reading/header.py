"""Finding the header among a file's first rows, whether they came from text or a workbook."""

from dataclasses import dataclass
from statistics import median, mode

from data.reading.evidence import Columns, Evidence, filled_cells, is_units, looks_like_value

LONGEST_PREAMBLE = 50


@dataclass(frozen=True)
class Start:
    """Positions among the rows that are not blank."""

    header: int | None
    first_data: int


@dataclass(frozen=True)
class _UsualRow:
    filled: float
    width: int


def find_start(rows: list[list[str]]) -> Start:
    """A row of names has words where its columns hold numbers, and labels that never recur."""
    rows = [[cell.strip() for cell in row] for row in rows]
    body = rows[min(len(rows) // 3, LONGEST_PREAMBLE) :]
    usual = _UsualRow(filled=median(map(filled_cells, body)), width=mode(map(len, reversed(body))))
    columns = Columns(rows, body)
    candidates = _candidates(rows, columns, usual)
    if not candidates:
        return Start(None, next((i for i, row in enumerate(rows) if not _is_title(row, usual)), 0))

    def rank(index: int) -> tuple[bool, int, int, int]:
        row = rows[index]
        return not is_units(row), len(set(row) - {""}), candidates[index].for_names, index

    header = max(candidates, key=rank)
    following = header + 1
    while following < len(rows) - 1 and _continues_header(rows[following], columns):
        following += 1
    return Start(header, following)


def _candidates(rows: list[list[str]], columns: Columns, usual: _UsualRow) -> dict[int, Evidence]:
    """The rows that could be the header, by position."""
    candidates: dict[int, Evidence] = {}
    data_rows = 0
    for index, row in enumerate(rows[:LONGEST_PREAMBLE]):
        if not _spans_table(row, usual):
            continue
        evidence = columns.evidence(row)
        if evidence.for_names > 0 and (not data_rows or evidence.words_above_numbers):
            candidates[index], data_rows = evidence, 0
        elif evidence == Evidence() and not candidates and not data_rows:
            candidates[index] = evidence  # nothing to go by, and most files have a header
        elif len(row) >= usual.width and (data_rows := data_rows + 1) == 3:
            break
    # A stray word in an early data row does not make it a header.
    first = next((i for i, row in enumerate(rows) if _spans_table(row, usual)), 0)
    return {
        index: evidence
        for index, evidence in candidates.items()
        if index == first or not evidence.known_labels or evidence.words_above_numbers > 1
    }


def _spans_table(row: list[str], usual: _UsualRow) -> bool:
    return 2 * filled_cells(row) > usual.filled or (len(row) >= usual.width and not row[0])


def _is_title(row: list[str], usual: _UsualRow) -> bool:
    sparse = len(row) < usual.width or 2 * filled_cells(row) <= usual.filled
    first = next(cell for cell in row if cell)
    return sparse and first == row[0] and not looks_like_value(first)


def _continues_header(row: list[str], columns: Columns) -> bool:
    if set(row) <= {"", "-"}:  # units, where no column has any
        return True
    evidence = columns.evidence(row)
    if evidence.numbers or evidence.known_labels or not evidence.words_above_numbers:
        return False
    return evidence.words_above_numbers > 1 or is_units(row)
