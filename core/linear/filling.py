"""Filling a row's blanks by least squares from the values that it has.

The columns' second moments hold the regression of any set of columns on all the others, so one
matrix serves every pattern of blanks. It is learnt from incomplete rows by the EM algorithm.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core import progress
from core.arrays import Bools, Floats, Ints, row_blocks
from core.weighted_statistics import Weights

TOLERANCE = 1e-4  # on correlations
MOST_ITERATIONS, MOST_WORK = 100, 2e9
LEAST_RIDGE = 1e-8  # a category's indicators add up to 1, so the moments alone have no inverse
AMPLE_CASES = 20  # for each column
VALUES_AT_ONCE = 1_000_000


@dataclass(frozen=True, eq=False)
class Filler:
    """The columns' means and second moments, from which any row's blanks can be predicted."""

    mean: Floats
    scale: Floats
    moments: Floats  # mean(zzᵀ), where z is a standardised row with a 1 at its end

    @cached_property
    def _precision(self) -> Floats:
        return np.asarray(np.linalg.inv(self.moments), dtype=float)

    def fill(self, X: Floats) -> Floats:
        """Returns a copy of X with every NaN replaced by its prediction."""
        Z, blank = _standardised(X, self.mean, self.scale)
        _complete(Z, _batches(blank), self._precision)
        return np.where(np.isnan(X), Z[:, :-1] * self.scale + self.mean, X)


@dataclass(frozen=True, eq=False)
class DeferredFiller:
    """A `Filler` that is learnt on first use, for data that is smaller than its moments matrix."""

    X: Floats
    weights: Weights

    @cached_property
    def _filler(self) -> Filler:
        return learn_filler(self.X, self.weights)

    def fill(self, X: Floats) -> Floats:
        return self._filler.fill(X)


@dataclass(frozen=True)
class _Batch:
    """Rows with the same number of blanks, which can be solved for together."""

    rows: Ints
    patterns: Ints  # (distinct patterns, blanks): the blank columns
    pattern_of: Ints  # by row


def learn_filler(X: Floats, weights: Weights = None) -> Filler:
    """Learns a filler from X, whose blanks are NaN. A row's weight is its number of cases."""
    weights = np.ones(len(X)) if weights is None else weights.astype(float)
    measured = weights @ ~np.isnan(X)
    mean = weights @ np.nan_to_num(X) / np.where(measured > 0, measured, 1)
    spread = np.sqrt(weights @ np.nan_to_num(X - mean) ** 2 / np.where(measured > 0, measured, 1))
    scale = np.where(np.fmax.reduce(X) > np.fmin.reduce(X), spread, 1.0)
    Z, blank = _standardised(X, mean, scale)
    whole = ~blank.any(axis=1)
    known, cases = _products(Z[whole], weights[whole]), weights[whole].sum()
    # The complete rows give the answer at once if all the others have the same blanks.
    moments = _shrunk(known, cases, cases)
    if whole.all():
        return Filler(mean, scale, moments)
    Z, blank, own = Z[~whole], blank[~whole], weights[~whole]
    batches, size = list(_batches(blank)), len(moments)
    work = size**2 * (size + len(Z)) + 10 * sum(
        b.patterns.size * b.patterns.shape[1] ** 2 for b in batches
    )
    for _ in range(int(np.clip(MOST_WORK / work, 2, MOST_ITERATIONS))):
        Z[blank] = 0
        unexplained = _complete(Z, batches, np.linalg.inv(moments).astype(float), own)
        sums = known + _products(Z, own) + unexplained
        before, moments = moments, _shrunk(sums, weights.sum(), measured.min())
        if np.abs(moments - before).max() < TOLERANCE:
            break
    return Filler(mean, scale, moments)


def _standardised(X: Floats, mean: Floats, scale: Floats) -> tuple[Floats, Bools]:
    """Returns X standardised, with 0 for blanks and a last column of ones, and its blanks' mask."""
    Z = np.column_stack([(X - mean) / scale, np.ones(len(X))])
    blank = np.isnan(Z)
    Z[blank] = 0
    return Z, blank


def _products(Z: Floats, weights: Floats) -> Floats:
    rooted = Z * np.sqrt(weights)[:, None]
    return rooted.T @ rooted


def _shrunk(sums: Floats, cases: float, measured: float) -> Floats:
    """Returns the mean products, with a ridge if there are few measured cases for each column.

    With many there is none, so that a column that repeats others still does so once filled.
    """
    size = len(sums)
    crowding = 2 * (size / max(measured, 1.0) - 1 / AMPLE_CASES)
    ridge = max(size * min(1.0, crowding), LEAST_RIDGE * cases)
    return (sums + ridge * np.eye(size)) / (cases + ridge)


def _batches(blank: Bools) -> Iterator[_Batch]:
    sizes = blank.sum(axis=1)
    for size in np.unique(sizes[sizes > 0]).tolist():
        alike = np.flatnonzero(sizes == size)
        for block in row_blocks(len(alike), max(1, VALUES_AT_ONCE // size**2)):
            rows = alike[block]
            bits = np.ascontiguousarray(np.packbits(blank[rows], axis=1))
            keys = bits.view(f"V{bits.shape[1]}").ravel()
            _, firsts, pattern_of = np.unique(keys, return_index=True, return_inverse=True)
            yield _Batch(rows, np.nonzero(blank[rows[firsts]])[1].reshape(-1, size), pattern_of)


def _complete(
    Z: Floats, batches: Iterable[_Batch], precision: Floats, weights: Floats | None = None
) -> Floats:
    """Replaces the 0 of each blank b with its regression on the others o: −P_bb⁻¹·P_bo·z_o.

    Given `weights`, returns the weighted sum of the residuals' covariances, P_bb⁻¹.
    """
    pulls = Z @ precision
    unexplained = np.zeros(0 if weights is None else precision.shape)
    for batch in batches:
        progress.checkpoint()
        cells = batch.patterns[:, :, None], batch.patterns[:, None, :]
        covariances = np.linalg.inv(precision[cells])
        blanks = batch.rows[:, None], batch.patterns[batch.pattern_of]
        Z[blanks] = -np.einsum("rab,rb->ra", covariances[batch.pattern_of], pulls[blanks])
        if weights is not None:
            totals = np.bincount(batch.pattern_of, weights[batch.rows])
            np.add.at(unexplained, cells, covariances * totals[:, None, None])
    return unexplained
