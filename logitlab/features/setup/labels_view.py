"""The controls that give a column's values labels."""

from collections.abc import Iterator
from functools import partial

from logitlab.kit import settings as S
from logitlab.kit.controls import Bound, Caption, Control, Fold, Line, Question, TextBox
from logitlab.kit.files import shaped
from logitlab.kit.setting_types import Changes, Settings
from logitlab.preparing.labelling import LabelledColumn, key_of_text, split_label, unlabelled
from logitlab.preparing.shaping import names_in
from logitlab.reading.table import Table
from logitlab.text.message import say, verbatim

MOST_VALUES = 30


def label_controls(table: Table, settings: Settings) -> Iterator[Control]:
    """A fold with a menu of the columns that have few values, and a box for each value."""
    columns = (unlabelled(table.columns[name]) for name in names_in(table).values())
    few = [c for c in columns if c.kind in ("number", "category") and c.distinct <= MOST_VALUES]
    menu = Question(
        key="labelled_column",
        label=say("Column to label"),
        help=say("A column of numbers becomes categories once a value has a label."),
        options=[each.name for each in few],
        then=partial(_boxes, table, settings),
    )
    if few:
        yield Fold(
            key="labelling",
            label=say("Label values"),
            help=say("Shows a word in place of a code, such as “female” for 2."),
            content=lambda: [menu],
        )


def _boxes(table: Table, settings: Settings, name: str) -> Iterator[Control]:
    column, place = table.columns[name], list(table.columns).index(name)
    yield Line(
        [
            TextBox(
                Bound(
                    key=f"label_{place}_{number}",
                    label=verbatim("{column} = {code}", column=name, code=code),
                    help=say("The label of this value."),
                    value=(isinstance(column, LabelledColumn) and column.label_of(code)) or "",
                    changes=partial(_labelling, table, settings, name, code),
                )
            )
            for number, code in enumerate(unlabelled(column).labels.names)
        ]
    )
    yield Caption(say("Values with the same label become one category."))


def _labelling(table: Table, settings: Settings, name: str, code: str, label: str) -> Changes:
    """The changes that give a code this label, or none. A label that cannot be used is refused."""
    texts = []
    for text in settings.names(S.LABELS):
        named, other, _ = split_label(table, text)
        if named != name or key_of_text(other) != key_of_text(code):
            texts.append(text)
    if label.strip():
        texts.append(f"{name}={code}={label.strip()}")
    shaped(table, settings.changed({S.LABELS: tuple(texts), S.WHERE: ()}))
    return {S.LABELS: tuple(texts)}
