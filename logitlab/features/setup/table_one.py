"""The numbers of a paper's Table 1: each predictor, overall and in each class."""

import math
from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.weighted_statistics import quantiles, tally, weighted_moments
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature

QUARTILES = np.array([0.25, 0.5, 0.75])


@dataclass(frozen=True, kw_only=True)
class Summary:
    """One predictor in some rows. Sampling weights act on all but the numbers of cases."""

    missing: int
    categories: tuple[float, ...] = ()  # the values that are counted, as the Dataset holds them
    cases: tuple[int, ...] = ()  # of each category
    shares: tuple[float, ...] = ()  # of the same, among the values that are not missing
    mean: float = math.nan
    sd: float = math.nan
    quartiles: tuple[float, ...] = (math.nan,) * 3


@cached
def summaries(data: Dataset) -> list[list[Summary]]:
    """For each predictor, its summary in all rows and then in those of each class."""
    parts = [
        np.arange(len(data.y)),
        *(np.flatnonzero(data.y == k) for k in range(len(data.classes))),
    ]
    return [
        [_summary(data, place, rows, categories) for rows in parts]
        for place, categories in enumerate(map(_categories, data.features, data.values.T))
    ]


def _categories(feature: Feature, values: Floats) -> Floats:
    """The values to count: a category's, or those of a number with only two, as 0 and 1."""
    distinct = np.unique(values[~np.isnan(values)])
    return distinct if feature.levels or len(distinct) <= 2 else distinct[:0]


def _summary(data: Dataset, place: int, rows: Ints, categories: Floats) -> Summary:
    present = rows[~np.isnan(data.values[rows, place])]
    values, cases = data.values[present, place], data.cases(present)
    missing, ones = data.cases(rows) - cases, np.ones(len(present), dtype=np.intp)
    counts, weights = (
        ones if each is None else each
        for each in (data.counts_of(present), data.weights_of(present))
    )
    if size := len(categories):
        codes = np.searchsorted(categories, values)
        return Summary(
            missing=missing,
            categories=tuple(categories.tolist()),
            cases=tuple(tally(codes, counts, size).tolist()),
            shares=tuple((tally(codes, weights, size) / (weights.sum() or math.nan)).tolist()),
        )
    if not cases:
        return Summary(missing=missing)
    (mean,), (spread,) = weighted_moments(values[:, None], weights)
    quartiles: Floats = (
        quantiles(values, QUARTILES, counts)
        if data.sampling.weights is None
        else np.quantile(values, QUARTILES, weights=weights, method="inverted_cdf")
    )
    return Summary(
        missing=missing,
        mean=float(mean),
        sd=float(spread) * math.sqrt(cases / (cases - 1)) if cases > 1 else math.nan,
        quartiles=tuple(quartiles.tolist()),
    )
