"""The table that the exported script reads: the rows, their parts and the model's columns."""

from typing import IO

import numpy as np
import pyarrow as pa
from pyarrow import csv

from analysis.common.model import Model
from core.arrays import Array, row_blocks
from core.rows import Rows
from data.dataset import Dataset
from data.schema import Schema
from sharing.spreadsheet import distinct_names, header_line
from views.common.script import Recipe


def fold_prefix(data: Dataset, index: int) -> str:
    """What the names of a fold's parts begin with."""
    only_latest = data.held_out == "latest" and len(data.scoring_folds) == 1
    return "latest " if only_latest else f"fold {index + 1} "


def own_columns(data: Dataset, model: Model, recipe: Recipe, folds: int) -> dict[str, Array]:
    """Those before the model's.

    Each part is a column of weights. One fold number would not do: a counted row has cases in
    several folds, and with groups in time a row can be neither fitted nor held out.
    """
    own = model.probabilities(data.values)[np.arange(len(data.y)), data.y]
    columns: dict[str, Array] = {"row": data.row_numbers, "class": data.y, "app probability": own}
    if data.sampling.groups is not None:
        columns["group"] = data.sampling.groups
    parts = recipe.parts(data) | ({"test": data.rows(data.test)} if len(data.test) else {})
    for index, fold in enumerate(data.scoring_folds[:folds]):
        of_fold = recipe.parts(fold.fitting) | {"test": fold.held}
        parts |= {fold_prefix(data, index) + name: rows for name, rows in of_fold.items()}
    return columns | {name: _weights(rows, len(data.y)) for name, rows in parts.items()}


def _weights(rows: Rows, length: int) -> Array:
    return np.bincount(rows.places, rows.weights, minlength=length)


def write_prepared(
    file: IO[bytes], own: dict[str, Array], data: Dataset, schema: Schema, recipe: Recipe
) -> None:
    names = distinct_names([*own, *schema.names])
    file.write(header_line(names))
    for rows in row_blocks(len(data.y), schema.rows_at_once):
        terms = recipe.recoded(schema.transform(data.values[rows]))
        columns = [*(column[rows] for column in own.values()), *terms.T]
        block = pa.table([pa.array(each, from_pandas=True) for each in columns], names=names)
        csv.write_csv(block, file, csv.WriteOptions(include_header=False))
