"""Controls and offers for what a model's file does not say: target, order of classes, columns."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from logitlab.errors import DataError
from logitlab.features.setup.counts_view import counting_controls
from logitlab.features.setup.sampling_view import sampling_controls
from logitlab.features.setup.shaping_view import shaping_fold, target_controls
from logitlab.features.trained.column_matching import goes_by_position
from logitlab.features.trained.matched_data import best_class_order, likely_cut, likely_target
from logitlab.features.trained.settings import AS_GIVEN, MATCHING
from logitlab.features.trained.trained_trees import trained_of
from logitlab.kit import settings as S
from logitlab.kit.controls import (
    Bound,
    Caption,
    Control,
    Fold,
    Menu,
    Offer,
    Several,
    bind,
    setting_of,
    usual,
)
from logitlab.kit.setting_types import Changes, Settings
from logitlab.kit.study import AnyStudy, Study
from logitlab.limits.jobs import UNASKED_SECONDS, job
from logitlab.preparing.dataset import Dataset
from logitlab.reading.table import Table
from logitlab.text.lists import listed, quoted
from logitlab.text.message import say


def matching_controls(table: Table, settings: Settings, study: AnyStudy) -> Iterator[Control]:
    """The data panel's controls. `study` has no rows if the table does not fit its model."""
    data, model = study.data, trained_of(study)
    by_position = goes_by_position(model.contents, table)
    if data.has_rows or by_position:
        taken = () if by_position else data.feature_names
        yield _target_menu(settings, [name for name in table.columns if name not in taken])
    if target := settings[S.TARGET]:
        yield from target_controls(
            table, settings, partial(_models_cut, study, target, settings[S.COUNT])
        )
    if isinstance(data, Dataset):
        yield from _class_order(data.classes)
    if by_position:
        others = [name for name in table.columns if name != settings[S.TARGET]]
        label = say("The model's {count:,} columns, in order", count=len(model.contents.names))
        chosen = tuple(name for name in settings.names(S.FEATURES) if name in others)
        yield Several(replace(bind(S.FEATURES, chosen, label), setting=None), others)
    if settings[AS_GIVEN] or study.new_file or not data.has_rows:  # when rows may have been refused
        yield usual(settings, AS_GIVEN)
    yield shaping_fold(table, settings)
    if settings[S.TARGET]:
        yield Fold(
            key="which_rows",
            label=say("Missing values, counts and groups"),
            help=say("Which rows are scored, and how many cases each stands for."),
            content=partial(_which_rows, table, settings),
        )


def _models_cut(study: AnyStudy, target: str, count: str | None) -> float | None:
    """The cut that suits the model, if it has rows without an outcome and predicts them quickly."""
    with job(agreed_seconds=UNASKED_SECONDS), suppress(DataError):
        if study.data.has_rows and not isinstance(study, Study):
            return likely_cut(study.table, target, count, study.data, trained_of(study))
    return None


def _target_menu(settings: Settings, options: list[str]) -> Menu:
    def changes(name: str | None) -> Changes:
        return {S.GIVEN: "rows"} if name is None else {S.TARGET: name}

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
    yield from (c for c in controls if setting_of(c) in MATCHING)


def trained_offers(study: AnyStudy) -> list[Offer]:
    """Offers of a target or an order of classes; none if predicting is slow or refused."""
    with job(agreed_seconds=UNASKED_SECONDS), suppress(DataError):
        return list(_class_order_offer(study) if isinstance(study, Study) else _target_offer(study))
    return []


def _class_order_offer(study: Study) -> Iterator[Offer]:
    data = study.data
    if (order := best_class_order(data, trained_of(study))) != data.classes:
        finding = say(
            "The model's file does not name its classes. They are taken as {taken}, but its"
            " predictions fit {better} better.",
            taken=listed(data.classes, 12),
            better=listed(order, 12),
        )
        yield Offer(
            key=f"class order {order}",
            finding=finding,
            label=say("Use that order"),
            changes={S.CLASS_ORDER: order},
        )


def _target_offer(study: AnyStudy) -> Iterator[Offer]:
    if name := likely_target(study.table, study.data, trained_of(study)):
        yield Offer(
            key=f"target of the model {name}",
            finding=say(
                "{column} may be the outcome: the model does not use it, and its predictions"
                " follow it.",
                column=quoted(name),
            ),
            label=say("Make it the outcome"),
            changes={S.TARGET: name},
        )
