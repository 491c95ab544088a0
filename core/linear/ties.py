"""Where lasso has many optima, choose by rule. Left to rounding, a path would wobble among them."""

import numpy as np

from core.arrays import Floats


def break_lasso_ties(X: Floats, theta: Floats) -> None:
    """Updates `theta`: (…, outputs, intercept + centred columns). Its cost is the same."""
    coef = theta[..., 1:]
    for column, first, sign in _twins(X):
        coef[..., first] += sign * coef[..., column]
        coef[..., column] = 0
    # Softmax ignores a shift common to all classes, and Σ|β| is flat between the middle two.
    if coef.shape[-2] % 2 == 0:
        coef -= np.median(coef, axis=-2, keepdims=True)


def _twins(X: Floats) -> list[tuple[int, int, float]]:
    """(column, its first twin, ±1) for each column that is an earlier one, shifted or negated."""
    # Twins project alike on any direction, so only neighbours in that order need comparing.
    direction = np.random.default_rng(0).standard_normal(len(X))
    projection = (direction - direction.mean()) @ X
    size = np.abs(projection)
    order = np.argsort(size)
    gaps = np.flatnonzero(np.diff(size[order]) > 1e-9 * size[order][1:])
    twins = []
    for group in np.split(order, gaps + 1):
        first, *others = np.sort(group).tolist()
        for column in others:
            sign = float(np.sign(projection[first] * projection[column]))
            original, copy = (X[:, j] - X[0, j] for j in (first, column))
            if np.abs(copy - sign * original).max() < 1e-12 * np.abs(original).max():
                twins.append((column, first, sign))
    return twins
