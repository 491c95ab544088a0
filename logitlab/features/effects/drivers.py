"""The one ranking of columns, for Effects, the report and the JSON."""

from dataclasses import dataclass, fields, replace
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from core import progress
from core.arrays import Floats, Ints
from core.drivers import Contributions, Gain, find_drivers
from core.progress import Task
from core.rows import Rows
from core.weighted_statistics import quantiles, tally
from logitlab.features.effects.observed import BINS, Cases, bins_of
from logitlab.kit.model import Model, fold_models
from logitlab.limits.cache import cached
from logitlab.preparing.dataset import Dataset, Observations
from logitlab.preparing.splitting import REFITTED

MOST_ROWS, FEWEST_ROWS, MOST_VALUES, MOST_STEPS = 50_000, 1000, 2_000_000, 5_000_000
MOST_RANGES, PERIODS, FEWEST_PERIODS = 24, 16, 8
PRIOR_CASES = 10  # at the overall rates, added to each bin
SLIGHT = 0.2  # of a column's gain alone; a copy that adds less is no driver
LEAST_FENCE = 4.0  # in log-odds
NEAR_COPY = 0.9  # of the R² of a driver's contribution on its own bins


@dataclass(frozen=True, kw_only=True)
class RankedColumn:
    """A column's strength: the shares of guessing's log loss that it removes, alone and added."""

    feature: int
    alone: float  # with nothing to measure on: its mean absolute contribution to the log-odds
    added: float | None = None  # to the other drivers; None if no more than chance
    stands_in_for: int | None = None  # a driver that it nearly repeats

    @property
    def is_driver(self) -> bool:
        return self.added is not None or self.stands_in_for is not None


@dataclass(frozen=True)
class ColumnRanking:
    columns: list[RankedColumn]  # the drivers first, and the strongest first
    is_measured: bool  # False without a target, or with no rows to hold out
    sampled_rows: int | None  # None if all were used

    @property
    def drivers(self) -> list[RankedColumn]:
        return [column for column in self.columns if column.is_driver]


@dataclass(frozen=True)
class _Fold:
    model: Model | None  # None if it had nothing to learn from
    fitted: Rows
    held: Rows


@cached
def rank_columns(data: Observations, model: Model) -> ColumnRanking:
    """Ranks the columns that the model uses by how much they improve held-out predictions."""
    features = sorted(model.schema.in_use)
    if not features:
        return ColumnRanking([], is_measured=False, sampled_rows=None)
    if not isinstance(data, Dataset) or data.held_out == "training":
        return _unmeasured(data, model, features)
    folds = _folds(data, model)
    rows = _joined([fold.held for fold in folds])
    sampled = rows.cases if rows.cases < data.rows_of(data.held_out).cases else None
    bins = _Binned.of(data, model, features, folds)
    parts = _contributions(data, features, folds, rows, bins)
    # A trained model may have learnt from these rows, and its joint parts would then fit noise.
    if not data.is_for_training:
        parts = replace(parts, joint=None, freedom=np.maximum(1, bins.filled - 1))
    columns = _measured(
        parts, features, bins.at(rows), _gains_alone(folds, bins, len(data.classes))
    )
    return ColumnRanking(_in_order(columns), True, sampled)


def _unmeasured(data: Observations, model: Model, features: list[int]) -> ColumnRanking:
    """A ranking by mean absolute contribution to the log-odds, for want of held-out outcomes."""
    is_sampled = len(data.train) > (most := _most_rows(data, model))
    rows = data.sample(data.train, most) if is_sampled else data.train
    weights = np.ones(len(rows)) * (1 if (known := data.weights_of(rows)) is None else known)
    own, joint = model.contributions(data.values[rows], weights, features)
    whole = _centred(joint if own is None else own + joint, weights)
    sizes = np.average(np.abs(whole).mean(axis=0), axis=0, weights=weights).round(9)
    columns = [RankedColumn(feature=j, alone=size) for j, size in zip(features, sizes, strict=True)]
    columns.sort(key=lambda each: -each.alone)
    return ColumnRanking(columns, is_measured=False, sampled_rows=len(rows) if is_sampled else None)


def _in_order(columns: list[RankedColumn]) -> list[RankedColumn]:
    """Drivers by the geometric mean of their two figures, each with its copies; then the rest.

    A sum would let a column that adds a trifle rise on what it borrows from others.
    """
    strengths = {
        each.feature: max(each.alone, each.added) * each.added
        for each in columns
        if each.added is not None
    }

    def place(column: RankedColumn) -> tuple[float, bool, float]:
        is_copy = column.stands_in_for is not None
        driver = column.feature if column.stands_in_for is None else column.stands_in_for
        return -round(strengths.get(driver, -1), 10), is_copy, -round(column.alone, 9)

    return sorted(columns, key=place)


def _measured(
    parts: Contributions, features: list[int], bins: Ints, alone: Floats
) -> list[RankedColumn]:
    preference = alone.round(9)
    gains = find_drivers(parts, preference)
    copies = _copies(parts, gains, bins)
    # Trees spread one effect over a column's copies, and each then seems to add a little.
    if barred := [j for j in copies if j in gains and gains[j].added < SLIGHT * alone[j]]:
        gains = find_drivers(parts, preference, barred)
        copies = _copies(parts, gains, bins)
    repeated = {copy: features[driver] for copy, driver in copies.items()}
    return [
        RankedColumn(feature=feature, alone=max(size, gains[j].alone), added=gains[j].added)
        if j in gains
        else RankedColumn(feature=feature, alone=size, stands_in_for=repeated.get(j))
        for j, (feature, size) in enumerate(zip(features, alone.tolist(), strict=True))
    ]


def _copies(parts: Contributions, gains: dict[int, Gain], bins: Ints) -> dict[int, int]:
    """Each near copy of a driver, with that driver. Of two drivers, the weaker is the copy."""
    copies: dict[int, int] = {}
    seen = set()
    for driver, gain in sorted(gains.items(), key=lambda item: -item[1].alone):
        seen.add(driver)
        if gain.log_odds is not None:
            columns = progress.with_checkpoints(bins, 50)
            explained = np.array([_explained_share(parts, gain.log_odds, each) for each in columns])
            for copy in (
                set(np.flatnonzero(explained > NEAR_COPY * max(explained[driver], 0.5)).tolist())
                - seen
            ):
                copies.setdefault(copy, driver)
    return copies


def _explained_share(parts: Contributions, log_odds: Floats, bins: Ints) -> float:
    """The share of the log-odds' variance that a column's bins explain: the adjusted R²."""
    errors = log_odds - _bin_means(log_odds, bins, parts.weights)
    left, whole = (np.sum(parts.weights @ each**2) for each in (errors, log_odds))
    units, filled = parts.rows.units, np.count_nonzero(np.bincount(bins))
    return float(1 - left / whole * (units - 1) / (units - filled)) if units > filled else 0.0


def _most_rows(data: Observations, model: Model) -> int:
    by_size = MOST_VALUES // (len(data.features) * (len(data.classes) - 1))
    return int(np.clip(min(by_size, MOST_STEPS // model.steps_per_row), FEWEST_ROWS, MOST_ROWS))


def _folds(data: Dataset, model: Model) -> list[_Fold]:
    """The folds that score the model, each with a sample of its rows if they are many."""
    most = _most_rows(data, model)
    if data.held_out not in REFITTED:
        held = data.rows_of(data.held_out)
        return [_Fold(model, _sample(data.rows(data.train), most), _sample(held, most))]
    return [
        _Fold(
            refit,
            _sample(fold.fitting.rows(fold.fitting.train), most),
            _sample(fold.held, most // len(data.scoring_folds)),
        )
        for fold, refit in zip(data.scoring_folds, fold_models(data, model), strict=True)
    ]


def _sample(rows: Rows, most: int) -> Rows:
    """About `most` rows. A rare class keeps more of its own, and weights make up for that."""
    if len(rows.y) <= most:
        return rows
    sizes = np.bincount(rows.y)
    chances = np.minimum(1, most / 2 * (1 / len(rows.y) + 1 / len(sizes) / sizes.clip(1)))[rows.y]
    weights = (1 if rows.case_weights is None else rows.case_weights) / chances
    drawn = np.random.default_rng(0).random(len(chances)) < chances
    return replace(rows, case_weights=weights * drawn.mean()).where(drawn)


def _joined(parts: list[Rows]) -> Rows:
    def joined(arrays: list[Any]) -> Any:
        if all(array is None for array in arrays):
            return None
        pairs = zip(arrays, parts, strict=True)
        return np.concatenate([np.ones(len(rows.y)) if a is None else a for a, rows in pairs])

    return Rows(**{f.name: joined([getattr(rows, f.name) for rows in parts]) for f in fields(Rows)})


@dataclass(frozen=True)
class _Binned:
    """Each row's level or range in each column. Blanks have a bin of their own."""

    places: Ints
    bins: Ints  # (columns, rows)

    @classmethod
    def of(cls, data: Dataset, model: Model, features: list[int], folds: list[_Fold]) -> "_Binned":
        used = [rows.places for fold in folds for rows in (fold.fitted, fold.held)]
        places = np.unique(np.concatenate(used))
        cases = Cases.of(data, places)
        most = MOST_RANGES if data.is_for_training else BINS
        ranges = int(np.clip(np.cbrt(cases.total), 4, most))
        bins = np.empty((len(features), len(places)), np.intp)
        for row, j in zip(bins, progress.with_checkpoints(features, 1), strict=True):
            levels = len(data.features[j].levels) + 1 if j in model.schema.groupings else ranges
            found = bins_of(cases, model.schema, j, ranges, levels)
            row[:] = np.where(np.isnan(cases.column(j)), 0, found.of_case + 2)
        return cls(places, bins)

    def at(self, rows: Rows) -> Ints:
        return self.bins[:, np.searchsorted(self.places, rows.places)]

    @property
    def filled(self) -> Ints:
        return np.array([len(np.unique(column)) for column in self.bins])


def _gains_alone(folds: list[_Fold], binned: _Binned, classes: int) -> Floats:
    """How well each column's rates by bin, in the fitted rows, predict the held-out ones."""
    gains, guessing, size = np.zeros(len(binned.bins)), 0.0, (binned.bins.max() + 1) * classes
    for fold in folds:
        shares = (fold.fitted.class_weights(classes) / fold.fitted.total_weight).clip(1e-12)
        guessing -= fold.held.class_weights(classes) @ np.log(shares)
        for place, bins in enumerate(
            zip(binned.at(fold.fitted), binned.at(fold.held), strict=True)
        ):
            fitted, held = (
                tally(own * classes + rows.y, rows.weights, size).reshape(-1, classes)
                for own, rows in zip(bins, (fold.fitted, fold.held), strict=True)
            )
            rates = (fitted + PRIOR_CASES * shares) / (fitted.sum(axis=1)[:, None] + PRIOR_CASES)
            gains[place] += np.sum(held * np.log(rates / shares))
    return np.asarray(gains.clip(0) / max(guessing, 1e-12))


def _contributions(
    data: Observations, features: list[int], folds: list[_Fold], rows: Rows, binned: _Binned
) -> Contributions:
    def split(fold: _Fold) -> Floats:
        """(own and joint, outputs, rows, columns)"""
        held = fold.held
        if fold.model is None:
            return np.zeros((2, outputs, len(held.y), len(features)))
        weights = np.ones(len(held.y)) if held.weights is None else held.weights
        own, joint = fold.model.contributions(data.values[held.places], weights, features)
        if own is None:  # what a column's bins tell of its contribution is taken as its own
            by_column = enumerate(binned.at(held))
            own = np.dstack([_bin_means(joint[..., [j]], bins, weights) for j, bins in by_column])
            joint = joint - own
        return _centred(_winsorised(np.array([own, joint]), weights), weights)

    outputs = len(data.classes) if len(data.classes) > 2 else 1
    large = len(rows.y) * len(features) > 20_000
    own, joint = np.concatenate(
        progress.in_threads(split, folds, Task.EXPLAINING, worthwhile=large), axis=2
    )
    ends = np.cumsum([0, *(len(fold.held.y) for fold in folds)]).tolist()
    return Contributions(
        rows=rows,
        folds=[slice(*pair) for pair in pairwise(ends)],
        own=own,
        joint=joint if np.abs(joint).max() > 1e-9 else None,
        periods=_periods(data, rows),
    )


def _winsorised(parts: Floats, weights: Floats) -> Floats:
    """(…, rows, columns), with each column's outliers pulled in to a fence around its usual values.

    A refit that has not seen an outlier can give it log-odds in the hundreds, and that one row
    would then decide the least squares by which every other column is measured.
    """
    by_column = np.moveaxis(parts, -1, -2).copy()
    for place in np.argwhere(np.ptp(by_column, axis=-1) > LEAST_FENCE):
        values = by_column[tuple(place)]
        low, high = np.quantile(values, [0.1, 0.9], weights=weights, method="inverted_cdf")
        fence = max(LEAST_FENCE, high - low)
        values.clip(low - fence, high + fence, out=values)
    return np.moveaxis(by_column, -1, -2)


def _centred(parts: Floats, weights: Floats) -> Floats:
    """(…, outputs, rows, columns), less the mean over rows and what all classes' logits share."""
    if parts.shape[-3] > 1:
        parts = parts - parts.mean(axis=-3, keepdims=True)
    return np.asarray(parts - (weights @ parts / weights.sum())[..., None, :])


def _bin_means(values: Floats, bins: Ints, weights: Floats) -> Floats:
    """Each of (outputs, rows, columns) replaced by the mean of its row's bin."""
    shares = weights / np.bincount(bins, weights)[bins]
    averaging = csr_array((shares, (bins, np.arange(len(bins)))))
    return np.array([(averaging @ each)[bins] for each in values])


def _periods(data: Observations, rows: Rows) -> Ints | None:
    """Each row's period in time, if any. Errors are taken over these, as neighbours correlate."""
    if data.sampling.times is None:
        return None
    times = data.sampling.times[rows.places]
    counts = np.ones(len(times)) if rows.counts is None else rows.counts
    periods = np.searchsorted(quantiles(times, np.arange(1, PERIODS) / PERIODS, counts), times)
    return periods if len(np.unique(periods)) >= FEWEST_PERIODS else None
