"""One row: picking it, finding it or typing its values, and saying which it is."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import plotly.graph_objects as go

from analysis import settings as S
from analysis.common.picked_row import PickedRow, picked_row, typed_with
from analysis.common.row_search import find_rows
from analysis.common.waterfall import Waterfall, labelled_value
from analysis.scoring.reading import new_table
from analysis.settings.kinds import Changes, Number
from analysis.study import Study
from data.dataset import Dataset
from data.reading.numbers import LARGEST
from data.table import Table
from figures.common.bars import waterfall_figure
from figures.theme import leanings
from text import counts
from text.lists import joined, listed, quoted
from text.message import NOTHING, Message, Phrase, say, sentences, strung
from text.numbers import round_step
from text.table import TextTable
from views.blocks import Block, Click, Words
from views.controls import (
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

MOST_TYPED, MOST_LEVELS, MOST_FOUND, MOST_COLUMNS = 24, 1000, 6, 60
ONE_ROW = (S.ROW, S.NEW_ROW, S.TYPED)
NO_NEW_ROW = say(
    "A row of a new file was asked for, but no file that this model can score is here, so this row"
    " is from the model's own data."
)


def pick_point(study: Study, click: Click) -> Changes:
    """A click on a row picks it; anywhere else it picks that place in the slice."""
    if click.item is not None:
        return {S.ROW: click.item, S.TYPED: ()}
    values = study.plane.values_at(click.x, click.y)
    return {S.ROW: 0, S.TYPED: typed_with(study.data, (), values)}


def explain_row(click: Click) -> Changes:
    return {} if click.item is None else {S.ROW: click.item, S.TAB: "row"}


def row_words(data: Dataset, row: PickedRow) -> list[Block]:
    unused = NOTHING
    if row.misfits:
        unused = say(
            "These typed values fit no feature and were not used: {values}.",
            values=listed(row.misfits),
        )
    return [
        Words(NO_NEW_ROW if row.lacks_new_file else NOTHING, "warning"),
        Words(_stand_in(data, row), "warning"),
        Words(unused, "warning"),
        Words(_description(data, row) if data.has_rows else _typed_row(data, row), "small"),
    ]


def _stand_in(data: Dataset, row: PickedRow) -> Message:
    if row.number != row.wanted and row.origin == "new":
        return say(
            "The new file has no row {wanted:,}, so this is row {shown:,}, its last.",
            wanted=row.wanted,
            shown=row.number,
        )
    if row.number != row.wanted and row.wanted in data.edited_rows:
        return say(
            "You removed row {wanted:,}, so this is row {shown:,}.",
            wanted=row.wanted,
            shown=row.number,
        )
    if row.number > row.wanted and not row.only_blanks_dropped:
        return say(
            "Row {wanted:,} is not among the rows in use, so this is row {shown:,}, the next one"
            " that is.",
            wanted=row.wanted,
            shown=row.number,
        )
    if row.number > row.wanted:
        return say(
            "Row {wanted:,} was dropped because a value is missing, so this is row {shown:,}, the"
            " next one that was kept.",
            wanted=row.wanted,
            shown=row.number,
        )
    if row.number < row.wanted:
        return say(
            "Row {wanted:,} is not among the rows in use, so this is row {shown:,}, the last of"
            " them.",
            wanted=row.wanted,
            shown=row.number,
        )
    return NOTHING


def _typed_row(data: Dataset, row: PickedRow) -> Message:
    rest = say("A value that is not typed is blank, or 0 if its column held True and False.")
    if not row.typed:
        return sentences(say("Nothing is typed yet."), rest)
    values = strung(", ", (labelled_value(data, row.values, feature) for feature in row.typed))
    return sentences(say("A row with {values}.", values=values), rest)


def _description(data: Dataset, row: PickedRow) -> Message:
    if row.origin == "new":
        subject = say("Row {number:,} of the new file", number=row.number)
    elif row.origin == "unlabelled":
        subject = say(
            "Row {number:,}, which has no value for {target}",
            number=row.number,
            target=quoted(data.target),
        )
    elif row.place is None:
        subject = say("The typical row")
    elif not data.has_target:
        subject = say("Row {number:,}", number=row.number)
    elif data.counts is not None:
        subject = _counted_row(data, row)
    else:
        values = {"number": row.number, "label": quoted(data.classes[data.y[row.place]])}
        if data.given:
            subject = say("Row {number:,}, whose class is {label}", **values)
        elif row.place in data.test:
            subject = say("Row {number:,}, a test row whose class is {label}", **values)
        else:
            subject = say("Row {number:,}, a training row whose class is {label}", **values)
    if not row.typed:
        return say("{row}.", row=subject)
    changes = strung(", ", (_change(data, row, feature) for feature in row.typed))
    return say("{row}, changed to {values}.", row=subject, values=changes)


def _counted_row(data: Dataset, row: PickedRow) -> Message:
    mix = (
        say("{count:,} {label}", count=count, label=quoted(title))
        for title, count in zip(data.titles, row.class_cases, strict=True)
        if count
    )
    if data.given:
        return say("Row {number:,}, which counts as {mix}", number=row.number, mix=joined(mix))
    return say(
        "Row {number:,}, which counts as {mix} ({training:,} for training and {test:,} for"
        " testing)",
        number=row.number,
        mix=joined(mix),
        training=sum(row.class_cases) - row.test_cases,
        test=row.test_cases,
    )


def _change(data: Dataset, row: PickedRow, feature: int) -> Message:
    value = labelled_value(data, row.values, feature)
    if feature in row.beyond:
        return say("{value} (beyond anything in the data)", value=value)
    return value


def row_source(study: Study, row: PickedRow) -> list[Block]:
    """The row as the file writes it."""
    if not study.data.has_rows:
        return []
    if not row.number or (row.origin == "data" and row.number in study.data.edited_rows):
        return []
    columns = list(_table_of(study, row).columns.values())[:MOST_COLUMNS]
    cells = [column.cell(row.number) for column in columns]
    return [TextTable([column.name for column in columns], [cells])]


def _table_of(study: Study, row: PickedRow) -> Table:
    return new_table(study) if row.origin == "new" else study.table


def _numbering(row: PickedRow) -> Number[Any]:
    return S.NEW_ROW if row.origin == "new" else S.ROW


def class_waterfall(
    data: Dataset, label: int, waterfall: Waterfall, title: Phrase, scale: Message = NOTHING
) -> go.Figure:
    """`scale` names the axis, if it is not the class's log-odds."""
    scale = scale or say("Log-odds of {label}", label=data.titles[label])
    return waterfall_figure(waterfall, *leanings(data, label), scale, title)


def row_picker(study: Study) -> Iterator[Control]:
    row = picked_row(study)
    if not study.data.has_rows:
        undo, *boxes = _value_boxes(study, row)
        yield from (Caption(say("Type a row's values.")), *boxes, undo)
        return
    last = _table_of(study, row).rows
    if row.origin != "new":
        last = max(last, int(study.data.row_numbers[-1]))
    yield replace(number_box(_numbering(row), row.number, high=last), if_empty=None)
    if study.new_file:
        yield _file_menu(row)
    search = Question(
        key="search",
        label=say("Words to look for"),
        help=say("In any order, within one cell."),
        then=partial(_found_rows, study, row),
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
        label=say("Of"),
        help=say("Whether the row is one of the model's own data, or of the file being scored."),
        value=row.origin == "new",
        changes=lambda is_new: {S.NEW_ROW: 1 if is_new else None},
    )
    return Menu(bound, [False, True], lambda is_new: say("New file") if is_new else say("The data"))


def _found_rows(study: Study, row: PickedRow, text: str) -> Iterator[Control]:
    if text.strip():
        count, found = find_rows(_table_of(study, row), text, MOST_FOUND)
        yield Caption(say("Found in {rows}.", rows=counts.rows(count)))
        for place, cell in found:
            label = say("Row {number:,}: {cell}", number=place, cell=quoted(cell))
            yield Button(label, {_numbering(row): place}, say("Explain this row."))


def _value_boxes(study: Study, row: PickedRow) -> Iterator[Control]:
    names, nothing_typed = study.data.feature_names, not study.settings[S.TYPED]
    yield Button(
        say("Undo"), {S.TYPED: ()}, say("Back to the row's own values."), disabled=nothing_typed
    )
    if len(names) <= MOST_TYPED:
        yield from (_value_box(study, row, place) for place in range(len(names)))
    else:
        yield Question(
            key="typed_feature",
            label=say("Feature"),
            help=say("Whose value to type."),
            options=names,
            then=lambda name: [_value_box(study, row, names.index(name))],
        )


def _value_box(study: Study, row: PickedRow, place: int) -> Control:
    """Emptying it gives a blank."""
    feature, value = study.data.features[place], float(row.values[place])

    def changes(new: Any) -> Changes:
        if new is None:
            new = math.nan
        elif feature.levels:
            new = feature.levels.index(new)
        return {S.TYPED: typed_with(study.data, study.settings.names(S.TYPED), {place: new})}

    shown: Any = None
    if not math.isnan(value) and not (feature.levels and value == feature.unseen):
        shown = feature.levels[int(value)] if feature.levels else value
    bound = Bound(
        key=f"typed-{feature.name}",
        label=feature.name,
        help=say("Replaces this value of the row."),
        value=shown,
        changes=changes,
    )
    if feature.levels:
        levels = filter(None, dict.fromkeys([*feature.levels[:MOST_LEVELS], shown]))
        empty = say("an unseen level") if value == feature.unseen else say("blank")
        return Menu(bound, list(levels), placeholder=empty, may_be_empty=True)
    step = round_step(abs(value) / 2) if shown else 1.0
    return NumberBox(bound, low=-LARGEST, high=LARGEST, step=step, if_empty=say("blank"))
