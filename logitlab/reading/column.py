"""One column: what kind it is, and whether it should be a feature by default."""

import re
from dataclasses import dataclass, replace
from enum import Enum
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from core.arrays import Floats, Ints
from logitlab.reading.amounts import Numbers, read_numbers
from logitlab.reading.codes import codes_note
from logitlab.reading.date_detection import looks_like_dates
from logitlab.reading.days import Dates, read_dates
from logitlab.reading.labels import Labels, is_yes_or_no, read_labels
from logitlab.reading.missing import MISSING
from logitlab.reading.spellings import Spellings
from logitlab.reading.suffixes import FEW_VALUES
from logitlab.text.lists import quoted
from logitlab.text.message import NOTHING, Message, say, sentences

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
# Surveys' names for sampling weights. A plain "weight" is one only if its mean is 1.
WEIGHTS_NAME = re.compile(
    r"(?i)(?:.*[\W_])?(?:survey|svy|sampl(?:e|ing)|samp|design|pop(?:ulation)?|post.?strat\w*|raking"
    r"|analysis|person|per|hh|household|p|d|an|psp|fnl|llcp)[\W_]?(?:weights?|wgh?t|wt)\d*"
    r"|finalwg?t|wt(?:mec|int|ss)\w*|wt_(?:itv|itvex|tot|ntr|hs)|ipt?w|.*가중[치값].*"
)
ANY_WEIGHT_NAME = re.compile(r"(?i)weight|(?:^|[\W_])(?:wgt|wt|w)(?:$|[\W_\d])")


class LeftOut(Enum):
    """Why a column is no feature by default. Each value is a sentence to follow its name."""

    EMPTY = say("It is empty.")
    DATES = say("It holds dates or times.")
    DATE_PART = say("It is taken from a date.")
    FREE_TEXT = say("It is free text.")
    ALL_DIFFERENT = say("Its values are nearly all different, like identifiers.")
    MIXED_UNITS = say("Its numbers are in different units; write them all in one.")
    CONSTANT = say("It has the same value in every row.")
    CONSTANT_OR_BLANK = say("It has the same value in every row where it is not missing.")
    IDENTIFIER_NAME = say("Its name marks it as an identifier.")
    RUNNING_COUNT = say("It is a running count, like a row number.")
    WEIGHTS = say("It holds sampling weights, which describe the survey and not the case.")
    GROUPS = say("It says which rows belong together.")
    RESTATES_TARGET = say("It restates the outcome.")
    ONE_CLASS_ONLY = say(
        "It is filled in for one class only, so it gives the outcome away (leakage)."
    )


def words_of(name: str) -> str:
    """A column name's words, in lower case and one space apart: "is active" for isActive."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def left_out_note(column: "Column", reason: LeftOut) -> Message:
    left_out = say("{column} is left out.", column=quoted(column.name))
    return sentences(left_out, reason.value, column.mixed_units)


def used_anyway_note(name: str, reason: LeftOut) -> Message:
    used = say(
        "{column} is used as a predictor, though it would usually be left out.", column=quoted(name)
    )
    return sentences(used, reason.value)


@dataclass(frozen=True, eq=False, kw_only=True)
class Column:
    name: str
    text: pa.ChunkedArray
    mark: str  # the decimal mark in force for this column
    lenient: bool  # whether a cell may be read with the other mark
    kind: Kind
    distinct: int
    missing: int
    left_out: LeftOut | None  # why it is not a feature by default
    _numbers: Numbers | None
    mixed_units: Message = NOTHING  # lists the units, if they keep it from being a number
    date_order: str | None = None  # for dates that fit several orders, as 01/02/2024 does
    factor: float | None = None  # what the user says turns a new file's numbers into the model's
    description: str = ""  # from the header's lower rows: a survey's question, or a unit

    @cached_property
    def numbers(self) -> Numbers:
        return self._numbers or read_numbers(
            self.name, Spellings(self.text), self.mark, lenient=self.lenient
        )

    @cached_property
    def dates(self) -> Dates:
        return read_dates(self.name, Spellings(self.text), self.date_order)

    @property
    def codes(self) -> Ints:
        """A code for each row's value, numbered in order of first appearance; −1 for a blank.

        Unlike `labels`, it is quick for a million different values.
        """
        if self.kind == "number":
            return np.asarray(pd.factorize(self.numbers.values)[0])
        spellings = Spellings(self.text)
        folded = pc.utf8_lower(spellings.cells).to_pandas().mask(spellings.among(MISSING))
        return np.asarray(pd.factorize(folded)[0][spellings.index])

    @cached_property
    def labels(self) -> Labels:
        spellings = Spellings(self.text)
        labels = read_labels(self.name, spellings, self.mark)
        note = codes_note(self.name, spellings, self.mark)
        if self.mixed_units:
            mixes = say(
                "{column} mixes units, so it is read as categories.", column=quoted(self.name)
            )
            note = sentences(mixes, self.mixed_units)
        return replace(labels, notes=(note, *labels.notes)) if note else labels

    def with_text(self, text: pa.ChunkedArray) -> "Column":
        """Other cells, read under this column's name and decimal mark."""
        return typed_column(self.name, text, Spellings(text), self.mark, forced=not self.lenient)


def typed_column(
    name: str, text: pa.ChunkedArray, spellings: Spellings, mark: str, *, forced: bool
) -> Column:
    """The cells as a Column, with its kind worked out.

    `mark` is the file's decimal mark. Unless it is forced, the column's own cells may overrule it.
    """
    holds_codes = bool(codes_note(name, spellings, mark))
    if not forced and not holds_codes:
        mark = spellings.likelier_mark(mark)
    numbers = read_numbers(name, spellings, mark, lenient=not forced)
    present = ~spellings.among(MISSING)
    rows, distinct = spellings.rows_with(present), int(present.sum())

    def column(kind: Kind, left_out: LeftOut | None) -> Column:
        is_number = kind == "number"
        return Column(
            name=name,
            text=text,
            mark=mark,
            lenient=not forced,
            kind=kind,
            distinct=distinct,
            missing=int(np.isnan(numbers.values).sum()) if is_number else len(text) - rows,
            left_out=left_out,
            _numbers=numbers if is_number else None,
            mixed_units=NOTHING if is_number else numbers.mixed_units,
        )

    if not rows:
        return column("text", LeftOut.EMPTY)
    if spellings.filled.any() and looks_like_dates(name, spellings):
        return column("date", LeftOut.DATES)
    # One "yes" among many 0 and 1 is no stray word.
    may_answer = numbers.word_rows and numbers.parsed and distinct <= 30
    if may_answer and is_yes_or_no(read_labels(name, spellings, mark)):
        return column("category", None)
    if not holds_codes and _mostly_numbers(numbers, distinct):
        return column("number", _reason_to_leave_out(name, numbers.values))
    if numbers.mixed_units and distinct > FEW_VALUES:
        return column("text", LeftOut.MIXED_UNITS)
    if _is_text(spellings, rows, distinct):
        has_phrases = _mean_spaces(spellings) >= 2
        return column("text", LeftOut.FREE_TEXT if has_phrases else LeftOut.ALL_DIFFERENT)
    if rows == len(text) and distinct < 10 and len(read_labels(name, spellings, mark).names) == 1:
        return column("category", LeftOut.CONSTANT)
    named_id = ID_NAME.search(name) and distinct > 20
    return column("category", LeftOut.IDENTIFIER_NAME if named_id else None)


def _mostly_numbers(numbers: Numbers, distinct: int) -> bool:
    """Whether a column is numbers: 300 ages, "80+" and "unknown" are; 1, 2, 3 and "4+" are not."""
    if distinct < numbers.fewest_values:
        return False
    others = numbers.word_rows + numbers.limit_rows
    if not others:
        return numbers.parsed > 0
    rows = numbers.parsed + others
    exact = distinct - numbers.distinct_words - numbers.distinct_limits
    if exact > 10:
        few_words = numbers.distinct_words <= max(10, 0.1 * rows)
        return numbers.parsed + numbers.limit_rows > numbers.word_rows and few_words
    if exact > 2 and (np.modf(numbers.values)[0] > 0).any():  # measurements, however few
        others = numbers.word_rows
    return others <= max(1, 0.01 * rows) and numbers.parsed >= 3 * others


def _is_text(spellings: Spellings, rows: int, distinct: int) -> bool:
    """Whether a column is too varied, or too wordy, to be a category."""
    varied = (distinct > 20 and 2 * distinct > rows) or distinct == rows > 4
    return varied or (distinct > 50 and _mean_spaces(spellings) >= 5)


def _mean_spaces(spellings: Spellings) -> float:
    return float(pc.mean(pc.count_substring(spellings.cells, " ")).as_py())


def _reason_to_leave_out(name: str, values: Floats) -> LeftOut | None:
    present = values[~np.isnan(values)]
    if not len(present):
        return LeftOut.EMPTY
    if present.min() == present.max():
        return LeftOut.CONSTANT_OR_BLANK if len(present) < len(values) else LeftOut.CONSTANT
    is_scaled = ANY_WEIGHT_NAME.search(name) and abs(present.mean() - 1) < 0.03
    if present.min() >= 0 and (is_scaled or WEIGHTS_NAME.fullmatch(name)):
        return LeftOut.WEIGHTS
    if (present != np.round(present)).any():
        return None
    distinct = len(np.unique(present))
    unique = distinct >= 0.98 * len(present)
    if ID_NAME.search(name) and (distinct > 20 or 2 * distinct > len(present)):
        return LeftOut.IDENTIFIER_NAME
    if COUNTER_NAME.search(name) and unique:
        return LeftOut.IDENTIFIER_NAME
    steps = np.diff(present)
    consecutive = np.ptp(present) < 1.1 * distinct
    ordered = len(present) >= 30 and max((steps > 0).mean(), (steps < 0).mean()) >= 0.98
    if unique and len(present) >= 12 and (consecutive or ordered):
        return LeftOut.RUNNING_COUNT
    return None
