"""Choosing the two features that say most about the target, from training rows only."""

import numpy as np

from analysis.cache import cached
from analysis.common.crossing import crossed_pairs
from core.arrays import Floats, Ints
from data.dataset import Dataset

BINS = 12
MOST_CANDIDATES = 24


@cached
def telling_features(data: Dataset) -> tuple[int, ...]:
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
    crossed = crossed_pairs(data, list(dict.fromkeys([*best, *ranked[:MOST_CANDIDATES]])))
    return best if best in crossed else max(crossed, key=together, default=best)


@cached
def telling_number(data: Dataset) -> int:
    """The best feature that varies smoothly, as a curve needs; failing that, the best of any."""
    binned, y = _binned_sample(data)

    def merit(index: int) -> tuple[bool, float]:
        values = np.unique(data.values[data.train[:5000], index])
        return not data.features[index].levels and len(values) > BINS, _information(
            binned[index], y
        )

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
    """Less what so many cells would show by chance (Miller and Madow's correction)."""

    def entropy(labels: Ints) -> float:
        shares = np.unique(labels, return_counts=True)[1] / len(labels)
        return float(-shares @ np.log(shares) + (len(shares) - 1) / (2 * len(labels)))

    return entropy(cells) + entropy(y) - entropy(cells * (y.max() + 1) + y)
