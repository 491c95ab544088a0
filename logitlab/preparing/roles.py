"""Which columns are features unless the user says otherwise, and why the others are not."""

from contextlib import suppress

from logitlab.errors import DataError
from logitlab.preparing.choices import Choices
from logitlab.preparing.leaks import reason_to_exclude
from logitlab.preparing.target import read_classes
from logitlab.reading.column import LeftOut
from logitlab.reading.table import Table


def left_out_reasons(table: Table, choices: Choices) -> dict[str, LeftOut | None]:
    """Why each column is left out, or None. The target, counts and weights are not listed."""
    target = table.column(choices.target or "")
    taken = {target, *map(table.column, choices.reserved)}
    reasons = {name: each.left_out for name, each in table.columns.items() if each not in taken}
    if choices.group_column and (group := table.column(choices.group_column).name) in reasons:
        reasons[group] = LeftOut.GROUPS
    leaks = {}
    with suppress(DataError):  # a target that has no classes is refused when it is prepared
        if choices.trials is None:
            y = read_classes(target, choices).codes
            leaks = {
                name: reason_to_exclude(table.columns[name], y)
                for name in reasons
                if not reasons[name]
            }
    # With nothing else to learn from, it is better used and questioned than refused.
    return reasons if all(leaks.values()) else reasons | leaks


def default_features(table: Table, choices: Choices) -> list[str]:
    reasons = left_out_reasons(table, choices)
    # Alone, 1, 2, 3… is more likely the x of a textbook exercise than a row number.
    if list(reasons.values()) == [LeftOut.RUNNING_COUNT]:
        return list(reasons)
    usable = [name for name, reason in reasons.items() if reason is None]
    if choices.counting and not usable:  # in a table of counts, each row can be a level of its own
        return [name for name, reason in reasons.items() if reason is LeftOut.ALL_DIFFERENT]
    return usable
