"""The threshold is chosen on the training rows alone, by models that did not see the row."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from xgboost import XGBClassifier

from logitlab.features.evaluation.thresholds import chosen_on_folds, worths_of
from logitlab.kit.model import fold_models
from logitlab.kit.page import models_of
from logitlab.limits.jobs import LongWorkError, job
from tests.helpers import csv_of, passengers, study

rng = np.random.default_rng(5)
X = rng.normal(size=(240, 2)).round(3)
NUMBERS = csv_of({"a": X[:, 0], "b": X[:, 1], "y": X @ [1.5, -1] + rng.logistic(size=240) > 1})


def chosen(shown):
    return chosen_on_folds(shown, models_of(shown)[0].model, worths_of(shown.settings))


def logistic(**options):
    solver = LogisticRegression(solver="newton-cholesky", tol=1e-12, **options)
    return make_pipeline(StandardScaler(), solver)


def assert_scores_as(shown, estimator):
    data, folds = shown.data, StratifiedKFold(5, shuffle=True, random_state=0)
    X, y = data.values[data.train], data.y[data.train]
    p = cross_val_predict(estimator, X, y, cv=folds, method="predict_proba")[:, 1]
    ranked = chosen(shown).ranked
    for ours, actual in ((ranked.found, 1), (ranked.false_alarms, 0)):
        scores = ranked.scores.repeat(np.diff(ours))
        assert scores == pytest.approx(np.sort(p[y == actual])[::-1], abs=1e-6)


def test_linear_folds_are_scikit_learns():
    assert_scores_as(study("logistic", NUMBERS), logistic(C=np.inf))


def test_balanced_folds_are_scikit_learns():
    shown = study("logistic", NUMBERS, balance=True, lam=0.05)
    assert_scores_as(shown, logistic(C=1 / (192 * 0.05), class_weight="balanced"))


def test_every_fold_has_the_markers_own_penalty():
    shown = study("regularization", NUMBERS, l1_ratio=0.0)
    assert_scores_as(shown, logistic(C=1 / (192 * models_of(shown)[0].model.options.lam)))


def test_tree_folds_are_xgboosts():
    options = {"n_estimators": 3, "max_depth": 2, "tree_method": "exact"}
    theirs = XGBClassifier(base_score=0.5, n_jobs=1, **options)
    assert_scores_as(study("boosting", NUMBERS, **options), theirs)


@pytest.mark.parametrize("page", ["logistic", "regularization", "boosting"])
def test_other_test_rows_change_nothing(page):
    shown = study(page, csv_of(passengers()), n_estimators=3, worth_tp=4.0, test_fraction=0.25)
    data = shown.data
    y, values = data.y.copy(), data.values.copy()
    y[data.test], values[data.test] = 1 - y[data.test], np.nan
    other = replace(shown, data=replace(data, key=f"{data.key} spoilt", y=y, values=values))
    assert chosen(other).best == chosen(shown).best
    assert (chosen(other).ranked.scores == chosen(shown).ranked.scores).all()
    assert chosen(shown).ranked.cases == len(data.train)


def test_each_fold_fills_blanks_from_its_own_rows():
    shown = study("logistic", csv_of(passengers()), features=("Age",))
    data, fills = shown.data, set()
    refits = fold_models(data, models_of(shown)[0].model)
    for fold, refit in zip(data.scoring_folds, refits, strict=True):
        fill = refit.schema.transform(np.array([[np.nan]]))[0, 0]
        assert fill == pytest.approx(np.nanmean(data.values[fold.fitting.train]))
        fills.add(fill)
    assert len(fills) > 1


def test_long_folds_are_asked_about_first():
    shown = study("boosting", NUMBERS, n_estimators=7)
    one_fit = models_of(shown)[0].model.fit_seconds(shown.data)
    with job(agreed_seconds=2 * one_fit), pytest.raises(LongWorkError, match="5 times"):
        chosen(shown)
