"""The changes that ticking predictors, or giving a column another role or kind, makes."""

from collections.abc import Mapping
from typing import Any

from logitlab.errors import DataError
from logitlab.features.setup.columns import SPECIAL_ROLES, roles, special_roles
from logitlab.features.setup.counts_view import counting_changes
from logitlab.features.setup.sampling_view import sampling_changes
from logitlab.kit import settings as S
from logitlab.kit.setting_types import Changes, Setting, Settings
from logitlab.kit.study import with_found_columns
from logitlab.preparing.choices import NONE
from logitlab.reading.column import Column, LeftOut
from logitlab.reading.table import Table
from logitlab.text.lists import quoted
from logitlab.text.message import Message, say

ROLES = {
    "predictor": say("predictor"),
    "left out": say("left out"),
    "outcome": say("outcome"),
    "group": say("group"),
    "time": say("time"),
    "weight": say("weight"),
    "count": say("count"),
    "trials": say("trials"),
}
KINDS = {
    "number": say("number"),
    "category": say("category"),
    "date": say("date"),
    "text": say("text"),
}


def offered_roles(column: Column) -> dict[str, Message]:
    """The roles in a column's menu. A date's month or weekday exists only while it predicts."""
    is_part = column.left_out is LeftOut.DATE_PART
    return {role: ROLES[role] for role in ("predictor", "left out")} if is_part else ROLES


def offered_kinds(column: Column) -> dict[str, Message]:
    return {kind: KINDS[kind] for kind in KINDS if kind in (column.kind, "number", "category")}


def tick_changes(table: Table, settings: Settings, ticks: Mapping[str, bool]) -> Changes:
    """The changes that make these columns predictors, or not, and leave the others as they are."""
    able = [role for role in roles(table, settings) if role.can_predict]
    if not (chosen := tuple(role.name for role in able if ticks.get(role.name, role.used))):
        raise DataError(say("The model needs at least one predictor."))
    return {S.FEATURES: chosen}


def role_changes(table: Table, settings: Settings, name: str, role: str) -> Changes:
    """The changes that give a column this role in place of its present one."""
    column, special = table.columns[name], special_roles(table, settings)
    if role == "outcome":
        return {S.TARGET: name} if special.get(role) != name else {}
    _check_role(column, role, is_outcome=special.get("outcome") == name)
    freed = {
        SPECIAL_ROLES[each]: _switched_off(table, settings, SPECIAL_ROLES[each])
        for each, holder in special.items()
        if holder == name and each not in (role, "outcome")
    }
    settings = settings.changed(freed)
    if role in ("count", "trials"):
        return {**freed, **counting_changes(SPECIAL_ROLES[role], table, settings, name)}
    if role in SPECIAL_ROLES:
        return {**freed, **sampling_changes(SPECIAL_ROLES[role], settings, name)}
    return {**freed, **tick_changes(table, settings, {name: role == "predictor"})}


def _check_role(column: Column, role: str, *, is_outcome: bool) -> None:
    name = quoted(column.name)
    if is_outcome and role not in ("count", "trials"):
        raise DataError(
            say("{column} is the outcome. Make another column the outcome first.", column=name)
        )
    if role in ("weight", "count", "trials") and column.kind != "number":
        raise DataError(
            say(
                "Weights, counts and trials must be numbers, and {column} is not.",
                column=name,
            )
        )
    if role == "time" and column.kind not in ("date", "number"):
        raise DataError(
            say("A time must be a date or a number, and {column} is neither.", column=name)
        )


def _switched_off(table: Table, settings: Settings, setting: Setting[Any]) -> str | None:
    """The value that gives a role to no column. By default a group or time may be found again."""
    if not settings[S.TARGET]:
        return None
    return NONE if with_found_columns(table, settings.changed({setting: None}))[setting] else None


def kind_changes(table: Table, settings: Settings, name: str, kind: str) -> Changes:
    column = table.columns[name]
    if kind == "number" and not column.numbers.parsed:
        raise DataError(
            say(
                "{column} holds no numbers, so it cannot be used as a number.",
                column=quoted(name),
            )
        )
    changes: dict[Setting[Any], tuple[str, ...]] = {}
    for setting, own in ((S.CATEGORICAL, "category"), (S.NUMERIC, "number")):
        others = tuple(each for each in settings.names(setting) if table.column(each) is not column)
        changes[setting] = (*others, name) if own == kind != column.kind else others
    return changes
