"""The odds ratio of a feature with added terms, which depends on where one stands."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from analysis.cache import cached
from analysis.common.surface import typical_row
from analysis.linear.coefficients import coefficients
from analysis.linear.matrix import design_for
from analysis.linear.model import LinearModel
from analysis.settings.kinds import HUGE
from core.arrays import Floats
from data.dataset import Dataset
from data.feature import Feature
from data.schema import Schema
from data.terms import Term


@dataclass(frozen=True)
class Contrast:
    """The difference in log-odds between two rows."""

    log_ratio: float
    std_error: float | None
    floored: tuple[int, ...]  # logged features that are too small in either row


def extended_features(schema: Schema) -> set[int]:
    """Those that are logged, or take part in an added term."""
    return {*schema.floors, *(j for term in schema.terms if term.addition for j in term.features)}


def deciding_features(schema: Schema, own: Term) -> list[int]:
    """Those whose values decide the odds ratio of `own`'s feature."""
    shared = [term for term in schema.terms if own.feature in term.features]
    others = sorted({j for term in shared for j in term.features} - {own.feature})
    is_bent = any(len(term.features) == 1 and not term.is_plain for term in shared)
    return [own.feature, *others] if is_bent else others


def standpoint(data: Dataset, texts: tuple[str, ...]) -> Floats:
    """The typical row, with each COLUMN=VALUE that fits it."""
    row = typical_row(data).copy()
    for place, feature in enumerate(data.features):
        for text in texts:
            if text.startswith(prefix := f"{feature.name}="):
                with suppress(ValueError):  # the sentence names the value that is used
                    row[place] = _value(feature, text.removeprefix(prefix))
    return row


def _value(feature: Feature, text: str) -> float:
    value = feature.levels.index(text) if feature.levels else float(text)
    if not abs(value) <= HUGE:
        raise ValueError(text)
    return value


def contrast(data: Dataset, model: LinearModel, own: Term, row: Floats, step: float) -> Contrast:
    """From the reference level to that of `own`, or one step along its number."""
    schema, rows = model.schema, np.array([row, row])
    if own.group is None:
        rows[1, own.feature] += step
    else:
        grouping = schema.groupings[own.feature]
        # The place after an unseen level's is that of a blank.
        levels = [*range(len(grouping.group_of) - 1), math.nan]
        groups = grouping.group_of.tolist()
        rows[:, own.feature] = [levels[groups.index(g)] for g in (grouping.reference, own.group)]
    before, after = schema.transform(rows)
    difference, error = after - before, None
    if coefficients(data, model).no_errors is None:
        scaled = difference / model.scaling.scale
        error = math.hypot(*(_error_factor(data, model)[:, 1:] @ scaled))
    deciding = deciding_features(schema, own)
    floored = [j for j in deciding if rows[:, j].min() < schema.floors.get(j, -math.inf)]
    return Contrast(float(difference @ model.theta[0, 1:]), error, tuple(floored))


@cached
def _error_factor(data: Dataset, model: LinearModel) -> Floats:
    """F, such that FᵀF is the covariance of the coefficients that the solver saw."""
    design = design_for(data, model.options)
    weights = model.probabilities(data.values, data.train).prod(axis=1)
    if design.counts is not None:
        weights = weights * design.counts
    X = np.column_stack([np.ones(len(weights)), design.X]) * np.sqrt(weights)[:, None]
    return np.asarray(np.linalg.inv(np.linalg.qr(X, mode="r")).T, dtype=float)
