"""A file's bytes and the settings for reading, shaping and keeping rows → a Table."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from logitlab.errors import DataError
from logitlab.kit import settings as S
from logitlab.kit.samples import SAMPLES, sample_csv
from logitlab.kit.setting_types import Changes, Setting, Settings
from logitlab.limits.cache import cached
from logitlab.preparing.filtering import filter_of, kept_rows, with_filter
from logitlab.preparing.labelling import labelled, split_label
from logitlab.preparing.shaping import (
    ShapedTable,
    checked_names,
    new_names,
    shape,
    source_of,
    split_code,
)
from logitlab.preparing.times import split_part
from logitlab.reading.file import read_table
from logitlab.reading.table import Dialect, Table

Misfit = tuple[Setting[Any], str]  # a setting, and its value that the data does not have

_kept_rows = cached(kept_rows)


@dataclass(frozen=True, eq=False)
class File:
    name: str
    content: bytes = field(repr=False)

    @cached_property
    def key(self) -> str:
        return hashlib.sha256(self.content).hexdigest()

    @property
    def fingerprint(self) -> str:
        """What a link recognises the file by."""
        return self.key[:16]


@dataclass(frozen=True)
class NewFile:
    """A file of rows to score. It is no setting, so neither it nor its sheet can enter a link."""

    file: File
    sheet: str | None = None
    # The user's answers, where a column can be read in several ways.
    date_order: str = "auto"
    factors: tuple[str, ...] = ()


def sample_file(settings: Settings) -> File:
    name = settings[S.DATA]
    recipe = (settings[S.SIZE], settings[S.NOISE], settings[S.SEED]) if SAMPLES[name].points else ()
    return _sample_file(name, *recipe)


@cached
def _sample_file(name: str, *recipe: Any) -> File:
    return File(f"{name}.csv", sample_csv(name, *recipe))


def dialect_of(settings: Settings) -> Dialect:
    return Dialect(**{each.key: settings[each] for each in settings.overridden(S.READING)})


def table_of(file: File, settings: Settings) -> Table:
    return _read(file, dialect_of(settings))


@cached
def _read(file: File, dialect: Dialect) -> Table:
    return read_table(file.content, dialect)


def shaped(table: Table, settings: Settings) -> Table:
    """The rows that are kept, with new names, missing codes and labels. It can be done twice."""
    shaping = tuple(map(settings.names, (S.RENAME, S.MISSING_CODES, S.LABELS)))
    source, where = source_of(table), settings.names(S.WHERE)
    parts = tuple(name for name in settings.names(S.FEATURES) if all(split_part(name)))
    if where or source.selection:
        return _filtered(source, where, shaping, parts)
    return _shaped(source, shaping, parts) if any(shaping) or parts else source


@cached
def _shaped(
    table: Table, shaping: tuple[tuple[str, ...], ...], parts: tuple[str, ...]
) -> ShapedTable:
    renames, missing, labels = shaping
    return labelled(shape(table, renames, missing, parts), labels)


@cached
def _filtered(
    source: Table,
    where: tuple[str, ...],
    shaping: tuple[tuple[str, ...], ...],
    parts: tuple[str, ...],
) -> Table:
    chosen = filter_of(_shaped(source, shaping, ()), where)
    earlier = source.selection.conditions if source.selection else ()
    is_settled = chosen.kept.all() and chosen.conditions.keys() <= set(earlier)
    rows = source if is_settled else _kept_rows(source, chosen)
    return with_filter(_shaped(rows, shaping, parts), source, chosen)


def resolve_shaping(table: Table, settings: Settings) -> tuple[Settings, list[Misfit]]:
    """The settings without renames, codes and labels of columns that the table lacks; and those."""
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
    if labels := settings.names(S.LABELS):
        named = _shaped(source, (renames, missing, ()), ())
        labels = tuple(text for text in labels if accepted(split_label, named, text))
        kept[S.LABELS] = labels if accepted(_shaped, source, (renames, missing, labels), ()) else ()
    # Shared data lacks the columns that were not in use, which is nobody's mistake.
    return settings.changed(kept), dropped(settings, kept) if source.placement else []


def dropped(settings: Settings, kept: Changes) -> list[Misfit]:
    """The settings' values that are not among those kept."""
    return [(s, text) for s in kept for text in settings.texts(s) if text not in kept[s]]


def accepted(check: Callable[..., object], *arguments: object) -> bool:
    try:
        return bool(check(*arguments))
    except DataError:
        return False
