"""Carrying the settings that name a column over to its new name."""

from collections.abc import Iterable, Mapping
from typing import Any

from analysis import settings as S
from analysis.settings.kinds import Setting
from data.additions import splits_of
from data.shaping import new_names

# A value of these is a column's name, or begins with COLUMN=, or either.
NAMING: tuple[Setting[Any], ...] = (
    *(S.TARGET, S.FEATURES, S.CATEGORICAL, S.NUMERIC, S.COUNT, S.TRIALS, *S.SAMPLING),
    *(S.X, S.Y, S.EDITED, S.ALONG, S.PARTNER, S.SPLIT_FEATURE, S.TERM),
    *(S.SQUARES, S.LOGS, S.SPLINES, S.EFFECT, S.EFFECT_BY),
)
PREFIXED: tuple[Setting[Any], ...] = (
    S.MISSING_CODES,
    S.REFERENCE,
    S.LEVELS,
    S.UNITS,
    S.TYPED,
    S.TERM,
    S.ODDS_AT,
)


def moved_names(before: Iterable[str], after: Iterable[str]) -> dict[str, str]:
    """What each column was called under some renames → what it is called under others."""
    was, now = new_names(before), new_names(after)
    return {was.get(name, name): now.get(name, name) for name in was | now}


def renamed(values: Mapping[str, Any], moved: Mapping[str, str]) -> dict[str, Any]:
    result = dict(values)
    for setting in dict.fromkeys((*NAMING, *PREFIXED)):
        whole = moved if setting in NAMING else {}
        prefixes = moved if setting in PREFIXED else {}
        value = values.get(setting.key)
        if isinstance(value, str):
            result[setting.key] = _moved(value, whole, prefixes)
        elif value:
            result[setting.key] = tuple(_moved(text, whole, prefixes) for text in value)
    if pairs := values.get(S.INTERACTIONS.key):
        result[S.INTERACTIONS.key] = tuple(_moved_pair(text, moved) for text in pairs)
    return result


def _moved_pair(text: str, moved: Mapping[str, str]) -> str:
    pair = max(splits_of(text), key=lambda names: len(moved.keys() & names), default=())
    return "*".join(moved.get(name, name) for name in pair) if moved.keys() & pair else text


def _moved(text: str, whole: Mapping[str, str], prefixes: Mapping[str, str]) -> str:
    if text in whole:
        return whole[text]
    old = max((name for name in prefixes if text.startswith(f"{name}=")), key=len, default=None)
    return text if old is None else prefixes[old] + text.removeprefix(old)
