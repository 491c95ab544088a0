"""Trained models predict as XGBoost does."""

import json

import numpy as np
import pytest
import xgboost as xgb
from scipy.special import expit, softmax

from logitlab.features.trained.file.document import looks_like_model
from logitlab.features.trained.file.read import read_trained
from logitlab.features.trained.matched_schema import schema_with
from tests.features.trained.helpers import (
    NUMBERS,
    as_categories,
    as_trained,
    assert_equal_probabilities,
    classifier,
    customers,
    probabilities,
    saved,
    table_of,
)

KINDS = {
    "default": {},
    "pruned": {"tree_method": "exact", "gamma": 4, "max_depth": 6},
    "leaf-wise": {"grow_policy": "lossguide", "max_leaves": 12, "max_depth": 0},
    "approx": {"tree_method": "approx", "base_score": 0.2},
    "forest": {"num_parallel_tree": 3, "subsample": 0.7},
    "dart": {"booster": "dart", "rate_drop": 0.4},
    "single leaves": {"gamma": 1e6},
}


@pytest.mark.filterwarnings("ignore:.*dart")
@pytest.mark.parametrize("target", ["churn", "tier"])
@pytest.mark.parametrize("kind", KINDS)
def test_probabilities_equal_xgboosts(kind, target):
    frame, new = customers(), customers(seed=1)[NUMBERS]
    model = classifier(frame[NUMBERS], frame[target], **KINDS[kind])
    for form in ("json", "ubj"):
        assert looks_like_model(saved(model, form))
        trained = as_trained(model, form)
        assert trained.classes == frame[target].nunique()
        assert_equal_probabilities(trained.ensemble.predict_proba(new), model.predict_proba(new))


@pytest.mark.parametrize(
    "params",
    [
        {"objective": "binary:logitraw", "base_score": 0.3},
        {"objective": "reg:logistic"},
        {"objective": "multi:softmax", "num_class": 3},
        {"objective": "multi:softprob", "num_class": 2},
    ],
)
def test_other_objectives(params):
    frame = customers()
    y = frame.tier if params.get("num_class") == 3 else frame.churn
    matrix = xgb.DMatrix(frame[NUMBERS], y)
    booster = xgb.train(params | {"nthread": 1}, matrix, 5)
    z = booster.predict(matrix, output_margin=True).astype(float)
    expected = softmax(z, axis=1) if z.ndim == 2 else np.column_stack([expit(-z), expit(z)])
    ensemble = as_trained(booster).ensemble
    assert ensemble.outputs == (3 if params.get("num_class") == 3 else 1)
    assert_equal_probabilities(ensemble.predict_proba(frame[NUMBERS]), expected)


def test_dead_nodes_are_dropped():
    frame = customers()
    model = classifier(frame[NUMBERS], frame.churn, **KINDS["pruned"])
    trees = json.loads(saved(model))["learner"]["gradient_booster"]["model"]["trees"]
    dead = [int(tree["tree_param"]["num_deleted"]) for tree in trees]
    assert sum(dead) > 0
    assert [len(tree.nodes) for tree in as_trained(model).ensemble.trees] == [
        len(tree["parents"]) - gone for tree, gone in zip(trees, dead, strict=True)
    ]


def test_early_stopping_ends_at_the_best_round_unless_all_are_asked_for():
    frame, other = customers(), customers(seed=1)
    X = other[NUMBERS]
    watching = {"eval_set": [(X, other.tier)], "verbose": False}
    model = classifier(
        frame[NUMBERS], frame.tier, watching, n_estimators=60, early_stopping_rounds=3
    )
    best, whole = as_trained(model), read_trained(saved(model), all_rounds=True)
    assert (best.rounds_used, best.rounds_saved) == (model.best_iteration + 1, whole.rounds_used)
    assert best.rounds_saved == best.rounds_used + 3
    assert "Early stopping" in str(best.notes[0])
    assert best.key != whole.key
    assert_equal_probabilities(best.ensemble.predict_proba(X), model.predict_proba(X))
    assert_equal_probabilities(
        whole.ensemble.predict_proba(X), model.get_booster().inplace_predict(X)
    )


def test_sums_are_rounded_as_xgboost_rounds_them():
    frame = customers(150)
    X = frame[NUMBERS]
    model = classifier(X, frame.churn, n_estimators=300, max_depth=2)
    assert (as_trained(model).ensemble.log_odds(X)[0] == model.predict(X, output_margin=True)).all()


@pytest.mark.slow
@pytest.mark.parametrize("one_hot_below", [1, 10])
@pytest.mark.parametrize("target", ["churn", "tier"])
def test_native_categories(target, one_hot_below):
    frame, new = customers(), customers(seed=1)
    model = classifier(as_categories(frame), frame[target], max_cat_to_onehot=one_hot_below)
    for form in ("json", "ubj"):
        trained, table = as_trained(model, form), table_of(new)
        assert trained.categories[3].names == tuple(sorted(set(frame.plan)))
        assert_equal_probabilities(
            probabilities(trained, schema_with(trained, table), table),
            model.predict_proba(as_categories(new)),
        )
