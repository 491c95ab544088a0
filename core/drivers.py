"""Which columns add to a model's predictions for held-out rows, by more than chance.

Nothing is refitted. Within each fold, the model that knows only some columns is the least-squares
projection of the log-odds on those columns' contributions. That uses no target, and lets a column
make up for another that it resembles. The targets then judge it, by a one-sided score test.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, fdtrc, softmax

from core import progress
from core.arrays import Floats, Ints
from core.linear.losses import losses_and_probabilities
from core.rows import Rows

LEVEL = 0.05  # the chance of naming any column in noise
MOST_CANDIDATES, CASES_PER_CANDIDATE = 40, 3
LEAST_GAIN = 2e-4  # of the log loss: on many rows, the projection's own error would pass the test
RIDGE = 1e-9  # so that identical contributions have an inverse


@dataclass(frozen=True, kw_only=True)
class Contributions:
    """Each column's contribution to the log-odds of held-out rows.

    Each array is (outputs, rows, columns), and is centred within each fold.
    """

    rows: Rows  # fold after fold
    folds: list[slice]
    own: Floats  # the part that depends on the column alone
    joint: Floats | None  # and the part that it has with other columns
    periods: Ints | None = None  # each row's period of time, within which rows may be alike
    freedom: Ints | None = None  # each own part's degrees of freedom, if fitted to these very rows

    @cached_property
    def weights(self) -> Floats:
        return np.ones(len(self.rows.y)) if self.rows.weights is None else self.rows.weights * 1.0

    @cached_property
    def targets(self) -> Floats:
        labels = np.arange(len(self.own)) if len(self.own) > 1 else np.array([1])
        return np.asarray(self.rows.y == labels[:, None], dtype=float)

    @cached_property
    def total(self) -> Floats:
        return np.asarray(self.own.sum(axis=2, keepdims=True))

    @cached_property
    def guessing_loss(self) -> float:
        """The log loss of predicting the class shares for every row."""
        return _calibrated(self).loss


@dataclass(frozen=True)
class Gain:
    """What a column takes off the log loss, as a share of the loss of guessing."""

    alone: float  # as the only column
    added: float  # when added to the other drivers
    log_odds: Floats | None = None  # from it alone; None if it only works with other columns


def find_drivers(
    parts: Contributions, preference: Floats, barred: Collection[int] = ()
) -> dict[int, Gain]:
    """Returns the gain of each column that matters beyond chance, leaving out the `barred`.

    Of columns that can replace each other, the one with the highest `preference` stays.
    """
    level = LEVEL / parts.own.shape[2] / (1 if parts.joint is None else 2)
    candidates = [column for column in _candidates(parts) if column not in barred]
    kept = _eliminated(parts, candidates, preference, level)
    known, increments = _projected(parts, kept, parts.total)
    fit = _calibrated(parts, known)

    def gain(worse: float, better: float) -> float:
        return max(0.0, worse - better) / parts.guessing_loss

    found = {}
    for place, column in enumerate(kept):
        only, _ = _projected(parts, [column], parts.total)
        alone = gain(parts.guessing_loss, _calibrated(parts, only).loss)
        without = _calibrated(parts, known - increments[..., [place]])
        found[column] = Gain(alone, gain(without.loss, fit.loss), only)
    if parts.joint is not None:
        new = parts.joint - _projected(parts, kept, parts.joint, with_increments=False)[0]
        p = _p_values(parts, new, fit.logits, inflation=2 if len(parts.folds) > 1 else 1)
        for column in set(np.flatnonzero(p < level).tolist()) - set(barred):
            own, more = found.get(column, Gain(0, 0)), _calibrated(parts, known, new[..., [column]])
            found[column] = replace(own, added=own.added + gain(fit.loss, more.loss))
    return found


def _candidates(parts: Contributions) -> list[int]:
    """Returns the columns that contribute most: as many as a fold's rows can tell apart."""
    sizes = (parts.weights @ parts.own**2).sum(axis=0)
    room = max(2, parts.rows.cases // len(parts.folds) // CASES_PER_CANDIDATE)
    largest = np.argsort(-sizes, kind="stable")[: min(MOST_CANDIDATES, room)]
    return sorted(int(column) for column in largest if sizes[column] > 1e-18)


def _eliminated(
    parts: Contributions, kept: list[int], preference: Floats, level: float
) -> list[int]:
    """Returns the columns left by backward elimination, each of which adds more than chance."""
    while kept:
        progress.checkpoint()
        known, increments = _projected(parts, kept, parts.total)
        fit = _calibrated(parts, known)
        freedom = 1 if parts.freedom is None else parts.freedom[kept]
        p = _p_values(parts, increments, fit.logits - max(0, fit.slopes[0]) * increments, freedom)
        if p.max() < level:
            break
        # Among those that show no sign of adding anything, the order of the p-values is noise.
        weakest = np.lexsort((preference[kept], -np.minimum(p, 0.2)))[0]
        kept = [column for column in kept if column != kept[weakest]]
    return kept


def _projected(
    parts: Contributions, columns: list[int], values: Floats, *, with_increments: bool = True
) -> tuple[Floats, Floats]:
    """Returns the least-squares fit of `values` by these columns, and what each adds to it."""
    fitted, increments = np.empty_like(values), np.empty((*values.shape[:2], len(columns)))
    for fold in parts.folds:
        X, weights = parts.own[:, fold][..., columns], parts.weights[fold]
        norms = np.sqrt(weights @ X**2)[:, None]
        X = X / np.where(norms > 1e-9, norms, np.inf)
        weighted = X.transpose(0, 2, 1) * weights
        inverse = np.linalg.inv(weighted @ X + RIDGE * np.eye(len(columns)))
        slopes = inverse @ (weighted @ values[:, fold])
        fitted[:, fold] = X @ slopes
        if with_increments:
            scales = slopes[..., 0] / np.diagonal(inverse, axis1=1, axis2=2)
            increments[:, fold] = X @ (inverse * scales[:, None])
    return fitted, increments


@dataclass(frozen=True)
class _Calibrated:
    logits: Floats  # (outputs, rows, 1)
    slopes: Floats
    loss: float  # summed over the rows


def _calibrated(parts: Contributions, *scores: Floats) -> _Calibrated:
    """Fits intercepts and a slope for each score, since a model can be over- or underconfident."""
    targets, weights, total = parts.targets, parts.weights, parts.rows.total_weight
    X = np.concatenate([np.empty((*targets.shape, 0)), *scores], axis=2)
    spreads = np.sqrt((weights @ X**2).mean(axis=0) / total).clip(1e-9)
    X, ridge = X / spreads, 0.01 / total  # which keeps separated classes' slopes finite

    def logits(theta: Floats) -> Floats:
        return np.asarray(theta[: len(targets), None] + X @ theta[len(targets) :])

    def cost(theta: Floats) -> tuple[float, Floats]:
        losses, p = losses_and_probabilities(logits(theta), targets)
        errors = (p - targets) * weights / total
        gradient = np.concatenate([errors.sum(axis=1), np.tensordot(errors, X)])
        loss = weights @ losses / total + ridge * theta @ theta / 2
        return float(loss), gradient + ridge * theta

    start = np.zeros(len(targets) + len(scores))
    found = minimize(cost, start, jac=True, method="L-BFGS-B", options={"gtol": 1e-7})
    slopes = found.x[len(targets) :] / spreads
    return _Calibrated(logits(found.x)[..., None], slopes, float(found.fun) * total)


def _p_values(
    parts: Contributions,
    increments: Floats,
    logits: Floats,
    freedom: Ints | int = 1,
    inflation: float = 1,
) -> Floats:
    """Returns each increment's one-sided p-value in a score test of adding it to `logits`."""
    rows, p = parts.rows, expit(logits) if len(logits) == 1 else softmax(logits, axis=0)
    terms = (increments * (parts.targets[..., None] - p)).sum(axis=0)
    spreads = ((p * increments**2).sum(axis=0) - (p * increments).sum(axis=0) ** 2).clip(0)
    scores, units = parts.weights @ terms, rows.units
    centred = terms - scores / rows.total_weight
    # The sandwich is too small where a few rows happen to agree, so the model's is its floor.
    variances = [replace(rows, groups=None).scatter(np.sqrt(spreads)), rows.covariance(centred)]
    if parts.periods is not None:
        in_time = replace(rows, groups=parts.periods)
        variances, units = [*variances, in_time.covariance(centred)], min(units, in_time.units)
    variance = inflation * np.max([np.diag(each) for each in variances], axis=0).clip(1e-300)
    is_gain = scores > np.sqrt(2 * LEAST_GAIN * parts.guessing_loss * (parts.weights @ spreads))
    tails = fdtrc(freedom, max(1, units - 1), scores**2 / variance / freedom) / 2
    return np.where(is_gain, tails, 0.5)
