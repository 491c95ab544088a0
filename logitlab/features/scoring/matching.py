"""A new table's columns, found and read as those of the table that a model learnt from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from logitlab.errors import DataError
from logitlab.features.scoring.scales import Scale, on_scale
from logitlab.preparing.feature import Feature
from logitlab.preparing.labelling import Pairs, with_labels
from logitlab.preparing.shaping import CodedColumn, without_codes
from logitlab.preparing.times import part_column, split_part
from logitlab.reading.column import Column
from logitlab.reading.labels import answers_of, label_key
from logitlab.reading.spellings import Spellings
from logitlab.reading.table import Dialect, Table
from logitlab.text.lists import listed, quoted
from logitlab.text.message import NOTHING, Message, say, say_count, sentences

GLANCE_ROWS = 1000
FEW_SPELLINGS = 30  # of yes and no


@dataclass(frozen=True, kw_only=True)
class ColumnLayout:
    """How the training file wrote one column. A model without its data knows only the name."""

    in_file: str  # its name before any rename
    codes: tuple[str, ...] = ()  # that mean missing
    mark: str | None = None  # its decimal mark, if its file showed one
    position: int | None = None  # only if its file had no header
    is_zero_or_one: bool = False  # whether those are its only numbers
    scale: Scale | None = None  # only of numbers
    date_order: str | None = None  # only of dates that showed or were given one
    labels: Pairs = ()  # unless the model takes the codes as numbers


@dataclass(frozen=True, kw_only=True)
class Layout:
    """How the training file was written."""

    key: str
    columns: Mapping[str, ColumnLayout]  # by the model's names
    dialect: Dialect = field(default_factory=Dialect)
    width: int | None = None  # only if it had no header
    target_position: int | None = None

    def source_of(self, feature: str) -> str:
        """The column that a feature is read from: its own, or for month(day), the date."""
        return feature if feature in self.columns else split_part(feature)[1]


def find_columns(table: Table, layout: Layout, names: Iterable[str]) -> dict[str, Column]:
    """Those of the names that the table has, each with its column as it was read."""
    known = {name: layout.columns[name] for name in names}
    if by_position(table, layout):
        return _by_position(table, layout, known)
    found: dict[str, Column] = {}
    # The file's names go before new ones, and exact matches before those that differ in case.
    for called in ({name: each.in_file for name, each in known.items()}, {n: n for n in known}):
        for key in (str, _loose):
            for name in (name for name in known if name not in found):
                alike = [c for c in table.columns.values() if key(c.name) == key(called[name])]
                if len(alike) == 1 and alike[0] not in found.values():
                    found[name] = alike[0]
    return {name: found[name] for name in known if name in found}


def _loose(name: str) -> str:
    return label_key(name).removeprefix("# ")  # NumPy's header begins with "# "


def by_position(table: Table, layout: Layout) -> bool:
    """Whether columns are matched by their order, because neither file has a header."""
    return layout.width is not None and table.dialect.header_row == 0


def _by_position(
    table: Table, layout: Layout, known: Mapping[str, ColumnLayout]
) -> dict[str, Column]:
    """The columns matched by order. Only the target may be absent from the new file."""
    assert table.placement
    assert layout.width
    places: list[int | None] = list(range(layout.width))
    if table.placement.width == layout.width - 1:
        places.remove(layout.target_position)
    elif table.placement.width != layout.width:
        raise DataError(
            say(
                "Neither file has a header, so the new file needs the same {width:,} columns in"
                " the same order, with or without the outcome. It has {has:,}.",
                width=layout.width,
                has=table.placement.width,
            )
        )
    at = {places[place]: table.columns[name] for name, place in table.placement.columns.items()}
    return {name: at[each.position] for name, each in known.items() if each.position in at}


def matched_table(table: Table, layout: Layout, names: Iterable[str]) -> Table:
    """The table with only these columns, under the model's names. A missing one is refused."""
    names = list(names)
    found = find_columns(table, layout, names)
    if lacking := [layout.columns[name].in_file for name in names if name not in found]:
        raise DataError(
            _missing_columns_message(table, lacking, {column.name for column in found.values()})
        )
    follows = _follows_first_file(table, layout)
    columns = {}
    for name, column in found.items():
        known = layout.columns[name]
        if follows and known.mark and known.mark != column.mark and not _shows_mark(column):
            column = replace(column, mark=known.mark, _numbers=None)
        if known.date_order and not column.date_order:
            column = replace(column, date_order=known.date_order)
        column = without_codes(column, known.codes) if known.codes else column
        column = _as_zero_or_one(column) if known.is_zero_or_one else column
        columns[name] = with_labels(column, known.labels) if known.labels else column
    return replace(table, key=f"{table.key} as {layout.key} {names!r}", columns=columns)


def holds_zero_or_one(column: Column) -> bool:
    if column.kind != "number" or column.distinct > FEW_SPELLINGS:
        return False
    values = column.numbers.values
    return bool((np.isin(values, (0, 1)) | np.isnan(values)).all())


def _as_zero_or_one(column: Column) -> Column:
    """The column with 1 for each yes or TRUE and 0 for their opposites, if it has such words."""
    labels = column.labels.spelt if column.distinct <= FEW_SPELLINGS else None
    if not labels or not column.numbers.word_rows or not (answers := answers_of(labels.keys)):
        return column
    digits = [str(int(answers[key])) if key in answers else None for key in labels.keys]
    written = pa.array([*digits, None], pa.string()).take(labels.codes % (len(digits) + 1))
    return column.with_text(pc.coalesce(written, column.text))


def feature_table(table: Table, layout: Layout, features: Sequence[Feature]) -> Table:
    """The features' columns: numbers on the model's scale, and months and weekdays worked out."""
    sources = {each.name: layout.source_of(each.name) for each in features}
    matched, columns = matched_table(table, layout, dict.fromkeys(sources.values())), {}
    notes: list[Message] = []
    for feature in features:
        column = matched.columns[sources[feature.name]]
        if sources[feature.name] != feature.name:
            notes += column.dates.notes
            column = part_column(split_part(feature.name)[0], column)
        elif not (feature.levels or feature.is_date):
            if isinstance(column, CodedColumn):
                column = replace(column.blanked, factor=column.factor)
            column = replace(column, _numbers=on_scale(column, layout.columns[feature.name].scale))
        notes += () if feature.levels else feature.cell_notes(column)
        columns[feature.name] = column
    key = f"{matched.key} {list(columns)!r}"
    return replace(matched, key=key, columns=columns, notes=tuple(dict.fromkeys(notes)))


def _follows_first_file(table: Table, layout: Layout) -> bool:
    """Whether the training file's decimal mark applies, as a few rows may not show their own."""
    first, columns = layout.dialect, table.columns.values()
    if first.separator != table.dialect.separator or not all(each.lenient for each in columns):
        return False
    return first.decimal == table.dialect.decimal or not any(map(_shows_mark, columns))


def _shows_mark(column: Column) -> bool:
    texts = (column.text[:GLANCE_ROWS], column.text)
    return any(any(Spellings(text).votes().values()) for text in texts)


def holds_marks(column: Column) -> bool:
    """Whether its first numbers have any point or comma, so that its mark is no mere default."""
    marked = pc.match_substring_regex(column.text[:GLANCE_ROWS], r"\d[.,]\d")
    return column.kind == "number" and bool(np.any(marked))


def _missing_columns_message(table: Table, names: list[str], taken: set[str]) -> Message:
    missing = say_count(
        "The new file has no column {names}, which the model needs.",
        "The new file lacks the columns {names}, which the model needs.",
        len(names),
        names=listed(names, 12),
    )
    others = [name for name in table.columns if name not in taken]
    close = get_close_matches(names[0], others, n=1) if len(names) == 1 else []
    if close and len(others) > 1:
        hint = say("The nearest name that it has is {name}.", name=quoted(close[0]))
    elif len(others) == 1:
        hint = say("Its only other column is {name}.", name=quoted(others[0]))
    else:
        hint = say("Its other columns are {names}.", names=listed(others, 8)) if others else NOTHING
    doubt = NOTHING if all(map(str.isascii, names)) else table.encoding_note
    return sentences(missing, hint, doubt)
