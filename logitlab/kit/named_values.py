"""Settings that name a column's value, rewritten between its code and its label."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

from logitlab.errors import DataError
from logitlab.kit import settings as S
from logitlab.kit.setting_types import Refers, Setting, Settings, SomeSettings
from logitlab.preparing.conditions import split_condition
from logitlab.preparing.edits import Edit
from logitlab.preparing.labelling import LabelledColumn
from logitlab.reading.table import Table

Rewrite = Callable[[LabelledColumn, str], str]
JOINER = " / "  # in the name of classes that are taken together


def in_labels(
    table: Table, settings: Settings, among: SomeSettings, target: str | None
) -> Settings:
    """The settings with labels in place of codes. Conditions take either, and stay as they are."""
    return _rewritten(table, settings, filter(_names_values, among), _as_label, target)


def in_codes(table: Table, settings: Settings, among: SomeSettings, target: str | None) -> Settings:
    """The settings with codes in place of labels, so that they outlast a change of labels."""
    naming = (each for each in among if _names_values(each) or each is S.WHERE)
    return _rewritten(table, settings, naming, _as_code, target)


def _names_values(setting: Setting[Any]) -> bool:
    if setting in (S.MISSING_CODES, S.LABELS, S.UNITS):
        return False
    return setting is S.EDITS or setting.refers in (Refers.CLASS, Refers.TERM, Refers.COLUMN_VALUE)


def _as_label(column: LabelledColumn, text: str) -> str:
    return column.label_of(text) or text


def _as_code(column: LabelledColumn, text: str) -> str:
    """The first code of a label. Any other text stays."""
    return next(iter(column.codes_of(text)), text)


def _rewritten(
    table: Table,
    settings: Settings,
    among: Iterable[Setting[Any]],
    rewrite: Rewrite,
    target: str | None,
) -> Settings:
    """The settings, with each value of a labelled column in those `among` rewritten."""
    columns = {
        name: column
        for name, column in table.columns.items()
        if isinstance(column, LabelledColumn) and name not in settings.names(S.NUMERIC)
    }
    # Trials make classes of their own.
    classes = table.column(target).name if columns and target and not settings[S.TRIALS] else None

    def value(name: str | None, text: str) -> str:
        if not text or name is None or name not in columns:
            return text
        is_joint = name == classes and settings[S.TOGETHER] and not columns[name].label_of(text)
        parts = text.split(JOINER) if is_joint else [text]
        return JOINER.join(rewrite(columns[name], part) for part in parts)

    def whole(setting: Setting[Any], text: str) -> str:
        if setting.refers is Refers.CLASS:
            return value(classes, text)
        if setting is S.EDITS:
            return _edit(text, settings.names(S.EDITED), classes, value)
        if setting is S.WHERE:
            return _condition(table, text, rewrite)
        name = setting.column_in(text, table.columns)
        return (
            text if name in (None, text) else f"{name}={value(name, text[len(name or '') + 1 :])}"
        )

    naming = (each for each in among if columns and settings[each])
    return settings.changed(
        {each: each.value_of(whole(each, text) for text in settings.texts(each)) for each in naming}
    )


def _edit(
    text: str, names: tuple[str, ...], target: str | None, value: Callable[[str | None, str], str]
) -> str:
    with suppress(DataError):  # a link's edits may be unreadable
        if len((edit := Edit.read(text)).cells) == len(names):
            cells = tuple(map(value, names, edit.cells))
            return str(replace(edit, cells=cells, label=value(target, edit.label)))
    return text


def _condition(table: Table, text: str, rewrite: Rewrite) -> str:
    """The condition, rewritten unless its label has several codes, which no one code can name."""
    with suppress(DataError):
        column, sign, value = split_condition(table, text)
        if isinstance(column, LabelledColumn) and len(column.codes_of(value)) == 1:
            return f"{column.name}{sign}{rewrite(column, value)}"
    return text
