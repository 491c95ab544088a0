"""Choosing the two features that say most about the target, from training rows only."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from core.arrays import Floats, Ints
from core.linear.fit import fit_logistic
from core.linear.inference import redundant_columns
from logitlab.errors import DataError
from logitlab.kit.plane import typical_row
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.fit_schema import linear_schema

MOST_ROWS = 3000
ENOUGH = 0.2  # of the rows on the whole model's rarer side


BINS = 12
MOST_CANDIDATES = 24


def _crossed_pairs(data: Dataset, features: list[int]) -> list[tuple[int, int]]:
    """The pairs of features whose plane a logistic model's boundary crosses on the right side.

    Among correlated features, a slice through two of them can point the wrong way.
    """
    in_file_order = tuple(sorted(features))
    try:
        typical, shifts = _logit_parts(data.only(in_file_order))
    except DataError:  # no linear model fits these columns, though trees may
        return []
    whole, shift = typical + shifts.sum(axis=0), dict(zip(in_file_order, shifts, strict=True))
    side = 1 if np.median(whole) < 0 else -1
    rarer = side * whole > 0

    def net_hits(i: int, j: int) -> int:
        """Rows that the slice rightly puts on the rarer side, less those it wrongly does."""
        there = side * (typical + shift[i] + shift[j]) > 0
        return int((there & rarer).sum() - (there & ~rarer).sum())

    counts = {pair: net_hits(*pair) for pair in combinations(features, 2)}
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


@cached
def most_informative_pair(data: Dataset) -> tuple[int, ...]:
    """The best feature alone, then the one that adds most to it, by mutual information.

    If no boundary would cross their picture, the most informative pair that one does cross.
    """
    if len(data.features) <= 2:
        return tuple(range(len(data.features)))
    binned, y = _binned_sample(data)
    ranked = sorted(range(len(binned)), key=lambda index: -_information(binned[index], y))

    def together(pair: tuple[int, int]) -> float:
        first, second = pair
        return _information(binned[first] * (BINS + 1) + binned[second], y)

    best = max(((ranked[0], other) for other in ranked[1:]), key=together)
    if len(data.classes) > 2:  # some two of many classes nearly always meet
        return best
    crossed = _crossed_pairs(data, list(dict.fromkeys([*best, *ranked[:MOST_CANDIDATES]])))
    return best if best in crossed else max(crossed, key=together, default=best)


@cached
def most_informative_number(data: Dataset) -> int:
    """The most informative feature that is continuous, or else the most informative of all."""
    binned, y = _binned_sample(data)

    def merit(index: int) -> tuple[bool, float]:
        values = np.unique(data.values[data.train[:5000], index])
        is_continuous = not data.features[index].levels and len(values) > BINS
        return is_continuous, _information(binned[index], y)

    return max(range(len(binned)), key=merit)


def _binned_sample(data: Dataset) -> tuple[list[Ints], Ints]:
    rows = data.sample(data.train, 5000)
    cuts = int(np.clip(np.sqrt(len(rows)) / 3, 2, 8))
    binned = [
        _binned(data.values[rows, i], 0 if feature.levels else cuts)
        for i, feature in enumerate(data.features)
    ]
    return binned, data.y[rows]


def _binned(values: Floats, quantiles: int) -> Ints:
    blank = np.isnan(values)
    distinct, index, counts = np.unique(values, return_inverse=True, return_counts=True)
    if quantiles and len(distinct) > quantiles:
        edges = np.quantile(values[~blank], np.arange(1, quantiles) / quantiles)
        return np.where(blank, BINS, np.searchsorted(edges, values))
    rank = np.argsort(np.argsort(-counts, kind="stable"))
    return np.asarray(np.minimum(rank, BINS)[index])


def _information(cells: Ints, y: Ints) -> float:
    """The mutual information of cells and classes, with Miller and Madow's bias correction."""

    def entropy(labels: Ints) -> float:
        shares = np.unique(labels, return_counts=True)[1] / len(labels)
        return float(-shares @ np.log(shares) + (len(shares) - 1) / (2 * len(labels)))

    return entropy(cells) + entropy(y) - entropy(cells * (y.max() + 1) + y)
