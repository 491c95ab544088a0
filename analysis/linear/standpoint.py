"""The odds ratio of a feature with added terms, which depends on where one stands."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from analysis.common.surface import typical_row
from analysis.linear.coefficients import coefficient_uncertainty
from analysis.linear.marginal import group_value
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
        groups = schema.groupings[own.feature].reference, own.group
        rows[:, own.feature] = [group_value(schema, own.feature, group) for group in groups]
    before, after = schema.transform(rows)
    deciding = deciding_features(schema, own)
    floored = [j for j in deciding if rows[:, j].min() < schema.floors.get(j, -math.inf)]
    return Contrast(*log_odds_change(data, model, after - before, 1), tuple(floored))


def log_odds_change(
    data: Dataset, model: LinearModel, change: Floats, label: int
) -> tuple[float, float | None]:
    """Of a class against the reference, for this change in the terms; and its standard error."""
    theta = model.theta
    coef = theta[0, 1:] if len(theta) == 1 else theta[label, 1:] - theta[data.reference, 1:]
    gradient = np.zeros((max(2, len(theta)), theta.shape[1]))
    gradient[label, 1:] = change
    known = coefficient_uncertainty(data, model)
    return float(change @ coef), known.error(gradient) if known else None
