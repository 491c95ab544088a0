"""What may be amiss in how a table's columns are taken, found once for each table."""

from analysis import settings as S
from analysis.cache import cached
from analysis.settings.kinds import Settings
from data.coding import may_be_categories, missing_codes
from data.leaks import giveaways
from data.table import Table
from data.target import TARGET_NAME, suggested_cut

telltale_features = cached(giveaways)


@cached
def suspected_codes(table: Table) -> dict[str, dict[float, int]]:
    """By column: each value that may mean missing, with its number of rows."""
    return {
        name: codes
        for name, column in table.columns.items()
        if column.kind == "number" and (codes := missing_codes(column.numbers.values))
    }


@cached
def suspected_categories(table: Table) -> frozenset[str]:
    return frozenset(
        name
        for name, column in table.columns.items()
        if column.kind == "number" and may_be_categories(name, column.numbers.values)
    )


def cut_for(table: Table, settings: Settings) -> float | None:
    """None unless the target is a number with more than two values."""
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
