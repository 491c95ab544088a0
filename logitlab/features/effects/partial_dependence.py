"""One column's partial dependence curves, beside its observed rates."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, logit

from core.arrays import Floats, Ints
from core.progress import with_checkpoints
from core.rows import Z_95
from core.weighted_statistics import tally
from logitlab.features.effects.observed import (
    BINS,
    MOST_LEVELS,
    Bins,
    Cases,
    bins_of,
    curve_points,
    training_cases,
)
from logitlab.kit.model import Model
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Observations
from logitlab.preparing.schema import Schema

# The standard errors of one class's means, over some cases, at a feature's points; or None.
Errors = Callable[[Any, Any, Cases, int, Floats, int], Floats | None]
MOST_CURVES, SPLIT_RANGES = 4, 3
PREDICTIONS = 35_000  # for one curve: its points, times the rows that each averages over
FEWEST_BLANKS = 10
TINY = 1e-12


@dataclass(frozen=True)
class _Columns:
    """A schema whose cache key is only what decides its bins, so that they outlast a refit."""

    key: str
    schema: Schema


@cached
def _all_bins(data: Observations, columns: _Columns) -> dict[int, Bins]:
    cases, schema = training_cases(data), columns.schema
    features = with_checkpoints(sorted(schema.in_use), 1)
    found = {j: bins_of(cases, schema, j, BINS, MOST_LEVELS) for j in features}
    return {j: bins for j, bins in found.items() if len(bins.points)}


def column_bins(data: Observations, schema: Schema) -> dict[int, Bins]:
    """The bins of each column that the model uses."""
    groups = [(j, grouping.names) for j, grouping in schema.groupings.items()]
    return _all_bins(data, _Columns(f"{sorted(schema.in_use)} {groups}", schema))


@dataclass(frozen=True, kw_only=True)
class Curve:
    p: Floats
    band: tuple[Floats, Floats] | None
    cases: Ints  # in each of the column's bins
    rates: Floats | None  # observed there; NaN where there are no cases, and None with no target


@dataclass(frozen=True, kw_only=True)
class Effect:
    bins: Bins
    points: Floats
    overall: Curve
    start: int  # the two points that sum it up
    end: int
    blank: float | None  # the mean probability if it were blank, where blanks are not drawn
    unbinned: int  # cases that are blank, or of a rarer level
    groups: Bins | None  # of the second column
    curves: tuple[Curve, ...]  # one for each of those; or the overall one
    ungrouped: int
    sampled_rows: int | None  # None if the curves average over all rows

    @property
    def when_given(self) -> float:
        """The curve's mean over the column's values."""
        p = self.overall.p
        heights = p if self.bins.is_exact else np.interp(self.bins.points, self.points, p)
        return float(np.average(heights, weights=self.bins.cases))


@cached
def effect(
    data: Observations,
    model: Model,
    errors_of: Errors | None,
    label: int,
    feature: int,
    split: int | None,
) -> Effect:
    cases, bins = training_cases(data), column_bins(data, model.schema)[feature]
    points = curve_points(bins)
    most = PREDICTIONS // len(points) // 100 * 100

    def curve(places: Ints) -> Curve:
        own, of_case = cases.where(places), bins.of_case[places]
        sample = own.sample(most)
        p = model.partial_dependence(sample.values, sample.shares)(feature, points)[:, label]
        errors = errors_of(data, model, sample, feature, points, label) if errors_of else None
        sizes, rates = _observed(own, of_case, len(bins.points), label)
        band = None if errors is None else _band(p, errors)
        return Curve(p=p, band=band, cases=sizes, rates=rates)

    overall = curve(np.arange(len(cases.rows)))
    groups, curves = None, [overall]
    if split is not None:
        groups = bins_of(cases, model.schema, split, SPLIT_RANGES, MOST_CURVES)
        curves = [curve(np.flatnonzero(groups.of_case == g)) for g in range(len(groups.points))]
    start, end = _extreme_points(bins, points, overall.p)
    return Effect(
        bins=bins,
        points=points,
        overall=overall,
        start=start,
        end=end,
        blank=_when_blank(cases, bins, model, feature, label, most),
        unbinned=cases.total - int(bins.cases.sum()),
        groups=groups,
        curves=tuple(curves),
        ungrouped=cases.total - int(groups.cases.sum()) if groups else 0,
        sampled_rows=most if len(cases.rows) > most else None,
    )


def _when_blank(
    cases: Cases, bins: Bins, model: Model, feature: int, label: int, most: int
) -> float | None:
    undrawn = np.isnan(cases.column(feature)) & (bins.of_case < 0)
    if cases.counts[undrawn].sum() < FEWEST_BLANKS:
        return None
    sample = cases.sample(most)
    values = sample.values.copy()
    values[:, feature] = np.nan
    return float(sample.shares @ model.probabilities(values)[:, label])


def _observed(cases: Cases, of_case: Ints, size: int, label: int) -> tuple[Ints, Floats | None]:
    """Each bin's cases, and its weighted rate if they have a target."""
    inside = of_case >= 0
    sizes = tally(of_case[inside], cases.counts[inside], size)
    if cases.y is None:
        return sizes, None
    totals, events = (
        tally(of_case[marked], cases.weights[marked], size)
        for marked in (inside, inside & (cases.y == label))
    )
    return sizes, np.divide(events, totals, out=np.full(size, np.nan), where=totals > 0)


def _band(p: Floats, errors: Floats) -> tuple[Floats, Floats]:
    """The 95% band around `p`, taken on the log-odds so that it stays between 0 and 1."""
    p = p.clip(TINY, 1 - TINY)
    margin = Z_95 * errors / (p * (1 - p))
    return expit(logit(p) - margin), expit(logit(p) + margin)


def _extreme_points(bins: Bins, points: Floats, p: Floats) -> tuple[int, int]:
    """The places of the curve's lowest and highest values at the bins; a number's in order."""
    places = np.arange(len(p)) if bins.is_exact else np.searchsorted(points, bins.points)
    heights = p[places].round(9)
    low, high = int(places[heights.argmin()]), int(places[heights.argmax()])
    return (low, high) if bins.names else (min(low, high), max(low, high))
