"""How the rows were sampled: which belong together, when each was seen, and how much it weighs."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False, kw_only=True)
class Sampling:
    """Each array has an entry for every row, and comes with the name of its column."""

    groups: Ints | None = None
    group_column: str | None = None  # None also where the groups are copies of a row
    times: Floats | None = None
    time_column: str | None = None
    weights: Floats | None = None  # of each of a row's cases, with a mean of 1
    weights_column: str | None = None

    @cached_property
    def group_count(self) -> int | None:
        return None if self.groups is None else len(np.unique(self.groups))

    def at(self, rows: Ints) -> "Sampling":
        """−1 stands for a new row, which is a group of its own, has no time, and weighs 1."""
        is_new, result = rows < 0, self
        if self.groups is not None:
            own = self.groups.max() + np.cumsum(is_new)
            result = replace(result, groups=np.where(is_new, own, self.groups[rows]))
        if self.times is not None:
            result = replace(result, times=np.where(is_new, np.nan, self.times[rows]))
        if self.weights is not None:
            result = replace(result, weights=np.where(is_new, 1.0, self.weights[rows]))
        return result
