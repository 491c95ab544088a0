"""The mean cross-entropy of a data set, with its gradient and Hessian. Knows nothing of solvers.

Parameters are (outputs, 1 + columns), intercept first, in standardised coordinates. That keeps
the solvers well conditioned whatever the units of X.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from core import progress
from core.arrays import Array, Bools, Floats, Ints, as_weights, row_blocks
from core.linear.kernels import binary_loss_and_gradient, column_moments, linear_scores, summed_rows
from core.linear.losses import logit, losses_and_probabilities, one_hot, softmax
from core.weighted_statistics import weighted_moments

CACHED_VALUES = 2**17  # a block this big is still in the CPU's cache for its second use
ROWS_AT_ONCE = 2048
FEW_OUTPUTS = 8  # BLAS repacks the rows for a matrix product, which pays only with more
LIGHT_ROW = 0.01  # of the mean weight
LIGHTEST_CLASS = 1e-15  # of the total weight


@dataclass(frozen=True)
class Point:
    """Parameters, with the mean loss and its gradient there."""

    theta: Floats
    loss: float
    gradient: Floats


class Problem:
    """The loss of one data set as a function of θ. `weights` must have a mean of 1."""

    def __init__(self, X: Floats, targets: Floats, weights: Floats | None = None) -> None:
        self.rows, self.outputs = len(X), len(targets)
        self.targets, self.weights = targets, weights
        # A column that only very light rows vary in must be scaled up, or the solver overlooks it.
        self.uneven = weights is not None and bool(weights.min() < LIGHT_ROW)
        if weights is not None and self.uneven:
            self.mean, spread = weighted_moments(X, weights)
        else:
            self.mean, spread = column_moments(X)
        self.varies = spread > 0
        self.scale = np.where(self.varies, spread, 1.0)
        # Centring inside the products saves a copy, but loses digits far from the origin.
        far = (np.abs(self.mean) > 100 * spread).any()
        self._X = X - self.mean if far else X
        self._centre = np.zeros_like(self.mean) if far else self.mean
        self._small: Floats | None = None  # the whole design, where that saves more than it costs
        if X.size <= CACHED_VALUES:
            self._small = self.design()
        self._has_kernels = self._small is None and 1 < self.outputs <= FEW_OUTPUTS

    @classmethod
    def of(cls, X: Floats, y: Ints, outputs: int, weights: ArrayLike | None = None) -> "Problem":
        """Returns the problem of predicting labels: logistic with one output, softmax with more."""
        targets = y[None].astype(float) if outputs == 1 else one_hot(y, outputs)
        return cls(X, targets, as_weights(weights, len(X)))

    def intercept_only(self) -> Floats:
        """Returns the optimal θ with every coefficient held at zero."""
        shares = np.average(self.targets, axis=1, weights=self.weights)
        if min(shares.min(), 1 - shares.max()) < LIGHTEST_CLASS:
            raise ValueError("The weights are so uneven that a class's share is lost in rounding.")
        theta = np.zeros((self.outputs, len(self.mean) + 1))
        theta[:, 0] = logit(shares) if self.outputs == 1 else np.log(shares) - np.log(shares).mean()
        return theta

    def thinned(self, every: int) -> "Problem":
        """Returns the problem on one row in `every`, in the same coordinates."""
        sample = copy(self)
        sample._X, sample.targets = self._X[::every].copy(), self.targets[:, ::every].copy()
        sample.weights = None if self.weights is None else self.weights[::every]
        sample.rows, sample._small = len(sample._X), None
        return sample

    def in_given_units(self, theta: Floats) -> tuple[Floats, Floats]:
        """Returns intercepts and coefficients in the units of X. Softmax intercepts sum to 0."""
        coef = theta[:, 1:] / self.scale
        intercept = theta[:, 0] - coef @ self.mean
        return (intercept - intercept.mean() if self.outputs > 1 else intercept), coef

    def in_own_units(self, given: Floats) -> Floats:
        """Returns standardised θ from rows of [intercept, coefficients] for X as it was given."""
        coef = given[:, 1:]
        return np.column_stack([given[:, 0] + coef @ self.mean, coef * self.scale])

    def logits(self, theta: Floats, rows: slice | Ints = slice(None)) -> Floats:
        if self._small is not None:
            return theta @ self._small[rows].T
        X, coef = self._X[rows], theta[:, 1:] / self.scale
        intercepts = theta[:, 0] - coef @ self._centre
        if self._has_kernels and X.flags.c_contiguous:
            return linear_scores(X, intercepts, coef)
        by_row = X @ np.ascontiguousarray(coef.T)  # twice as fast as coef @ X.T
        return np.asarray(np.add(by_row.T, intercepts[:, None], order="C"))

    def design(self, rows: slice | Ints = slice(None), dtype: type = np.float64) -> Array:
        """Returns the standardised rows, with a first column of ones."""
        if self._small is not None and dtype is np.float64:
            return self._small[rows]
        block = self._X[rows]
        design: Array = np.ones((len(block), block.shape[1] + 1), dtype=dtype)
        np.multiply(block - self._centre, 1 / self.scale, out=design[:, 1:], casting="same_kind")
        return design

    def design_by_blocks(self, rows: Ints) -> Iterator[Floats]:
        """Yields the design of these rows a block at a time, since the whole can be large."""
        for block in row_blocks(len(rows), ROWS_AT_ONCE):
            progress.checkpoint()
            yield self.design(rows[block])

    def at(self, theta: Floats) -> Point:
        """Returns the loss at `theta`, and its gradient mean((h − y)·x)."""
        gradient = np.zeros_like(theta)
        if self.outputs == 1 and self.weights is None and self._X.size > CACHED_VALUES:
            coef = theta[0, 1:] / self.scale
            intercept = float(theta[0, 0] - coef @ self._centre)
            loss = binary_loss_and_gradient(self._X, self.targets[0], intercept, coef, gradient[0])
        else:
            loss = self._loss_by_blocks(theta, gradient)
        gradient[:, 1:] = (gradient[:, 1:] - gradient[:, :1] * self._centre) / self.scale
        return Point(theta, loss / self.rows, gradient / self.rows)

    def _loss_by_blocks(self, theta: Floats, gradient: Floats) -> float:
        loss = 0.0
        for rows in row_blocks(self.rows, max(1024, CACHED_VALUES // 2 // theta.shape[1])):
            X, targets = self._X[rows], self.targets[:, rows]
            losses, errors = losses_and_probabilities(self.logits(theta, rows), targets)
            errors -= targets
            if self.weights is not None:
                losses *= self.weights[rows]
                errors *= self.weights[rows]
            loss += losses.sum()
            gradient[:, 0] += errors.sum(axis=1)
            gradient[:, 1:] += summed_rows(X, errors) if self._has_kernels else errors @ X
        return float(loss)

    def hessian(
        self, theta: Floats, free: Bools, *, every: int = 1, dtype: type = np.float64
    ) -> Floats:
        """Returns mean(pₖ(δₖₗ − pₗ)·xxᵀ) over the free parameters, from one row in `every`."""
        if self.outputs > 1 and self.weights is None and not theta[:, 1:].any():
            # Every row has the same p, so one product of the columns serves all pairs of classes.
            p, used = softmax(theta[:, 0]), free.any(axis=0)
            design = self.design(slice(None, None, every), dtype)[:, used]
            if free[:, used].all():
                return np.kron(np.diag(p) - np.outer(p, p), design.T @ design / len(design))
        size = int(free.sum())
        total = np.zeros((size, size))
        for block in row_blocks(self.rows, ROWS_AT_ONCE * every):
            progress.checkpoint()
            rows = slice(block.start, block.stop, every)
            _, p = losses_and_probabilities(self.logits(theta, rows), self.targets[:, rows])
            weights = 1.0 if self.weights is None else self.weights[rows]
            total += _curvature(self.design(rows, dtype), p, weights, free)
        return total / len(range(0, self.rows, every))


def _curvature(design: Array, p: Floats, weights: Floats | float, free: Bools) -> Array:
    def weighted(k: int, factor: Floats) -> Array:
        columns = design if free[k].all() else design[:, free[k]]
        # Factors this small would turn into denormals, which are very slow.
        return np.asarray(
            columns * np.where(factor < 1e-15, 0, factor).astype(design.dtype)[:, None]
        )

    def own_block(k: int) -> Array:
        rows = weighted(k, np.sqrt(weights * p[k] * (1 - p[k])))
        return np.asarray(rows.T @ rows)

    if len(p) == 1:
        return own_block(0)
    across = np.hstack([weighted(k, np.sqrt(weights) * p[k]) for k in range(len(p))])
    curvature = -(across.T @ across)
    for k, (start, stop) in enumerate(pairwise([0, *free.sum(axis=1).cumsum()])):
        curvature[start:stop, start:stop] = own_block(k)
    return np.asarray(curvature)
