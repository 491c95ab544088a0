"""Why lasso gives zeros: for two coefficients, where the cost contours meet the diamond and circle."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import brentq

from analysis.cache import cached
from analysis.descent import Landscape
from analysis.design import LinearOptions, design_for
from analysis.study import on_axes
from core.arrays import Floats, Ints
from core.linear.fit import fit_logistic
from core.linear.losses import cross_entropy, logit, sigmoid
from data.dataset import Dataset
from data.messages import DataError
from data.splitting import stratified_sample

ROWS = 1000


@dataclass(frozen=True)
class Contact:
    """The best coefficients within a budget: |β₁| + |β₂| for lasso, the length of β for ridge."""

    coef: Floats
    budget: float
    cost: float


@dataclass(frozen=True)
class Geometry:
    landscape: Landscape
    free: Floats
    lasso: Contact
    ridge: Contact


@cached
def geometry(data: Dataset, axes: tuple[int, ...], lam: float) -> Geometry:
    """Lasso at λ, and the ridge whose circle is as wide as that diamond."""
    design = design_for(on_axes(data, axes), LinearOptions(lam=1.0, one_term_each=True))
    if design.X.shape[1] < 2:
        raise DataError("This picture needs two features that vary; choose another feature.")
    rows = stratified_sample(design.y, ROWS)
    X, y = design.X[rows], design.y[rows]
    least = min(1e-4, lam / 10)  # keeps separated classes finite
    free = fit_logistic(X, y, lam=least).coef
    lasso = fit_logistic(X, y, lam=lam, l1_ratio=1).coef
    budget = float(np.abs(lasso).sum())

    def excess(log_lam: float) -> float:
        return float(np.linalg.norm(fit_logistic(X, y, lam=np.exp(log_lam)).coef)) - budget

    ridge = free if budget else lasso
    if budget and excess(np.log(least)) > 0 > excess(30.0):
        ridge = fit_logistic(X, y, lam=np.exp(brentq(excess, np.log(least), 30.0, xtol=1e-4))).coef
    reach = 1.25 * max(budget, min(float(np.abs(free).max()), 3 * budget or np.inf), 0.1)
    grid = np.linspace(-reach, reach, 49)
    costs = np.array([_profiled(X, y, np.column_stack([grid, np.full(len(grid), up)])) for up in grid])
    names = design.encoding.names
    at_lasso, at_ridge = _profiled(X, y, np.array([lasso, ridge])).tolist()
    contact = Contact(lasso, budget, at_lasso)
    return Geometry(
        Landscape((1, 2), (names[0], names[1]), grid, grid, costs, len(rows) < len(design.y)),
        free,
        contact,
        replace(contact, coef=ridge, cost=at_ridge),
    )


def _profiled(X: Floats, y: Ints, coefs: Floats) -> Floats:
    """The cost at each β with its own best intercept; otherwise the contour would not just touch."""
    z = coefs @ X.T + logit(y.mean())
    for _ in range(8):
        p = sigmoid(z)
        step = (p - y).mean(axis=1) / ((p * (1 - p)).mean(axis=1) + 1e-9)
        z -= np.clip(step, -1.5, 1.5)[:, None]
    return np.asarray(cross_entropy(z, y).mean(axis=1))
