"""Choosing the unit that each number's odds ratio is given for."""

from collections.abc import Iterator

from analysis import settings as S
from analysis.linear.units import chosen_units, column_units
from analysis.settings.kinds import HUGE, Changes
from analysis.study import Study
from text.lists import listed
from text.message import Message, say
from text.numbers import round_step
from views.controls import Bound, Control, Fold, NumberBox


def unit_controls(study: Study) -> Iterator[Control]:
    if units := column_units(study.data, study.settings):
        yield Fold(
            key="units_fold",
            label=S.UNITS.label,
            help=say("The change in each number that its odds ratio is given for."),
            content=lambda: [_box(study, column, unit) for column, unit in units.items()],
        )


def _box(study: Study, column: str, unit: float) -> NumberBox:
    def changes(amount: float | None) -> Changes:
        others = (t for t in study.settings.names(S.UNITS) if t.rpartition("=")[0] != column)
        return {S.UNITS: (*others, f"{column}={amount:.10g}") if amount else tuple(others)}

    bound = Bound(
        key=f"unit_{study.data.feature_names.index(column)}",
        label=column,
        help=say("The odds ratio is for this much more. Empty the box for a round amount."),
        value=unit,
        changes=changes,
    )
    return NumberBox(
        bound, low=1 / HUGE, high=HUGE, step=round_step(unit), if_empty=say("automatic")
    )


def idle_units(study: Study) -> Iterator[Message]:
    in_force = column_units(study.data, study.settings)
    if idle := [name for name in chosen_units(study.settings) if name not in in_force]:
        yield say("The units chosen for {columns} do not apply here.", columns=listed(idle))
