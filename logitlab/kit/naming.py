"""The settings that name a column or one of its values: renaming them, and keeping them private."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from logitlab.features.boosting.settings import SPLIT_FEATURE
from logitlab.features.linear.settings import ALONG, LEVELS
from logitlab.features.logistic.settings import ODDS_AT, ODDS_SOURCE, ODDS_STEP, START, TERM
from logitlab.features.regularization.settings import PARTNER
from logitlab.features.trained.settings import CLASS_ORDER
from logitlab.kit import settings as S
from logitlab.kit.setting_types import Names, Setting, Settings
from logitlab.preparing.additions import pair_in, splits_of
from logitlab.preparing.choices import NONE
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.edits import Edit
from logitlab.preparing.shaping import CodedColumn, new_names
from logitlab.preparing.target import cut_names
from logitlab.reading.table import Table
from logitlab.text.message import NOTHING

# The columns that had another job when the features were chosen, as the target had. Once free, each
# is a feature if it usually would be. No link holds this, since a link lists the features in use.
UNDECIDED = Names("undecided", label=NOTHING, default=(), help=NOTHING)

# These say which columns are in use.
JOBS: tuple[Setting[Any], ...] = (S.TARGET, S.COUNT, S.TRIALS, *S.SAMPLING)
ROLES: tuple[Setting[Any], ...] = (*JOBS, S.FEATURES)
# A value of these is a column's name.
NAMING: tuple[Setting[Any], ...] = (
    *(*ROLES, UNDECIDED, S.CATEGORICAL, S.NUMERIC, S.X, S.Y, S.EDITED, S.SQUARES, S.LOGS),
    *(S.SPLINES, ALONG, PARTNER, SPLIT_FEATURE, TERM, S.EFFECT, S.EFFECT_BY),
)
# It is COLUMN=VALUE.
PREFIXED: tuple[Setting[Any], ...] = (
    *(S.MISSING_CODES, S.REFERENCE, LEVELS, S.UNITS, S.TYPED, TERM, ODDS_AT),
)
# It is A*B.
PAIRED: tuple[Setting[Any], ...] = (S.INTERACTIONS,)
# It is one of the target's classes.
OF_CLASSES: tuple[Setting[Any], ...] = (S.POSITIVE, S.TOGETHER, CLASS_ORDER, S.SHOWN_CLASS, S.PEN)
OF_COLUMNS = tuple(dict.fromkeys((*NAMING, *PREFIXED, *PAIRED)))


def _texts(value: str | tuple[str, ...] | None) -> tuple[str, ...]:
    return (value,) if isinstance(value, str) else value or ()


def _like(value: object, texts: Iterable[str]) -> str | tuple[str, ...] | None:
    """The texts, as the same kind of value."""
    return next(iter(texts), None) if isinstance(value, str) else tuple(texts)


def _column_in(setting: Setting[Any], text: str, columns: Collection[str]) -> str | None:
    """The longest name that fits, since a name may itself hold an equals sign."""
    if setting in NAMING and text in columns:
        return text
    starts = (text[:place] for place in reversed(range(len(text))) if text[place] == "=")
    return next((name for name in starts if name in columns and setting in PREFIXED), None)


def named_columns(settings: Settings, roles: Iterable[Setting[Any]] = ROLES) -> frozenset[str]:
    """The target, the features, and the columns of counts, weights, groups and times."""
    switched_off = [each for each in (S.GROUP, S.TIME) if settings[each] == NONE]
    return frozenset(
        name for each in roles if each not in switched_off for name in _texts(settings[each])
    )


# New names


def moved_names(before: Iterable[str], after: Iterable[str]) -> dict[str, str]:
    """What each column was called under some renames → what it is called under others."""
    was, now = new_names(before), new_names(after)
    return {was.get(name, name): now.get(name, name) for name in was | now}


def renamed(values: Mapping[str, Any], moved: Mapping[str, str]) -> dict[str, Any]:
    """The values, by key, with each column under its new name."""
    return dict(values) | {
        each.key: _like(value, (_moved(each, text, moved) for text in _texts(value)))
        for each in OF_COLUMNS
        if (value := values.get(each.key))
    }


def _moved(setting: Setting[Any], text: str, moved: Mapping[str, str]) -> str:
    if setting in PAIRED:
        pair = max(splits_of(text), key=lambda names: len(moved.keys() & names), default=())
        return "*".join(moved.get(name, name) for name in pair) if moved.keys() & pair else text
    old = _column_in(setting, text, moved)
    return text if old is None else moved[old] + text.removeprefix(old)


def recut(values: Mapping[str, Any], old: float, new: float) -> dict[str, Any]:
    """Those values that name a side of the cut, for the same side of the new one."""
    moved = dict(zip(cut_names(old), cut_names(new), strict=True))
    found: dict[str, Any] = {
        each.key: _like(value, (moved.get(text, text) for text in _texts(value)))
        for each in OF_CLASSES
        if (value := values.get(each.key))
    }
    if texts := values.get(S.EDITS.key):
        edits = (replace(e, label=moved.get(e.label, e.label)) for e in map(Edit.read, texts))
        found[S.EDITS.key] = tuple(map(str, edits))
    return found


# What a link may say


def in_use_only(settings: Settings, table: Table | None = None, *data: Dataset) -> Settings:
    """Without the name, or any value, of a column that is not in use.

    `data` is what was made of the table. It adds noise columns, or an opened model's own features.
    """
    used = named_columns(settings).union(*(each.feature_names for each in data))
    if table is None:  # the noise columns will be made again once it is here
        used |= {f"noise {number + 1}" for number in range(settings[S.NOISE_COLUMNS])}
    known = used.union(table.columns if table else ())
    classes = {label for each in data for label in each.classes}

    def may_stay(setting: Setting[Any], text: str) -> bool:
        if setting in OF_CLASSES:
            is_known = any(each.has_target for each in data) and setting is not S.TOGETHER
            return text in classes or bool(settings[S.TARGET] and not is_known)
        if setting in PAIRED:
            return pair_in(text, used) is not None
        if setting is S.MISSING_CODES and "=" not in text:
            holders = _holding(table, text) if table else set()
            return not holders or bool(holders & used)
        return _column_in(setting, text, known) in used

    changes: dict[Setting[Any], Any] = {
        each: _like(value, (text for text in _texts(value) if may_stay(each, text)))
        for each in (*OF_COLUMNS, *OF_CLASSES)
        if each not in ROLES and (value := settings[each])
    }
    changes[S.RENAME] = _renames_of(used, settings.names(S.RENAME))
    if not used.issuperset(settings.names(S.EDITED)):
        changes |= {S.EDITS: (), S.EDITED: ()}
    if settings[TERM] and not changes[TERM] and settings[ODDS_SOURCE] == "fitted":
        changes |= {ODDS_STEP: None, START: None}  # or another feature would get them
    return settings.changed(changes)


def _holding(table: Table, code: str) -> set[str]:
    coded = (each for each in table.columns.values() if isinstance(each, CodedColumn))
    return {each.name for each in coded if code in each.missing_codes}


def _renames_of(used: Collection[str], renames: Iterable[str]) -> tuple[str, ...]:
    """A column that gave its name to one in use needs another, but not the one that it got."""
    return tuple(
        f"{old}={new}" if new in used else f"{old}=({old})"
        for old, new in new_names(renames).items()
        if new in used or old in used
    )
