"""A model's probabilities for a table's rows. Nothing here needs the rows that it learnt from."""

from dataclasses import dataclass

import numpy as np

from analysis.cache import cached
from analysis.common.model import Model
from core.arrays import Floats, row_blocks
from data.errors import DataError
from data.feature import Feature
from data.matching import Layout, matched_table
from data.schema import Reading, read_features
from data.table import Table
from text.message import Message, say

BLOCK_ROWS = 65_536  # so that the model's columns never exist for all rows at once


@dataclass(frozen=True)
class NewRows:
    key: str
    reading: Reading
    notes: tuple[Message, ...]  # on cells that were not taken as written


@dataclass(frozen=True, kw_only=True)
class Scored:
    key: str
    rows: NewRows
    probabilities: Floats  # (rows, classes)

    @property
    def values(self) -> Floats:
        return self.rows.reading.values


@cached
def new_rows(
    features: tuple[Feature, ...], layout: Layout, table: Table, at_zero: tuple[str, ...]
) -> NewRows:
    """Apart from the model, so that a slider reads nothing again."""
    own = [each for each in features if each.name not in at_zero]
    matched = matched_table(table, layout, (each.name for each in own))
    numbers = (matched.columns[each.name].numbers for each in own if not each.levels)
    notes = tuple(note for each in numbers for note in each.notes)
    return NewRows(matched.key, read_features(features, matched, at_zero), notes)


@cached
def score(model: Model, layout: Layout, table: Table, at_zero: tuple[str, ...] = ()) -> Scored:
    """`at_zero` are features that no file has."""
    rows = new_rows(model.schema.features, layout, table, at_zero)
    values = rows.reading.values
    blocks = row_blocks(table.rows, BLOCK_ROWS)
    with np.errstate(over="ignore", invalid="ignore"):
        probabilities = np.vstack([model.probabilities(values[each]) for each in blocks])
    _refuse_overflow(probabilities)
    return Scored(key=f"{model.key} scoring {rows.key}", rows=rows, probabilities=probabilities)


def _refuse_overflow(probabilities: Floats) -> None:
    if len(rows := np.flatnonzero(np.isnan(probabilities[:, 0]))):
        raise DataError(
            say(
                "Row {row:,} holds a value that is too large to raise to the model's powers; mend"
                " it, or lower the degree.",
                row=int(rows[0]) + 1,
            )
        )
