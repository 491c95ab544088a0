import re

import numpy as np
import pytest

from logitlab.features.boosting.training import run_of
from logitlab.features.boosting.tree.growth import Growth
from logitlab.features.boosting.tree.rules_view import rounded_against, rule_words
from logitlab.kit.blocks import Folded, charts_in
from tests.helpers import csv_of, passengers, study, view, words

CONTENT = csv_of(passengers())
BY_HAND = {"test_fraction": 0.0, "min_child_weight": 0.0, "reg_lambda": 0.0, "n_estimators": 1}


def said(tab, content=None, **chosen):
    return words(view(study("boosting", content, **chosen), tab), in_full=True)


@pytest.mark.parametrize("tab", ["tree", "walk"])
def test_the_histogram_search_names_the_split_that_gamma_removed(tab):
    text = said(tab, data="dosage", gamma=2.0, tree_method="hist", walk="pruning")
    assert "γ = 2 removes every split of this tree: “dosage < 15”" in text
    assert "stops at a split whose gain is below γ" in text


@pytest.mark.parametrize(("method", "node"), [("exact", 1), ("exact", 3), ("hist", 1)])
def test_a_pruned_node_is_not_called_a_leaf(method, node):
    text = said("tree", data="dosage", gamma=3.0, tree_method=method, node=node)
    assert "γ = 3 pruned the split “dosage < 15” above it, so its rows end in leaf 0." in text
    assert "is a leaf" not in text


@pytest.mark.parametrize(
    ("gamma", "claim"),
    [
        (0.0, "A greater depth would split these residuals on “x < 1.5”, gaining 2.667."),
        (3.0, "would not split these residuals: the best split, “x < 1.5”, gains 2.667"),
    ],
)
def test_more_depth_is_promised_only_if_gamma_allows_it(gamma, claim):
    content = csv_of({"x": [1, 2, 2.5, *range(4, 12)], "y": [0, 1, 1] + [0] * 8})
    assert claim in said("tree", content, **BY_HAND, max_depth=1, gamma=gamma, node=1)


@pytest.mark.slow
@pytest.mark.parametrize("method", ["exact", "hist"])
@pytest.mark.parametrize("share", [1.0, 0.7])
def test_a_rule_says_blank_exactly_when_it_parts_blanks_from_values(method, share):
    shown = study("boosting", CONTENT, max_depth=6, tree_method=method, subsample=share)
    run, found = run_of(shown), 0
    X = run.grown.X
    for index in range(run.fit.rounds):
        growth = Growth(run, index, 1)
        named, sample = growth.tree, growth.inputs.in_sample
        for node, rule in named.rules.items():
            rows = X[named.tree.reaches(node, X) & sample]
            blank, left = (
                np.isnan(rows[:, named.nodes["feature"][node]]),
                named.tree.goes_left(node, rows),
            )
            parts_blanks = (blank == left).all() or (blank != left).all()
            assert str(rule_words(rule)).endswith("is missing") == parts_blanks
            found += parts_blanks
    assert found


def test_a_value_that_goes_with_the_blanks_is_not_called_blank():
    content = b"age,y\n3.5,1\n5,1\n9,1\n4,1\n,0\n,0\n"
    assert "age is missing? no" in said("row", content, **BY_HAND)
    assert "age is missing? yes, or ≥ 18" in said("row", content, **BY_HAND, typed=("age=50",))


def test_the_gain_chart_shows_a_winning_split_of_blanks():
    content = b"age,y\n3.5,1\n5,1\n9,1\n4,1\n,0\n,0\n"
    charts = charts_in(view(study("boosting", content, **BY_HAND), "tree"))
    (blank,) = (trace for trace in charts[-1].figures[1].data if trace["name"] == "is missing")
    assert list(blank["y"]) == pytest.approx([4 + 2 - 2 / 3] * 2)


def test_losing_splits_say_where_blanks_went():
    content = b"age,y\n1.5,1\n2,1\n3,0\n4,0\n,1\n,1\n"
    text = said("tree", content, **BY_HAND)
    assert "Candidate | Missing values go to | Similarity of “yes”" in text
    # Three residuals of 0.5 on the one side; 0.5, −0.5 and −0.5 on the other.
    assert "age < 1.75 | yes | 3 | 0.333333 | 2.666667 | loses" in text


@pytest.mark.parametrize(
    ("chosen", "claim"),
    [
        ({"walk": "residuals", "scale_pos_weight": 3.0}, "r = w·(y − p)"),
        ({"walk": "residuals", "scale_pos_weight": 3.0}, "2 | 8 | 1 | 0.5 | 3 | 1.5 | 0.75"),
        ({"walk": "next", "scale_pos_weight": 3.0}, "| 3 | 1.5 | 1.063031"),
        ({"walk": "root", "reg_alpha": 0.5}, "similarity is T² / (cover + λ)"),
        ({"walk": "outputs", "reg_alpha": 0.5}, "output is T / (cover + λ)"),
        ({"walk": "root", "subsample": 0.7}, "drawn for this tree"),
        ({"walk": "gain", "tree_method": "hist"}, "every bin edge is tried"),
        ({"walk": "growth", "tree_method": "hist", "gamma": 2.0}, "not below a split"),
    ],
)
def test_the_walk_follows_the_settings(chosen, claim):
    assert claim in said("walk", data="dosage", **chosen)


def test_the_formulas_follow_the_settings():
    text = said("model", data="blobs", balance=True, reg_alpha=0.5)
    assert "r = w·(y − p)" in text
    assert "w is the weight of the row's class" in text
    assert "cover = Σ w·2p(1 − p)" in text
    assert "T = Σr moved 0.5 towards 0\nsimilarity = T² / (cover + 1)" in text


@pytest.mark.parametrize(
    ("value", "shown"),
    [(4 / 3, "1.333"), (1.99996, "1.99996"), (2 - 1e-15, "2"), (2.0004, "2.0004")],
)
def test_rounding_never_hides_on_which_side_of_gamma_a_gain_lies(value, shown):
    assert rounded_against(value, 2.0) == shown


@pytest.mark.parametrize("method", ["exact", "hist"])
def test_a_category_is_blank_is_one_candidate_and_does_not_tie_with_itself(method):
    people = passengers()
    columns = {"Port": people["Port"], "Fare": people["Fare"], "y": people["Port"] == "NA"}
    text = said("tree", csv_of(columns), features=("Port", "Fare"), tree_method=method)
    (line,) = (line for line in text.splitlines() if line.startswith("Port is missing |"))
    assert line.endswith("wins")
    assert "ties" not in text


def test_pruned_splits_are_named_in_the_order_in_which_they_go():
    text = said("walk", data="dosage", gamma=3.0, walk="pruning")
    assert "removes every split of this tree: “dosage < 5” and “dosage < 15”" in text


def test_round_by_round_begins_by_saying_that_training_stopped_early():
    shown = study("boosting", CONTENT, early_stopping_rounds=3, n_estimators=200)
    kept = run_of(shown).fit.rounds
    assert words(view(shown, "rounds")).startswith(f"Stopped early and kept {kept} rounds")
    assert "Stopped" not in said("rounds", CONTENT, n_estimators=5)


@pytest.mark.parametrize(
    ("chosen", "claim"),
    [
        ({"gamma": 0.01}, "removes no split from any tree."),
        ({"gamma": 3.0}, "removes every split of every tree."),
        ({"gamma": 2.0, "n_estimators": 2}, "removes 2 of 4 splits."),
    ],
)
def test_pruning_none_some_or_all_of_the_splits_has_its_own_sentence(chosen, claim):
    assert claim in said("model", data="dosage", **chosen)


@pytest.mark.parametrize("tab", ["model", "tree", "rounds", "row", "importance", "walk"])
def test_one_line_of_small_print_and_no_long_figure_is_in_sight(tab):
    chosen = {"max_depth": 5, "gamma": 1.0, "walk": "outputs", "importance": "shap"}
    blocks = view(study("boosting", CONTENT, **chosen), tab)
    in_sight = [block for block in blocks if not isinstance(block, Folded)]
    assert sum(getattr(b, "tone", "") in ("small", "hint") and bool(b.text) for b in in_sight) <= 1
    assert not re.findall(r"(?<![<≥] )(?<![\d.])[1-9]\d*\.\d{4,}", words(in_sight))


def test_a_chart_of_one_bar_or_one_candidate_is_left_out():
    blocks = view(study("boosting", data="dosage"), "importance")
    assert words(blocks).startswith("The trees split only on “dosage”.")
    assert not charts_in(blocks)
    blocks = view(study("boosting", CONTENT, features=("Sex", "Age")), "tree")
    assert [
        figure.to_plotly().layout.title.text for figure in charts_in(blocks)[-1].figures[1:]
    ] == ["Age"]
    assert "\nSex is male |" in words(blocks)
