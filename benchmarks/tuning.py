"""The Tuning tab's whole grid against `xgboost.cv`, with the same folds and stopping."""

import os
from contextlib import nullcontext

import numpy as np
import xgboost
from threadpoolctl import threadpool_limits

from benchmarks.measuring import classes_of, timed
from core.boosting.params import BoostingParams
from core.boosting.validation import Fold, LabelledRows, cross_validate
from core.precompile import warm_up
from core.progress import one_thread
from logitlab.features.boosting.tuning import PATIENCE, grid_of
from logitlab.preparing.splitting import Splitter


def like_telco():
    """Three numbers and 16 categories, as indicators."""
    X, y = classes_of(5000, 19)
    levels = [2] * 6 + [3] * 9 + [4]
    columns = [X[:, :3].round(2)]
    for column, count in zip(X[:, 3:].T, levels, strict=True):
        level = np.searchsorted(np.quantile(column, np.arange(1, count) / count), column)
        columns.append(level[:, None] == np.arange(count == 2, count))
    return np.hstack(columns), y


WORK = {
    "200 × 2, exact": lambda: classes_of(200, 2),
    "1,000 × 20, exact": lambda: classes_of(1000, 20),
    "5,000 × 40, mostly indicators": like_telco,
    "10,000 × 20": lambda: classes_of(10_000, 20),
    "3,000 × 20, 3 classes": lambda: classes_of(3000, 20, 3),
}


def contenders(X, y, threads):
    """Each gives its lowest mean loss, and the rounds that it grew in each fold."""
    X = X.astype(np.float32)
    splits = [tuple(map(np.flatnonzero, split)) for split in Splitter(y=y).folds(5)]
    grid = grid_of(BoostingParams(base_score=0.5))
    shared = {"base_score": 0.5, "nthread": threads, "tree_method": grid[0].method_for(*X.shape)}
    if y.max() > 1:
        shared |= {"objective": "multi:softprob", "num_class": y.max() + 1}
    else:
        shared |= {"objective": "binary:logistic"}

    def ours():
        folds = [Fold(LabelledRows(X[a], y[a]), LabelledRows(X[b], y[b])) for a, b in splits]
        found = cross_validate(LabelledRows(X, y), folds, grid, PATIENCE)
        return min(each.mean.min() for each in found), sum(each.rounds for each in found)

    def theirs():
        rows, lowest, rounds = xgboost.DMatrix(X, y), np.inf, 0
        for each in grid:
            options = shared | {"max_depth": each.max_depth, "learning_rate": each.learning_rate}
            found = xgboost.cv(
                options, rows, each.n_estimators, folds=splits, early_stopping_rounds=PATIENCE
            )
            lowest = min(lowest, found.iloc[:, 2].min())
            rounds += min(len(found) + PATIENCE, each.n_estimators)
        return lowest, rounds

    return ours, theirs


def main():
    """A grid is thousands of trees, so one turn of each is steady enough."""
    warm_up()
    for threads in (1, os.cpu_count()):
        print(f"{threads} thread(s): work | ours | xgboost.cv | ratio | best loss | rounds grown")
        for name, make in WORK.items():
            with threadpool_limits(threads), one_thread() if threads == 1 else nullcontext():
                turns = [timed(work) for work in contenders(*make(), threads)]
            ours, theirs = (seconds for _, (seconds, _) in turns)
            losses, rounds = zip(*(result for result, _ in turns), strict=True)
            print(
                f"{name} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f}× |"
                f" {losses[0]:.4f}, {losses[1]:.4f} | {rounds[0]:,}, {rounds[1]:,}",
                flush=True,
            )


if __name__ == "__main__":
    main()
