"""Running every kernel once, so that it is compiled or loaded before it is needed."""

import numpy as np

from core.boosting.fit import fit_boosting
from core.boosting.params import BoostingParams
from core.linear.fit import fit_logistic
from core.linear.path import regularization_path


def warm_up() -> None:
    X, y = np.arange(16.0).reshape(8, 2) % 5, np.arange(8) % 2
    fit_logistic(X, y, lam=0.01, l1_ratio=1)
    for method in ("exact", "hist"):
        fit_boosting(X, y, BoostingParams(1, min_child_weight=0, tree_method=method)).predict_proba(
            X
        )
    regularization_path(X, y, count=2)
