import sys
from dataclasses import replace

import numpy as np
import pytest
import xgboost
from sklearn.linear_model import LogisticRegression

from core.boosting.tree import Tree
from logitlab.errors import DataError
from logitlab.features.boosting.page_model_view import xgboost_finding
from logitlab.features.boosting.training import run_of
from logitlab.features.boosting.xgboost_check import check_xgboost
from logitlab.features.linear import sklearn_check as library
from tests.helpers import csv_of, passengers, study

TWO, THREE = csv_of(passengers(600)), csv_of(passengers(classes="abc"))


@pytest.mark.parametrize(
    ("chosen", "agrees", "said"),
    [
        ({}, True, "30 of 30 trees match"),
        ({"balance": True, "first_leaf": "estimated", "gamma": 1.0}, True, "30 of 30 trees match"),
        ({"subsample": 0.5}, False, "other random rows"),
        ({"tree_method": "hist"}, True, "given the same bins: 30 of 30 trees match"),
        ({"tree_method": "hist", "balance": True, "gamma": 1.0}, True, "its own bins"),
        ({"early_stopping_rounds": 3}, True, "Its early stopping also keeps"),
        ({"early_stopping_rounds": 50, "tree_method": "hist"}, True, "early stopping also keeps"),
    ],
)
def test_the_check_against_xgboost(chosen, agrees, said):
    shown = study("boosting", TWO, **chosen)
    check = xgboost_finding(run_of(shown))
    assert (check.agrees, said in str(check.text)) == (agrees, True), check.text


@pytest.mark.parametrize("chosen", [{}, {"balance": True}, {"early_stopping_rounds": 3}])
def test_a_counted_fit_agrees_with_xgboost(chosen):
    shown = study("boosting", TWO, first_leaf="estimated", n_estimators=10, **chosen)
    counts = np.random.default_rng(0).integers(1, 5, len(shown.data.y))
    run = run_of(replace(shown, data=replace(shown.data, key="counted", counts=counts)))
    assert check_xgboost(run).agrees
    assert run.fit.trees[0].nodes["cover"][0] > 2 * run_of(shown).fit.trees[0].nodes["cover"][0]


def with_trees(run, trees):
    fit = replace(run.fit, trees=tuple(trees))
    return replace(run, fit=fit, model=replace(run.model, ensemble=fit))


def test_the_check_notices_the_wrong_round():
    shown = study("boosting", TWO, early_stopping_rounds=50)
    run = run_of(shown)
    check = xgboost_finding(with_trees(run, run.fit.trees[:-1]))
    assert not check.agrees
    assert f"rounds here and {run.fit.rounds} in XGBoost" in str(check.text)


def test_the_check_notices_a_wrong_histogram_split():
    shown = study("boosting", TWO, tree_method="hist", features=("Age", "Fare"))
    run = run_of(shown)
    nodes = run.fit.trees[-1].nodes.copy()
    nodes["threshold"][0] += 10
    check = xgboost_finding(with_trees(run, [*run.fit.trees[:-1], Tree(nodes)]))
    assert not check.agrees
    assert "29 of 30 trees match" in str(check.text)


def test_the_check_names_the_cover_of_a_newer_xgboost(monkeypatch):
    monkeypatch.setattr(xgboost, "__version__", "3.10.0")
    shown = study("boosting", THREE)
    run = run_of(shown)
    text = str(xgboost_finding(with_trees(run, run.fit.trees[::-1])).text)
    assert "for three or more classes, XGBoost 3.5 and later use the cover" in text
    assert "rounding" not in text


def test_the_check_says_when_xgboost_is_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    shown = study("boosting")
    with pytest.raises(DataError, match="cannot be imported"):
        xgboost_finding(run_of(shown))


@pytest.mark.parametrize(("c", "alpha"), [(0.25, 4), (float("inf"), 0)])
def test_a_scikit_learn_that_deprecates_c_is_given_alpha(monkeypatch, c, alpha):
    class Newer(LogisticRegression):
        def __init__(self, alpha=1.0, C="deprecated"):
            self.alpha, self.C = alpha, C

    monkeypatch.setattr("sklearn.linear_model.LogisticRegression", Newer)
    assert library.logistic_regression(c).get_params() == {"alpha": alpha, "C": "deprecated"}
