"""A linear model's probabilities averaged over rows, and their errors by the delta method."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import linalg
from scipy.special import softmax

from analysis.cache import cached
from analysis.linear.coefficients import coefficients
from analysis.linear.model import LinearModel
from core.arrays import Floats, as_weights
from core.linear.losses import targets_for
from core.linear.problem import Problem
from data.dataset import Dataset

NUDGE = 1e-5  # of a column's range, for the slopes of its terms


@dataclass(frozen=True)
class Average:
    value: Floats  # by class
    gradient: Floats  # of the wanted classes' values in θ: (wanted, classes, 1 + terms)

    def __sub__(self, other: "Average") -> "Average":
        return Average(self.value - other.value, self.gradient - other.gradient)


class LinearAverages:
    """For logistic and softmax models. Only the terms of the column that moves are redone."""

    def __init__(self, model: LinearModel, values: Floats, shares: Floats) -> None:
        self.schema, self.values, self.shares = model.schema, values, shares
        self.theta = model.theta
        if len(model.theta) == 1:  # two classes are softmax with the first logit at 0
            self.theta = np.vstack([np.zeros_like(model.theta), model.theta])
        self.X = np.column_stack([np.ones(len(values)), model.schema.transform(values)])
        self.logits = self.theta @ self.X.T

    def means(self, feature: int, points: Floats) -> Floats:
        """(points, classes), with the feature set to each point in every row."""
        own = self._own(feature)
        rest = self.logits - self.theta[:, own] @ self.X[:, own].T
        logits = rest + self.theta[:, own] @ self._terms_at(feature, points).transpose(0, 2, 1)
        return np.asarray(softmax(logits, axis=1) @ self.shares)

    def at(self, feature: int, points: Floats, labels: list[int]) -> list[Average]:
        own, found = self._own(feature), []
        rest = self.logits - self.theta[:, own] @ self.X[:, own].T
        for terms in self._terms_at(feature, points):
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

    def _terms(self, feature: int, values: Floats, column: Floats) -> Floats:
        changed = values.copy()
        changed[:, feature] = column
        terms = tuple(term for term in self.schema.terms if feature in term.features)
        return np.asarray(replace(self.schema, terms=terms).transform(changed))

    def _terms_at(self, feature: int, points: Floats) -> Floats:
        """(points, rows, own terms). One row serves for all if no other column takes part."""
        shared = any(len(self.schema.terms[j - 1].features) > 1 for j in self._own(feature))
        rows = self.values if shared else self.values[:1]
        terms = self._terms(feature, np.tile(rows, (len(points), 1)), points.repeat(len(rows)))
        return terms.reshape(len(points), len(rows), terms.shape[1])

    def _term_slopes(self, feature: int) -> Floats:
        if all(self.schema.terms[j - 1].is_plain for j in self._own(feature)):
            return np.ones((len(self.values), 1))
        x = np.nan_to_num(self.values[:, feature], nan=self.schema.fills.get(feature, 0.0))
        reach = np.ptp(x) or 1.0
        step = NUDGE * (np.minimum(x, reach) if x.min() > 0 else reach)  # a log stays defined
        above, below = (self._terms(feature, self.values, at) for at in (x + step, x - step))
        return np.asarray((above - below) / (2 * np.reshape(step, (-1, 1))))


def _away(p: Floats, labels: list[int]) -> Floats:
    """δₖₗ − pₗ: (labels, classes, rows)."""
    return np.asarray(np.eye(len(p))[labels, :, None] - p)


@dataclass(frozen=True)
class Uncertainty:
    reference: int  # the class whose θ is held
    root: Floats  # rootᵀ·root is the covariance of the other classes' θ

    def error(self, gradient: Floats) -> float:
        free = np.delete(gradient, self.reference, axis=0)
        return float(np.linalg.norm(self.root @ free.ravel()))


@cached
def uncertainty(data: Dataset, model: LinearModel) -> Uncertainty | None:
    """Only a plain maximum-likelihood fit has one."""
    if model.estimator != "maximum likelihood" or coefficients(data, model).no_errors:
        return None
    X, theta = model.schema.transform(data.values, data.train), model.theta
    targets = targets_for(data.y[data.train], len(data.classes))
    problem = Problem(X, targets, as_weights(data.counts_of(data.train), len(X)))
    free = np.ones(theta.shape, dtype=bool)
    if len(theta) > 1:
        free[data.reference] = False
    # The information is factored in standardised coordinates, where it is well conditioned.
    standardised = np.column_stack(
        [theta[:, 0] + theta[:, 1:] @ problem.mean, theta[:, 1:] * problem.scale]
    )
    to_given = np.diag(np.concatenate([[1.0], 1 / problem.scale]))
    to_given[0, 1:] = -problem.mean / problem.scale
    factor = np.linalg.cholesky(data.training_cases * problem.hessian(standardised, free))
    blocks = np.kron(np.eye(len(data.classes) - 1), to_given.T)
    root = linalg.solve_triangular(factor, blocks, lower=True)
    return Uncertainty(data.reference if len(theta) > 1 else 0, root)
