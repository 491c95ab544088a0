"""New rows' probabilities and SHAP values, and their values far outside the training range."""

from dataclasses import dataclass

import numpy as np

from core import progress
from core.arrays import Floats, row_blocks
from core.progress import Task
from logitlab.errors import AmbiguityError, DataError
from logitlab.features.scoring.matching import Layout, feature_table
from logitlab.features.scoring.new_file import layout_of, new_table
from logitlab.kit.model import Model, TrainedModel
from logitlab.kit.study import AnyStudy
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Observations
from logitlab.preparing.feature import Feature
from logitlab.preparing.schema import Reading, read_features
from logitlab.reading.table import Table
from logitlab.text.message import NOTHING, Message, say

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
def _new_rows(
    features: tuple[Feature, ...], layout: Layout, table: Table, at_zero: tuple[str, ...]
) -> NewRows:
    """Reads a table's features. It is cached without the model, so a slider reads nothing again."""
    own = [each for each in features if each.name not in at_zero]
    matched = feature_table(table, layout, own)
    return NewRows(matched.key, read_features(features, matched, at_zero), matched.notes)


@cached
def _scored(model: Model, layout: Layout, table: Table, at_zero: tuple[str, ...]) -> Scored:
    """The model's probabilities for a table. `at_zero` are features that no file has."""
    rows = _new_rows(model.schema.features, layout, table, at_zero)
    values = rows.reading.values
    blocks = row_blocks(table.rows, BLOCK_ROWS)
    with np.errstate(over="ignore", invalid="ignore"):
        probabilities = np.vstack([model.probabilities(values[each]) for each in blocks])
    if len(overflowing := np.flatnonzero(np.isnan(probabilities[:, 0]))):
        raise DataError(
            say(
                "Row {row:,} has a value that is too large for the polynomial terms. Correct it,"
                " or lower the degree.",
                row=int(overflowing[0]) + 1,
            )
        )
    return Scored(key=f"{model.key} scoring {rows.key}", rows=rows, probabilities=probabilities)


def scored_by(study: AnyStudy, model: Model, table: Table) -> Scored:
    """The model's probabilities for a new table. A noise column stands at its mean, 0."""
    scored = _scored(model, layout_of(study), table, tuple(study.noise_features))
    check_new_rows(study, scored.rows)
    return scored


def check_new_rows(study: AnyStudy, rows: NewRows) -> Message:
    """A note if rows have drifted from a trained model's. Those it did not mean are refused."""
    return _checked(study.trained, rows) if study.trained else NOTHING


@cached
def _checked(model: TrainedModel, rows: NewRows) -> Message:
    return model.check_rows(rows.reading.values)


def _rows_of_new_file(study: AnyStudy) -> NewRows:
    noise = tuple(study.noise_features)
    rows = _new_rows(study.data.features, layout_of(study), new_table(study), noise)
    check_new_rows(study, rows)
    return rows


def new_values(study: AnyStudy) -> Floats | None:
    """The rows of its new file, as its models take them. None if it has none that can be scored."""
    try:
        return _rows_of_new_file(study).reading.values if study.new_file else None
    except DataError:
        return None


def new_file_question(study: AnyStudy) -> AmbiguityError | None:
    """What has to be answered before the study's new file can be scored, if anything."""
    try:
        _rows_of_new_file(study)
    except DataError as error:
        return error if isinstance(error, AmbiguityError) else None
    return None


@dataclass(frozen=True, kw_only=True)
class FarValues:
    column: str
    rows: int
    farthest: float
    low: float  # the training range
    high: float


@cached
def far_values(data: Observations, model: Model, given: NewRows) -> list[FarValues]:
    """The numeric columns with values far outside the training range; none for a trained model."""
    if not data.is_for_training:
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


def contributions_of(data: Observations, model: Model, scored: Scored) -> Floats:
    """SHAP values, (rows, features + 1), with the base last.

    A row's sum is the positive class's log-odds; with more classes, the predicted one's logit.
    """
    rows, classes = scored.probabilities.shape
    outputs = np.zeros(rows, np.intp) if classes == 2 else scored.probabilities.argmax(axis=1)
    found = np.empty((rows, len(model.schema.features) + 1), order="F")
    blocks = row_blocks(rows, EXPLAINED_AT_ONCE)
    for done, block in enumerate(blocks):
        with progress.step_of(Task.EXPLAINING, done, len(blocks)):
            every = model.shap_values(data, scored.values[block])
        found[block] = every[np.arange(len(every)), outputs[block]]
    return found
