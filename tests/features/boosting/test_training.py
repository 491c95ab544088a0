from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import log_loss

from core.boosting.exact import ExactGrower
from core.boosting.model import Ensemble
from core.boosting.tree import NODE, Tree
from logitlab.errors import DataError
from logitlab.features.boosting import training
from logitlab.features.boosting.importance_tab import importance_blocks
from logitlab.features.boosting.model import BoostedModel, importance
from logitlab.features.boosting.row_sum import row_sum, tree_waterfall
from logitlab.features.boosting.training import cost_curves, run_of, trees_of
from logitlab.features.boosting.tree.diagram_view import boxes_of
from logitlab.features.boosting.tree.named_tree import named_tree
from logitlab.features.boosting.tree.rules_view import route_to
from logitlab.features.linear.model import linear_of
from logitlab.features.one_row.waterfall import shap_waterfall
from logitlab.features.regularization import path
from logitlab.kit import estimates
from logitlab.kit.blocks import charts_in
from logitlab.kit.html.markup import chart_json
from logitlab.limits import jobs
from logitlab.preparing.feature import Feature
from logitlab.preparing.schema import Schema
from logitlab.preparing.terms import Amount, Grouping, Indicator, Term
from logitlab.text.message import say
from tests.helpers import csv_of, passengers, study, view, words

CONTENT = csv_of(passengers())


@pytest.mark.parametrize(
    ("chosen", "expected"),
    [
        ({"walk": "start"}, "p = 0.5, a log-odds of 0."),
        ({"walk": "residuals"}, "1 | 2 | 0 | 0.5 | −0.5 | 0.25"),
        ({"walk": "root"}, "(0)² / (1 + 0) | 0"),
        ({"walk": "gain"}, "dosage < 15 | 0.333333 | 1 | 1.333333 | wins"),
        ({"walk": "growth"}, "0.333333 | dosage < 5 | 2.666667"),
        (
            {"walk": "pruning", "gamma": 2.0},
            "1.333333 | −0.666667 | kept, as a split below it stays",
        ),
        ({"walk": "outputs"}, "1 | 0.5 | 2 | 0.6"),
        ({"walk": "update"}, "0 | −0.6 | −0.6 | 0.354344"),
        ({"walk": "next"}, "0.5 | 0.354344"),
        ({"walk": "gain", "round": 2}, "0.731749"),
        ({"walk": "update", "round": 2, "reg_lambda": 1.0}, "0.594033"),
    ],
)
def test_the_dosage_walk_shows_the_hand_worked_numbers(chosen, expected):
    assert expected in words(view(study("boosting", data="dosage", **chosen), "walk"), in_full=True)


@pytest.mark.parametrize(
    ("content", "chosen", "reason"),
    [
        (None, {"data": "dosage", "min_child_weight": 1.0}, "Lower Min. cover"),
        (None, {"data": "dosage", "gamma": 3.0}, "Lower γ"),
        (None, {"data": "dosage", "gamma": 2.0, "tree_method": "hist"}, "Lower γ"),
        (
            b"x,y\n1,0\n1,1\n2,0\n2,1\n",
            {"min_child_weight": 0.0},
            "no split of it has a positive gain",
        ),
    ],
)
def test_a_single_leaf_says_why(content, chosen, reason):
    text = words(view(study("boosting", content, **chosen), "tree"))
    assert "This tree is a single leaf." in text
    assert reason in text


def test_rules_use_the_files_terms_and_edges_say_where_blanks_go():
    blocks = view(study("boosting", CONTENT, features=("Sex", "Age")), "tree")
    diagram = chart_json(charts_in(blocks)[0])
    assert "Sex is male" in diagram
    assert ", or missing" in diagram


@pytest.mark.slow
@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_every_explanation_adds_up_to_the_prediction(classes):
    shown = study(
        "compare", csv_of(passengers(classes=classes)), n_estimators=40, first_leaf="estimated"
    )
    data, trees, linear = shown.data, trees_of(shown), linear_of(shown)
    for values in data.values[:10]:
        p, q = (model.probabilities(values[None])[0] for model in (trees, linear))
        logits = [tree_waterfall(row_sum(trees, values, k)).total for k in (0, 1)]
        assert logits[1] - logits[0] * (len(classes) > 2) == pytest.approx(np.log(p[1] / p[0]))
        assert shap_waterfall(data, trees, values, 1, 0).total == pytest.approx(np.log(p[1] / p[0]))
        assert shap_waterfall(data, linear, values, 1, 0).total == pytest.approx(
            np.log(q[1] / q[0])
        )


@pytest.mark.parametrize(
    ("classes", "first_leaf", "expected"),
    [("ab", [1000.0], [-1000, 0]), ("abc", [0.0, 1000.0, -500.0], [-1000, 0, -1500])],
)
def test_log_probabilities_are_never_capped(classes, first_leaf, expected):
    shown = study("boosting", csv_of(passengers(classes=classes)))
    model, values, rows = trees_of(shown), shown.data.values, shown.data.test
    assert np.exp(model.log_probabilities(values, rows)) == pytest.approx(
        model.probabilities(values, rows)
    )
    certain = replace(
        model, ensemble=replace(model.ensemble, trees=(), first_leaf=np.array(first_leaf))
    )
    assert certain.log_probabilities(values[:1])[0] == pytest.approx(expected)


def test_importance_is_summed_back_to_the_files_columns():
    shown = study("boosting", CONTENT)
    model = trees_of(shown)
    counts = importance(model)["count"]
    assert len(counts) == 4 < len(model.schema.terms)
    assert counts.sum() == sum(len(tree.surviving()) // 2 for tree in model.ensemble.trees)


@pytest.mark.parametrize(
    ("chosen", "reason"),
    [
        ({}, "asked for"),
        ({"n_estimators": 200, "early_stopping_rounds": 3}, "Stopped early"),
        ({"data": "blobs", "early_stopping_rounds": 50}, "asked for. Early stopping kept"),
        ({"data": "dosage", "residual_threshold": 0.3}, "after 2 rounds: every residual"),
    ],
)
def test_the_page_says_why_training_stopped(chosen, reason):
    assert reason in words(view(study("boosting", **chosen)))


def test_early_stopping_leaves_one_training_cost():
    shown = study("boosting", data="blobs", early_stopping_rounds=5, walk="next", round=500)
    data = shown.data
    cost = log_loss(data.y[data.train], trees_of(shown).probabilities(data.values, data.train))
    assert f"(log loss {cost:.3f})" in words(view(shown, "model"))
    assert f"training log loss is {cost:#.4g}" in words(view(shown, "rounds"))
    assert f"to {cost:.4g}." in words(view(shown, "walk"))
    costs = cost_curves(run_of(shown), with_folds=False)["training"]
    assert costs[-1] == pytest.approx(cost, abs=5e-7)


def test_adding_trees_grows_only_the_new_ones(monkeypatch):
    trees_of(study("boosting", seed=77, n_estimators=10))
    grown, grow = [], ExactGrower.grow
    monkeypatch.setattr(ExactGrower, "grow", lambda *arguments: grown.append(1) or grow(*arguments))
    assert trees_of(study("boosting", seed=77, n_estimators=13)).ensemble.rounds == 13
    assert len(grown) == 3


def test_round_node_and_marker_refit_nothing(monkeypatch):
    before = [words(view(study("boosting"), "tree")), words(view(study("regularization")))]
    monkeypatch.delattr(training, "fit_boosting")
    monkeypatch.delattr(path, "regularization_path")
    assert words(view(study("boosting", round=5, node=2), "tree")) not in before
    assert words(view(study("regularization", marker=0.1))) not in before


def test_long_work_needs_confirming_and_longer_work_is_refused():
    with jobs.job(agreed_seconds=1e-9), pytest.raises(jobs.LongWorkError, match="run it anyway"):
        trees_of(study("boosting", seed=78))
    params = run_of(study("boosting")).fit.params
    huge = type(params)(n_estimators=500, max_depth=6)
    with pytest.raises(DataError, match="more than the limit of 15"):
        jobs.check_duration(
            estimates.boosting_seconds(10**6, 20, 50, huge), say("This"), say("use fewer")
        )


def test_a_model_explains_itself_without_rows_or_parameters():
    model, row = built_by_hand(), np.array([40.0, 1.0])
    tree = named_tree(model, 0, 1)
    assert str(route_to(tree, tree.leaf_of(row))) == "age < 30? no → sex is male? yes, or missing"
    boxes = {box.node: box for box in boxes_of(tree)}
    assert str(boxes[0].title) == "age < 30"
    assert [str(fact.text) for fact in boxes[0].facts] == ["cover 10", "gain 6"]
    assert [str(fact.text) for fact in boxes[4].facts] == ["cover 4", "η × output −0.75"]
    assert (boxes[2].children, boxes[2].cover_share) == ((4, 3), 0.7)
    assert "Splits on “age” give 75% of the total gain," in words(importance_blocks(model, "gain"))
    summed = row_sum(model, row, 1)
    assert [(each.leaf, each.log_odds) for each in summed.additions] == [(4, -0.5), (4, -1.25)]
    assert tree_waterfall(summed).total == -1.25
    assert model.probabilities(row[None])[0, 1] == pytest.approx(1 / (1 + np.exp(1.25)))


def built_by_hand():
    nodes = np.zeros(5, NODE)
    nodes["left"], nodes["parent"], nodes["depth"] = (
        [1, 0, 3, 0, 0],
        [0, 0, 0, 2, 2],
        [0, 1, 1, 2, 2],
    )
    nodes["splits"], nodes["missing_left"] = nodes["left"] > 0, [True, False, False, False, False]
    nodes["feature"], nodes["threshold"] = [0, 0, 1, 0, 0], [30, 0, 0.5, 0, 0]
    nodes["gain"], nodes["cover"] = [6, 0, 2, 0, 0], [10, 3, 7, 3, 4]
    nodes["output"] = [0, 1, 0, 0.5, -0.75]
    sexes = ("female", "male")
    schema = Schema(
        features=(Feature("age"), Feature("sex", sexes)),
        terms=(Term("age", (Amount(0),)), Term("sex=male", (Indicator(1, 1),))),
        groupings={1: Grouping(sexes, np.array([0, 1, -1, -1]), 0)},
        fills={},
        keeps_blanks=True,
        notes=(),
    )
    ensemble = Ensemble(columns=2, first_leaf=np.array([0.25]), trees=(Tree(nodes),) * 2)
    return BoostedModel("by hand", schema, ensemble)


def test_the_walk_uses_the_rows_counts():
    shown = study("boosting", data="dosage", walk="residuals")
    weighted = replace(shown.data, key="weighted dosage", counts=np.array([1, 3, 1, 1]))
    shown = replace(shown, data=weighted)
    text = words(view(shown, "walk"))
    assert "w is the row's count" in text
    assert "2 | 8 | 1 | 0.5 | 3 | 1.5 | 0.75" in text
    assert "0.25 + 0.75 + 0.25 + 0.25 | 1.5" in words(view(shown, "tree"))
