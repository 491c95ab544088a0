"""Functions that exported scripts carry as source text, so each stands alone on `np` and `pd`."""

from typing import Any

import numpy as np
import pandas as pd


def as_number(cells: Any, decimal: str) -> Any:
    """Without grouping, currency or percent signs."""
    signed = cells.str.replace(r"^[(−]", "-", regex=True)
    digits = signed.str.replace(rf"[^0-9{decimal}eE-]", "", regex=True)
    return pd.to_numeric(digits.str.replace(",", "."), errors="coerce")


def cell_text(cell: object) -> str:
    """As Excel shows it."""
    if isinstance(cell, bool):
        return str(cell).upper()
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def fit_firth(X: Any, y: Any) -> Any:
    """Firth's estimates, intercept first. Unlike scikit-learn's, they survive separation."""
    X = np.column_stack([np.ones(len(X)), X])

    def state(theta: Any) -> Any:
        z = X @ theta
        p = np.exp(-np.logaddexp(0, -z))
        information = X.T @ (X * (p * (1 - p))[:, None])
        score = (y * z - np.logaddexp(0, z)).sum() + np.linalg.slogdet(information)[1] / 2
        return p, information, score

    theta = np.zeros(X.shape[1])
    for _ in range(5000):
        p, information, score = state(theta)
        leverage = p * (1 - p) * (X * np.linalg.solve(information, X.T).T).sum(axis=1)
        gradient = X.T @ (y - p + leverage * (0.5 - p))
        step = np.linalg.solve(information, gradient)
        while state(theta + step)[2] < score + gradient @ step / 4 - 1e-12:
            step /= 2
        theta += step
        if gradient @ step < 1e-13:
            break
    return theta
