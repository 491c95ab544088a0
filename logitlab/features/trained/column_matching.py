"""Matching a trained model's columns and levels to those of a table, by name or by position."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pyarrow.compute as pc

from core.arrays import Floats
from logitlab.errors import DataError
from logitlab.features.trained.file.contents import TrainedFile
from logitlab.preparing.feature import Feature
from logitlab.reading.column import Column
from logitlab.reading.labels import LabelKey, key_of_cell, label_key
from logitlab.reading.missing import MISSING, PADDING
from logitlab.reading.table import Table
from logitlab.text.lists import listed, quoted
from logitlab.text.message import NOTHING, Message, say, say_count, sentences

NUMBER = re.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:e[-+]?[0-9]+)?")
BLANK_DUMMIES = ("nan", "<NA>")  # what `dummy_na` calls its column
IF_FROM_A_PIPELINE = say(
    "If it is the last step of a pipeline, open all of that: logitlab.save_pipeline(pipeline, X,"
    ' "model.json").'
)


@dataclass(frozen=True)
class SpeltFeature(Feature):
    """A feature that keeps the model's spellings, where we would merge "Yes" with "yes "."""

    exact: tuple[int, ...] = ()  # the levels that are found by their spelling
    blank_spelling: str | None = None  # a label that pandas took for a blank

    def read(self, column: Column) -> Floats:
        values = super().read(column)
        if self.blank_spelling:
            values[pc.equal(column.text, self.blank_spelling).to_numpy()] = np.nan
        for place in self.exact:
            level = self.levels[place]
            if level.strip(PADDING) in MISSING:
                values[_trimmed_is(column, level) & np.isnan(values)] = place
            values[pc.equal(column.text, level).to_numpy()] = place
        return values


@dataclass(frozen=True)
class FractionFeature(Feature):
    """A column of percentages, for a model that learnt 0.76 where the file shows 76%."""

    def read(self, column: Column) -> Floats:
        return column.numbers.values / 100


def _trimmed_is(column: Column, level: str) -> np.ndarray:
    """Which cells equal the level once both are trimmed. A level of spaces alone matches none."""
    core = level.strip(PADDING)
    return np.asarray(pc.equal(pc.utf8_trim(column.text, PADDING), core).to_numpy() & bool(core))


def is_number(level: str) -> bool:
    return bool(NUMBER.fullmatch(level))


def _level_key(level: str) -> LabelKey:
    cell = level.strip(PADDING)
    return key_of_cell(cell, float(cell) if is_number(cell) else math.nan)


def _has_level(level: str, column: Column) -> bool:
    return _level_key(level) in column.labels.spelt.keys


def known_feature(name: str, levels: Sequence[str]) -> SpeltFeature:
    keys = tuple(map(_level_key, levels))
    times = Counter(keys)
    exact = tuple(
        place
        for place, level in enumerate(levels)
        if times[keys[place]] > 1 or level.strip(PADDING) in MISSING
    )
    return SpeltFeature(name, tuple(levels), keys, exact=exact)


def feature_in(column: Column, levels: Sequence[str]) -> SpeltFeature:
    """The column as a feature: the model's levels, and after them the column's other labels."""
    labels = column.labels.spelt
    unbanned = {
        _without_banned_signs(name): name for name in labels.names if re.search(r"[\[\]<]", name)
    }
    feature = known_feature(
        column.name, [unbanned.get(_without_banned_signs(each), each) for each in levels]
    )
    unknown = feature.read(column) == feature.unseen if levels else labels.codes >= 0
    others = np.unique(labels.codes[unknown]).tolist()
    return replace(
        feature,
        levels=(*feature.levels, *(labels.names[code] for code in others)),
        keys=(*feature.keys, *(labels.keys[code] for code in others)),
    )


def _without_banned_signs(level: str) -> str:
    return re.sub(r"[\[\]<()‹]", "_", level)


@dataclass(frozen=True)
class ColumnSource:
    column: Column
    level: str | None = None  # if the model's column is one level's indicator
    # `get_dummies` gives a blank all zeros. Our own export, with "=", keeps it blank.
    separator: Literal["_", "=", ""] = ""


def sources_by_name(trained: TrainedFile, table: Table, target: str | None) -> list[ColumnSource]:
    whole = _whole_columns(trained.names, table)
    taken = {column.name for column in whole.values()}
    free = {_name_key(name): each for name, each in table.columns.items() if name not in taken}
    matched = {name: ColumnSource(column) for name, column in whole.items()}
    if any(name not in whole for name in trained.names):  # only then are the trees searched
        matched |= _indicators([n for n in _may_be_indicators(trained) if n not in whole], free)
    if lacking := [name for name in trained.names if name not in matched]:
        raise DataError(
            _missing_columns_message(
                lacking, table, {each.column.name for each in matched.values()}
            )
        )
    if any(each.column.name == target for each in matched.values()):
        raise DataError(
            say(
                "{target} is one of the model's predictors, so it cannot be the outcome.",
                target=quoted(target or ""),
            )
        )
    return [matched[name] for name in trained.names]


def goes_by_position(trained: TrainedFile, table: Table) -> bool:
    """Whether columns are matched by position: the model has no names, or only 0, 1… or f0, f1…."""
    if all(name in table.columns for name in trained.names):
        return False
    return all(name in (str(place), f"f{place}") for place, name in enumerate(trained.names))


def sources_by_position(
    trained: TrainedFile, table: Table, skipped: Collection[str], chosen: Sequence[str] | None
) -> list[ColumnSource]:
    """The chosen columns; or all the others; or those that are not identifiers and the like."""
    others = [column for name, column in table.columns.items() if name not in skipped]
    options = [others, [column for column in others if not column.left_out]]
    if chosen is not None:
        options = [[table.column(name) for name in dict.fromkeys(chosen)]]
    for columns in options:
        if len(columns) == len(trained.names):
            return [ColumnSource(column) for column in columns]
    fault = say(
        "The model has no column names, so columns are matched by position, but it takes"
        " {wanted:,} and the data offers {offered:,}. Name the outcome if it is one of them,"
        " or choose the predictors in the model's order.",
        wanted=len(trained.names),
        offered=len(options[0]),
    )
    raise DataError(sentences(fault, NOTHING if trained.is_pipeline else IF_FROM_A_PIPELINE))


def _name_key(name: str) -> str:
    """The name without the differences in case, spacing and signs that matching ignores."""
    return _without_banned_signs(label_key(name))


def _whole_columns(names: Iterable[str], table: Table) -> dict[str, Column]:
    """The table's column for each name that has one. Exact names go before near matches."""
    matched = {name: table.columns[name] for name in names if name in table.columns}
    alike: dict[str, list[Column]] = {}
    for name, column in table.columns.items():
        if name not in matched:
            alike.setdefault(_name_key(name), []).append(column)
    for name in names:
        if name not in matched and len(alike.get(_name_key(name), ())) == 1:
            matched[name] = alike.pop(_name_key(name))[0]
    return matched


def _may_be_indicators(trained: TrainedFile) -> list[str]:
    """The columns that no tree splits as it would a count or an amount."""
    columns, cuts = trained.thresholds()
    # An indicator is split halfway, at 1, or, to part off blanks, just beyond its ends.
    is_usual = (cuts == 0.5) | np.isclose(cuts[:, None], [-2, -1, 0, 1, 2], 0, 1e-4).any(axis=1)
    is_usual = is_usual & (cuts != 2) | (np.abs(cuts) > 1e38)
    excluded = {*trained.categories, *columns[~is_usual].tolist()}
    return [name for place, name in enumerate(trained.names) if place not in excluded]


def _indicators(names: list[str], free: dict[str, Column]) -> dict[str, ColumnSource]:
    """Each name as a column and a level: cut where the column has that level, or else last."""
    matched = {}
    for name in names:
        options = [
            ColumnSource(column, name[cut.end() :], "_" if cut[0] == "_" else "=")
            for cut in re.finditer("[_=]", name)
            if (column := free.get(_name_key(name[: cut.start()])))
        ]
        seen = [each for each in options if _has_level(each.level or "", each.column)]
        if fitting := seen or [each for each in options if _could_hold(each)]:
            matched[name] = fitting[-1]
    return matched


def _could_hold(source: ColumnSource) -> bool:
    """Whether the column could have this level in other rows: "income" has no level "log"."""
    level = source.level or ""
    if source.column.kind == "number":
        return level in BLANK_DUMMIES or is_number(level)
    return source.column.kind != "date"


def _missing_columns_message(names: list[str], table: Table, taken: set[str]) -> Message:
    missing = say_count(
        "The data has no column {names}, which the model needs.",
        "The data lacks the columns {names}, which the model needs.",
        len(names),
        names=listed(names, 12),
    )
    others = [name for name in table.columns if name not in taken]
    hint = say("Not matched in the data: {names}.", names=listed(others, 8)) if others else NOTHING
    doubt = NOTHING if all(map(str.isascii, names)) else table.encoding_note
    is_transformed = any("__" in name for name in names)  # as a ColumnTransformer names them
    return sentences(missing, hint, doubt, IF_FROM_A_PIPELINE if is_transformed else NOTHING)
