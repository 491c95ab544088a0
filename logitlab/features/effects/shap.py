"""What the SHAP values of any model share: their columns, their sample of rows, their summary."""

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
        """Places in the sample, evenly spread over it."""
        return np.linspace(0, len(self.rows) - 1, min(len(self.rows), MOST_DRAWN), dtype=np.intp)


def largest_first(sizes: Floats) -> list[int]:
    """Sizes that differ only by single precision's rounding keep the file's order."""
    relative = np.round(sizes / (sizes.max() or 1), 6)
    return [int(place) for place in np.argsort(-relative, kind="stable")]


@dataclass(frozen=True)
class ExtremeLevels:
    """A category's levels with the lowest and the highest mean SHAP value. NaN is a blank."""

    lowest: float
    highest: float


def extreme_levels(levels: Floats, shap: Floats) -> ExtremeLevels | None:
    """Among levels with 1% of the sample, since a row or two say little of theirs."""
    found, groups, sizes = np.unique(levels, return_inverse=True, return_counts=True)
    common = sizes >= 0.01 * len(levels)
    means = (np.bincount(groups, shap) / sizes)[common]
    if not len(means) or not means.min() < 0 < means.max():
        return None
    return ExtremeLevels(float(found[common][means.argmin()]), float(found[common][means.argmax()]))
