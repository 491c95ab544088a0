"""Keeping the names and values of columns that are not in use out of links."""

from collections.abc import Collection, Iterable
from typing import Any

from logitlab.catalog import SETTINGS
from logitlab.features.logistic.settings import ODDS_SOURCE, ODDS_STEP, START, TERM
from logitlab.kit import settings as S
from logitlab.kit.pin import pinned_values, with_pinned_values
from logitlab.kit.setting_types import Changes, Refers, Setting, Settings
from logitlab.kit.study import AnyStudy, condition_columns, named_columns
from logitlab.preparing.added_terms import pair_in
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.filtering import FilteredTable
from logitlab.preparing.labelling import unlabelled
from logitlab.preparing.shaping import CodedColumn, new_names
from logitlab.preparing.times import split_part
from logitlab.reading.table import Table


def link_settings(study: AnyStudy) -> Settings:
    """The study's settings, without unused columns or edits that do not apply."""
    unedited: Changes = {} if study.data.edited_rows else {S.EDITS: (), S.EDITED: ()}
    return in_use_only(study.settings.changed(unedited), study.table, study.whole, study.data)


def in_use_only(settings: Settings, table: Table | None = None, *data: Observations) -> Settings:
    """The settings without the name, or any value, of a column that is not in use.

    `data` is what was made of the table. It adds noise columns, or a trained model's own features.
    """
    used = named_columns(settings).union(*(each.feature_names for each in data))
    used |= condition_columns(settings, table)
    used |= {split_part(name)[1] for name in used} - {""}  # month(day) needs its date
    if table is None:  # the noise columns will be made again once it is here
        used |= {f"noise {number + 1}" for number in range(settings[S.NOISE_COLUMNS])}
    known = used.union(table.columns if table else ())
    classes = {label for each in data for label in each.classes}

    def may_stay(setting: Setting[Any], text: str) -> bool:
        if setting.refers is Refers.CLASS:
            is_known = any(isinstance(each, Dataset) for each in data) and setting is not S.TOGETHER
            return text in classes or bool(settings[S.TARGET] and not is_known)
        if setting.refers is Refers.COLUMN_PAIR:
            return pair_in(text, used) is not None
        if setting is S.MISSING_CODES and "=" not in text:
            holders = _columns_with_code(table, text) if table else set()
            return not holders or bool(holders & used)
        return setting.column_in(text, known) in used

    changes: dict[Setting[Any], Any] = {
        each: each.value_of(text for text in settings.texts(each) if may_stay(each, text))
        for each in SETTINGS.values()
        if each.refers and each not in (*S.ROLES, S.WHERE) and settings[each]
    }
    changes[S.RENAME] = _renames_of(used, settings.names(S.RENAME))
    if not used.issuperset(settings.names(S.EDITED)):
        changes |= {S.EDITS: (), S.EDITED: ()}
    if settings[TERM] and not changes[TERM] and settings[ODDS_SOURCE] == "fitted":
        changes |= {ODDS_STEP: None, START: None}  # or another feature would get them
    kept = settings.changed(changes)
    return _with_short_pin(kept, settings, table) if settings[S.PIN] else kept


def _with_short_pin(kept: Settings, whole: Settings, table: Table | None) -> Settings:
    """The kept settings with a pin of only what differs, and what the pinned model uses."""
    values, _ = pinned_values(whole, SETTINGS)
    pinned = in_use_only(whole.changed({**values, S.PIN: ()}), table)
    return with_pinned_values(kept, {s: pinned[s] for s in values if pinned[s] != kept[s]})


def _columns_with_code(table: Table, code: str) -> set[str]:
    coded = (
        each for each in map(unlabelled, table.columns.values()) if isinstance(each, CodedColumn)
    )
    holders = {each.name for each in coded if code in each.missing_codes}
    if isinstance(table, FilteredTable) and code in table.filter.missing_codes:
        holders |= {each.column for each in table.filter.conditions.values()}
    return holders


def _renames_of(used: Collection[str], renames: Iterable[str]) -> tuple[str, ...]:
    """The renames that columns in use need. An unused column that gave up its name gets (name)."""
    return tuple(
        f"{old}={new}" if new in used else f"{old}=({old})"
        for old, new in new_names(renames).items()
        if new in used or old in used
    )
