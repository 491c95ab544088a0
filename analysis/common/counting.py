"""What is noticed about counted and repeated rows. Each is worked out once for a table."""

from analysis.cache import cached
from data.counted_columns import Count, Trials, counted_columns
from data.preparing import guess_target_without
from data.repeats import unexplained_repeats
from data.table import Table


@cached
def noticed_counts(table: Table) -> Trials | Count | None:
    return counted_columns(table)


@cached
def noticed_repeats(table: Table) -> int:
    return unexplained_repeats(table)


@cached
def target_beside(table: Table, counting: str) -> str:
    return guess_target_without(table, [counting])
