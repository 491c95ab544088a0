"""Rows with their weights and groups, and the sampling error of a sum over them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtri

from core.arrays import Bools, Floats, Ints
from core.weighted_statistics import Counts, Weights, cases_in, counts_at, tally, times

Z_95 = float(ndtri(0.975))


@dataclass(frozen=True)
class Estimate:
    """A value with its standard error."""

    value: float
    error: float | None  # the standard error; None if the rows show no spread

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% confidence interval, or None without a standard error."""
        if self.error is None:
            return None
        return self.value - Z_95 * self.error, self.value + Z_95 * self.error


@dataclass(frozen=True, eq=False, kw_only=True)
class Rows:
    """Some of a data set's rows. A counted row can be here with only some of its cases.

    A *unit* is what was sampled independently: a group if there are groups, and otherwise a case.
    """

    places: Ints  # the rows' positions in the data set
    y: Ints
    counts: Counts = None
    case_weights: Floats | None = None  # the sampling weight of each of a row's cases
    groups: Ints | None = None
    folds: Ints | None = None  # which refit predicts each, if there are refits

    @cached_property
    def weights(self) -> Weights:
        """Each row's count times its sampling weight, for every sum, mean and fit."""
        return self.counts if self.case_weights is None else times(self.case_weights, self.counts)

    @property
    def cases(self) -> int:
        return cases_in(self.y, self.counts)

    @cached_property
    def units(self) -> int:
        return self.cases if self.groups is None else len(np.unique(self.groups))

    @property
    def is_simple_sample(self) -> bool:
        """Whether the cases are independent and weigh the same, as a likelihood assumes."""
        return self.groups is None and self.case_weights is None

    @property
    def total_weight(self) -> float:
        return float(len(self.y) if self.weights is None else self.weights.sum())

    def class_weights(self, classes: int) -> Floats:
        return tally(self.y, self.weights, classes)

    def where(self, chosen: Bools | Ints | slice) -> "Rows":
        return Rows(
            places=self.places[chosen],
            y=self.y[chosen],
            counts=counts_at(self.counts, chosen),
            case_weights=counts_at(self.case_weights, chosen),
            groups=counts_at(self.groups, chosen),
            folds=counts_at(self.folds, chosen),
        )

    def scatter(self, terms: Floats) -> Floats:
        """Returns Σ uuᵀ over the units, where u is a unit's weighted sum of `terms` (rows, k)."""
        if self.groups is None:
            sums = terms if self.case_weights is None else terms * self.case_weights[:, None]
            return sums.T @ (sums if self.counts is None else sums * self.counts[:, None])
        weighted = terms if self.weights is None else terms * self.weights[:, None]
        sums = np.column_stack([np.bincount(self.groups, column) for column in weighted.T])
        return sums.T @ sums

    def covariance(self, terms: Floats) -> Floats:
        """Returns the covariance of the weighted sums of `terms`, whose means must be 0."""
        return self.scatter(terms) * self.units / max(1, self.units - 1)

    def mean(self, values: Floats) -> Estimate:
        value = float(np.average(values, weights=self.weights))
        return self.estimate(value, (values - value) / self.total_weight)

    def estimate(self, value: float, influence: Floats) -> Estimate:
        """Returns the value with its standard error, by the influence function.

        `influence` is how much one unit of each row's weight moves the value.
        """
        return Estimate(value, float(np.sqrt(self.covariance(influence[:, None])[0, 0])) or None)
