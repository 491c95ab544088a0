"""A model's columns. Each term is a product of factors, and each factor comes from one feature."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from core.arrays import Floats, Ints


@dataclass(frozen=True)
class Grouping:
    """A category's levels after pooling."""

    names: tuple[str, ...]
    group_of: Ints  # by level, then for an unseen level, then for a blank; −1 for no group
    reference: int
    fills_blanks: bool = False  # even for trees, as `get_dummies` does


@dataclass(frozen=True)
class Amount:
    """(x − centre) ^ power"""

    feature: int
    power: int = 1
    centre: float = 0.0
    logged: bool = False  # x is then the feature's logarithm


@dataclass(frozen=True)
class Bend:
    """One of the curved terms of a restricted cubic spline, scaled as Harrell does."""

    feature: int
    knots: tuple[float, ...]  # of the logarithm, if the feature is logged
    knot: int  # the one at which it leaves zero


@dataclass(frozen=True)
class Indicator:
    """1 in one group of a category's levels, and 0 in the others."""

    feature: int
    group: int


@dataclass(frozen=True)
class Code:
    """The number of a category's group, for trees that split by sets of levels."""

    feature: int


@dataclass(frozen=True)
class Blank:
    """1 where the feature is blank, and 0 where it was measured."""

    feature: int


Factor = Amount | Bend | Indicator | Code | Blank


@dataclass(frozen=True, eq=False)
class Recoding:
    """What a model that was trained elsewhere does to a term's values before its trees see them."""

    apply: Callable[[Floats], Floats]
    fill: float = math.nan  # of a number's missing values
    as_missing: float | None = (
        None  # a number that goes down each split's branch for missing values
    )


@dataclass(frozen=True)
class Term:
    name: str
    factors: tuple[Factor, ...]
    addition: str = ""  # `A*B`, `square(A)` or `spline(A)`, if it is there at the user's wish
    recoding: Recoding | None = None

    @property
    def feature(self) -> int:
        """The feature that the term is attributed to: that of its first factor."""
        return self.factors[0].feature

    @property
    def features(self) -> set[int]:
        return {factor.feature for factor in self.factors}

    @property
    def group(self) -> int | None:
        """The group of levels that the term indicates; None unless it is a single indicator."""
        first, *others = self.factors
        return first.group if isinstance(first, Indicator) and not others else None

    @property
    def is_code(self) -> bool:
        return isinstance(self.factors[0], Code)

    @property
    def is_plain(self) -> bool:
        """Whether it is a number as it stands, or one indicator of a level or of a blank."""
        return self.group is not None or self.is_blank or self.factors == (Amount(self.feature),)

    @property
    def is_own(self) -> bool:
        """Whether it is a main effect: plain, or the logarithm that replaces a number."""
        return self.is_plain or self.factors == (Amount(self.feature, logged=True),)

    @property
    def is_blank(self) -> bool:
        return isinstance(self.factors[0], Blank)


def spline_bend(x: Any, knots: Any, knot: int) -> Any:
    """A spline basis term in the units of x: 0 up to its knot, cubic, then straight at the end."""
    width = knots[-1] - knots[0]
    start, before_last, last = knots[knot], knots[-2], knots[-1]
    a, b, c = (np.maximum((x - at) / width, 0) ** 3 for at in (start, before_last, last))
    return width * (a - (b * (last - start) - c * (before_last - start)) / (last - before_last))
