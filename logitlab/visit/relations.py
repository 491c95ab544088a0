"""What a change to one setting means for the others: some are reset, and some follow it."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from logitlab.catalog import SETTINGS
from logitlab.kit import settings as S
from logitlab.kit.setting_types import Refers, Setting, Settings, SomeSettings
from logitlab.preparing.additions import splits_of
from logitlab.preparing.edits import Edit
from logitlab.preparing.shaping import new_names
from logitlab.preparing.target import cut_names

ALL: SomeSettings = (*SETTINGS.values(), S.UNDECIDED)
TIED_TO_TARGET = tuple(each for each in ALL if each.per_target)
# These belong to the data, on every page and through Back. The others belong to a view.
OF_DATA: SomeSettings = tuple(
    each
    for each in (S.SIZE, S.NOISE, *S.READING, *S.PREPARING)
    if each not in (S.X, S.Y, S.AXES_ONLY)
)
# To change one of these on a page's own sample is to choose that sample.
DESCRIBING_DATA = (*S.READING, *S.COLUMNS, S.SIZE, S.NOISE, S.EDITS)


def reset_by(changed: Setting[Any]) -> list[Setting[Any]]:
    """The settings that a new value of `changed` returns to their defaults."""
    found = [each for each in ALL if changed in each.reset_by]
    return [*found, *S.COLUMNS, S.UNDECIDED, *TIED_TO_TARGET] if changed in S.LAYOUT else found


def moved_names(before: Iterable[str], after: Iterable[str]) -> dict[str, str]:
    """Each column's name under the renames `before` → its name under those `after`."""
    was, now = new_names(before), new_names(after)
    return {was.get(name, name): now.get(name, name) for name in was | now}


def renamed(values: Mapping[str, Any], moved: Mapping[str, str]) -> dict[str, Any]:
    """The values, by key, with each column under its new name."""
    return dict(values) | {
        each.key: each.value_of(_renamed_text(each, text, moved) for text in texts)
        for each in ALL
        if each.refers and (texts := Settings(values).texts(each))
    }


def _renamed_text(setting: Setting[Any], text: str, moved: Mapping[str, str]) -> str:
    if setting.refers is Refers.COLUMN_PAIR:
        pair = max(splits_of(text), key=lambda names: len(moved.keys() & names), default=())
        return "*".join(moved.get(name, name) for name in pair) if moved.keys() & pair else text
    old = setting.column_in(text, moved)
    return text if old is None else moved[old] + text.removeprefix(old)


def recut(values: Mapping[str, Any], old: float, new: float) -> dict[str, Any]:
    """The values that name a side of the target's old cut, changed to that side of the new one."""
    moved = dict(zip(cut_names(old), cut_names(new), strict=True))
    found = {
        each.key: each.value_of(moved.get(text, text) for text in texts)
        for each in ALL
        if each.refers is Refers.CLASS and (texts := Settings(values).texts(each))
    }
    if texts := Settings(values).names(S.EDITS):
        edits = (replace(e, label=moved.get(e.label, e.label)) for e in map(Edit.read, texts))
        found[S.EDITS.key] = tuple(map(str, edits))
    return found
