"""The group and time columns that a file settles by itself, each found once for a table."""

from logitlab.kit import settings as S
from logitlab.kit.setting_types import Settings
from logitlab.limits.cache import cached
from logitlab.preparing.groups import FoundGroups, find_groups
from logitlab.preparing.times import date_columns
from logitlab.reading.table import Table

found_dates = cached(date_columns)
_found_groups = cached(find_groups)


def found_groups(table: Table, settings: Settings) -> FoundGroups | None:
    """`settings` name the target. The rows of a table of counts are cells, not people."""
    if settings[S.COUNT] or settings[S.TRIALS]:
        return None
    target = table.column(settings[S.TARGET] or "").name
    return _found_groups(table, target, settings[S.WEIGHTS])


def with_found_columns(table: Table, settings: Settings) -> Settings:
    """With the group and the time that were left to the file. `settings` name the target."""
    found = found_groups(table, settings) if settings[S.GROUP] is None else None
    if found and found.is_settled:
        settings = settings.changed({S.GROUP: found.column})
    if settings[S.TIME] is None:
        target = table.column(settings[S.TARGET] or "").name
        ordered = (name for name, is_sorted in found_dates(table).items() if is_sorted)
        settings = settings.changed({S.TIME: next((n for n in ordered if n != target), None)})
    return settings
