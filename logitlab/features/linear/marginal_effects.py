"""Average marginal effects: what a unit or a level does to the probability, over training rows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from core import progress
from core.arrays import Floats, row_blocks
from core.linear.inference import Uncertainty
from logitlab.features.linear.coefficients.estimates import coefficient_uncertainty
from logitlab.features.linear.model import LinearModel
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.schema import Schema, product_of
from logitlab.preparing.terms import Amount, Indicator

NUDGE = 1e-5  # of a column's range, for the slopes of its terms


VALUES_AT_ONCE = 500_000


@dataclass(frozen=True)
class Average:
    value: Floats  # by class
    gradient: Floats  # of the wanted classes' values in θ: (wanted, classes, 1 + terms)

    def __add__(self, other: "Average") -> "Average":
        return Average(self.value + other.value, self.gradient + other.gradient)

    def __sub__(self, other: "Average") -> "Average":
        return Average(self.value - other.value, self.gradient - other.gradient)


class LinearAverages:
    """For logistic and softmax models. Only the terms of the column that moves are redone.

    Other columns keep their fills. If those followed it, their effects would count as its own.
    """

    def __init__(self, model: LinearModel, values: Floats, shares: Floats) -> None:
        self.schema, self.values, self.shares = model.schema, values, shares
        self.theta, self.factors = model.theta, model.schema.factors(values)
        if len(model.theta) == 1:  # two classes are softmax with the first logit at 0
            self.theta = np.vstack([np.zeros_like(model.theta), model.theta])
        columns = (product_of(term, self.factors) for term in self.schema.terms)
        self.X = np.array([np.ones(len(values)), *columns]).T
        self.logits = self.theta @ self.X.T

    def means(self, feature: int, points: Floats) -> Floats:
        """(points, classes), with the feature set to each point in every row."""
        own = self._own(feature)
        rest = self.logits - self.theta[:, own] @ self.X[:, own].T
        logits = rest + self.theta[:, own] @ self._terms(feature, points[:, None]).transpose(
            0, 2, 1
        )
        return np.asarray(softmax(logits, axis=1) @ self.shares)

    def at(self, feature: int, points: Floats, labels: list[int]) -> list[Average]:
        own, found = self._own(feature), []
        rest = self.logits - self.theta[:, own] @ self.X[:, own].T
        for point in points:
            terms = self._terms(feature, np.array([point]))
            p = softmax(rest + self.theta[:, own] @ terms.T, axis=0)
            by_logit = p[labels, None] * _away(p, labels) * self.shares
            gradient = by_logit @ self.X
            if len(terms) == 1:
                gradient[..., own] = gradient[..., :1] * terms
            else:
                gradient[..., own] = by_logit @ terms
            found.append(Average(p @ self.shares, gradient))
        return found

    def slope(self, feature: int, labels: list[int]) -> Average:
        """The mean slope of the probabilities along a number, through all its terms."""
        own, term_slopes = self._own(feature), self._term_slopes(feature)
        p, logit_slopes = softmax(self.logits, axis=0), self.theta[:, own] @ term_slopes.T
        slopes, away = p * (logit_slopes - (p * logit_slopes).sum(axis=0)), _away(p, labels)
        by_logit = slopes[labels, None] * away - p[labels, None] * slopes
        gradient = (by_logit * self.shares) @ self.X
        gradient[..., own] += (p[labels, None] * away * self.shares) @ term_slopes
        return Average(slopes @ self.shares, gradient)

    def _own(self, feature: int) -> list[int]:
        return [j for j, term in enumerate(self.schema.terms, 1) if feature in term.features]

    def _terms(self, feature: int, x: Floats) -> Floats:
        """(…, rows, own terms) at x. One row serves for all if no other column takes part."""
        terms = [self.schema.terms[j - 1] for j in self._own(feature)]
        own = [factor for term in terms for factor in term.factors if factor.feature == feature]
        factors = self.factors | self.schema.factors_at({feature: x}, own)
        columns = np.broadcast_arrays(*(product_of(term, factors) for term in terms))
        return np.stack(columns, axis=-1, dtype=float)

    def _term_slopes(self, feature: int) -> Floats:
        terms = [self.schema.terms[j - 1] for j in self._own(feature)]
        if all(term.is_plain for term in terms):
            return np.tile([float(not term.is_blank) for term in terms], (len(self.X), 1))
        logged = feature in self.schema.floors
        x = self.values[:, feature]
        if np.isnan(x).any():
            filled = self.factors[Amount(feature, logged=logged)]
            x = np.exp(filled) if logged else filled
        step = NUDGE * (x if logged else np.full(len(x), np.ptp(x) or abs(x[0]) or 1.0))
        above, below = (self._terms(feature, at) for at in (x + step, x - step))
        return np.asarray((above - below) / (2 * step[:, None]))


def _away(p: Floats, labels: list[int]) -> Floats:
    """δₖₗ − pₗ: (labels, classes, rows)."""
    return np.asarray(np.eye(len(p))[labels, :, None] - p)


def uncertainty(data: Dataset, model: LinearModel) -> Uncertainty | None:
    """None for Firth's estimates too, whose errors are too rough for the delta method."""
    return None if model.remedy else coefficient_uncertainty(data, model)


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
