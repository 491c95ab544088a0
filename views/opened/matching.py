"""Saying what an opened model's file cannot: its target, its classes' order, its columns."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from analysis import settings as S
from analysis.settings.kinds import Changes, Settings
from analysis.study import Study
from data.table import Table
from data.trained.columns import goes_by_position
from text.message import say
from views.controls import Bound, Caption, Control, Fold, Menu, Several, bind, setting_of, usual
from views.dataset.shaping import shaping_fold, target_controls
from views.offers.counting import counting_controls
from views.offers.sampling import sampling_controls
from views.opened.fitted import opened_of


def matching_controls(table: Table, settings: Settings, study: Study) -> Iterator[Control]:
    """`study` has no rows if the table does not fit its model."""
    data, opened = study.data, opened_of(study)
    by_position = goes_by_position(opened.trained, table)
    if data.has_rows or by_position:
        taken = () if by_position else data.feature_names
        yield _target_menu(settings, [name for name in table.columns if name not in taken])
    if settings[S.TARGET]:
        yield from target_controls(table, settings)
    if data.has_target:
        yield from _class_order(data.classes)
    if by_position:
        others = [name for name in table.columns if name != settings[S.TARGET]]
        label = say("Its {count:,} columns, in order", count=len(opened.trained.names))
        chosen = tuple(name for name in settings.names(S.FEATURES) if name in others)
        yield Several(replace(bind(S.FEATURES, chosen, label), setting=None), others)
    yield shaping_fold(table, settings)
    if settings[S.TARGET]:
        yield Fold(
            key="which_rows",
            label=say("Blanks, counts and groups"),
            help=say("Which rows are judged, and how many cases each stands for."),
            content=partial(_which_rows, table, settings),
        )


def _target_menu(settings: Settings, options: list[str]) -> Menu:
    def changes(name: str | None) -> Changes:
        if name is None:
            return {S.GIVEN: "rows"}
        return {S.TARGET: name}

    shown = settings[S.TARGET] if settings[S.TARGET] in options else None
    bound = replace(bind(S.TARGET, shown), changes=changes, setting=None)
    return Menu(bound, options, placeholder=say("none"), may_be_empty=True)


def _class_order(classes: tuple[str, ...]) -> Iterator[Control]:
    if len(classes) == 2:
        yield _class_menu(classes, 1)
        return
    yield Fold(
        key="class_order",
        label=S.CLASS_ORDER.label,
        help=S.CLASS_ORDER.help,
        content=lambda: [
            Caption(say("Choosing a class swaps it with the one that was there.")),
            *(_class_menu(classes, place) for place in range(len(classes))),
        ],
    )


def _class_menu(classes: tuple[str, ...], place: int) -> Menu:
    def changes(name: str) -> Changes:
        swap = {name: classes[place], classes[place]: name}
        return {S.CLASS_ORDER: tuple(swap.get(each, each) for each in classes)}

    bound = Bound(
        key=f"model_class_{place}",
        label=say("The model's class {number}", number=place),
        help=S.CLASS_ORDER.help,
        value=classes[place],
        changes=changes,
    )
    return Menu(bound, sorted(classes))


def _which_rows(table: Table, settings: Settings) -> Iterator[Control]:
    yield usual(settings, S.BLANKS)
    controls = (*counting_controls(table, settings), *sampling_controls(table, settings))
    yield from (c for c in controls if setting_of(c) in S.MATCHING)
