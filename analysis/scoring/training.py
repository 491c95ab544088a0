"""Scoring with a study's model, and what only its training rows can say of the new ones."""

from dataclasses import dataclass

import numpy as np

from analysis.cache import cached
from analysis.common.model import Model
from analysis.scoring.layout import layout_of
from analysis.scoring.reading import new_table
from analysis.scoring.rows import NewRows, Scored, new_rows, score
from analysis.study import Study
from core.arrays import Floats, row_blocks
from data.dataset import Dataset
from data.errors import DataError
from data.table import Table

FAR = 0.5  # beyond either end of the training range, as a share of its width


def scored_by(study: Study, model: Model, table: Table) -> Scored:
    """A noise column stands at its mean, 0."""
    return score(model, layout_of(study), table, tuple(study.noise_features))


def new_values(study: Study) -> Floats | None:
    """The rows of its new file, as its models take them. None if it has none that can be scored."""
    if study.new_file is None:
        return None
    features, noise = study.data.features, tuple(study.noise_features)
    try:
        return new_rows(features, layout_of(study), new_table(study), noise).reading.values
    except DataError:
        return None


@dataclass(frozen=True, kw_only=True)
class FarValues:
    column: str
    rows: int
    farthest: float
    low: float  # the training range
    high: float


@cached
def far_values(data: Dataset, model: Model, given: NewRows) -> list[FarValues]:
    """Of the numbers that the model takes as they are. An opened model's range is unknown."""
    if data.given:
        return []
    found, schema = [], model.schema
    for place in sorted(schema.in_use - schema.groupings.keys()):
        seen, new = data.values[data.train, place], given.reading.values[:, place]
        if place in schema.floors:
            new = new[new >= schema.floors[place]]
        low, high = float(np.fmin.reduce(seen)), float(np.fmax.reduce(seen))
        beyond = np.maximum(low - new, new - high)
        if rows := int((beyond > FAR * (high - low)).sum()):
            farthest = float(new[np.nanargmax(beyond)])
            name = data.features[place].name
            found.append(FarValues(column=name, rows=rows, farthest=farthest, low=low, high=high))
    return found


@cached
def term_means(data: Dataset, model: Model) -> Floats:
    """Of the model's columns, over the training rows, by weight."""
    total = np.zeros(len(model.schema.terms))
    for block in row_blocks(len(data.train), 65_536):
        rows = data.train[block]
        X, weights = model.schema.transform(data.values, rows), data.weights_of(rows)
        total += X.sum(axis=0) if weights is None else weights @ X
    return total / data.rows(data.train).total_weight
