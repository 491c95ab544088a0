"""What the offers look for: codes for missing or for categories, leaks, and unusable targets."""

import re

import numpy as np

from core.arrays import Floats, Ints
from logitlab.kit import settings as S
from logitlab.kit.setting_types import Settings
from logitlab.limits.cache import cached
from logitlab.preparing.leaks import suspected_leaks
from logitlab.preparing.target import suggested_cut
from logitlab.preparing.target_guess import TARGET_NAME
from logitlab.reading.column import words_of
from logitlab.reading.spellings import SIGNS
from logitlab.reading.table import Table

# As codebooks have them: 9, 99, 999, 98, 997, 88, 7777, 999.9, −1, −7, −99, −999.25.
CODE = re.compile(r"-?(9+[6-8]?|77+|88+|99+\.9+|999+\.25)|-[178]")
FEWEST_OTHER_ROWS = 10
FEWEST_ZEROS, FEWEST_MEASURED_VALUES = 3, 15
# Amounts of which one can have none, however far that lies from the least that others have.
CAN_BE_ZERO = re.compile(
    r"(?i)(?:^|[\W_])(?:gain|loss|balance|fare|fee|price|cost|amount|amt|income|salary|wage|pay"
    r"|payment|bonus|tax|debt|loan|mortgage|rent|spend|spent|sales|revenue|refund|discount|charge"
    r"|arrear|deposit|dose|area|count|num|number|n|total|hours|minutes|days|weeks|months|purchase|claim|saving|credit|paid|donation)e?s?(?:$|[\W_\d])"
    r"|금액|잔액|요금|소득|급여|수당|매출|대출|비용|면적|횟수|건수|시간|[금료액비]$"
)
CATEGORY_WORDS = {
    *("type", "code", "group", "class", "category", "cat", "kind", "status", "region", "race"),
    *("ethnicity", "religion", "occupation", "industry", "site", "branch", "department", "dept"),
    *("구분", "유형", "종류", "지역", "코드", "직업"),
}
AMOUNT_WORDS = {
    *("n", "num", "number", "count", "many", "total", "times", "freq", "frequency", "size", "qty"),
    *("quantity", "age", "years", "months", "weeks", "days", "hours", "minutes", "dose", "score"),
    *("rating", "children", "kids", "rooms", "bedrooms", "visits", "수", "횟수", "점수", "나이"),
}
STATED_SCALE = re.compile(r"\d\s*(?:[-–~]|to)\s*\d")


telltale_features = cached(suspected_leaks)


def missing_codes(values: Floats) -> dict[float, int]:
    """Values that look like codes and lie far outside the others, with their numbers of rows."""
    present = values[~np.isnan(values)]
    if not len(present) or not (_is_code(present.min()) or _is_code(present.max())):
        return {}
    levels, rows = np.unique(present, return_counts=True)
    below, above = _codes_at_start(levels[levels < 0]), _codes_at_start(levels[levels > 0][::-1])
    # The innermost of the values that look like codes may be true ones, as 9 is before 99.
    end = len(levels) - above
    while end < len(levels) and not _far_above(levels[below:], rows[below:], end - below):
        end += 1
    start = below
    while start > 0 and not _far_below(levels[:end], rows[:end], start):
        start -= 1
    places = [*range(start), *range(end, len(levels))]
    return {float(levels[place]): int(rows[place]) for place in places}


def zero_codes(name: str, values: Floats) -> dict[float, int]:
    """0 with its number of rows, if it is a heap far below a measure's other values.

    A measure such as cholesterol thins out well before 0. Money and counts run down towards it,
    and are skewed.
    """
    zeros, rest = int((values == 0).sum()), values[np.abs(values) > 0]
    if zeros < FEWEST_ZEROS or zeros > 1.5 * len(rest) or rest.min() < 0:
        return {}
    if CAN_BE_ZERO.search(words_of(name)):
        return {}
    levels = np.unique(rest)
    if len(levels) < FEWEST_MEASURED_VALUES or levels[0] <= 2 * np.median(np.diff(levels)):
        return {}
    lowest, lower, median, upper = np.quantile(rest, [0.01, 0.25, 0.5, 0.75])
    # As densely as in their lowest quarter, many of the values would lie between them and 0.
    is_gap = lowest * len(rest) / 4 > FEWEST_OTHER_ROWS * (lower - lowest)
    is_far = levels[0] > median / 5 or lowest > median / 3
    return {0.0: zeros} if is_gap and is_far and upper < 1.6 * median else {}


def _is_code(value: float) -> bool:
    return bool(CODE.fullmatch(f"{value:.12g}"))


def _codes_at_start(levels: Floats) -> int:
    return next((place for place, value in enumerate(levels) if not _is_code(value)), len(levels))


def _can_judge(rows: Ints) -> bool:
    return len(rows) >= 2 and rows.sum() >= FEWEST_OTHER_ROWS


def _far_above(levels: Floats, rows: Ints, end: int) -> bool:
    """Whether the levels from `end` on stand apart from those before."""
    rest, code = levels[:end], levels[end]
    if not _can_judge(rows[:end]):
        return False
    gap, span = code - rest[-1], rest[-1] - rest[0]
    if gap > 2 * span:
        return True
    if gap < span / 2 or rows[end:].sum() < 3 or rest[-1] <= 0:
        return False
    # A repeated value needs less room, unless the column is skewed, as money is, and so has gaps.
    return bool(code / rest[-1] > (rest[-1] / rest[rest > 0][0]) ** 0.25)


def _far_below(levels: Floats, rows: Ints, start: int) -> bool:
    """Whether the levels before `start` stand apart from the others."""
    rest, code = levels[start:], levels[start - 1]
    if not _can_judge(rows[start:]):
        return False
    gap, span = rest[0] - code, rest[-1] - rest[0]
    # Where nothing else is negative, the sign does what distance would. −1 is often meant, though.
    only_negative = rest[0] >= 0 and rows[:start].sum() >= 2
    return bool(gap > 2 * span or (only_negative and (code < -1 or gap > max(1, span / 5))))


def may_be_categories(name: str, values: Floats) -> bool:
    """Whether a column has a few small whole numbers that nothing marks as amounts."""
    present = values[~np.isnan(values)]
    words = set(re.findall(r"[^\W\d_]+", words_of(name)))
    if not len(present) or words & AMOUNT_WORDS or STATED_SCALE.search(name):
        return False
    if present.min() < 0 or present.max() >= 100 or (present != np.round(present)).any():
        return False
    levels, rows = np.unique(present, return_counts=True)
    if len(levels) < 3 or len(present) < 5 * len(levels):
        return False
    if words & CATEGORY_WORDS:
        return len(levels) <= 20
    # Counts of things start at none, and thin out.
    is_count = levels[0] == 0 and rows[-1] < rows[:2].min() / 2
    is_measure = levels[0] > 1 and np.ptp(np.diff(levels)) == 0
    is_few = len(levels) <= 7 and levels[-1] <= 9
    return bool(is_few and not is_count and not is_measure)


@cached
def suspected_codes(table: Table) -> dict[str, dict[float, int]]:
    """By column: each value that may mean missing, with its number of rows."""
    found = {}
    for name, column in table.columns.items():
        if column.kind == "number":
            codes = missing_codes(values := column.numbers.values)
            if (unit := column.numbers.unit) == "%" or not re.fullmatch(SIGNS, unit):  # not money
                codes |= zero_codes(name, values[~np.isin(values, list(codes))])
            found[name] = codes
    return {name: codes for name, codes in found.items() if codes}


@cached
def suspected_categories(table: Table) -> frozenset[str]:
    return frozenset(
        name
        for name, column in table.columns.items()
        if column.kind == "number" and may_be_categories(name, column.numbers.values)
    )


def cut_for(table: Table, settings: Settings) -> float | None:
    """The suggested cut of the target; None unless it is a number with more than two values."""
    column = table.columns[settings[S.TARGET] or ""]
    is_number = column.kind == "number" or column.name in settings.names(S.NUMERIC)
    return _suggested_cut(table, column.name) if is_number and column.distinct > 2 else None


@cached
def _suggested_cut(table: Table, name: str) -> float | None:
    return suggested_cut(table.columns[name])


def constant_targets(table: Table) -> dict[str, tuple[str, ...]]:
    """Columns that are named like a target but cannot be one, with the one value they may have."""
    return {
        name: column.labels.names
        for name, column in table.columns.items()
        if TARGET_NAME.fullmatch(name) and column.distinct < 10 and len(column.labels.names) < 2
    }
