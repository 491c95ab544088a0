"""A linear model's probabilities averaged over rows, with their gradients for the delta method."""

from dataclasses import dataclass

import numpy as np
from scipy.special import softmax

from core.arrays import Floats
from core.linear.losses import against_reference
from logitlab.preparing.schema import Schema, product_of
from logitlab.preparing.terms import Amount

FINITE_STEP = 1e-5  # for central differences, as a share of a column's range


@dataclass(frozen=True)
class Average:
    """A mean over rows for each class, with its gradient in θ."""

    value: Floats  # by class
    gradient: Floats  # of the wanted classes' values in θ: (wanted, classes, 1 + terms)

    def __add__(self, other: "Average") -> "Average":
        return Average(self.value + other.value, self.gradient + other.gradient)

    def __sub__(self, other: "Average") -> "Average":
        return Average(self.value - other.value, self.gradient - other.gradient)


class LinearAverages:
    """A logistic or softmax model's mean probabilities, as one feature is moved in every row.

    Only that feature's terms are recomputed. Other columns keep their fills: if those followed it,
    their effects would count as its own.
    """

    def __init__(self, schema: Schema, theta: Floats, values: Floats, shares: Floats) -> None:
        self.schema, self.values, self.shares = schema, values, shares
        # Two classes are softmax with the first logit at 0.
        self.theta, self.factors = against_reference(theta, 0), schema.factors(values)
        columns = (product_of(term, self.factors) for term in self.schema.terms)
        self.X = np.array([np.ones(len(values)), *columns]).T
        self.logits = self.theta @ self.X.T

    def means(self, feature: int, points: Floats) -> Floats:
        """The mean probabilities, (points, classes), with the feature set to each point."""
        columns = self._columns_of(feature)
        rest = self.logits - self.theta[:, columns] @ self.X[:, columns].T
        terms = self._terms(feature, points[:, None])
        logits = rest + self.theta[:, columns] @ terms.transpose(0, 2, 1)
        return np.asarray(softmax(logits, axis=1) @ self.shares)

    def at(self, feature: int, points: Floats, labels: list[int]) -> list[Average]:
        """The same as `means`, with gradients for the classes in `labels`."""
        columns, averages = self._columns_of(feature), []
        rest = self.logits - self.theta[:, columns] @ self.X[:, columns].T
        for point in points:
            terms = self._terms(feature, np.array([point]))
            p = softmax(rest + self.theta[:, columns] @ terms.T, axis=0)
            by_logit = p[labels, None] * _indicator_minus_p(p, labels) * self.shares
            gradient = by_logit @ self.X
            if len(terms) == 1:
                gradient[..., columns] = gradient[..., :1] * terms
            else:
                gradient[..., columns] = by_logit @ terms
            averages.append(Average(p @ self.shares, gradient))
        return averages

    def slope(self, feature: int, labels: list[int]) -> Average:
        """The mean slope of the probabilities along a number, through all its terms."""
        columns, term_slopes = self._columns_of(feature), self._term_slopes(feature)
        p, logit_slopes = softmax(self.logits, axis=0), self.theta[:, columns] @ term_slopes.T
        slopes = p * (logit_slopes - (p * logit_slopes).sum(axis=0))
        indicator_minus_p = _indicator_minus_p(p, labels)
        by_logit = slopes[labels, None] * indicator_minus_p - p[labels, None] * slopes
        gradient = (by_logit * self.shares) @ self.X
        gradient[..., columns] += (p[labels, None] * indicator_minus_p * self.shares) @ term_slopes
        return Average(slopes @ self.shares, gradient)

    def _columns_of(self, feature: int) -> list[int]:
        return [j for j, term in enumerate(self.schema.terms, 1) if feature in term.features]

    def _terms(self, feature: int, x: Floats) -> Floats:
        """The feature's terms at x: (…, rows, terms). One row if no other column takes part."""
        terms = [self.schema.terms[j - 1] for j in self._columns_of(feature)]
        own = [factor for term in terms for factor in term.factors if factor.feature == feature]
        factors = self.factors | self.schema.factors_at({feature: x}, own)
        columns = np.broadcast_arrays(*(product_of(term, factors) for term in terms))
        return np.stack(columns, axis=-1, dtype=float)

    def _term_slopes(self, feature: int) -> Floats:
        terms = [self.schema.terms[j - 1] for j in self._columns_of(feature)]
        if all(term.is_plain for term in terms):
            return np.tile([float(not term.is_blank) for term in terms], (len(self.X), 1))
        logged = feature in self.schema.floors
        x = self.values[:, feature]
        if np.isnan(x).any():
            filled = self.factors[Amount(feature, logged=logged)]
            x = np.exp(filled) if logged else filled
        step = FINITE_STEP * (x if logged else np.full(len(x), np.ptp(x) or abs(x[0]) or 1.0))
        above, below = (self._terms(feature, at) for at in (x + step, x - step))
        return np.asarray((above - below) / (2 * step[:, None]))


def _indicator_minus_p(p: Floats, labels: list[int]) -> Floats:
    """δₖₗ − pₗ: (labels, classes, rows)."""
    return np.asarray(np.eye(len(p))[labels, :, None] - p)
