"""A Table and the shaping settings → the Table that everything else works on."""

from collections.abc import Callable
from typing import Any

from analysis import settings as S
from analysis.cache import cached
from analysis.settings.kinds import Setting, Settings
from data.errors import DataError
from data.missing_codes import split_code
from data.shaping import checked_names, new_names, shape, source_of
from data.table import Table

Misfit = tuple[Setting[Any], str]  # a setting, and its value that the data does not have

_shaped = cached(shape)


def shaped(table: Table, settings: Settings) -> Table:
    """It starts from the table as it was read, so shaping twice is shaping once."""
    renames, missing = settings.names(S.RENAME), settings.names(S.MISSING_CODES)
    source = source_of(table)
    return _shaped(source, renames, missing) if renames or missing else source


def fitted_shaping(table: Table, settings: Settings) -> tuple[Settings, list[Misfit]]:
    """Sets aside the new names and the codes of columns that the table lacks."""
    source = source_of(table)
    renames = tuple(
        text
        for text in settings.names(S.RENAME)
        if new_names([text]).keys() & source.columns.keys()
    )
    if not accepted(checked_names, source, renames):
        renames = ()
    names = checked_names(source, renames).values()
    missing = tuple(
        text for text in settings.names(S.MISSING_CODES) if accepted(split_code, names, text)
    )
    kept: dict[Setting[Any], tuple[str, ...]] = {S.RENAME: renames, S.MISSING_CODES: missing}
    misfits = [
        (each, text) for each in kept for text in settings[each] or () if text not in kept[each]
    ]
    # Shared data lacks the columns that were not in use, which is nobody's mistake.
    return settings.changed(kept), misfits if source.placement else []


def accepted(check: Callable[..., object], *arguments: object) -> bool:
    try:
        return bool(check(*arguments))
    except DataError:
        return False
