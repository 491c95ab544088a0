"""Held-out scores against scikit-learn and XGBoost, refitted on the same folds."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics as theirs
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from xgboost import XGBClassifier

from core.boosting.fit import fit_boosting
from core.boosting.params import BoostingParams
from logitlab.features.boosting.training import cost_curves, run_of
from logitlab.features.boosting.xgboost_check import check_xgboost
from logitlab.features.compare.comparison import differences_of
from logitlab.features.evaluation.scores import curves, majority_score, score
from logitlab.features.regularization.path import marked_path
from logitlab.features.regularization.validation import losses_along
from logitlab.kit.model import predictions
from logitlab.preparing import dataset
from tests.features.evaluation.tables import ROWS, sampled_study, survey
from tests.helpers import csv_of, models, study

SAMPLINGS = [
    {},
    {"weights": "w"},
    {"group": "person"},
    {"time": "day"},
    {"count": "n"},
    {"weights": "w", "group": "person", "time": "day", "count": "n"},
]


def library(page, classes):
    if page != "boosting":
        return LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    start = {"base_score": 0.5} if classes == 2 else {"base_score": [0.0] * classes}
    return XGBClassifier(n_estimators=4, max_depth=2, tree_method="exact", n_jobs=1, **start)


def mean_area(data, actual, p, weights):
    """scikit-learn's area of each fold, weighted by the fold's pairs."""
    ends = np.cumsum([len(fold.held.y) for fold in data.scoring_folds])[:-1]
    weights = np.ones(len(p)) if weights is None else np.asarray(weights)
    folds = zip(*(np.split(each, ends) for each in (actual, p, weights)), strict=True)
    areas, pairs = np.array(
        [
            (theirs.roc_auc_score(y, own, sample_weight=w), w[y].sum() * w[~y].sum())
            for y, own, w in folds
            if 0 < y.mean() < 1
        ]
    ).T
    return np.average(areas, weights=pairs)


def test_the_folds_do_not_rank_rows_that_are_alike():
    table = b"dose,y,n\nlow,0,7500\nlow,1,2500\nhigh,0,2500\nhigh,1,7500\n"
    shown = study("logistic", table, target="y", count="n")
    (line,) = curves(shown.data, models(shown)[0], "folds")
    assert line.auc == pytest.approx(0.75, abs=1e-3)


def assert_scores(shown, y, p, weights=None):
    data, model = shown.data, models(shown)[0]
    found, weighted = score(data, model, data.held_out, 0.5), {"sample_weight": weights}
    assert found.log_loss == pytest.approx(theirs.log_loss(y, p, **weighted), abs=1e-6)
    assert found.brier == pytest.approx(theirs.brier_score_loss(y, p, **weighted), abs=1e-6)
    assert found.confusion == pytest.approx(theirs.confusion_matrix(y, p.argmax(1), **weighted))
    ours = predictions(data, model, data.held_out)  # XGBoost's float32 would break other ties
    for line in curves(data, model, data.held_out):
        own = data.rows_of(data.held_out).y == line.label, ours[:, line.label]
        assert line.auc == pytest.approx(mean_area(data, *own, weights))
        assert line.average_precision == pytest.approx(
            theirs.average_precision_score(*own, **weighted)
        )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "classes"), [("logistic", 2), ("multiclass", 3), ("boosting", 2), ("boosting", 3)]
)
def test_a_file_is_fitted_whole_and_scored_as_cross_val_predict_does(page, classes):
    shown, table = sampled_study(page, classes, lam=0.0), survey(classes)
    X, y = np.column_stack([table["a"], table["b"]]), table["y"]
    whole = library(page, classes).fit(X, y).predict_proba(X)
    assert models(shown)[0].probabilities(shown.data.values) == pytest.approx(whole, abs=1e-6)
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    p = cross_val_predict(library(page, classes), X, y, cv=folds, method="predict_proba")
    assert_scores(shown, y, p)


@pytest.mark.slow
@pytest.mark.parametrize("page", ["logistic", "boosting"])
@pytest.mark.parametrize("sampling", SAMPLINGS[1:], ids=str)
def test_each_fold_is_the_librarys_fit_with_the_files_weights(page, sampling):
    shown, table = sampled_study(page, **sampling), survey()
    data, w = shown.data, np.ones(ROWS)
    if "weights" in sampling:
        w = table["w"] / np.average(table["w"], weights=table["n"] if "count" in sampling else None)
    w, found, weights = w[data.row_numbers - 1], [], []
    for fold in data.scoring_folds:
        fitted, held = fold.fitting.rows_of("training"), fold.held
        own, other = (w[r.places] * (1 if r.counts is None else r.counts) for r in (fitted, held))
        refit = library(page, 2).fit(data.values[fitted.places], fitted.y, sample_weight=own)
        found.append(refit.predict_proba(data.values[held.places]))
        weights.append(other)
    p = np.concatenate(found)
    assert predictions(data, models(shown)[0], data.held_out) == pytest.approx(p, abs=1e-6)
    assert_scores(shown, data.rows_of(data.held_out).y, p, np.concatenate(weights))


def test_guessing_the_majority_scores_as_the_weighted_shares_do():
    data, table = sampled_study("multiclass", 3, weights="w").data, survey(3)
    y, weighted = table["y"], {"sample_weight": table["w"]}
    p = np.tile(np.bincount(y, table["w"]) / table["w"].sum(), (ROWS, 1))
    found = majority_score(data)
    assert found.accuracy.value == pytest.approx(p.max())
    assert found.log_loss == pytest.approx(theirs.log_loss(y, p, **weighted))
    assert found.brier == pytest.approx(theirs.brier_score_loss(y, p, **weighted))


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "chosen",
    [
        *SAMPLINGS,
        {"test_fraction": 0.25, "weights": "w"},
        {"early_stopping_rounds": 2, "n_estimators": 60, "weights": "w"},
        {"residual_threshold": 0.5, "n_estimators": 200, "max_depth": 6, "min_child_weight": 0.0},
    ],
    ids=str,
)
def test_costs_by_round_end_at_the_log_losses(classes, chosen):
    run = run_of(sampled_study("boosting", classes, **chosen))
    costs = cost_curves(run, with_folds=True)
    for part in ("training", run.data.held_out):
        assert costs[part][-1] == pytest.approx(score(run.data, run.model, part, 0.5).log_loss)


@pytest.mark.slow
@pytest.mark.parametrize("sampling", SAMPLINGS, ids=str)
def test_the_loss_along_the_path_passes_through_the_markers_score(sampling):
    shown = sampled_study("regularization", marker=0.03, **sampling)
    data, (path, marker) = shown.data, marked_path(shown)
    for part in data.scored_parts:
        expected = score(data, models(shown)[0], part, 0.5).log_loss
        assert losses_along(data, path, part)[marker] == pytest.approx(expected, abs=1e-5)


def test_large_data_is_scored_on_one_fold(monkeypatch):
    monkeypatch.setattr(dataset, "ONE_FOLD_ROWS", ROWS)
    data = replace(sampled_study("logistic").data)
    (fold,) = data.scoring_folds
    assert (fold.fitting.training_cases, data.rows_of(data.held_out).cases) == (128, 32)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "chosen",
    [{}, {"tree_method": "hist"}, {"balance": True}, {"early_stopping_rounds": 2}, {"count": "n"}],
    ids=str,
)
def test_the_check_gives_xgboost_the_sampling_weights(classes, chosen):
    chosen = chosen | {"n_estimators": 12, "first_leaf": "estimated"}
    assert check_xgboost(run_of(sampled_study("boosting", classes, weights="w", **chosen))).agrees


@pytest.mark.parametrize("method", ["exact", "hist"])
def test_whole_weights_grow_the_trees_of_repeated_rows(method):
    rng = np.random.default_rng(0)
    X, n = rng.normal(size=(400, 3)), rng.integers(1, 5, 400)
    y = (X[:, 0] * X[:, 1] + rng.normal(size=400) > 0).astype(int)
    params = BoostingParams(n_estimators=5, tree_method=method)
    weighted = fit_boosting(X, y, params, counts=n.astype(float))
    repeated = fit_boosting(X.repeat(n, axis=0), y.repeat(n), params)
    assert weighted.log_odds(X.astype(np.float32)) == pytest.approx(
        repeated.log_odds(X.astype(np.float32))
    )
    assert weighted.costs == pytest.approx(repeated.costs)


def test_whole_weights_score_as_counts_do_but_are_less_certain():
    weighted, counted = (sampled_study("logistic", **{key: "n"}) for key in ("weights", "count"))
    ours, other = (curves(s.data, models(s)[0], "training")[0] for s in (weighted, counted))
    assert ours.auc == pytest.approx(other.auc)
    assert ours.calibration.slope.value == pytest.approx(other.calibration.slope.value)
    assert np.ptp(ours.auc_interval) > 1.3 * np.ptp(other.auc_interval)


def test_trees_find_nothing_in_noise_that_repeats_within_people():
    rng, person = np.random.default_rng(0), np.arange(150).repeat(4)
    X, y = rng.normal(size=(150, 3)).round(3)[person], rng.integers(2, size=150)[person]
    X[:, 2] = rng.normal(size=600).round(3)
    content = csv_of({"person": person, **dict(zip("abc", X.T, strict=True)), "y": y})
    shown = study("boosting", content, target="y", features=tuple("abc"), group="person")
    low, high = curves(shown.data, models(shown)[0], "folds")[0].auc_interval
    assert low < 0.5 < high
    leaking = cross_val_predict(
        XGBClassifier(n_jobs=1), X, y, cv=StratifiedKFold(shuffle=True, random_state=0)
    )
    assert theirs.accuracy_score(y, leaking) > 0.7


@pytest.mark.parametrize("classes", [2, 3])
def test_compare_gives_each_models_own_scores(classes):
    shown = sampled_study("compare", classes, weights="w")
    rows, found = shown.data.rows_of("folds"), differences_of(shown)
    weighted = {"sample_weight": survey()["w"][rows.places]}
    for kind, model in zip(("first", "second"), models(shown), strict=True):
        p = predictions(shown.data, model, "folds")
        labels = range(classes) if classes > 2 else [1]
        areas = [
            mean_area(shown.data, rows.y == k, p[:, k], weighted["sample_weight"]) for k in labels
        ]
        assert {name: getattr(each, kind) for name, each in found.items()} == pytest.approx(
            {
                "log loss": theirs.log_loss(rows.y, p, **weighted),
                "Brier score": theirs.brier_score_loss(rows.y, p, **weighted),
                "ROC area": np.mean(areas),
                "accuracy": theirs.accuracy_score(rows.y, p.argmax(1), **weighted),
            }
        )
    for name, each in found.items():
        sign = -1 if name in ("log loss", "Brier score") else 1
        assert each.gain.value == pytest.approx(sign * (each.second - each.first))
