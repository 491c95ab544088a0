"""Fitting time against the fastest peer, with each side's quality beside it."""

import os
import warnings
from contextlib import nullcontext
from functools import partial

import numpy as np
from glum import GeneralizedLinearRegressor
from lightgbm import LGBMClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from threadpoolctl import threadpool_limits
from xgboost import XGBClassifier

import core
from benchmarks.measuring import classes_of, in_turns
from core.progress import one_thread

OURS = "Logit Lab"
LAM = 1e-3


def boosting(rows, depth, method, threads, classes=2):
    X, y = classes_of(rows + 5000, 20, classes)
    (X, X_test), (y, y_test) = np.split(X, [rows]), np.split(y, [rows])
    shared = {
        "n_estimators": 100,
        "max_depth": depth,
        "learning_rate": 0.3,
        "reg_lambda": 1.0,
        "min_child_weight": 1.0,
    }
    contenders = {
        OURS: lambda: core.fit_boosting(X, y, core.BoostingParams(**shared, tree_method=method)),
        "XGBoost": lambda: XGBClassifier(**shared, tree_method=method, n_jobs=threads).fit(X, y),
    }
    if method == "hist":
        alike = {
            "num_leaves": 2**depth,
            "min_child_samples": 1,
            "force_row_wise": True,
            "verbose": -1,
        }
        contenders["LightGBM"] = lambda: LGBMClassifier(**shared, **alike, n_jobs=threads).fit(X, y)
    return contenders, lambda model: log_loss(y_test, model.predict_proba(X_test))


def ridge(rows, classes, _threads):
    """Quality is the penalised cost. The peers stop once they are within about 1e-8 of it."""
    X, y = classes_of(rows, 50, classes)
    contenders = {
        OURS: partial(core.fit_logistic if classes == 2 else core.fit_softmax, X, y, lam=LAM)
    }
    for solver in ("lbfgs", "newton-cholesky", "newton-cg"):
        contenders[solver] = lambda s=solver: LogisticRegression(
            C=1 / (rows * LAM), solver=s, tol=1e-5, max_iter=1000
        ).fit(X, y)
    if classes == 2:
        contenders["glum"] = lambda: GeneralizedLinearRegressor(
            family="binomial", alpha=LAM, l1_ratio=0
        ).fit(X, y)

    def cost(model):
        p = model.predict_proba(X) if hasattr(model, "predict_proba") else model.predict(X)
        coef = model.coef if hasattr(model, "coef") else model.coef_
        return log_loss(y, p) + LAM / 2 * (coef**2).sum()

    return contenders, cost


def lasso_path(_threads):
    X, y = classes_of(10_000, 50)
    lams = core.regularization_path(X, y).lams

    def ours():
        path = core.regularization_path(X, y)
        return path.intercepts, path.coefs

    def glum():
        model = GeneralizedLinearRegressor(
            family="binomial", l1_ratio=1, alpha=list(lams), alpha_search=True
        ).fit(X, y)
        return model.intercept_path_, model.coef_path_

    def mean_cost(path):
        z = np.asarray(path[1]) @ X.T + np.asarray(path[0])[:, None]
        return (
            (np.logaddexp(0, z) - y * z).mean(axis=1) + lams * np.abs(path[1]).sum(axis=1)
        ).mean()

    return {OURS: ours, "glum": glum}, mean_cost


WORK = {
    "Histogram boosting, 1,000 × 20, depth 4": partial(boosting, 1000, 4, "hist"),
    "Histogram boosting, 10,000 × 20, depth 4": partial(boosting, 10_000, 4, "hist"),
    "Histogram boosting, 100,000 × 20, depth 6": partial(boosting, 100_000, 6, "hist"),
    "Histogram boosting, 1,000,000 × 20, depth 6": partial(boosting, 1_000_000, 6, "hist"),
    "Histogram boosting, 20,000 × 20, depth 6, 4 classes": partial(
        boosting, 20_000, 6, "hist", classes=4
    ),
    "Exact boosting, 3,000 × 20, depth 4": partial(boosting, 3000, 4, "exact"),
    "Ridge logistic, 100,000 × 50": partial(ridge, 100_000, 2),
    "Softmax, 10,000 × 50, 5 classes": partial(ridge, 10_000, 5),
    "L1 path, 100 values, 10,000 × 50": lasso_path,
}


def main():
    warnings.simplefilter("ignore")
    for threads in (1, os.cpu_count()):
        print(f"{threads} thread(s): work | ours | fastest peer | ratio | our loss, theirs")
        for name, make in WORK.items():
            with threadpool_limits(threads), one_thread() if threads == 1 else nullcontext():
                contenders, quality = make(threads)
                seconds, results = in_turns(contenders)
            ours = seconds.pop(OURS)
            peer = min(seconds, key=seconds.get)
            losses = f"{quality(results[OURS]):.8f}, {quality(results[peer]):.8f}"
            print(
                f"{name} | {1e3 * ours:.0f} ms | {peer} {1e3 * seconds[peer]:.0f} ms |"
                f" {ours / seconds[peer]:.2f}× | {losses}",
                flush=True,
            )


if __name__ == "__main__":
    main()
