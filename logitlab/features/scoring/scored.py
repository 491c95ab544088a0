"""Scoring with a study's model, and what only its training rows can say of the new ones."""

from dataclasses import dataclass

import numpy as np

from core import progress
from core.arrays import Floats, Ints, row_blocks
from core.progress import Task
from logitlab.errors import DataError
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.boosting.shap import shap_values
from logitlab.features.effects.shap import column_shares
from logitlab.features.linear.model import LinearModel
from logitlab.features.scoring.matching import Layout, matched_table
from logitlab.features.scoring.new_file import layout_of, new_table
from logitlab.kit.model import Model
from logitlab.kit.study import Study
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.preparing.schema import Reading, read_features
from logitlab.reading.table import Table
from logitlab.text.message import Message, say

BLOCK_ROWS = 65_536  # so that the model's columns never exist for all rows at once


FAR = 0.5  # beyond either end of the training range, as a share of its width


EXPLAINED_AT_ONCE = 8192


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


def contributions_of(data: Dataset, model: Model, scored: Scored) -> Floats:
    if isinstance(model, BoostedModel):
        return tree_contributions(model, scored)
    assert isinstance(model, LinearModel)
    return linear_contributions(model, scored, term_means(data, model))


def linear_contributions(model: LinearModel, scored: Scored, means: Floats) -> Floats:
    """θ·(x − the mean), by column."""
    theta, shares = model.theta, column_shares(model.schema)
    if len(theta) == 2:
        theta = theta[1:] - theta[:1] if model.method == "softmax" else theta[1:]
    outputs, bases = _outputs(scored), theta[:, 0] + theta[:, 1:] @ means
    found = np.empty((len(outputs), len(model.schema.features) + 1), order="F")
    for block in row_blocks(len(outputs), EXPLAINED_AT_ONCE):
        X = model.schema.transform(scored.values[block])
        found[block, :-1] = (theta[outputs[block], 1:] * (X - means)) @ shares
    found[:, -1] = bases[outputs]
    return found


def tree_contributions(model: BoostedModel, scored: Scored) -> Floats:
    """It needs no training rows."""
    outputs = _outputs(scored)
    found = np.empty((len(outputs), len(model.schema.features) + 1), order="F")
    blocks = row_blocks(len(outputs), EXPLAINED_AT_ONCE)
    for done, block in enumerate(blocks):
        with progress.step_of(Task.EXPLAINING, done, len(blocks)):
            every = shap_values(model, scored.values[block])
        found[block] = every[np.arange(len(every)), outputs[block]]
    return found


def _outputs(scored: Scored) -> Ints:
    """Whose logit is explained, for each row."""
    rows, classes = scored.probabilities.shape
    return np.zeros(rows, np.intp) if classes == 2 else scored.probabilities.argmax(axis=1)
