"""Average marginal effects: what a unit or a level does to the probability, over training rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from core import progress
from core.arrays import Floats, row_blocks
from logitlab.features.effects.observed import Cases
from logitlab.features.linear.averages import Average, LinearAverages
from logitlab.features.linear.coefficients.estimates import ordinary_uncertainty
from logitlab.features.linear.model import LinearModel
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.schema import Schema, group_value
from logitlab.preparing.terms import Indicator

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
    """The effects for one class and feature, or for all. Of two classes, only the positive one."""
    labels = [1] if len(data.classes) == 2 else list(range(len(data.classes)))
    labels = labels if label is None else [label]
    rows, totals = data.rows(data.train), dict[tuple[str, str | None], Average]()
    shares = (np.ones(len(rows.y)) if rows.weights is None else rows.weights) / rows.total_weight
    features = [place for place in sorted(model.schema.in_use) if feature in (None, place)]
    for block in row_blocks(len(shares), max(2048, VALUES_AT_ONCE // model.theta.size)):
        progress.checkpoint()
        averages = LinearAverages(
            model.schema, model.theta, data.values[rows.places[block]], shares[block]
        )
        for place in features:
            for key, effect in _effects(averages, place, labels):
                totals[key] = totals[key] + effect if key in totals else effect
    uncertainty = ordinary_uncertainty(data, model)
    effects = [
        MarginalEffect(
            label=k,
            term=name,
            estimate=float(effect.value[k]),
            std_error=uncertainty.error(gradient) if uncertainty else None,
            reference=reference,
        )
        for (name, reference), effect in totals.items()
        for k, gradient in zip(labels, effect.gradient, strict=True)
    ]
    return tuple(sorted(effects, key=lambda row: row.label))


def _effects(
    averages: LinearAverages, feature: int, labels: list[int]
) -> Iterator[tuple[tuple[str, str | None], Average]]:
    """The feature's slope, or each level's difference, keyed by (name, reference level)."""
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


def fitted_groups(schema: Schema, feature: int) -> list[int]:
    """The groups of a category's levels that have a term."""
    factors = (factor for term in schema.terms for factor in term.factors)
    return sorted({f.group for f in factors if isinstance(f, Indicator) and f.feature == feature})


def band_errors(
    data: Dataset, model: LinearModel, cases: Cases, feature: int, points: Floats, label: int
) -> Floats | None:
    """The standard errors of a partial dependence curve, by the delta method."""
    if (uncertainty := ordinary_uncertainty(data, model)) is None:
        return None
    averages = LinearAverages(model.schema, model.theta, cases.values, cases.shares)
    return np.array(
        [uncertainty.error(at.gradient[0]) for at in averages.at(feature, points, [label])]
    )
