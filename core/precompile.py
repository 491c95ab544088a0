"""Running every kernel once, so that it is compiled or loaded before it is needed."""

import numpy as np

from core.boosting.contributions import contributions
from core.boosting.fit import fit_boosting
from core.boosting.params import BoostingParams
from core.linear.fit import fit_logistic, fit_softmax
from core.linear.path import regularization_path
from core.linear.problem import CACHED_VALUES


def warm_up() -> None:
    """Compiles the kernels, in the order in which a first visitor is likely to need them."""
    X, y = np.arange(16.0).reshape(8, 2) % 5, np.arange(8) % 2
    fit_logistic(X, y, lam=0.01, l1_ratio=1)
    for method in ("exact", "hist"):
        params = BoostingParams(1, min_child_weight=0, tree_method=method)
        for weights in (None, np.ones(len(y))):
            fit = fit_boosting(X, y, params, weights=weights)
        fit.predict_proba(X)
    contributions(fit, X.astype(np.float32), np.arange(2), 2)
    regularization_path(X, y, count=2)
    times = CACHED_VALUES // X.size + 1  # large data has kernels of its own
    for fit_linear in (fit_logistic, fit_softmax):
        fit_linear(np.tile(X, (times, 1)), np.tile(y, times), lam=1)
