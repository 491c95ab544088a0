"""Sentences that hold only under some settings must give way under the others."""

import numpy as np
import pytest

from logitlab.features.linear.softmax_view import one_vs_rest_arithmetic, softmax_arithmetic
from logitlab.kit.blocks import charts_in
from tests.helpers import csv_of, passengers, study, view, words

CONTENT = csv_of(passengers())
SEPARABLE = b"a,b,y\n1,2,0\n2,1,0\n1,1,0\n8,9,1\n9,7,1\n7,8,1\n"


@pytest.mark.parametrize(
    ("logits", "claim"),
    [
        ("1, 1, 1", "“class 1”, “class 2” and “class 3” tie with 33.3% each."),
        ("-900, 2, 2", "“class 2” and “class 3” tie with 50% each."),
        ("1, 1.001", "“class 2” wins with 50%."),
    ],
)
def test_the_calculator_names_a_winner_only_if_there_is_one(logits, claim):
    assert claim in words(view(study("multiclass", logits=logits), "calculator"))


def test_one_vs_rest_ties_on_logits_and_not_on_rounded_scores():
    assert "“a” and “b” tie" in str(one_vs_rest_arithmetic("ab", np.array([3.0, 3.0]), None)[1])
    assert "“b” wins" in str(one_vs_rest_arithmetic("ab", np.array([40.0, 50.0]), None)[1])


@pytest.mark.parametrize(
    ("logits", "claim"),
    [
        ([-1, -2, -3], "No model scores this point"),
        ([-1, 0, -3], "Only the “b” model scores this point"),
        ([1, -2, 3], "The “a” and “c” models each score this point"),
    ],
)
def test_one_vs_rest_names_the_models_that_score_a_half_or_more(logits, claim):
    assert claim in str(one_vs_rest_arithmetic("abc", np.array(logits, float), None)[1])


def test_no_loss_is_the_logarithm_of_zero():
    assert str(softmax_arithmetic("ab", np.array([900.0, 0]), 1)[1]).endswith(
        "Cross-entropy = 900."
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "tab", "chosen", "true", "false"),
    [
        ("logistic", "model", {"lam": 5.0, "mix": 1.0}, "There is no boundary", "Boundary:"),
        ("logistic", "model", {}, "held fixed, the probability of", "In this picture"),
        ("logistic", "hand", {"theta0": 500.0, "theta1": 0.1}, "every prediction here", "no bound"),
        ("logistic", "coefficients", {"balance": True}, "not defined with balancing", "| p |"),
        ("logistic", "coefficients", {"degree": 2, "features": ("Sex",)}, "Sex=", "in a power"),
        ("logistic", "evaluation", {"balance": True}, "but not in these scores", "held out"),
        ("logistic", "descent", {"balance": True}, "1 / m Σ w·(h − y)·xⱼ", "Σ (h"),
        ("multiclass", "surfaces", {"features": ("Age",)}, "Click a curve", "shading"),
        ("multiclass", "surfaces", {"threshold": 0.99}, "is “Survived = No”.", "= Yes”."),
        ("multiclass", "descent", {"iterations": 10}, "Softmax.", "not comparable"),
    ],
)
def test_a_sentence_follows_the_settings(page, tab, chosen, true, false):
    text = words(view(study(page, CONTENT, row=0, **chosen), tab))
    assert true in text
    assert false not in text


@pytest.mark.parametrize("tab", ["model", "coefficients"])
def test_firths_estimates_are_not_called_unpenalised(tab):
    text = words(view(study("logistic", SEPARABLE, test_fraction=0.0), tab))
    assert "Firth's method adds a penalty of its own" in text
    assert "There is no penalty" not in text


@pytest.mark.parametrize(
    ("per", "name"),
    [("round", "smoker, 1 against 0"), ("unit", "smoker, 1 against 0"), ("sd", "smoker, per 0.5")],
)
def test_the_forest_plot_compares_the_two_values_of_a_number(per, name):
    columns = {"smoker": [0, 1] * 30, "visits": [0, 1, 2] * 20, "ill": [0, 1, 1, 0, 1] * 12}
    shown = study("logistic", csv_of(columns), target="ill", per=per)
    names = charts_in(view(shown, "coefficients"))[0].figures[0].to_plotly().layout.yaxis.ticktext
    assert name in names
    assert not any("visits" in each and "against" in each for each in names)


@pytest.mark.parametrize(
    ("log_odds", "chosen", "ending"),
    [
        (lambda a, b: a - b, {}, "%. It rises with “a”. It falls with “b”."),
        (lambda a, b: a - b, {"x": "b", "y": "a"}, "%. It rises with “a”. It falls with “b”."),
        (lambda a, b: a * a + b - 1, {"squares": ("a",)}, "%. It rises with “b”."),
        (lambda a, b: a - b, {"lam": 5.0, "mix": 1.0}, "hardly change the probability of “y = 1”."),
    ],
)
def test_the_model_tab_leads_with_the_picture_in_plain_words(log_odds, chosen, ending):
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 200))
    y = (log_odds(a, b) + random.logistic(size=200) > 0).astype(int)
    lead, *_ = view(study("logistic", csv_of({"a": a, "b": b, "y": y}), **chosen), "model")
    assert str(lead.text).endswith(ending)
