import threading
from dataclasses import replace

import numpy as np
import pytest
import xgboost
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold
from sklearn.utils.class_weight import compute_sample_weight

from core import BoostingParams, fit_boosting, progress
from core.boosting.binning import LARGEST, bin_edges, to_bins
from core.boosting.histogram import cells_for, fill
from core.boosting.validation import Fold, LabelledRows, cross_validate
from tests.core.helpers import noisy_classes

PARAMS = BoostingParams(8, 0.3, 2, reg_lambda=2.0, reg_alpha=0.1, gamma=0.2, base_score=0.5)


def folded(rows, columns, classes=2, counts=None):
    X, y = noisy_classes(rows, columns, classes)
    X, splits = X.astype(np.float32), list(StratifiedKFold(3).split(X, y))

    def part(own):
        return LabelledRows(X[own], y[own], None if counts is None else counts[own])

    return LabelledRows(X, y, counts), [Fold(part(a), part(b)) for a, b in splits], splits


def xgboost_options(params, classes):
    names = ("learning_rate", "max_depth", "reg_lambda", "reg_alpha", "gamma", "tree_method")
    options = {name: getattr(params, name) for name in names} | {"base_score": 0.5, "nthread": 1}
    if classes > 2:
        return options | {"objective": "multi:softprob", "num_class": classes}
    return options | {"objective": "binary:logistic", "scale_pos_weight": params.scale_pos_weight}


@pytest.mark.parametrize(("classes", "weight"), [(2, 1.0), (2, 3.0), (3, 1.0)])
def test_exact_folds_cost_and_stop_as_in_xgboost_cv(classes, weight):
    whole, folds, splits = folded(300, 4, classes)
    base = replace(PARAMS, n_estimators=60, tree_method="exact", scale_pos_weight=weight)
    grid = [replace(base, max_depth=1, learning_rate=0.8), replace(base, learning_rate=0.5)]
    for params, ours in zip(grid, cross_validate(whole, folds, grid, patience=3), strict=True):
        theirs = xgboost.cv(
            xgboost_options(params, classes),
            xgboost.DMatrix(whole.X, whole.y),
            60,
            folds=splits,
            early_stopping_rounds=3,
        )
        best = len(theirs)
        assert (ours.best_round, ours.rounds) == (best, best + 3)
        np.testing.assert_allclose(ours.mean[1 : best + 1], theirs.iloc[:, 2], atol=1e-6)
        np.testing.assert_allclose(ours.error[1 : best + 1], theirs.iloc[:, 3] / 2**0.5, atol=1e-6)


@pytest.mark.parametrize(("classes", "balance"), [(2, False), (3, True)])
def test_histogram_folds_cost_what_xgboost_does_on_the_shared_bins(classes, balance):
    whole, folds, splits = folded(900, 4, classes)
    params = replace(PARAMS, tree_method="hist", balance_classes=balance)
    (ours,) = cross_validate(whole, folds, [params])
    numbers = -to_bins(whole.X, bin_edges(whole.X)).astype(float)  # in the order of our scan
    bins = xgboost.QuantileDMatrix(numbers, max_bin=1024)
    for costs, (growing, held) in zip(ours.by_fold, splits, strict=True):
        y = whole.y[growing]
        weights = compute_sample_weight("balanced", y) if balance else None
        rows = xgboost.QuantileDMatrix(numbers[growing], y, weight=weights, ref=bins, max_bin=1024)
        booster = xgboost.train(xgboost_options(params, classes) | {"max_bin": 1024}, rows, 8)
        p = booster.predict(xgboost.DMatrix(numbers[held]))
        assert costs[-1] == pytest.approx(log_loss(whole.y[held], p), abs=1e-6)


def test_a_sampled_and_counted_fold_is_the_fit_on_its_rows():
    counts = np.random.default_rng(0).integers(1, 9, 200)
    whole, folds, _ = folded(200, 4, counts=counts)
    params = replace(PARAMS, subsample=0.6, colsample_bytree=0.5, base_score=None)
    (ours,) = cross_validate(whole, folds, [params])
    for costs, fold in zip(ours.by_fold, folds, strict=True):
        growing, held = fold.growing, fold.held
        p = fit_boosting(growing.X, growing.y, params, counts=growing.counts).predict_proba(held.X)
        assert costs[-1] == pytest.approx(log_loss(held.y, p, sample_weight=held.counts))


def test_threads_change_nothing_and_can_be_abandoned():
    whole, folds, _ = folded(1500, 20)
    grid = [replace(PARAMS, max_depth=depth) for depth in (1, 2, 3)]
    fractions, threads = [], threading.active_count()
    with progress.one_thread(), progress.watching(lambda _, done: fractions.append(done)):
        alone = cross_validate(whole, folds, grid)
    assert fractions == sorted(fractions)
    assert 0.9 < fractions[-1] < 1
    for one, other in zip(alone, cross_validate(whole, folds, grid), strict=True):
        np.testing.assert_array_equal(one.by_fold, other.by_fold)

    def abandon(*_):
        raise KeyboardInterrupt

    endless = [replace(each, n_estimators=10**6) for each in grid]
    with progress.watching(abandon), pytest.raises(KeyboardInterrupt):
        cross_validate(whole, folds, endless)
    assert threading.active_count() == threads


@pytest.mark.slow
@given(st.lists(st.sampled_from([1, 2, 3, 7, 40, 900]), min_size=1, max_size=8), st.booleans())
def test_bundled_columns_get_their_own_sums(levels, blanks):
    rng = np.random.default_rng(sum(levels))
    X = rng.integers(0, [*levels, *[1] * 70], (600, len(levels) + 70)).astype(np.float32)
    X[:, :3][rng.random((600, 3)) < 0.1 * blanks] = np.nan
    edges, pairs = bin_edges(X), rng.random((600, 2))
    by_column, bin_counts = to_bins(X, edges).T.copy(), (edges < LARGEST).sum(axis=1)
    cells, rows = cells_for(by_column, bin_counts), np.arange(0, 600, 2, dtype=np.uint32)
    fill(histogram := np.empty((cells.size, 2)), cells, rows, pairs)
    for bins, count, start in zip(by_column, bin_counts, cells.starts, strict=True):
        wanted = np.bincount(bins[rows], pairs[rows, 0], minlength=256)[:count]
        np.testing.assert_allclose(histogram[start : start + count, 0], wanted)
