"""The formulas of a boosting round, in plain NumPy."""

import numpy as np
from numpy.typing import ArrayLike

from core.arrays import Floats
from core.boosting.params import BoostingParams
from core.linear.losses import balanced_weights, logit
from core.linear.penalties import soft_threshold

SMALLEST_COVER = 1e-16


def cover(p: Floats, outputs: int) -> Floats:
    """A row's p(1 − p); XGBoost doubles it for more than two classes."""
    return np.maximum((1 if outputs == 1 else 2) * p * (1 - p), SMALLEST_COVER)


def similarity(residual_sum: ArrayLike, cover: ArrayLike, params: BoostingParams) -> Floats:
    """(Σr)² / (cover + λ), with Σr first moved α towards zero."""
    shrunk = soft_threshold(np.asarray(residual_sum), params.reg_alpha)
    return np.asarray(shrunk**2 / np.maximum(np.asarray(cover) + params.reg_lambda, 1e-300))


def gain(left: Floats, right: Floats, parent: Floats) -> Floats:
    """Returns a split's gain from three similarities. Unlike its paper, XGBoost has no factor ½."""
    return left + right - parent


def output(residual_sum: ArrayLike, cover: ArrayLike, params: BoostingParams) -> Floats:
    """Σr / (cover + λ). As in XGBoost, it is 0 for a root below the minimum cover."""
    shrunk = soft_threshold(np.asarray(residual_sum), params.reg_alpha)
    value = shrunk / np.maximum(np.asarray(cover) + params.reg_lambda, 1e-300)
    return np.where(np.asarray(cover) < params.least_cover, 0.0, value)


def row_weights(targets: Floats, params: BoostingParams, given: Floats | None) -> Floats | None:
    """Returns the given weights after class balancing and, for two classes, `scale_pos_weight`."""
    scaled = len(targets) == 1 and params.scale_pos_weight != 1
    if not scaled and not params.balance_classes:
        return given
    y = targets[0].astype(np.intp) if len(targets) == 1 else targets.argmax(axis=0)
    weights = np.ones(len(y)) if given is None else given
    if params.balance_classes:
        weights = weights * balanced_weights(y, weights)
    return weights * np.where(y == 1, params.scale_pos_weight, 1.0) if scaled else weights


def residuals_and_covers(targets: Floats, p: Floats, weights: Floats | None) -> Floats:
    """Returns (outputs, rows, 2): each row's residual y − p beside its cover."""
    pairs = np.stack([targets - p, cover(p, len(p))], axis=-1)
    return pairs if weights is None else pairs * weights[:, None]


def first_leaf(targets: Floats, params: BoostingParams, weights: Floats | None) -> Floats:
    """Returns the log-odds that every row starts from, one for each output.

    `weights` are those of `row_weights`.
    """
    shares = np.average(targets, axis=1, weights=weights)
    if len(targets) > 1:
        if params.base_score is not None or params.balance_classes:
            return np.zeros(len(targets))
        logs = np.log(shares + 1e-6)
        return np.asarray(logs - logs.mean())
    if params.base_score is not None:
        return logit([params.base_score])
    if weights is None or (params.scale_pos_weight == 1 and not params.balance_classes):
        return logit(shares)
    return np.asarray((targets - 0.5) @ weights / (0.25 * weights.sum()))  # a Newton step from 0
