"""Odds ratios for terms that cannot be read alone: contrasts, and simple effects."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.arrays import Floats
from core.linear.losses import against_reference
from logitlab.features.linear.coefficients.crude import measured_rows
from logitlab.features.linear.coefficients.estimates import (
    Coefficient,
    Coefficients,
    coefficient_uncertainty,
)
from logitlab.features.linear.marginal_effects import fitted_groups
from logitlab.features.linear.model import LinearModel
from logitlab.kit.plane import typical_row
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.preparing.schema import Schema, group_value
from logitlab.preparing.terms import Term

QUARTILES = np.array([0.25, 0.5, 0.75])
MOST_STRATA = 8  # of a category, for each of which a simple effect is given


def log_odds_change(
    data: Dataset, model: LinearModel, change: Floats, label: int
) -> tuple[float, float | None]:
    """The change in a class's log-odds for a change in the terms, and its standard error."""
    theta = against_reference(model.theta, data.reference)
    gradient = np.zeros_like(theta)
    gradient[label, 1:] = change
    uncertainty = coefficient_uncertainty(data, model)
    return float(change @ theta[label, 1:]), uncertainty.error(gradient) if uncertainty else None


@dataclass(frozen=True, kw_only=True)
class FeatureContrast(Coefficient):
    """The log odds ratio of two typical rows that differ in one feature, through all its terms."""

    partners: tuple[tuple[Feature, float], ...]  # what it is multiplied with, and their values


def simple_effects(
    data: Dataset, model: LinearModel, term: Term, own: Coefficient
) -> Iterator[tuple[dict[int, float], Coefficient]]:
    """A main term's coefficient at each of some values of the features that it interacts with.

    Its own coefficient holds only where their terms are 0, as at age 0.
    """
    terms, typical = model.schema.terms, typical_row(data)
    places = {each.factors: place for place, each in enumerate(terms)}
    # For each product with this term, the place of its other factor.
    others = {
        place: places.get(tuple(f for f in each.factors if f not in term.factors))
        for place, each in enumerate(terms)
        if each.addition and len(each.features) > 1 and term.factors[0] in each.factors
    }
    products = {place: other for place, other in others.items() if other is not None}
    usual = {terms[j].feature: float(typical[terms[j].feature]) for j in products.values()}
    for values in _strata(model.schema, usual, [terms[j] for j in products.values()]):
        row, change = typical.copy(), np.zeros(len(terms))
        row[list(values)] = list(values.values())
        change[list(products)] = model.schema.transform(row[None])[0, list(products.values())]
        change[places[term.factors]] = 1
        estimate, error = log_odds_change(data, model, change, own.label)
        yield values, replace(own, estimate=estimate, std_error=error)


def _strata(
    schema: Schema, usual: dict[int, float], partners: list[Term]
) -> list[dict[int, float]]:
    """The usual values, with each small category in turn at each level that has an estimate."""
    strata = []
    for place in sorted(usual.keys() & schema.groupings.keys()):
        groups = [
            each.group for each in partners if each.feature == place and each.group is not None
        ]
        if len(groups) < MOST_STRATA:
            levels = (
                group_value(schema, place, g) for g in (schema.groupings[place].reference, *groups)
            )
            strata += [usual | {place: level} for level in levels]
    distinct = {tuple(each.items()): each for each in strata or [usual] if each}
    return list(distinct.values())


def joint_features(schema: Schema) -> list[int]:
    """The features that are in a power, a spline or a product."""
    return sorted({place for term in schema.terms if not term.is_own for place in term.features})


def charted_ratios(
    data: Dataset, model: LinearModel, table: Coefficients, label: int
) -> list[Coefficient]:
    """One class's stand-alone coefficients and contrasts, the strongest first."""
    joint = set(joint_features(model.schema))
    alone = {t.name for t in model.schema.terms if t.is_blank or not t.features & joint}
    alone -= model.schema.fill_terms
    rows = [row for row in table.of_class(label).terms if row.term in alone]
    return sorted([*rows, *_contrasts(data, model, label)], key=lambda row: -row.strength)


@cached
def _contrasts(data: Dataset, model: LinearModel, label: int) -> list[FeatureContrast]:
    schema = model.schema
    points = {place: _compared_values(data, schema, place) for place in joint_features(schema)}
    if not points:
        return []
    typical, contrasts = typical_row(data), []
    rows = np.tile(typical, (sum(map(len, points.values())), 1))
    moved = np.repeat(list(points), [len(each) for each in points.values()])
    rows[np.arange(len(rows)), moved] = np.concatenate(list(points.values()))
    every = schema.transform(rows)
    for place, values in points.items():
        X, name = every[moved == place], data.features[place].name
        others = {j for term in schema.terms if place in term.features for j in term.features}
        partners = tuple((data.features[j], float(typical[j])) for j in sorted(others - {place}))
        if grouping := schema.groupings.get(place):
            groups = enumerate(fitted_groups(schema, place), 1)
            pairs = [(f"{name}={grouping.names[group]}", 0, end) for end, group in groups]
        else:
            halves = [log_odds_change(data, model, step, label)[0] for step in np.diff(X, axis=0)]
            # Where the curve turns between the quartiles, they could look alike and hide it.
            turns = min(halves) < 0 < max(halves)
            pairs = [(name, 0, 1), (name, 1, 2)] if turns else [(name, 0, -1)]
        for term, start, end in pairs:
            estimate, error = log_odds_change(data, model, X[end] - X[start], label)
            row = FeatureContrast(
                label=label,
                term=term,
                estimate=estimate,
                std_error=error,
                effect_size=abs(estimate) * _deviation_over_change(model, X[end] - X[start]),
                feature=data.features[place],
                ends=None if grouping else (float(values[start]), float(values[end])),
                partners=partners,
            )
            contrasts.append(row)
    return contrasts


def _compared_values(data: Dataset, schema: Schema, feature: int) -> Floats:
    """A number's quartiles; or a category's reference, and then its levels that have a term."""
    if (grouping := schema.groupings.get(feature)) is None:
        return _quartiles(data, feature)
    groups = grouping.reference, *fitted_groups(schema, feature)
    return np.array([group_value(schema, feature, group) for group in groups])


@cached
def _quartiles(data: Dataset, feature: int) -> Floats:
    """A column's distinct quartiles. If all are equal, the quartiles of its distinct values."""
    rows = measured_rows(data, feature)
    x, weights = data.values[rows, feature], data.weights_of(rows)
    quartiles = np.quantile(x, QUARTILES, method="inverted_cdf", weights=weights)
    if quartiles[0] == quartiles[-1]:
        quartiles = np.quantile(np.unique(x), QUARTILES, method="inverted_cdf")
    return np.unique(quartiles)


def _deviation_over_change(model: LinearModel, change: Floats) -> float:
    """The standard deviation of the feature's first term, divided by that term's change."""
    first = int((change != 0).argmax())
    return float(model.scaling.deviation[first] / abs(change[first] or 1))
