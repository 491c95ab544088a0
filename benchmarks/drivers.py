"""Telco's trees, fold scores and drivers, against XGBoost with scikit-learn's permutations.

Both go from the file's bytes to trees on all rows, five folds' scores and a ranking of the file's
columns. Imports are not timed.
"""

import io
import os
import tempfile
from contextlib import nullcontext
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.inspection import permutation_importance
from sklearn.metrics import log_loss
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder
from threadpoolctl import threadpool_limits
from xgboost import XGBClassifier

from benchmarks.measuring import in_turns, public_file
from core.precompile import warm_up
from core.progress import one_thread
from logitlab.features.boosting.page import BOOSTING
from logitlab.features.boosting.training import trees_of
from logitlab.features.effects.drivers import rank_columns
from logitlab.features.evaluation.scores import score
from logitlab.kit.files import File, table_of
from logitlab.kit.study import resolve_settings
from logitlab.limits.cache import forget_unheld

LIKE_TELCO = (7043, 3, (2,) * 6 + (3,) * 9 + (4,), "Churn")
TREES = {
    "our defaults": {"n_estimators": 30, "max_depth": 3},
    "XGBoost's defaults": {"n_estimators": 100, "max_depth": 6},
}


def ours(content, trees):
    forget_unheld()
    settings = BOOSTING.effective({"data": "file", **trees})
    table = table_of(File("telco.csv", content), settings)
    study = BOOSTING.study("telco.csv", table, resolve_settings(table, settings)[0])
    data, model = study.data, trees_of(study)
    names = [data.feature_names[each.feature] for each in rank_columns(data, model).drivers]
    return score(data, model, data.held_out, 0.5).log_loss, names


def theirs(content, trees, threads):
    frame = pd.read_csv(io.BytesIO(content), na_values=" ")
    X = frame.drop(columns=["customerID", "Churn"], errors="ignore")
    y = pd.factorize(frame.Churn, sort=True)[0]
    encoder = OneHotEncoder(drop="if_binary", sparse_output=False)
    columns = (encoder, make_column_selector(dtype_exclude="number"))
    booster = XGBClassifier(**trees, base_score=0.5, n_jobs=threads)
    model = make_pipeline(make_column_transformer(columns, remainder="passthrough"), booster)
    p, importance = np.empty(len(y)), np.zeros(X.shape[1])
    for fitted, held in StratifiedKFold(5, shuffle=True, random_state=0).split(X, y):
        model.fit(X.iloc[fitted], y[fitted])
        p[held] = model.predict_proba(X.iloc[held])[:, 1]
        found = permutation_importance(model, X.iloc[held], y[held], scoring="neg_log_loss")
        importance += found.importances_mean
    model.fit(X, y)
    return log_loss(y, p), X.columns[np.argsort(-importance)].tolist()


def main():
    warm_up()
    with tempfile.TemporaryDirectory() as folder:
        content = public_file("telco_churn.csv", LIKE_TELCO, folder).read_bytes()
    print("trees | threads | ours | script | ratio | held-out log loss | first three")
    for (name, trees), threads in product(TREES.items(), (1, os.cpu_count())):
        contenders = {
            "ours": partial(ours, content, trees),
            "theirs": partial(theirs, content, trees, threads),
        }
        with threadpool_limits(threads), one_thread() if threads == 1 else nullcontext():
            seconds, results = in_turns(contenders, 3)
        losses, names = zip(*results.values(), strict=True)
        print(
            f"{name} | {threads} | {seconds['ours']:.2f} s | {seconds['theirs']:.2f} s |"
            f" {seconds['ours'] / seconds['theirs']:.2f}× | {losses[0]:.3f}, {losses[1]:.3f} |"
            f" {'; '.join(', '.join(each[:3]) for each in names)}",
            flush=True,
        )


if __name__ == "__main__":
    main()
