"""Functions that exported scripts carry as source text, so each stands alone."""

from typing import Any

import numpy as np
from scipy.linalg import orth
from scipy.optimize import minimize
from scipy.special import logsumexp


def fit_firth(X: Any, y: Any, weights: Any) -> Any:
    """Firth's estimates, intercept first. Unlike scikit-learn's, they survive separation."""
    X = np.column_stack([np.ones(len(X)), X])
    basis = orth(X.T)  # in a fold, a column can be constant or repeat others
    X = X @ basis

    def state(theta: Any) -> Any:
        z = X @ theta
        p = np.exp(-np.logaddexp(0, -z))
        information = X.T @ (X * (weights * p * (1 - p))[:, None])
        likelihood = (weights * (y * z - np.logaddexp(0, z))).sum()
        score = likelihood + np.linalg.slogdet(information)[1] / 2
        return p, information, score

    theta = np.zeros(X.shape[1])
    for _ in range(5000):
        p, information, score = state(theta)
        leverage = p * (1 - p) * (X * np.linalg.solve(information, X.T).T).sum(axis=1)
        gradient = X.T @ (weights * (y - p + leverage * (0.5 - p)))
        step = np.linalg.solve(information, gradient)
        while state(theta + step)[2] < score + gradient @ step / 4 - 1e-12 * np.mean(weights):
            step /= 2
        theta += step
        if gradient @ step < 1e-13:
            break
    return (basis @ theta)[None]


def fit_lasso(X: Any, y: Any, weights: Any, lam: float, l1_ratio: float) -> Any:
    """Lasso or the elastic net: coefficients, intercept first.

    scikit-learn's solver for these, saga, is slow or stops short on such data. Here a coefficient
    is one non-negative part less another, which makes the penalty smooth.
    """
    targets = np.eye(y.max() + 1)[y] if y.max() > 1 else y[:, None]
    mean, scale = X.mean(axis=0), np.sqrt(X.var(axis=0) + lam**2 + lam * (1 - l1_ratio))
    Z = np.column_stack([np.ones(len(X)), (X - mean) / scale])
    per_unit = np.concatenate([[0], 1 / scale])[:, None]
    l1, l2 = lam * l1_ratio * per_unit, lam * (1 - l1_ratio) * per_unit**2
    weights = weights / weights.sum()

    def cost_and_slope(parts: Any) -> Any:
        up, down = parts.reshape(2, Z.shape[1], -1)
        z = Z @ (up - down)
        total = np.logaddexp(0, z) if z.shape[1] == 1 else logsumexp(z, axis=1, keepdims=True)
        loss = weights @ (total[:, 0] - (targets * z).sum(axis=1))
        slope = Z.T @ (weights[:, None] * (np.exp(z - total) - targets)) + l2 * (up - down)
        penalty = (l1 * (up + down) + l2 * (up - down) ** 2 / 2).sum()
        return loss + penalty, np.concatenate([l1 + slope, l1 - slope]).ravel()

    parts, lowest = np.zeros(2 * Z.shape[1] * targets.shape[1]), np.inf
    for _ in range(100):  # L-BFGS-B can stall, so it starts again for as long as that helps
        found = minimize(
            cost_and_slope,
            parts,
            jac=True,
            method="L-BFGS-B",
            bounds=[(0, None)] * len(parts),
            options={"ftol": 0, "gtol": 1e-11, "maxcor": 40, "maxiter": 2000},
        )
        if found.fun >= lowest:
            break
        parts, lowest = found.x, found.fun
    up, down = parts.reshape(2, Z.shape[1], -1)
    slopes = (up - down)[1:] / scale[:, None]
    return np.vstack([(up - down)[0] - mean @ slopes, slopes]).T
