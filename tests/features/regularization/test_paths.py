from dataclasses import replace

import numpy as np
import pytest

from core import fit_logistic, fit_softmax
from logitlab.features.linear.design_matrix import design_for
from logitlab.features.regularization import validation_tab
from logitlab.features.regularization.path import entry_order, marked_path, marker_stops
from logitlab.features.regularization.validation import validation_of
from logitlab.kit.blocks import charts_in
from tests.helpers import csv_of, passengers, study, view, words

CONTENT = csv_of(passengers())
TWINS = csv_of(passengers() | {"Cents": passengers()["Fare"] * 100})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "chosen"),
    [
        (CONTENT, {}),
        (CONTENT, {"l1_ratio": 0.3, "balance": True}),
        (CONTENT, {"standardise": False}),
        (TWINS, {}),
        (csv_of(passengers(classes="abcd")), {}),
        (None, {"data": "wine"}),
        (None, {"data": "breast_cancer"}),
        (csv_of(passengers(100, seed=39)), {"degree": 4}),
    ],
    ids=["lasso", "balanced net", "raw", "twins", "four classes", "wine", "alike", "come and gone"],
)
def test_a_term_is_zero_just_above_its_entry_and_in_use_just_below(content, chosen):
    shown = study("regularization", content, **chosen)
    path, _ = marked_path(shown)
    design = design_for(shown.data, path.options)
    fit = fit_logistic if len(shown.data.classes) == 2 else fit_softmax

    def in_use(name, lam):
        found = fit(design.X, design.y, lam=lam, l1_ratio=path.options.mix, weights=design.weights)
        return np.atleast_2d(found.coef)[:, path.schema.names.index(name)].any()

    entries = [(name, lam) for name, lam in entry_order(shown.data, path) if lam]
    assert len(entries) >= 5
    for name, lam in entries:
        assert (in_use(name, lam * 1.0002), in_use(name, lam * 0.9998)) == (False, True), name


def test_ridge_has_no_order_of_entry_and_no_chart_of_it():
    (only,) = view(study("regularization", l1_ratio=0.0), "order")
    assert "there is no order of entry" in str(only.text)


@pytest.mark.parametrize(
    ("chosen", "said", "charts"),
    [
        ({"marker": 100.0}, "lasso sets every coefficient to zero.", 1),
        ({"l1_ratio": 0.0}, "ridge keeps every term.", 2),
    ],
)
def test_keeping_no_term_or_all_has_its_own_sentence(chosen, said, charts):
    blocks = view(study("regularization", **chosen), "model")
    assert str(blocks[0].text).endswith(said)
    assert len(charts_in(blocks)) == charts


def test_the_zeros_counted_are_those_of_the_class_shown():
    shown = study("regularization", data="wine")
    path, marker = marked_path(shown)
    own, overall = (
        np.count_nonzero(path.coefs(shown.shown_class)[marker]),
        path.in_use(marker).sum(),
    )
    assert own < overall
    text = words(view(shown, "model"))
    assert f"keeps {own} of 13 terms" in text
    assert f"all classes together use {overall} terms." in text


def test_noise_counts_as_kept_through_its_powers():
    shown = study("regularization", data="line", noise_columns=3, degree=2)
    path, _ = marked_path(shown)
    names = np.array(path.schema.names)
    marker = next(i for i in range(61) if any("noise" in name for name in names[path.in_use(i)]))
    assert not set(names[path.in_use(marker)]) & set(shown.noise_features)
    shown = study(
        "regularization", data="line", noise_columns=3, degree=2, marker=path.lams[marker]
    )
    assert "It keeps 0 of" not in words(view(shown, "path"))


@pytest.mark.parametrize(
    ("best", "error", "mix", "claim"),
    [
        (60, 0.5, 1.0, "still falling at the weakest penalty"),
        (0, 0.5, 1.0, "lowest at the strongest penalty"),
        (30, 0.5, 1.0, "No stronger penalty on the path scores within"),
        (30, 25.0, 1.0, "gives a simpler model"),
        (30, 25.0, 0.0, "uses no fewer terms"),
    ],
)
def test_cross_validation_says_what_it_found(monkeypatch, best, error, mix, claim):
    shown = study("regularization", CONTENT, l1_ratio=mix, folds=2)
    curve = {"mean": np.abs(np.arange(61.0) - best), "error": np.full(61, error)}
    found = replace(validation_of(shown), **curve)
    monkeypatch.setattr(validation_tab, "validation_of", lambda _: found)
    text = words(view(shown, "validation"))
    assert claim in text
    assert ("simpler" in text) == ("simpler" in claim)


@pytest.mark.parametrize("mix", [1.0, 0.5, 0.0])
def test_the_marker_reaches_both_ends_of_both_charts(mix):
    stops, _ = marker_stops(study("regularization", tab="both", l1_ratio=mix))
    assert len({f"{lam:.3g}" for lam in stops}) == len(stops)
    for lam, end in ((stops[0], 0), (stops[-1], -1)):
        shown = study("regularization", tab="both", l1_ratio=mix, marker=lam)
        assert marker_stops(shown)[1] == lam
        for figure in view(shown)[1].figures:
            curve = next(each for each in figure.data if each["name"])
            marker = figure.data[-2]
            assert marker["x"][0] == curve["x"][end]


def test_a_marker_beyond_the_path_keeps_its_model():
    assert marked_path(study("regularization", tab="both", marker=100.0))[1] == 0
