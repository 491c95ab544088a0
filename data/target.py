"""Guessing the target column, and reading its classes."""

import re

import numpy as np

from data import limits
from data.choices import Choices
from data.column import Column
from data.errors import DataError
from data.reading.labels import Labels
from data.table import Table
from text.lists import quoted
from text.message import Message, say

TARGET_NAME = re.compile(
    r"(?i)(is[_ ])?(y|target|label|class|outcome|result|response|species|diagnosis|survived"
    r"|churn(ed)?|default|fraud|admit(ted)?|attrition|exited)|.*(여부|결과|유무)|타겟|레이블|합격"
)


class ContinuousTargetError(DataError):
    def __init__(self, column: Column) -> None:
        self.median = float(np.nanmedian(column.numbers.values))
        super().__init__(
            say(
                "{column} is a measurement with {distinct:,} different values, but these models"
                " predict classes; choose another target or cut it at a threshold, such as its"
                " median, {median:.6g}.",
                column=quoted(column.name),
                distinct=column.distinct,
                median=self.median,
            )
        )


def is_continuous(column: Column) -> bool:
    if column.kind != "number" or column.distinct <= 10:
        return False
    values = column.numbers.values
    fractional = bool(np.nanmax(np.abs(values - np.round(values)), initial=0))
    too_many = column.distinct > min(max(50, limits.CLASSES.value), len(values) / 3)
    return fractional or too_many


def guess_target(table: Table) -> str:
    """Prefers a telling name, then two classes, then the last or the first column."""
    names = list(table.columns)

    def score(name: str) -> tuple[bool, float, int]:
        column = table.columns[name]
        plausible = column.kind in ("number", "category") and not column.left_out
        classes = (
            plausible and 2 <= column.distinct <= limits.CLASSES.value and not is_continuous(column)
        )
        points = 4 * bool(TARGET_NAME.fullmatch(name)) + 2 * (column.distinct == 2) + plausible
        points -= 2 * (column.distinct > 12) + 3 * (column.distinct == table.rows)
        return classes, points + 2.5 * (name == names[-1]) + (name == names[0]), names.index(name)

    return max(names, key=score)


def read_classes(column: Column, choices: Choices) -> Labels:
    if choices.cut is not None:
        return _cut_in_two(column, choices.cut)
    if is_continuous(column):
        raise ContinuousTargetError(column)

    def too_many(limit: int) -> Message:
        return say(
            "The target {target} has more than the limit of {limit:,} classes; choose a column"
            " with fewer.",
            target=quoted(column.name),
            limit=limit,
        )

    # Variant spellings merge, but not twenty to one; this saves labelling a million names.
    limits.CLASSES.check(column.distinct / 20, too_many)
    limits.CLASSES.check(len(column.labels.names), too_many)
    return column.labels


def _cut_in_two(column: Column, cut: float) -> Labels:
    values = column.numbers.values
    codes = np.where(np.isnan(values), -1, values >= cut).astype(np.int32)
    if not ((codes == 0).any() and (codes == 1).any()):
        raise DataError(
            say(
                "Cutting {target} at {cut:.10g} leaves a single class; choose another threshold.",
                target=quoted(column.name),
                cut=cut,
            )
        )
    names = (f"< {cut:.10g}", f"≥ {cut:.10g}")
    return Labels(codes=codes, names=names, spellings=(), notes=column.numbers.notes)
