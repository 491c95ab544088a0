"""One column: what kind it is, and whether it should be a feature by default."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Floats
from data.reading.dates import holds_dates
from data.reading.labels import Labels, read_labels
from data.reading.missing import MISSING, MISSING_AMONG_NUMBERS
from data.reading.numbers import Numbers, Spellings

Kind = Literal["number", "category", "date", "text"]

ID_NAME = re.compile(
    r"(?:^|[\W_])(?i:id|uuid|guid)$|[a-z](?:ID|Id)$|^(?i:id)[\W_]|(?:아이디|학번|사번)$"
    r"|^(?i:(?:user|customer|client|patient|passenger|order|row|student|member)id)$"
)
# These also end the names of real measurements, so the values have to be unique as well.
COUNTER_NAME = re.compile(
    r"(?:^|[\W_])(?i:no|nr|num|number|key|code|seq|serial)\.?$|[a-z](?:No|Number|Key|Code)$"
    r"|^(?i:index|idx|row|#|unnamed: 0)$|(?:번호|순번|연번|코드)$"
)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    text: pa.ChunkedArray
    mark: str  # the decimal mark in force for this column
    lenient: bool  # whether a cell may be read with the other mark
    kind: Kind
    distinct: int
    missing: int
    left_out: str | None  # why it is not a feature by default
    _numbers: Numbers | None

    @cached_property
    def numbers(self) -> Numbers:
        return self._numbers or Spellings(self.text).read(self.mark, lenient=self.lenient)

    @cached_property
    def labels(self) -> Labels:
        return read_labels(Spellings(self.text), self.mark)


def typed_column(
    name: str, text: pa.ChunkedArray, spellings: Spellings, mark: str, *, forced: bool
) -> Column:
    """`mark` is the file's decimal mark; unless forced, a column's own cells may outvote it."""
    votes = spellings.votes()
    if not forced and max(votes.values()) > votes[mark]:
        mark = max(votes, key=votes.__getitem__)
    numbers = spellings.read(mark, lenient=not forced)
    present = ~spellings.among(MISSING)
    rows, distinct = int(spellings.counts[present].sum()), int(present.sum())

    def column(kind: Kind, left_out: str | None) -> Column:
        is_number = kind == "number"
        missing = int(np.isnan(numbers.values).sum()) if is_number else len(text) - rows
        kept = numbers if is_number else None
        return Column(name, text, mark, not forced, kind, distinct, missing, left_out, kept)

    if not rows:
        return column("text", "it is empty")
    written = ~spellings.among(MISSING_AMONG_NUMBERS)
    if written.any() and holds_dates(name, spellings, written):
        return column("date", "it holds dates or times")
    if _mostly_numbers(numbers, distinct):
        return column("number", _why_not_number(name, numbers.values))
    if (
        (distinct > 20 and 2 * distinct > rows)
        or distinct == rows > 4
        or _is_prose(spellings, distinct)
    ):
        spaces = pc.mean(pc.count_substring(spellings.cells, " ")).as_py()
        return column(
            "text",
            (
                "it is free text"
                if spaces >= 2
                else "its values are nearly all different, like identifiers"
            ),
        )
    if rows == len(text) and distinct < 10 and len(read_labels(spellings, mark).names) == 1:
        return column("category", "it has the same value in every row")
    named_id = ID_NAME.search(name) and distinct > 20
    return column("category", "its name marks it as an identifier" if named_id else None)


def _mostly_numbers(numbers: Numbers, distinct: int) -> bool:
    """1, 2, 3 and "4+" are better kept as labels; 300 ages and "unknown" are numbers."""
    rows = numbers.parsed + numbers.word_rows
    if not numbers.word_rows:
        return numbers.parsed > 0
    if distinct - numbers.distinct_words > 10:
        return numbers.parsed > numbers.word_rows and numbers.distinct_words <= max(10, 0.1 * rows)
    return numbers.word_rows <= max(1, 0.01 * rows) and numbers.parsed >= 3 * numbers.word_rows


def _is_prose(spellings: Spellings, distinct: int) -> bool:
    return distinct > 50 and pc.mean(pc.count_substring(spellings.cells, " ")).as_py() >= 5


def _why_not_number(name: str, values: Floats) -> str | None:
    present = values[~np.isnan(values)]
    if not len(present):
        return "it is empty"
    if present.min() == present.max():
        return "it has the same value in every row" + (
            " that is not blank" if len(present) < len(values) else ""
        )
    if (present != np.round(present)).any():
        return None
    distinct = len(np.unique(present))
    unique = distinct >= 0.98 * len(present)
    if ID_NAME.search(name) and (distinct > 20 or 2 * distinct > len(present)):
        return "its name marks it as an identifier"
    if COUNTER_NAME.search(name) and unique:
        return "its name marks it as an identifier"
    steps = np.diff(present)
    consecutive = np.ptp(present) < 1.1 * distinct
    ordered = len(present) >= 30 and max((steps > 0).mean(), (steps < 0).mean()) >= 0.98
    if unique and len(present) >= 12 and (consecutive or ordered):
        return "it is a running count, like a row number"
    return None
