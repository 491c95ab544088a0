from dataclasses import asdict, replace
from itertools import product

import numpy as np
import pytest
import xgboost
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import log_loss

from core import BoostingParams, fit_boosting, to_xgboost_json
from core.boosting import histogram
from core.boosting.candidates import candidate_splits
from core.boosting.explain import importance, row_contributions, tree_inputs
from core.boosting.objective import output, similarity
from core.boosting.xgboost_json import matching_trees
from tests.core.helpers import noisy_classes

DOSAGE = np.array([[2], [8], [12], [18]], dtype=np.float32), np.array([0, 1, 1, 0])
TEXTBOOK = BoostingParams(
    n_estimators=2, max_depth=2, reg_lambda=0, min_child_weight=0, base_score=0.5
)


def awkward(rows, columns, classes, seed, blanks=False, ties=False):
    X, y = noisy_classes(rows, columns, classes, seed)
    if ties:
        X = np.round(X * 2)
    if blanks:
        X[np.random.default_rng(seed).random(X.shape) < 0.15] = np.nan
    return X.astype(np.float32), y


def real_xgboost(X, y, params, weights=None):
    options = asdict(params)
    del options["residual_threshold"], options["balance_classes"]
    if y.max() > 1:
        del options["scale_pos_weight"]
    return xgboost.XGBClassifier(**options, n_jobs=1).fit(X, y, sample_weight=weights)


def loaded(fit, names=None):
    return xgboost.Booster(model_file=bytearray(to_xgboost_json(fit, names), "utf-8"))


# λ, tree, root similarity and cover, root gains at 15 and 10, child similarity, its gains at 5
# and 10, outer and middle outputs, outer and middle probabilities
WORKED = [
    (0, 0, 0, 1, 4 / 3, 0, 1 / 3, 8 / 3, 2 / 3, -2, 2, 0.354344, 0.645656),
    (
        0,
        1,
        0,
        0.915137,
        0.731749,
        0,
        0.182937,
        1.463498,
        0.365874,
        -1.548812,
        1.548812,
        0.256423,
        0.743577,
    ),
    (1, 0, 0, 1, 0.342857, 0, 1 / 7, 0.723810, 0.057143, -0.4, 2 / 3, 0.470036, 0.549834),
    (
        1,
        1,
        0.000792,
        0.993237,
        0.282240,
        -0.000265,
        0.106158,
        0.612909,
        0.056548,
        -0.376299,
        0.602215,
        0.442039,
        0.594033,
    ),
]


@pytest.mark.parametrize("row", WORKED)
def test_dosage_example(row):
    reg_lambda, index, *expected = row
    X, y = DOSAGE
    fit = fit_boosting(X, y, replace(TEXTBOOK, reg_lambda=reg_lambda))
    tree, inputs = fit.trees[index], tree_inputs(fit, X, y, index, 0)
    root, child = tree.nodes[:2]
    assert (root["threshold"], child["threshold"]) == (15, 5)
    at_root, at_child = (
        dict(zip(found.threshold, found.gain, strict=True))
        for found in (candidate_splits(fit, X, inputs, tree.reaches(n, X)) for n in (0, 1))
    )
    assert at_root[5] == pytest.approx(at_root[15])
    assert (root["gain"], child["gain"]) == pytest.approx((at_root[15], at_child[5]))
    assert [
        similarity(root["residual_sum"], root["cover"], fit.params),
        root["cover"],
        at_root[15],
        at_root[10],
        similarity(child["residual_sum"], child["cover"], fit.params),
        at_child[5],
        at_child[10],
        *(tree.nodes["output"][tree.leaf_of(x)] for x in X[:2]),
        *fit.predict_proba(X, index + 1)[:2, 1],
    ] == pytest.approx(expected, abs=1e-6)


def test_a_strong_child_protects_a_weak_root_but_not_under_hist():
    fit = fit_boosting(*DOSAGE, replace(TEXTBOOK, gamma=2))
    assert [len(tree.surviving()) for tree in fit.trees] == [5, 1]
    assert len(fit.trees[1].nodes) == 5
    binned = fit_boosting(*DOSAGE, replace(TEXTBOOK, gamma=2, tree_method="hist"))
    assert binned.trees[0].surviving() == [0]


def test_gain_equal_to_gamma_survives():
    assert len(fit_boosting(*DOSAGE, replace(TEXTBOOK, gamma=8 / 3)).trees[0].surviving()) == 5


@pytest.mark.parametrize("change", [{"gamma": 3}, {"min_child_weight": 1}])
def test_dosage_collapses_to_single_leaves(change):
    fit = fit_boosting(*DOSAGE, replace(TEXTBOOK, **change))
    assert all(tree.surviving() == [0] for tree in fit.trees)
    assert (fit.predict_proba(DOSAGE[0]) == 0.5).all()


@pytest.mark.parametrize(("minimum", "threshold"), [(0, 1.5), (0.5, 2.5)])
def test_minimum_cover_rules_candidates_out(minimum, threshold):
    params = replace(TEXTBOOK, min_child_weight=minimum)
    fit = fit_boosting(np.arange(1, 7)[:, None], [0, 1, 1, 1, 1, 1], params)
    assert fit.trees[0].nodes["threshold"][0] == threshold


@pytest.mark.slow
def test_exact_trees_equal_xgboosts_node_for_node():
    changes = [
        {},
        {"gamma": 1.5},
        {"reg_alpha": 0.7},
        {"reg_lambda": 0},
        {"base_score": 0.3, "min_child_weight": 3},
        {"scale_pos_weight": 2.5},
        {"min_child_weight": 500, "base_score": 0.2},
    ]
    matches = []
    cases = product([2, 4], [False, True], [False, True], changes)
    for seed, (classes, blanks, ties, change) in enumerate(cases):
        X, y = awkward(250, 5, classes, seed, blanks, ties)
        params = BoostingParams(n_estimators=10, max_depth=4, tree_method="exact", **change)
        theirs = real_xgboost(X, y, params).get_booster().save_raw("json").decode()
        matches += matching_trees(to_xgboost_json(fit_boosting(X, y, params)), theirs)
    print(f"{sum(matches)} of {len(matches)} trees match")
    assert np.mean(matches) >= 0.99


@pytest.mark.parametrize(("classes", "change"), [(2, {}), (2, {"scale_pos_weight": 2.5}), (3, {})])
def test_weights_are_xgboosts_sample_weights(classes, change):
    X, y = awkward(250, 4, classes, 0, blanks=True)
    weights = np.random.default_rng(0).uniform(0.5, 4, len(y)) * (1 + y)
    params = BoostingParams(n_estimators=5, max_depth=3, tree_method="exact", **change)
    fit, theirs = fit_boosting(X, y, params, weights=weights), real_xgboost(X, y, params, weights)
    assert all(matching_trees(to_xgboost_json(fit), theirs.get_booster().save_raw("json").decode()))
    assert fit.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-6)


@pytest.mark.parametrize("weights", [[1, 1, 1], [1, 1, 1, -1], [1, 1, 1, np.nan]])
def test_bad_weights_are_named(weights):
    with pytest.raises(ValueError, match="weights must hold one positive number"):
        fit_boosting(*DOSAGE, weights=weights)


def test_different_trees_do_not_match():
    first, second = (
        to_xgboost_json(fit_boosting(*DOSAGE, replace(TEXTBOOK, gamma=gamma))) for gamma in (0, 2)
    )
    assert matching_trees(first, second) == [True, False]


@pytest.mark.slow
@pytest.mark.parametrize("classes", [2, 3])
def test_histogram_models_reach_xgboosts_test_log_loss(classes):
    ratios = []
    for seed in range(5):
        X, y = awkward(5000, 8, classes, seed, blanks=seed % 2)
        params = BoostingParams(n_estimators=30, max_depth=4, tree_method="hist")
        ours, theirs = (
            log_loss(y[3000:], fit(X[:3000], y[:3000], params).predict_proba(X[3000:]))
            for fit in (fit_boosting, real_xgboost)
        )
        ratios.append(ours / theirs)
    print(f"log loss ratio {np.mean(ratios):.4f}")
    assert np.mean(ratios) == pytest.approx(1, abs=0.02)


@pytest.mark.parametrize(("classes", "method"), list(product([2, 3], ["exact", "hist"])))
def test_xgboost_predicts_the_same_from_the_json(classes, method):
    X, y = awkward(400, 3, classes, 0, blanks=True)
    fit = fit_boosting(X, y, BoostingParams(n_estimators=20, gamma=0.8, tree_method=method))
    booster = loaded(fit, ["dose [mg]", "dose (mg)", "나이<30"])
    assert booster.feature_names == ["dose (mg)", "dose (mg)_", "나이‹30"]
    ours = fit.predict_proba(X)
    assert booster.inplace_predict(X) == pytest.approx(
        ours[:, 1] if classes == 2 else ours, abs=1e-6
    )
    for name, kind in (("gain", "total_gain"), ("cover", "total_cover"), ("count", "weight")):
        theirs = list(booster.get_score(importance_type=kind).values())
        assert importance(fit)[name] == pytest.approx(theirs, rel=1e-5)


@pytest.mark.slow
@given(
    seed=st.integers(0, 10_000),
    rows=st.sampled_from([8, 60, 700]),
    classes=st.integers(2, 3),
    blanks=st.booleans(),
    ties=st.booleans(),
    params=st.builds(
        BoostingParams,
        n_estimators=st.just(3),
        max_depth=st.integers(1, 4),
        reg_lambda=st.sampled_from([0, 1]),
        reg_alpha=st.sampled_from([0, 0.3]),
        gamma=st.sampled_from([0, 1]),
        min_child_weight=st.sampled_from([0, 0.9]),
        subsample=st.sampled_from([1, 0.6]),
        colsample_bytree=st.sampled_from([1, 0.5]),
        scale_pos_weight=st.sampled_from([1, 3]),
        tree_method=st.sampled_from(["exact", "hist"]),
    ),
)
def test_the_explained_winner_is_the_trained_split(seed, rows, classes, blanks, ties, params):
    X, y = awkward(rows, 4, classes, seed, blanks, ties)
    fit = fit_boosting(X, y, params)
    index, k = seed % 3, seed % fit.outputs
    tree, inputs = fit.tree(index, k), tree_inputs(fit, X, y, index, k)
    for number, node in enumerate(tree.nodes):
        inside = tree.reaches(number, X) & inputs.in_sample
        assert inside.sum() == node["rows"]
        by_formula = output(inputs.residual[inside].sum(), inputs.cover[inside].sum(), params)
        assert node["output"] == pytest.approx(by_formula, abs=1e-9)
        found = candidate_splits(fit, X, inputs, inside)
        if node["left"]:
            for field in ("feature", "threshold", "missing_left"):
                assert getattr(found, field)[found.winner] == node[field]
            assert found.gain[found.winner] == pytest.approx(node["gain"])
        elif node["depth"] < params.max_depth and tree.survives(number):
            assert found.winner is None
    total = fit.first_leaf[k] + row_contributions(fit, X[0], k).sum()
    assert total == pytest.approx(fit.log_odds(X[:1])[k, 0], abs=1e-12)


@pytest.mark.parametrize("rounds", [3, 12])
def test_resuming_equals_fitting_afresh(rounds):
    X, y = awkward(200, 4, 3, 1)
    params = BoostingParams(n_estimators=rounds, subsample=0.7)
    earlier = fit_boosting(X, y, replace(params, n_estimators=6))
    resumed, afresh = fit_boosting(X, y, params, resume=earlier), fit_boosting(X, y, params)
    assert resumed.trees[0] is earlier.trees[0]
    assert (resumed.predict_proba(X) == afresh.predict_proba(X)).all()
    assert (resumed.costs == afresh.costs).all()


def test_early_stopping_keeps_the_round_that_xgboost_keeps():
    X, y = awkward(400, 5, 2, 3)
    params = BoostingParams(tree_method="exact", early_stopping_rounds=5)
    fit = fit_boosting(X[:300], y[:300], params, validation=(X[300:], y[300:]))
    theirs = xgboost.XGBClassifier(tree_method="exact", early_stopping_rounds=5, n_jobs=1)
    theirs.fit(X[:300], y[:300], eval_set=[(X[300:], y[300:])], verbose=False)
    assert (fit.stop, fit.rounds) == ("early stopping", theirs.best_iteration + 1)


def test_the_best_round_is_kept_when_the_trees_run_out_before_the_patience():
    X, y = awkward(400, 5, 2, 3)
    options = {"n_estimators": 30, "tree_method": "exact", "early_stopping_rounds": 40}
    fit = fit_boosting(X[:300], y[:300], BoostingParams(**options), validation=(X[300:], y[300:]))
    theirs = xgboost.XGBClassifier(**options, n_jobs=1)
    theirs.fit(X[:300], y[:300], eval_set=[(X[300:], y[300:])], verbose=False)
    assert fit.rounds == theirs.best_iteration + 1 < fit.rounds_grown == 30
    assert fit.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-6)


def test_training_stops_once_every_residual_is_small():
    # The dosage residuals are 0.354 after one tree and 0.256 after two.
    fit = fit_boosting(*DOSAGE, replace(TEXTBOOK, n_estimators=50, residual_threshold=0.3))
    assert (fit.stop, fit.rounds) == ("small residuals", 2)


@pytest.mark.parametrize(
    "bad",
    [
        {"max_depth": 0},
        {"n_estimators": 2.5},
        {"learning_rate": -1},
        {"gamma": float("nan")},
        {"subsample": 0},
        {"base_score": 1},
        {"tree_method": "approx"},
    ],
)
def test_out_of_range_parameters_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        BoostingParams(**bad)


def test_bad_arrays_are_named():
    with pytest.raises(ValueError, match="float32"):
        fit_boosting([[1e39], [0]], [0, 1])
    with pytest.raises(ValueError, match="single class"):
        fit_boosting([[1], [0]], [0, 0])
    with pytest.raises(ValueError, match="fitted on 1"):
        fit_boosting(*DOSAGE).predict_proba([[1, 2]])


def test_rows_that_are_gathered_in_blocks_give_the_same_trees(monkeypatch):
    X, y = noisy_classes(2 * histogram.GATHERED_ROWS + 77, 9)
    X[:, :3], X[::7, 4] = X[:, :3] > 0, np.nan
    params = BoostingParams(3, max_depth=4, subsample=0.9, tree_method="hist")
    usual = fit_boosting(X, y, params)
    monkeypatch.setattr(histogram, "MOST_CACHED_ROWS", 0)
    for tree, same in zip(fit_boosting(X, y, params).trees, usual.trees, strict=True):
        assert len(tree.nodes) > 7
        assert tree.nodes.tolist() == same.nodes.tolist()
