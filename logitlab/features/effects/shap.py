"""A sample of any model's SHAP values, and the features and levels that stand out in it."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints

MOST_SWARMED = 10  # features
MOST_DRAWN = 250  # rows


@dataclass(frozen=True)
class Swarm:
    """SHAP values on one scale, for a sample of cases: a counted row can come several times."""

    rows: Ints
    values: Floats  # (rows, features)

    @property
    def means(self) -> Floats:
        """Each feature's mean |SHAP|."""
        return np.asarray(np.abs(self.values).mean(axis=0))

    @property
    def drawn(self) -> Ints:
        """The places in the sample that are drawn, evenly spread over it."""
        return np.linspace(0, len(self.rows) - 1, min(len(self.rows), MOST_DRAWN), dtype=np.intp)


def largest_first(sizes: Floats) -> list[int]:
    """The places by falling size. Sizes within single precision's rounding keep their order."""
    relative = np.round(sizes / (sizes.max() or 1), 6)
    return [int(place) for place in np.argsort(-relative, kind="stable")]


def extreme_levels(levels: Floats, shap: Floats) -> tuple[float, float] | None:
    """The levels that lower and raise the output most, if any do, of those with 1% of the rows."""
    found, groups, sizes = np.unique(levels, return_inverse=True, return_counts=True)
    common = sizes >= 0.01 * len(levels)
    means = (np.bincount(groups, shap) / sizes)[common]
    if not len(means) or not means.min() < 0 < means.max():
        return None
    return float(found[common][means.argmin()]), float(found[common][means.argmax()])
