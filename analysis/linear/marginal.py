"""Average marginal effects: what a unit or a level does to the probability, over training rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from analysis.cache import cached
from analysis.linear.averaging import Average, LinearAverages, uncertainty
from analysis.linear.model import LinearModel
from core import progress
from core.arrays import row_blocks
from data.dataset import Dataset
from data.schema import Schema
from data.terms import Indicator

VALUES_AT_ONCE = 500_000


@dataclass(frozen=True, kw_only=True)
class MarginalEffect:
    label: int  # the class
    term: str
    estimate: float
    std_error: float | None
    reference: str | None  # for a level, the one that it is set against


@cached
def marginal_effects(
    data: Dataset, model: LinearModel, label: int | None = None, feature: int | None = None
) -> tuple[MarginalEffect, ...]:
    """Of one class and column, or of all. Of two classes, the positive one says everything."""
    labels = [1] if len(data.classes) == 2 else list(range(len(data.classes)))
    labels = labels if label is None else [label]
    rows, totals = data.rows(data.train), dict[tuple[str, str | None], Average]()
    shares = (np.ones(len(rows.y)) if rows.weights is None else rows.weights) / rows.total_weight
    features = [place for place in used_features(model.schema) if feature in (None, place)]
    for block in row_blocks(len(shares), max(2048, VALUES_AT_ONCE // model.theta.size)):
        progress.pulse()
        averages = LinearAverages(model, data.values[rows.places[block]], shares[block])
        for place in features:
            for key, effect in _effects(averages, place, labels):
                totals[key] = totals[key] + effect if key in totals else effect
    known = uncertainty(data, model)
    found = [
        MarginalEffect(
            label=k,
            term=name,
            estimate=float(effect.value[k]),
            std_error=known.error(gradient) if known else None,
            reference=reference,
        )
        for (name, reference), effect in totals.items()
        for k, gradient in zip(labels, effect.gradient, strict=True)
    ]
    return tuple(sorted(found, key=lambda row: row.label))


def _effects(
    averages: LinearAverages, feature: int, labels: list[int]
) -> Iterator[tuple[tuple[str, str | None], Average]]:
    """Each with its name and its reference level."""
    schema = averages.schema
    name = schema.features[feature].name
    if feature not in schema.groupings:
        yield (name, None), averages.slope(feature, labels)
        return
    grouping, groups = schema.groupings[feature], fitted_groups(schema, feature)
    points = np.array([group_value(schema, feature, g) for g in (grouping.reference, *groups)])
    base, *others = averages.at(feature, points, labels)
    for group, other in zip(groups, others, strict=True):
        yield (f"{name}={grouping.names[group]}", grouping.names[grouping.reference]), other - base


def used_features(schema: Schema) -> list[int]:
    return sorted({feature for term in schema.terms for feature in term.features})


def fitted_groups(schema: Schema, feature: int) -> list[int]:
    """Those of a category's groups that have a term."""
    factors = (factor for term in schema.terms for factor in term.factors)
    return sorted({f.group for f in factors if isinstance(f, Indicator) and f.feature == feature})


def group_value(schema: Schema, feature: int, group: int) -> float:
    """A value that the schema reads as this group."""
    group_of = schema.groupings[feature].group_of
    level = int(np.argmax(group_of == group))
    return np.nan if level == len(group_of) - 1 else float(level)
