"""Finding the header among a file's first rows, whether they came from text or a workbook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median, mode

from logitlab.reading.header_evidence import (
    PERIOD,
    ColumnKinds,
    Evidence,
    filled_cells,
    is_units,
    looks_like_value,
)
from logitlab.reading.header_names import ANSWER_KINDS, combine, is_import_row, repeats
from logitlab.reading.labels import label_key
from logitlab.reading.rows import Block, Row, merged_as_one, used_width

LONGEST_PREAMBLE = 50
MOST_HEADER_ROWS = 6
PLACEHOLDER = re.compile(r"[A-Za-z ]*\d+|[A-Z]|")  # X1, Column2, C


FEW_ROWS = 30  # too few to tell a header from data by how they look


def survey_rows(rows: list[list[str]]) -> range | None:
    """The rows of a Qualtrics or SurveyMonkey header, whose last row has telltale cells."""
    for index, row in enumerate(rows[1:], start=1):
        above = rows[index - 1]
        if is_import_row(row):
            has_questions = index > 1 and 2 * filled_cells(rows[index - 2]) > filled_cells(row)
            return range(index - 2 if has_questions else index - 1, index + 1)
        if above[0] and not row[0] and not looks_like_value(above[0]):
            is_first = all(filled_cells(earlier) < 2 for earlier in rows[: index - 1])
            recurring = {cell for later in rows[index + 1 :] for cell in later}
            if is_first and filled_cells(above) > 1 and (ANSWER_KINDS & set(row)) - recurring:
                return range(index - 1, index + 1)
    return None


def wordiness(row: list[str]) -> float:
    """The share of cells that have several words."""
    return sum(" " in cell for cell in row) / max(1, filled_cells(row))


def has_question(row: list[str]) -> bool:
    return any(len(cell) > 1 and cell.endswith(("?", "？")) for cell in row)


def is_remark(cells: list[str], below: list[str]) -> bool:
    """Whether the row is a sentence cut up by its commas, or such as "Exported:,2024-03-01"."""
    if any(cell.startswith(" ") for cell in cells) and not any(c.startswith(" ") for c in below):
        return True
    texts = [cell.strip() for cell in cells if cell.strip()]
    is_label = bool(texts) and texts[0].endswith(":") and len(texts) <= 2
    return is_label or any(
        looks_like_value(text) and not PERIOD.fullmatch(text) and len(text) > 2 for text in texts
    )


def interlocks(upper: list[str], lower: list[str]) -> bool:
    """Whether two rows are one header in which each name was merged either down or across."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    gaps = {i for i, (above, below) in enumerate(pairs) if i and below and not above}
    alone = [below for i, (above, below) in enumerate(pairs) if above and i + 1 not in gaps]
    continued = all(lower[gap - 1] for gap in gaps)
    return bool(gaps and alone) and continued and not any(alone) and any(upper[2:])


def heads_groups(upper: list[str], lower: list[list[str]]) -> bool:
    """Whether `upper` names groups of columns, whose own names repeat or are missing."""
    if filled_cells(upper) < 2:
        return False
    own = combine(lower).names
    if repeats(combine([upper, *lower]).names) < repeats(own):
        return True
    pairs = list(zip_longest(upper, own, fillvalue=""))
    stands_in = any(above and below in ("", above) for above, below in pairs)
    return stands_in and any(upper[2:]) and _has_groups(upper, own)


def continues_header(row: list[str], header: list[list[str]], columns: ColumnKinds) -> bool:
    if not "".join(row).strip("-=_"):  # a rule, or units where no column has any
        return True
    names = combine(header).names
    if filled_cells(row) == 1 and row[0] and not names[0] and len(header) > 1:
        return not looks_like_value(row[0])  # pandas names its index in a row of its own
    own = ["" if cell == above else cell for cell, above in zip(row, header[-1], strict=False)]
    evidence = columns.evidence(own)
    if evidence.known_labels:
        return False
    has_groups = _has_groups(header[-1], row) and (len(header) == 1 or repeats(names) > 0)
    if evidence.numbers:
        periods = [cell for cell in own if PERIOD.fullmatch(cell)]
        return has_groups and len(periods) == evidence.numbers > 1
    words, labels = evidence.words_above_numbers, evidence.new_labels
    if words > 1 or (words and is_units(row)) or (has_groups and words + labels > 1):
        return True
    return (
        words + labels > 1
        and wordiness(row) >= 0.5
        and (has_question(row) or bool(words and labels))
    )


def _has_groups(upper: list[str], lower: list[str]) -> bool:
    """Whether a cell of the upper row stands over several of the lower."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    return any(
        below and pairs[left][1] and above in ("", pairs[left][0]) and any(upper[: left + 1])
        for left, (above, below) in enumerate(pairs[1:])
    )


@dataclass(frozen=True)
class Start:
    """Where the header and the data begin, counted among the rows that are not blank."""

    header: int | None
    first_data: int


@dataclass(frozen=True)
class _UsualRow:
    filled: float
    width: int


def find_start(
    head: list[Row], merged: Sequence[Block] = (), *, cut_at_spaces: bool = False
) -> Start:
    """Finds the header: the row with words above numbers, and with labels that never recur."""
    rows = [[cell.strip() for cell in row.cells] for row in head]
    if survey := survey_rows(rows[:LONGEST_PREAMBLE]):
        return Start(survey.start, survey.stop)
    body = rows[min(len(rows) // 3, LONGEST_PREAMBLE) :]
    usual = _UsualRow(filled=median(map(filled_cells, body)), width=mode(map(len, reversed(body))))
    columns = ColumnKinds(rows, body)
    found = _interlocking_rows(head, rows, columns, merged) or _named_rows(
        head, rows, columns, usual
    )
    if not found:
        return Start(None, next((i for i, row in enumerate(rows) if not _is_title(row, usual)), 0))
    top, following = found.start, found.stop
    if cut_at_spaces and _is_cut_up_title(rows[top:], columns):
        top, following = top + 1, top + 2
    last = min(len(rows) - 1, top + MOST_HEADER_ROWS)
    while following < last and continues_header(rows[following], rows[top:following], columns):
        following += 1
    return Start(top, following)


def _interlocking_rows(
    head: list[Row], rows: list[list[str]], columns: ColumnKinds, merged: Sequence[Block]
) -> range | None:
    """The two rows of a header of merged cells, neither of which may look like names alone."""
    for top, row in enumerate(rows[: min(len(rows) - 2, LONGEST_PREAMBLE)]):
        is_joined = interlocks(row, rows[top + 1]) or merged_as_one(
            head[top], head[top + 1], merged
        )
        if is_joined and _belongs_to_next(head, top):
            upper, lower = columns.evidence(row), columns.evidence(rows[top + 1])
            is_data = upper.known_labels or (lower.known_labels and lower.numbers)
            return None if is_data else range(top, top + 2)
        if filled_cells(row) > 2 or (filled_cells(row) == 2 and _belongs_to_next(head, top)):
            break
    return None


def _named_rows(
    head: list[Row], rows: list[list[str]], columns: ColumnKinds, usual: _UsualRow
) -> range | None:
    """The best row of names, with any rows above it that gather its columns into groups."""
    candidates = _candidates(rows, columns, usual)
    fitting = {i: each for i, each in candidates.items() if used_width(rows[i]) <= usual.width}
    candidates = fitting or candidates
    if not candidates:
        return None

    def rank(index: int) -> tuple[bool, int, int, int]:
        row = rows[index]
        return not is_units(row), len(set(row) - {""}), candidates[index].for_names, index

    best = top = max(candidates, key=rank)
    while top - 1 in candidates and _belongs_to_next(head, top - 1):
        if not _names_as_well(rows[top - 1], rows[top], columns):
            break
        top -= 1
    # Above two columns, several lines of "key,value" look just as good as the names.
    names = best if usual.width == 2 and best - top > 1 else top
    top = names
    while top and _belongs_to_next(head, top - 1):
        if not heads_groups(rows[top - 1], rows[top : names + 1]):
            break
        top -= 1
    return range(top, names + 1)


def _is_cut_up_title(rows: list[list[str]], columns: ColumnKinds) -> bool:
    """Whether the first row is a title that has as many words as the table has columns."""
    if len(rows) < 3 or is_units(rows[1]) or wordiness(rows[1]):
        return False
    has_words = any(re.search(r"\w", cell) for cell in rows[1])
    return has_words and continues_header(rows[1], rows[:1], columns)


def _belongs_to_next(head: list[Row], index: int) -> bool:
    """Whether the row stands directly above the next, and is no remark."""
    row, below = head[index : index + 2]
    return below.number == row.number + 1 and not is_remark(row.cells, below.cells)


def _names_as_well(upper: list[str], lower: list[str], columns: ColumnKinds) -> bool:
    """Whether `upper` holds the names, so that `lower` holds questions or unusual data."""
    names = [cell for cell in upper if cell]
    unnamed = [i for i, cell in enumerate(lower) if i and cell and not any(upper[i : i + 1])]
    if unnamed or len(set(names)) < len(names) or is_units(upper):
        return False
    if 2 * sum(bool(PLACEHOLDER.fullmatch(cell)) for cell in upper) > len(upper):
        return wordiness(lower) >= 0.5 or has_question(lower)
    describes_lower = wordiness(upper) >= wordiness(lower) + 0.5
    return not (describes_lower and continues_header(lower, [upper], columns))


def _candidates(
    rows: list[list[str]], columns: ColumnKinds, usual: _UsualRow
) -> dict[int, Evidence]:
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
        elif len(row) >= usual.width:
            data_rows += 1
            if data_rows == 3 or (index - 1 in candidates and _is_surely_data(evidence, usual)):
                break
    # A stray word in an early data row does not make it a header.
    first = next((i for i, row in enumerate(rows) if _spans_table(row, usual)), 0)
    return {
        index: evidence
        for index, evidence in candidates.items()
        if index == first or not evidence.known_labels or evidence.words_above_numbers > 1
    }


def _is_surely_data(evidence: Evidence, usual: _UsualRow) -> bool:
    """Whether enough cells fit their columns to rule out a remark such as "Version,3"."""
    ordinary = evidence.numbers + evidence.known_labels
    return not evidence.words_above_numbers and ordinary >= max(2, usual.filled / 2)


def _spans_table(row: list[str], usual: _UsualRow) -> bool:
    return 2 * filled_cells(row) > usual.filled or (len(row) >= usual.width and not row[0])


def _is_title(row: list[str], usual: _UsualRow) -> bool:
    sparse = len(row) < usual.width or 2 * filled_cells(row) <= usual.filled
    first = next((cell for cell in row if cell), "")
    return sparse and first == row[0] and not looks_like_value(first)


@dataclass(frozen=True, kw_only=True)
class ExpectedHeader:
    """The column names that a model needs, by which the header of a new file is found."""

    names: tuple[str, ...]
    header_rows: int  # of the file that they are known from; 0 if it had no header


def expected_start(head: list[Row], found: Start, expected: ExpectedHeader) -> Start:
    """The start at the row that has the expected names, however much it looks like data."""
    keys = set(map(label_key, expected.names))
    named = [len(keys & set(map(label_key, row.cells))) for row in head[:LONGEST_PREAMBLE]]
    is_short, best = len(head) <= FEW_ROWS, named.index(max(named))
    if not named[best]:
        return Start(None, 0) if is_short and not expected.header_rows else found
    is_found = found.header is not None and found.header <= best < found.first_data
    if is_found and (expected.header_rows > 1 or not is_short):
        return found
    return Start(best, best + 1)
