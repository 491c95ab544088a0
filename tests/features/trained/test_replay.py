"""Replaying a trained model: on which rows it grew, with what η and λ, and against what rivals."""

import json
from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import log_loss
from sklearn.utils.class_weight import compute_sample_weight
from xgboost.callback import LearningRateScheduler

from core.boosting.replay import Recovered
from logitlab.features.boosting.tree.growth import Growth, after_round, residuals_of
from logitlab.features.boosting.tree.node_view import node_arithmetic
from logitlab.features.boosting.tree.reasons_view import reasons
from logitlab.features.boosting.tree.split_report import split_report
from logitlab.features.trained.file.read import read_trained
from logitlab.features.trained.replay import replay_of, replayed_run
from logitlab.features.trained.replay_view import replay_words
from tests.features.trained.helpers import (
    as_categories,
    as_dummies,
    classifier,
    customers,
    on_rows,
    saved,
)
from tests.features.trained.test_releases import FOLDER, RELEASES


def trained_on_its_rows(target="churn", form=as_dummies, fitting=None, **params):
    frame = customers()
    return on_rows(classifier(form(frame), frame[target], fitting, **params), frame, target)


@pytest.mark.slow
@pytest.mark.parametrize("target", ["churn", "tier"])
@pytest.mark.parametrize(
    ("form", "params"),
    [
        (as_dummies, {}),
        (as_categories, {"learning_rate": 0.17, "reg_lambda": 3.5}),
        (as_categories, {"learning_rate": 0.0123, "reg_alpha": 0.7}),
        (as_dummies, {"tree_method": "exact", "gamma": 3, "reg_lambda": 0}),
        (as_dummies, {"grow_policy": "lossguide", "max_leaves": 5, "colsample_bytree": 0.5}),
        (as_dummies, {"min_child_weight": 70, "learning_rate": 1, "base_score": 0.5}),
    ],
)
def test_the_training_rows_give_back_the_parameters(target, form, params):
    replay = replay_of(*trained_on_its_rows(target, form, **params))
    given = {"learning_rate": 0.3, "reg_lambda": 1, "reg_alpha": 0}
    assert (replay.rows, replay.obstacle) == ("training", None)
    assert replay.recovered == Recovered(*(params.get(name, given[name]) for name in given))


@pytest.mark.slow
@pytest.mark.parametrize("release", RELEASES)
@pytest.mark.parametrize(("name", "target"), [("two.json", "churn"), ("three.ubj", "tier")])
def test_so_they_do_for_other_releases(release, name, target):
    trained = read_trained((FOLDER / release / name).read_bytes())
    replay = replay_of(*on_rows(trained, customers(120), target))
    assert replay.recovered == Recovered(0.4, 2.5, 0)


@pytest.mark.slow
def test_weights_that_can_be_known():
    frame = customers()
    assert replay_of(*trained_on_its_rows(scale_pos_weight=2.77)).recovered == Recovered(0.3, 1, 0)
    weights = {"sample_weight": compute_sample_weight("balanced", frame.tier)}
    replay = replay_of(*trained_on_its_rows("tier", fitting=weights))
    assert (replay.balanced, replay.recovered) == (True, Recovered(0.3, 1, 0))
    counted = frame.assign(n=np.arange(len(frame)) % 3 + 1)
    model = classifier(as_dummies(frame), frame.churn, {"sample_weight": counted.n})
    assert replay_of(*on_rows(model, counted, "churn", count="n")).rows == "training"
    assert replay_of(*on_rows(model, frame, "churn")).rows == "other"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("params", "rows", "obstacle"),
    [
        ({"subsample": 0.8}, "part", "rows"),
        ({"max_delta_step": 1}, "training", "capped"),
        (
            {"callbacks": [LearningRateScheduler(lambda done: 0.5**done)]},
            "training",
            "other leaves",
        ),
        ({"booster": "dart", "rate_drop": 0.5}, "training", "dart"),
        ({"num_parallel_tree": 2}, "training", "forest"),
        ({"objective": "multi:softmax", "num_class": 2}, "training", "two logits"),
        ({"gamma": 1e6, "n_estimators": 1}, "training", "few leaves"),
    ],
)
def test_what_does_not_fit_gets_no_arithmetic(params, rows, obstacle):
    given = trained_on_its_rows(**params)
    replay = replay_of(*given)
    assert (replay.rows, replay.obstacle, replay.recovered) == (rows, obstacle, None)
    assert replayed_run(*given) is None
    assert "were recovered" not in str(replay_words(replay))


@pytest.mark.slow
def test_other_rows_are_noticed_down_to_a_single_one():
    frame = customers()
    model = classifier(as_dummies(frame), frame.churn)

    def replayed(rows):
        return replay_of(*on_rows(model, rows, "churn"))

    assert replayed(frame[::-1]).recovered
    assert replayed(frame[1:]).rows == replayed(customers(seed=1)).rows == "other"
    twice = replayed(frame.loc[[*frame.index, *frame.index]])
    assert (twice.rows, twice.cover_ratio) == ("part", pytest.approx(0.5))
    assert "trained on about 50% of this data" in str(replay_words(twice))
    one_wrong = frame.assign(churn=frame.churn ^ (frame.index == 0))
    assert replayed(one_wrong).obstacle == "other leaves"
    assert replayed(frame.assign(churn=1 - frame.churn)).obstacle == "other leaves"


def test_costs_are_those_of_the_rows_given():
    frame, other = customers(), customers(seed=1)
    model = classifier(as_dummies(frame), frame.tier)
    theirs = [
        log_loss(other.tier, model.predict_proba(as_dummies(other), iteration_range=(0, rounds)))
        for rounds in range(1, 7)
    ]
    assert replay_of(*on_rows(model, other, "tier")).costs[1:] == pytest.approx(theirs, abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("target", ["churn", "tier"])
@pytest.mark.parametrize(
    ("form", "params"),
    [
        (as_dummies, {}),
        (as_dummies, {"tree_method": "exact"}),
        (as_categories, {"reg_alpha": 0.5, "min_child_weight": 0}),
    ],
)
def test_the_files_split_is_the_best_candidate_and_its_numbers_stay_the_files(target, form, params):
    trained, model, data = trained_on_its_rows(target, form, **params)
    run = replayed_run(trained, model, data)
    assert run.uses_default_bins == ("tree_method" not in params)
    for round_index in (0, 5):
        growth = Growth(run, round_index, 1)
        tree, original = growth.tree, model.ensemble.tree(round_index, growth.output).nodes
        assert (tree.nodes[["cover", "gain"]] == original[["cover", "gain"]]).all()
        for node in range(len(original)):
            report = split_report(growth, node)
            if tree.is_leaf(node):
                assert tree.added(node) == pytest.approx(original["output"][node], rel=1e-12)
                assert report.winner is None
                continue
            assert report.passed_over is None
            assert report.winner.rule.column == tree.rules[node].column
            assert report.winner.rule.levels == tree.rules[node].levels
            assert report.winner.gain == pytest.approx(original["gain"][node], abs=1e-4)
            assert "improves the fit most" in " ".join(map(str, reasons(tree, node, report)))


def test_residuals_are_those_that_xgboost_had():
    frame = customers()
    X = as_dummies(frame)
    model = classifier(X, frame.churn)
    growth = Growth(replayed_run(*on_rows(model, frame, "churn")), 3, 1)
    rows = residuals_of(growth, 1, 0)
    for rounds, ours in ((3, rows.residual), (4, after_round(growth, rows).residual)):
        theirs = frame.churn - model.predict_proba(X, iteration_range=(0, rounds))[:, 1]
        assert ours == pytest.approx(theirs.to_numpy()[rows.row_numbers - 1], abs=1e-6)
    table = node_arithmetic(growth, 1, rows)
    assert {str(line[0]): str(line[-1]) for line in table.rows} == {
        "Sum of residuals": "recomputed",
        "Cover": "the file",
        "Similarity": "recomputed",
        "Gain": "the file",
        "Output if it were a leaf": "recomputed",
    }


def test_the_best_set_of_levels_is_the_best_of_all_sets():
    frame = customers()
    model = classifier(as_categories(frame), frame.churn, base_score=0.5, n_estimators=3)
    report = split_report(Growth(replayed_run(*on_rows(model, frame, "churn")), 0, 1), 0)

    def similarity(rows):
        return (frame.churn[rows] - 0.5).sum() ** 2 / (rows.sum() / 4 + 1)

    sides = (frame.plan.isin(s) for n in (1, 2) for s in combinations(frame.plan.unique(), n))
    best = max(similarity(side) + similarity(~side) - similarity(side | True) for side in sides)
    (curve,) = (each for each in report.curves if each.feature.name == "plan")
    assert len(curve.x) == 4
    assert curve.gain.max() == pytest.approx(best)


def test_a_better_candidate_that_xgboost_was_not_offered_is_said_to_be_so():
    frame = customers()
    model = classifier(as_dummies(frame), frame.churn, colsample_bynode=0.1)
    growth = Growth(replayed_run(*on_rows(model, frame, "churn")), 0, 1)
    report, free = split_report(growth, 0), classifier(as_dummies(frame), frame.churn)
    root = json.loads(saved(free))["learner"]["gradient_booster"]["model"]["trees"][0]
    assert report.passed_over.gain == pytest.approx(root["loss_changes"][0], rel=1e-5)
    assert not report.curves[0].is_best
    words = " ".join(map(str, reasons(growth.tree, 0, report)))
    assert words.startswith("The model split on")
    assert "improves the fit most" not in words
