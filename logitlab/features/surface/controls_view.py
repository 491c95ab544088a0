"""A surface's controls: its two axes, and adding, dragging and removing points."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from logitlab.features.surface import editing
from logitlab.kit import settings as S
from logitlab.kit.controls import Bound, Caption, Control, Fold, Menu, TextArea, bind, usual
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import AnyStudy, Study
from logitlab.text.message import say, strung


def _point_editing_fold(study: AnyStudy) -> Iterator[Control]:
    if editing.can_edit(study):
        yield Fold(
            key="editing",
            label=say("Edit the points"),
            help=say(
                "Add, drag and remove points. Edits are saved in the link, and never change your"
                " file."
            ),
            content=lambda: [*_class_to_add_menu(study), _rows_box(study)],
        )


def row_editing_fold(study: AnyStudy) -> Iterator[Control]:
    """The fold for typing rows, for a tab that has no surface to click on."""
    if editing.can_edit(study):
        yield Fold(
            key="editing",
            label=say("Edit the rows"),
            help=say(
                "Type or paste rows. Edits are saved in the link, and never change your file."
            ),
            content=lambda: [_rows_box(study)],
        )


def class_to_add(study: AnyStudy) -> str | None:
    """The class that a click on the surface adds, if clicks edit."""
    label = study.settings[S.CLICK_CLASS]
    return label if editing.can_edit(study) and label in study.whole.classes else None


def _class_to_add_menu(study: AnyStudy) -> Iterator[Control]:
    bound = replace(
        bind(S.CLICK_CLASS, class_to_add(study) or ""),
        changes=lambda new: {S.CLICK_CLASS: new or None},
    )
    yield Menu(bound, ["", *study.whole.classes], lambda label: label or say("nothing"))
    if class_to_add(study):
        yield Caption(say("Drag a point to move it, and click one to remove it."))
    else:
        yield Caption(say("Choose a class, then click the chart to add a point."))


def _rows_box(study: Study) -> Control:
    columns = strung(", ", [*study.data.feature_names, study.data.target])
    label = say("Added rows: {columns}", columns=columns)
    if editing.lists_all_rows(study):
        label = say("The rows: {columns}", columns=columns)
    bound = Bound(
        key="rows_typed",
        label=label,
        help=say("One row on each line. Cells can be pasted from a spreadsheet."),
        value=editing.table_text(study),
        changes=partial(editing.retyped, study),
    )
    return TextArea(bound)


def gesture_changes(study: AnyStudy, gesture: Mapping[str, Any]) -> Changes:
    """The edit for a gesture from editing.js: the `row` that was hit, and its new `x` and `y`."""
    label, row = class_to_add(study), gesture.get("row")
    if label is None or not editing.can_edit(study):
        return {}
    if row is not None and row not in study.data.row_numbers:
        return {}
    if "x" not in gesture:
        return editing.removed(study, int(gesture["row"]))
    values = study.plane.values_at(float(gesture["x"]), float(gesture["y"]))
    if row is None:
        return editing.added(study, values, label)
    return editing.moved(study, int(row), values)


def axis_menus(study: AnyStudy) -> Iterator[Control]:
    names, settings = study.whole.feature_names, study.settings
    if len(names) > 1:
        others = [name for name in names if name != settings[S.X]]
        yield Menu(bind(S.X, settings[S.X]), names)
        yield Menu(bind(S.Y, settings[S.Y]), others)


def surface_controls(study: AnyStudy) -> Iterator[Control]:
    yield from axis_menus(study)
    if len(study.whole.features) > 2 and study.data.is_for_training:
        yield usual(study.settings, S.AXES_ONLY)
    yield from _point_editing_fold(study)
