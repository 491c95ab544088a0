"""Which pairs of features make a slice that the boundary of two classes crosses.

A plain logistic regression judges, so that the axes do not move with any page's settings.
"""

from dataclasses import replace
from itertools import combinations

import numpy as np

from analysis.common.surface import typical_row
from core.arrays import Floats
from core.linear.fit import fit_logistic
from core.linear.inference import redundant_columns
from data.dataset import Dataset
from data.errors import DataError
from data.learning import linear_schema

MOST_ROWS = 3000
ENOUGH = 0.2  # of the rows on the whole model's rarer side


def crossed_pairs(data: Dataset, features: list[int]) -> list[tuple[int, int]]:
    """Crossed in the right place: among correlated features, a slice can point the wrong way."""
    in_file_order = tuple(sorted(features))
    try:
        typical, shifts = _logit_parts(data.only(in_file_order))
    except DataError:  # no linear model fits these columns, though trees may
        return []
    whole, shift = typical + shifts.sum(axis=0), dict(zip(in_file_order, shifts, strict=True))
    side = 1 if np.median(whole) < 0 else -1
    rarer = side * whole > 0

    def found(i: int, j: int) -> int:
        """Rows that the slice rightly puts on the rarer side, less those it wrongly does."""
        there = side * (typical + shift[i] + shift[j]) > 0
        return int((there & rarer).sum() - (there & ~rarer).sum())

    counts = {pair: found(*pair) for pair in combinations(features, 2)}
    clearly = [pair for pair, count in counts.items() if count > ENOUGH * rarer.sum()]
    return clearly or [pair for pair, count in counts.items() if count > 0]


def _logit_parts(data: Dataset) -> tuple[float, Floats]:
    """The typical row's logit, and (features, rows): what each row's own value adds to it."""
    rows = data.sample(data.train, MOST_ROWS)
    schema = linear_schema(replace(data, train=np.unique(rows)))
    X = schema.transform(data.values, rows) - schema.transform(typical_row(data)[None])
    X /= np.where(X.std(axis=0) > 0, X.std(axis=0), 1)
    X[:, redundant_columns(X - X.mean(axis=0))] = 0  # as the unpenalised fit leaves them out
    fit = fit_logistic(X, data.y[rows], lam=1 / len(rows))
    owners = schema.sources == np.arange(len(data.features))[:, None]
    return float(fit.intercept), (owners * fit.coef) @ X.T
