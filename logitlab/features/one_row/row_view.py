"""What tabs about one row share: clicks that pick it, its description, and its waterfall chart."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats
from logitlab.features.one_row.picking import PickedRow, typed_setting_with
from logitlab.features.one_row.waterfall import Waterfall, labelled_value
from logitlab.features.scoring.list_view import MOST_COLUMNS
from logitlab.features.scoring.new_file import new_table
from logitlab.kit import settings as S
from logitlab.kit.blocks import Block, Click, Words
from logitlab.kit.charts.bars import bar_trace, padded, rows_figure
from logitlab.kit.charts.figure import Figure, with_table
from logitlab.kit.charts.ghosts import with_ghost
from logitlab.kit.charts.theme import ACCENT, MUTED, direction_colours
from logitlab.kit.setting_types import Changes
from logitlab.kit.study import AnyStudy, Study
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.reading.table import Table
from logitlab.text.formula import bracketed, formula
from logitlab.text.lists import joined, listed, quoted
from logitlab.text.message import NOTHING, Message, Phrase, say, sentences, strung
from logitlab.text.numbers import number
from logitlab.text.table import TextTable

ROW_SETTINGS = (S.ROW, S.NEW_ROW, S.TYPED)
NO_NEW_ROW = say(
    "No new file that this model can score is loaded, so this row is from the original data."
)


def pick_point(study: Study, click: Click) -> Changes:
    """The changes that pick the clicked row, or else the clicked place on the surface."""
    if click.item is not None:
        return {S.ROW: click.item, S.TYPED: ()}
    values = study.plane.values_at(click.x, click.y)
    return {S.ROW: 0, S.TYPED: typed_setting_with(study.data, (), values)}


def explain_row(click: Click) -> Changes:
    return {} if click.item is None else {S.ROW: click.item, S.TAB: "row"}


def row_words(data: Observations, row: PickedRow) -> list[Block]:
    unused = NOTHING
    if row.unusable:
        unused = say(
            "These typed values match no predictor, and were ignored: {values}.",
            values=listed(row.unusable),
        )
    return [
        Words(NO_NEW_ROW if row.lacks_new_file else NOTHING, "warning"),
        Words(_substitution_warning(data, row), "warning"),
        Words(unused, "warning"),
        Words(_description(data, row) if data.has_rows else _typed_row(data, row)),
    ]


def _substitution_warning(data: Observations, row: PickedRow) -> Message:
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


def _typed_row(data: Observations, row: PickedRow) -> Message:
    rest = say("Values that you do not type count as missing, or as 0 in a True/False column.")
    if not row.typed:
        return sentences(say("Nothing is typed yet."), rest)
    values = strung(", ", (labelled_value(data, row.values, feature) for feature in row.typed))
    return sentences(say("A row with {values}.", values=values), rest)


def _description(data: Observations, row: PickedRow) -> Message:
    if row.origin == "new":
        subject = say("Row {number:,} of the new file", number=row.number)
    elif row.origin == "unlabelled" and isinstance(data, Dataset):
        subject = say(
            "Row {number:,}, which has no value for {target}",
            number=row.number,
            target=quoted(data.target),
        )
    elif row.place is None:
        subject = say("A typical row (medians and most common categories)")
    elif not isinstance(data, Dataset):
        subject = say("Row {number:,}", number=row.number)
    elif data.counts is not None:
        subject = _counted_row(data, row)
    else:
        values = {"number": row.number, "label": quoted(data.classes[data.y[row.place]])}
        if not data.is_for_training:
            subject = say("Row {number:,}, whose actual class is {label}", **values)
        elif row.place in data.test:
            subject = say("Row {number:,}, a test row whose actual class is {label}", **values)
        else:
            subject = say("Row {number:,}, a training row whose actual class is {label}", **values)
    if not row.typed:
        return say("{row}.", row=subject)
    changes = strung(", ", (_change(data, row, feature) for feature in row.typed))
    return say("{row}, changed to {values}.", row=subject, values=changes)


def _counted_row(data: Observations, row: PickedRow) -> Message:
    mix = (
        say("{count:,} {label}", count=count, label=quoted(title))
        for title, count in zip(data.titles, row.class_cases, strict=True)
        if count
    )
    if not len(data.test):
        return say("Row {number:,}, which counts as {mix}", number=row.number, mix=joined(mix))
    return say(
        "Row {number:,}, which counts as {mix} ({training:,} for training and {test:,} for"
        " testing)",
        number=row.number,
        mix=joined(mix),
        training=sum(row.class_cases) - row.test_cases,
        test=row.test_cases,
    )


def _change(data: Observations, row: PickedRow, feature: int) -> Message:
    value = labelled_value(data, row.values, feature)
    if feature in row.out_of_range:
        return say("{value} (outside the range of the data)", value=value)
    return value


def source_row_table(study: AnyStudy, row: PickedRow) -> list[Block]:
    """A table of the row as the file writes it."""
    if not study.data.has_rows:
        return []
    if not row.number or (row.origin == "data" and row.number in study.data.edited_rows):
        return []
    table = table_holding(study, row)
    columns = list(table.columns.values())[:MOST_COLUMNS]
    cells = [table.cell(column, row.number) for column in columns]
    return [TextTable([column.name for column in columns], [cells])]


def table_holding(study: AnyStudy, row: PickedRow) -> Table:
    return new_table(study) if row.origin == "new" else study.table


def logit_difference(data: Observations, logits: Floats, label: int, contrast: int) -> Message:
    """The sentence that works out the log-odds of two classes from their logits."""
    own, other = float(logits[label]), float(logits[contrast])
    return say(
        "The log-odds of {label} against {rival} are the difference of their logits: {worked}.",
        label=quoted(data.titles[label]),
        rival=quoted(data.titles[contrast]),
        worked=formula(
            "{own} − {other} = {total}",
            own=number(own),
            other=bracketed(number(other)),
            total=number(own - other),
        ),
    )


def prediction_sentence(study: AnyStudy, label: int) -> Message:
    predicted = quoted(study.data.titles[label])
    if len(study.data.classes) > 2:
        return say("The prediction is {predicted}.", predicted=predicted)
    return say(
        "At the threshold {threshold:g} the prediction is {predicted}.",
        threshold=study.threshold,
        predicted=predicted,
    )


def log_odds_scale(data: Observations, label: int, contrast: int | None) -> Message:
    """The axis title for a class's log-odds against `contrast`, or else against the rest."""
    if len(data.classes) == 2:
        return say("Log-odds of {label}", label=data.titles[label])
    rival = say("the rest") if contrast is None else data.titles[contrast]
    return say("Log-odds of {label} against {rival}", label=data.titles[label], rival=rival)


def waterfall_figure(
    data: Observations, label: int, waterfall: Waterfall, title: Phrase, scale: Message = NOTHING
) -> Figure:
    """The waterfall, with each step in the colour of the class that it favours.

    `scale` names the axis, if that is not the log-odds of `label`.
    """
    x = scale or say("Log-odds of {label}", label=data.titles[label])
    falling, rising = direction_colours(data, label)
    names = [waterfall.start_name, *(name for name, _ in waterfall.steps), say("Total")]
    steps = [amount for _, amount in waterfall.steps]
    ends = np.cumsum([waterfall.start, *steps]).tolist()
    colours = [MUTED, *(rising if step > 0 else falling for step in steps), ACCENT]
    texts = [
        number(waterfall.start, 3),
        *(f"+{number(step, 3)}" if step > 0 else number(step, 3) for step in steps),
        number(waterfall.total),
    ]
    lengths = [waterfall.start, *steps, waterfall.total]
    bars = bar_trace(names, lengths, colours, texts, base=[0, *ends[:-1], 0])
    span = _with_labels([*ends, waterfall.total], lengths)
    across = padded(ends, x) | {"range": span}
    picture = rows_figure([bars], names, across, say("Contribution"), title)
    with_ghost(picture, [bars], rows=names, depends_on_rows=True)
    rows = [(waterfall.start_name, waterfall.start), *(waterfall.every_step or waterfall.steps)]
    return with_table(picture, [say("Contribution"), x], lambda: rows)


def _with_labels(ends: Sequence[float], lengths: Sequence[float]) -> list[float]:
    """The axis range, with room only on the sides where labels are, since a phone has little."""
    room = 0.45 * (max(0, *ends) - min(0, *ends)) or 1
    tips = [end + (-room if way < 0 else room) for end, way in zip(ends, lengths, strict=True)]
    return [min(0, *ends, *tips) - room / 10, max(0, *ends, *tips) + room / 10]
