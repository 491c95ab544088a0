"""The controls that pick a row, find one, or type its values."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from logitlab.features.one_row.picking import PickedRow, find_rows, nearest_row, typed_setting_with
from logitlab.features.one_row.row_view import table_holding
from logitlab.kit import settings as S
from logitlab.kit.controls import (
    Bound,
    Button,
    Caption,
    Control,
    Fold,
    Menu,
    NumberBox,
    Question,
    number_box,
)
from logitlab.kit.menus import date_box
from logitlab.kit.setting_types import Changes, Number
from logitlab.kit.study import AnyStudy
from logitlab.reading.spellings import LARGEST
from logitlab.text import counts
from logitlab.text.lists import quoted
from logitlab.text.message import say
from logitlab.text.numbers import round_step

MOST_TYPED, MOST_LEVELS = 24, 1000


def _row_setting(row: PickedRow) -> Number[Any]:
    return S.NEW_ROW if row.origin == "new" else S.ROW


def row_picker(study: AnyStudy) -> Iterator[Control]:
    row = nearest_row(study)
    if not study.data.has_rows:
        undo, *boxes = _value_boxes(study, row)
        yield from (Caption(say("Type a row's values.")), *boxes, undo)
        return
    # Not limited to the last row: Streamlit would keep a larger number in the box without sending
    # it, beside the arithmetic of the row before.
    number = row.wanted if row.is_past_the_end else row.number
    yield replace(number_box(_row_setting(row), number), if_empty=None)
    if study.new_file:
        yield _file_menu(row)
    search = Question(
        key="search",
        label=say("Search for"),
        help=say("Finds a row's identifier, or else cells that contain all these words."),
        then=partial(_found_rows, study, row),
        changes=partial(_only_match, study, row),
    )
    yield Fold(
        key="finding",
        label=say("Find a row"),
        help=say("Look a row up by its text, such as a name."),
        content=lambda: [search],
    )
    yield Fold(
        key="typing",
        label=say("Type values"),
        help=say("Ask “what if?” by changing the row's values."),
        content=partial(_value_boxes, study, row),
    )


def _file_menu(row: PickedRow) -> Menu:
    bound = Bound(
        key="row_file",
        label=say("Row from"),
        help=say("Whether the row comes from the original data or from the new file."),
        value=row.origin == "new",
        changes=lambda is_new: {S.NEW_ROW: 1 if is_new else None},
    )
    return Menu(
        bound, [False, True], lambda is_new: say("New file") if is_new else say("Original data")
    )


def _only_match(study: AnyStudy, row: PickedRow, text: str) -> Changes:
    count, found = find_rows(table_holding(study, row), text) if text.strip() else (0, [])
    return {_row_setting(row): found[0][0]} if count == 1 else {}


def _found_rows(study: AnyStudy, row: PickedRow, text: str) -> Iterator[Control]:
    if text.strip():
        count, found = find_rows(table_holding(study, row), text)
        yield Caption(say("Found in {rows}.", rows=counts.rows(count)))
        for place, cell in found:
            label = say("Row {number:,}: {cell}", number=place, cell=quoted(cell))
            yield Button(label, {_row_setting(row): place}, say("Explain this row."))


def _value_boxes(study: AnyStudy, row: PickedRow) -> Iterator[Control]:
    names, nothing_typed = study.data.feature_names, not study.settings[S.TYPED]
    yield Button(
        say("Undo"),
        {S.TYPED: ()},
        say("Restores the row's original values."),
        disabled=nothing_typed,
    )
    if len(names) <= MOST_TYPED:
        yield from (_value_box(study, row, place) for place in range(len(names)))
    else:
        yield Question(
            key="typed_feature",
            label=say("Predictor"),
            help=say("The predictor whose value you want to change."),
            options=names,
            then=lambda name: [_value_box(study, row, names.index(name))],
        )


def _value_box(study: AnyStudy, row: PickedRow, place: int) -> Control:
    """The control for one feature's value. Emptying it gives a blank."""
    feature, value = study.data.features[place], float(row.values[place])

    def changes(new: Any) -> Changes:
        if new is None:
            new = math.nan
        elif feature.levels:
            new = feature.levels.index(new)
        return {
            S.TYPED: typed_setting_with(study.data, study.settings.names(S.TYPED), {place: new})
        }

    shown: Any = None
    if not math.isnan(value) and not (feature.levels and value == feature.unseen):
        shown = feature.levels[int(value)] if feature.levels else value
    bound = Bound(
        key=f"typed-{feature.name}",
        label=feature.title,
        help=say("Replaces this value of the row."),
        value=shown,
        changes=changes,
    )
    if feature.levels:
        levels = filter(None, dict.fromkeys([*feature.levels[:MOST_LEVELS], shown]))
        empty = say("an unseen category") if value == feature.unseen else say("missing")
        return Menu(bound, list(levels), placeholder=empty, may_be_empty=True)
    if feature.is_date:
        return date_box(bound, feature)
    step = round_step(abs(value) / 2) if shown else 1.0
    return NumberBox(bound, low=-LARGEST, high=LARGEST, step=step, if_empty=say("missing"))
