"""Telling whether neighbouring rows are parts of one header."""

import re
from itertools import zip_longest

from data.reading.evidence import Columns, filled_cells, is_units, looks_like_value
from data.reading.header_names import ANSWER_KINDS, combine, is_import_row, repeats

PERIOD = re.compile(r"(19|20)\d\d([-./]\s?\d\d?)?")


def survey_rows(rows: list[list[str]]) -> range | None:
    """Qualtrics and SurveyMonkey mark the last row of their headers."""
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


def asks(row: list[str]) -> bool:
    return any(len(cell) > 1 and cell.endswith(("?", "？")) for cell in row)


def is_remark(cells: list[str], below: list[str]) -> bool:
    """A sentence that its commas have cut up, or a line such as "Exported:,2024-03-01"."""
    if any(cell.startswith(" ") for cell in cells) and not any(c.startswith(" ") for c in below):
        return True
    texts = [cell.strip() for cell in cells if cell.strip()]
    is_label = bool(texts) and texts[0].endswith(":") and len(texts) <= 2
    return is_label or any(
        looks_like_value(text) and not PERIOD.fullmatch(text) and len(text) > 2 for text in texts
    )


def interlocks(upper: list[str], lower: list[str]) -> bool:
    """As merged cells leave them: each name is merged either down or across."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    gaps = {i for i, (above, below) in enumerate(pairs) if i and below and not above}
    alone = [below for i, (above, below) in enumerate(pairs) if above and i + 1 not in gaps]
    continued = all(lower[gap - 1] for gap in gaps)
    return bool(gaps and alone) and continued and not any(alone) and any(upper[2:])


def heads_groups(upper: list[str], lower: list[list[str]]) -> bool:
    """Whether the names need it, because without it they repeat or are missing."""
    if filled_cells(upper) < 2:
        return False
    own = combine(lower).names
    if repeats(combine([upper, *lower]).names) < repeats(own):
        return True
    pairs = list(zip_longest(upper, own, fillvalue=""))
    stands_in = any(above and below in ("", above) for above, below in pairs)
    return stands_in and any(upper[2:]) and _has_groups(upper, own)


def continues_header(row: list[str], header: list[list[str]], columns: Columns) -> bool:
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
    return words + labels > 1 and wordiness(row) >= 0.5 and (asks(row) or bool(words and labels))


def _has_groups(upper: list[str], lower: list[str]) -> bool:
    """A cell of the upper row stands over several of the lower."""
    pairs = list(zip_longest(upper, lower, fillvalue=""))
    return any(
        below and pairs[left][1] and above in ("", pairs[left][0]) and any(upper[: left + 1])
        for left, (above, below) in enumerate(pairs[1:])
    )
