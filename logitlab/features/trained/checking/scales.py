"""Finding the columns whose values cannot be in the units of their thresholds."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Array, Floats
from logitlab.features.trained.checking.flow import GivenRows
from logitlab.features.trained.checking.missing_codes import codes_in

SCALED_SIZE = 6  # the thresholds of a scaled column seldom lie beyond it


@dataclass(frozen=True, kw_only=True)
class OtherScale:
    """A term whose values cannot be in the units of its thresholds."""

    term: int
    values: tuple[float, float]  # the lowest and the highest, apart from outliers
    thresholds: tuple[float, float]

    @property
    def looks_scaled(self) -> bool:
        return max(map(abs, self.thresholds)) <= SCALED_SIZE < max(map(abs, self.values))


def on_grid(thresholds: Array) -> Array:
    """Marks the thresholds that whole numbers can give: at one, or halfway between two."""
    doubled = 2 * np.nan_to_num(thresholds.astype(float))
    return np.asarray(np.abs(doubled - doubled.round()) < 1e-3)


def other_scale(rows: GivenRows, term: int) -> OtherScale | None:
    """How the term's values miss its thresholds, if they do by more than drift could explain."""
    x, cuts = rows.present(term), np.unique(rows.splits[term]["threshold"])
    # The others part off missing values, and say nothing of the scale.
    cuts = cuts[(np.abs(cuts) > 2e-5) & (np.abs(cuts) < 1e30)].astype(float)
    sizes = np.abs(x[(x != 0) & ~np.isin(x, codes_in(x))])
    if not len(cuts) or not len(sizes):
        return None
    if not (_is_far(x, sizes, cuts) or _has_impossible_cuts(x, cuts)):
        return None
    low, high = np.quantile(x, [0.01, 0.99], method="nearest").tolist()
    return OtherScale(term=term, values=(low, high), thresholds=(cuts[0], cuts[-1]))


def _looks_scaled(cuts: Floats) -> bool:
    return bool(on_grid(cuts).mean() < 0.5 and np.abs(cuts).max() <= SCALED_SIZE)


def _is_far(x: Array, sizes: Array, cuts: Floats) -> bool:
    """Whether most values are many times the thresholds, or a small fraction of them.

    Few values can be outliers, and few thresholds can lie in a tail, so those must be farther.
    """
    (small, large), cut_sizes = np.quantile(sizes, [0.25, 0.9]), np.abs(cuts)
    is_standardised = _looks_scaled(cuts) and cuts[0] < 0 <= x.min()
    times_above = small / cut_sizes.max()
    if len(cuts) < 3:
        return bool(is_standardised and min(times_above, small) > 10)
    if len(np.unique(sizes)) < 5:
        return bool(times_above > (10 if is_standardised else 100))
    if len(cuts) >= 10 and np.median(sizes) > 5 * cut_sizes.max():
        return True
    is_below = large < cut_sizes.min() and large < np.median(cut_sizes) / 25
    return bool(is_below or times_above > (3 if is_standardised else 10))


def _has_impossible_cuts(x: Array, cuts: Floats) -> bool:
    """Whether whole numbers are split at small fractions, with most of them beyond every split."""
    is_whole = len(x) >= 20 and np.ptp(x) > 0 and (x == x.round()).all()
    beyond = max(np.mean(x < cuts[0]), np.mean(x >= cuts[-1]))
    return bool(is_whole and _looks_scaled(cuts) and beyond > 0.6)
