"""Guessing which column is the target, and telling whether the file leaves any doubt."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from logitlab.limits import sizes
from logitlab.preparing.shaping import names_in, unshaped
from logitlab.preparing.target import is_continuous
from logitlab.reading.column import Column, words_of
from logitlab.reading.table import Table

# These go by a name's words, in lower case and with one space between them.
GENERIC = r"y|target|labels?|class|outcome|타겟|레이블|종속변수"
EVENTS = (
    r"result|response|species|diagnosis|survived|churn(ed)?|default(ed)?|fraud(ulent)?|admit(ted)?"
    r"|attrition|exited|cancell?ed|died|dead|death|mortality|event|readmitted|relapsed?|recurrence"
    r"|converted|purchased|subscribed|clicked|approved|passed|fail(ed|ure)|disease|spam|malignant"
    r"|bankrupt|won|합격|이탈|사망|생존|재발|연체|불량"
)
TARGET_NAME = re.compile(rf"(?i)((is|has|was)[_ ]?)?({GENERIC}|{EVENTS})|.*(여부|결과|유무)")
SUGGESTIVE = re.compile(rf"\b({GENERIC}|{EVENTS}|status|quality|risk|decision|상태|판정)\b")
DESCRIPTIVE = re.compile(
    r"\b(sex|gender|male|female|race|ethnicity|marital|married|region|country|smok\w+)\b|성별|지역"
)
CALENDAR = re.compile(
    r"\b(years?|yr|month|weekday|day|week|quarter|연도|년도|년|월|요일|분기|시점)\b"
)
MOST_CANDIDATES = 6


@dataclass(frozen=True)
class TargetGuess:
    name: str
    candidates: tuple[str, ...]  # the likeliest columns that could be classes, best first
    is_plain: bool  # whether nobody needs to be asked


def guess_target(table: Table, taken: Iterable[str] = ()) -> TargetGuess:
    """Among the columns that are not `taken` for another job.

    It goes by the file as it was read, so that a new name or a missing code does not move it.
    """
    called, skipped = names_in(table), {table.column(name).name for name in taken}
    free = [name for name in called if called[name] not in skipped] or list(called)
    columns = [unshaped(table).columns[name] for name in free]
    usable = [each for each in columns if not each.left_out and not _is_calendar(each)]
    candidates = [each for each in usable if _could_be_classes(each)]

    def rank(column: Column) -> tuple[bool, bool, bool, float, int]:
        place = 2.5 * (column in usable[-1:]) + (column in usable[:1])
        fitness = column in candidates, column in usable, column.distinct > 1
        return *fitness, _points(column) + place, columns.index(column)

    ranked = sorted(columns, key=rank, reverse=True)
    plain = _plain_target(candidates)
    names = [called[each.name] for each in dict.fromkeys([plain or ranked[0], *ranked])]
    count = min(len(candidates), MOST_CANDIDATES)
    return TargetGuess(names[0], tuple(names[:count]), is_plain=plain is not None)


def _plain_target(candidates: list[Column]) -> Column | None:
    """The one column that is named like a target; or else the only one that could be classes."""
    generic = [each for each in candidates if re.fullmatch(GENERIC, words_of(each.name))]
    named = [each for each in candidates if TARGET_NAME.fullmatch(words_of(each.name))]
    if len(generic) == 1 and not _outdone(generic[0], named):
        return generic[0]
    if len(named) == 1:
        return named[0]
    is_alone = len(candidates) == 1 and candidates[0].distinct <= 3
    return (
        candidates[0] if is_alone and not DESCRIPTIVE.search(words_of(candidates[0].name)) else None
    )


def _outdone(generic: Column, named: list[Column]) -> bool:
    """Whether it may be a passenger's or a pupil's class, beside a column such as `survived`."""
    return words_of(generic.name) == "class" and len(named) > 1


def _points(column: Column) -> float:
    words, has_two = words_of(column.name), _classes_in(column) == 2
    by_name = 4 if TARGET_NAME.fullmatch(words) else 3 * bool(SUGGESTIVE.search(words))
    by_values = 2 * has_two - 4 * (_classes_in(column) > 12)
    return by_name + by_values - 3 * bool(DESCRIPTIVE.search(words))


def _classes_in(column: Column) -> int:
    """How many classes it would give. Spellings of one label, such as Y and Yes, count once."""
    is_few = column.kind == "category" and column.distinct <= 20
    return len(column.labels.names) if is_few else column.distinct


def _could_be_classes(column: Column) -> bool:
    is_few = 2 <= _classes_in(column) <= sizes.CLASSES.value
    return column.kind in ("number", "category") and is_few and not is_continuous(column)


def _is_calendar(column: Column) -> bool:
    """Whether it holds years, or is named for a part of a date. `died_in_year` is neither."""
    if column.kind == "number" and column.distinct:
        values = column.numbers.values
        if np.nanmin(values, initial=2000) >= 1900 and np.nanmax(values, initial=2000) <= 2100:
            return True
    words = words_of(column.name)
    return bool(CALENDAR.search(words)) and not SUGGESTIVE.search(words)
