"""One row, picked or typed, and the sum that leads to its probability."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.compute as pc

from analysis import settings as S
from analysis.common.surface import typical_row
from analysis.linear.model import LinearModel
from analysis.settings.kinds import Settings
from core.arrays import Floats
from data.dataset import Dataset
from data.reading.numbers import LARGEST
from data.table import Table
from text.lists import quoted
from text.numbers import number
from text.table import Cell, TextTable

MOST_BARS = 14


@dataclass(frozen=True)
class PickedRow:
    values: Floats
    number: int  # 0 for the typical row
    label: int | None  # None once the values are no longer a real row's
    description: str
    misfits: tuple[str, ...]  # typed values that could not be used
    stand_in: str  # why this is not the row that was asked for; empty if it is


@dataclass(frozen=True)
class Waterfall:
    start_name: str
    start: float
    steps: Sequence[tuple[str, float]]

    @property
    def total(self) -> float:
        return self.start + math.fsum(value for _, value in self.steps)

    def largest_first(self) -> "Waterfall":
        steps = sorted(self.steps, key=lambda step: -abs(step[1]))
        if len(steps) > MOST_BARS + 1:
            rest = steps[MOST_BARS:]
            steps[MOST_BARS:] = [(f"{len(rest)} other features", math.fsum(v for _, v in rest))]
        return Waterfall(self.start_name, self.start, steps)


def picked_row(data: Dataset, settings: Settings) -> PickedRow:
    """A row that was dropped gives way to the next one that was kept, and `stand_in` says so."""
    row = _data_row(data, settings[S.ROW])
    values, misfits, changes = row.values.copy(), [], []
    for text in settings.names(S.TYPED):
        if found := _typed_value(data, text):
            feature, value = found
            values[feature], column = value, data.values[:, feature]
            change = labelled_value(data, values, feature)
            beyond = value < np.fmin.reduce(column) or value > np.fmax.reduce(column)
            changes.append(f"{change} (beyond anything in the data)" if beyond else change)
        else:
            misfits.append(text)
    description = (
        f"{row.description}, changed to {', '.join(changes)}." if changes else f"{row.description}."
    )
    label = None if changes else row.label
    return replace(row, values=values, label=label, description=description, misfits=tuple(misfits))


def _data_row(data: Dataset, wanted: int) -> PickedRow:
    if not wanted:
        return PickedRow(
            typical_row(data),
            0,
            label=None,
            description="The typical row",
            misfits=(),
            stand_in="",
        )
    index = min(int(np.searchsorted(data.row_numbers, wanted)), len(data.y) - 1)
    shown, label = int(data.row_numbers[index]), int(data.y[index])
    if index in data.test:
        description = f"Row {shown:,}, a test row whose class is {quoted(data.classes[label])}"
    else:
        description = f"Row {shown:,}, a training row whose class is {quoted(data.classes[label])}"
    stand_in = ""
    if shown > wanted:
        stand_in = (
            f"Row {wanted:,} was dropped because a value is missing, so this is row {shown:,}, the"
            " next one that was kept."
        )
    elif shown < wanted:
        stand_in = (
            f"Row {wanted:,} is not among the rows in use, so this is row {shown:,}, the last of"
            " them."
        )
    return PickedRow(data.values[index], shown, label, description, misfits=(), stand_in=stand_in)


def _typed_value(data: Dataset, text: str) -> tuple[int, float] | None:
    for index, feature in enumerate(data.features):
        if not text.startswith(f"{feature.name}="):
            continue
        written = text[len(feature.name) + 1 :]
        if not written:
            return index, math.nan
        if written in feature.levels:
            return index, feature.levels.index(written)
        try:
            if not feature.levels and abs(float(written)) <= LARGEST:
                return index, float(written)
        except ValueError:
            continue
    return None


def typed_with(data: Dataset, typed: Sequence[str], values: Mapping[int, float]) -> tuple[str, ...]:
    """The `typed` setting after some features get new values."""
    merged = dict(filter(None, (_typed_value(data, text) for text in typed))) | dict(values)
    texts = []
    for index, value in merged.items():
        feature = data.features[index]
        written = (
            ""
            if math.isnan(value)
            else feature.levels[int(value)]
            if feature.levels
            else f"{value:.12g}"
        )
        texts.append(f"{feature.name}={written}")
    return tuple(texts)


def labelled_value(data: Dataset, values: Floats, feature: int) -> str:
    return f"{data.features[feature].name} = {data.features[feature].describe(values[feature])}"


def find_rows(table: Table, text: str, most: int) -> tuple[int, list[tuple[int, str]]]:
    """How many rows have a cell with all of the words; and the first ones' numbers and cells."""
    anywhere, cells = np.zeros(table.rows, dtype=bool), dict[int, str]()
    for column in table.columns.values():
        hits = np.all(
            [
                pc.match_substring(column.text, word, ignore_case=True).to_numpy()
                for word in text.split()
            ],
            axis=0,
        )
        anywhere |= hits
        cells = {
            row + 1: column.text[row].as_py() for row in np.flatnonzero(hits)[:most].tolist()
        } | cells
    return int(anywhere.sum()), sorted(cells.items())[:most]


def row_in_file(table: Table, row_number: int) -> TextTable:
    columns = list(table.columns.values())[:60]
    return TextTable([c.name for c in columns], [[c.text[row_number - 1].as_py() for c in columns]])


def by_feature(
    data: Dataset, values: Floats, sources: Sequence[int], amounts: Floats
) -> list[tuple[str, float]]:
    """Model columns' amounts, summed back to the file's. A product counts for its first factor."""
    sums = np.bincount(sources, amounts, minlength=len(data.features))
    return [
        (labelled_value(data, values, index), float(amount)) for index, amount in enumerate(sums)
    ]


def linear_waterfall(data: Dataset, model: LinearModel, values: Floats) -> Waterfall:
    amounts = model.theta[0, 1:] * model.schema.transform(values[None])[0]
    terms = model.schema.terms
    plain = np.array([term.is_plain for term in terms])
    steps = by_feature(data, values, model.schema.sources[plain].tolist(), amounts[plain])
    steps += [(terms[j].name, float(amounts[j])) for j in np.flatnonzero(~plain)]
    return Waterfall("Intercept", float(model.theta[0, 0]), steps).largest_first()


def linear_arithmetic(model: LinearModel, values: Floats) -> TextTable:
    x = np.concatenate([[1.0], model.schema.transform(values[None])[0]])
    names, theta = ["intercept", *model.schema.names], model.theta[0]
    rows: list[list[Cell]] = [
        [name, t, v, t * v] for name, t, v in zip(names, theta, x, strict=True)
    ]
    return TextTable(
        ["Term", "θ", "x", "θ·x"],
        [*rows, ["z, the sum", "", "", number(float(theta @ x), 6)]],
        digits=6,
    )
