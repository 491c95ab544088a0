import json
import re

import numpy as np
import pytest

from logitlab.catalog import MODEL_PAGES
from logitlab.cli.commands import report
from logitlab.errors import DataError
from logitlab.export.report import report_html
from logitlab.export.summary import summary_of
from logitlab.features.evaluation.settings import EVALUATION
from logitlab.features.evaluation.thresholds_view import gains_headline
from logitlab.kit import model as held_out
from logitlab.kit import settings as S
from logitlab.kit.blocks import for_offline
from logitlab.kit.controls import Button, Later
from logitlab.preparing import splitting
from logitlab.text.message import speaking
from tests.features.test_language import Blotted, drawn, english_in, korean
from tests.features.test_views import draws_something, figures_of
from tests.helpers import AWKWARD_DATA, csv_of, models, passengers, study, view, words
from tests.visit.browsing import Tab

# Each group's probability is its rate: 80%, 40% and 10%. Of 400 customers, 140 leave.
GROUPS = b"plan,Churn,n\na,Yes,80\na,No,20\nb,Yes,40\nb,No,60\nc,Yes,20\nc,No,180\n"
WHOLE = {"target": "Churn", "count": "n", "test_fraction": 0.0}
WORTHS = {"worth_tp": 100.0, "worth_fp": -30.0}
THREE = csv_of(passengers(150, "abc"))


@pytest.fixture(autouse=True)
def equal_folds(monkeypatch):
    """Each fold gets an equal part of every count, so its rates are those worked out by hand."""
    monkeypatch.setattr(splitting, "_dealt_cases", lambda y, n, folds, seed: [n // folds] * folds)


def tab_of(page):
    return "scores" if page == "compare" else "evaluation"


def said(shown):
    return words(view(shown, tab_of(shown.page.name)))


def buttons(shown):
    controls = shown.page.tabs[tab_of(shown.page.name)].controls(shown)
    late = [
        each for control in controls if isinstance(control, Later) for each in control.content()
    ]
    return [each for each in late if isinstance(each, Button)]


@pytest.mark.parametrize(
    ("chosen", "before", "taken", "found"),
    [
        ({}, "", "25%", "57%"),
        ({"threshold": 0.3}, "", "50%", "86%"),
        ({"threshold": 0.3, "capacity": 20}, "", "20%", "46%"),
        ({"capacity": 90}, "", "25%", "57%"),
        (
            {"threshold": 0.9},
            "The threshold of 0.9 flags no held-out rows. ",
            "35%",
            "69%",
        ),
        ({"threshold": 0.05}, "The threshold of 0.05 flags all the held-out rows. ", "35%", "69%"),
    ],
)
def test_the_plain_finding_by_hand(chosen, before, taken, found):
    shown = study("logistic", GROUPS, **WHOLE, **chosen)
    sentence = str(gains_headline(shown, *models(shown)))
    assert sentence == (
        f"{before}The top {taken} of held-out rows by predicted probability contain {found} of"
        " the “Churn = Yes” cases."
    )
    assert sentence in said(shown)


def test_gains_and_lift_by_hand():
    text = said(study("logistic", GROUPS, **WHOLE, evaluation="gains", capacity=1, out_of=4))
    assert "25% | 57.1% | 80% | 2.29\n" in text
    assert "50% | 85.7% | 60% | 1.71\n" in text


@pytest.mark.parametrize("page", ["logistic", "boosting"])
@pytest.mark.parametrize(
    ("chosen", "line"),
    [
        ({}, "2,400 | 50% | 85.7%"),  # (120 × 100 − 80 × 30) / 4
        ({"balance": True}, "2,400 | 50% | 85.7%"),
        ({"capacity": 30}, "1,850 | 25% | 57.1%"),  # (80 × 100 − 20 × 30) / 4
        ({"worth_fn": -10.0, "worth_tn": 1.0, "out_of": 400}, "9,580 | 50% | 85.7%"),
    ],
)
def test_using_the_best_takes_the_groups_that_pay(page, chosen, line):
    chosen = WHOLE | WORTHS | chosen | {"evaluation": "value", "threshold": 0.99}
    (button,) = buttons(study(page, GROUPS, **chosen))
    best = button.changes[S.THRESHOLD]
    after = study(page, GROUPS, **chosen | {"threshold": best})
    assert f"Current | {best:g} | {line}" in said(after)
    assert not button.disabled
    assert buttons(after)[0].disabled


def test_each_compared_model_is_judged_on_the_test_rows_at_its_own_best():
    shown = study(
        "compare",
        csv_of(passengers()),
        evaluation="value",
        n_estimators=5,
        test_fraction=0.25,
        **WORTHS,
    )
    data, values = shown.data, []
    for model, button in zip(models(shown), buttons(shown), strict=True):
        taken = model.probabilities(data.values, data.test)[:, 1] >= button.changes[S.THRESHOLD]
        values.append(100 * np.mean(taken * np.where(data.y[data.test], 100, -30)))
    assert "is {:,.0f} for Linear model and {:,.0f} for Boosted".format(*values) in said(shown)


@pytest.mark.parametrize(
    ("chosen", "claim"),
    [
        ({"worth_fp": -50.0}, "no threshold beats flagging no cases"),
        ({"worth_tp": 50.0}, "no threshold beats flagging every case"),
        ({"worth_fp": 30.0}, "give it a minus sign"),
        ({"worth_tp": 0.0, "worth_fp": 0.0}, "no threshold is better"),
        ({"capacity": 1}, "no threshold within your capacity beats flagging no cases"),
        ({"capacity": 30}, "the best threshold within your capacity"),
        ({"capacity": 30}, "Flag all (over capacity)"),
        ({"capacity": 500}, "A capacity of 500 out of 100 is no limit"),
        ({"capacity": 30, "threshold": 0.2}, "flags 50%, which exceeds your capacity"),
        ({}, "chosen and scored on the same rows"),
    ],
)
def test_what_needs_saying_is_said(chosen, claim):
    assert claim in said(study("logistic", GROUPS, **WHOLE, evaluation="value", **chosen))


def test_a_threshold_out_of_reach_is_named_and_balancing_brings_it_in():
    rare = b"plan,Churn,n\na,Yes,50\na,No,10000\nb,Yes,10\nb,No,100000\n"
    chosen = WHOLE | {"evaluation": "value", "worth_tp": 1000.0}
    assert "below 0.01 does better" in said(study("logistic", rare, **chosen))
    assert "cannot be set" not in said(study("logistic", rare, **chosen, balance=True))


def test_a_class_of_one_row_gives_reasons_in_place_of_a_choice():
    content = csv_of({"x": range(40), "y": ["no"] * 20 + ["yes"] + ["no"] * 19})
    shown = study("logistic", content, evaluation="value")
    assert "One class has too few rows to hold any out" in said(shown)
    assert buttons(shown)[0].disabled
    assert str(gains_headline(shown, *models(shown))) == ""
    assert "no gains to show" in said(study("logistic", content, evaluation="gains"))
    assert summary_of(shown)["decisions"]["Logistic regression"]["best"] is None


def test_three_classes_have_gains_and_say_that_they_have_no_value():
    shown = study(
        "boosting", THREE, evaluation="value", shown_class="b", capacity=50, test_fraction=0.25
    )
    data = shown.data
    p = models(shown)[0].probabilities(data.values, data.test)[:, 1]
    actual = data.y[data.test] == 1
    share = actual[np.argsort(-p)[: len(p) // 2]].sum() / actual.sum()
    assert f"contain {share:.0%} of the “Survived = b” cases" in said(shown)
    assert not buttons(shown)
    for text in (said(shown), report_html(shown), str(summary_of(shown)["notes"])):
        assert "Value needs two classes" in text


@pytest.mark.slow
@pytest.mark.parametrize("page", MODEL_PAGES)
@pytest.mark.parametrize("data", AWKWARD_DATA)
def test_awkward_data_is_drawn(page, data):
    shown = study(page, AWKWARD_DATA[data], n_estimators=2, folds=3, capacity=30, **WORTHS)
    json.dumps(summary_of(shown)["decisions"], allow_nan=False)
    if (page, data) == ("compare", "six rows"):
        with pytest.raises(DataError, match="Too few rows"):
            said(shown)
        return
    blocks = for_offline(view(shown, tab_of(page)))
    assert not re.search(r"\b(nan|inf|None)\b", words(blocks))
    assert all(map(draws_something, figures_of(blocks)))


@pytest.mark.parametrize("evaluation", ["gains", "value"])
def test_figures_are_valid_and_every_word_is_a_message(evaluation):
    shown = study("compare", korean("가나"), evaluation=evaluation, n_estimators=2, capacity=20)
    for figure in figures_of(view(shown, "scores")):
        assert figure.to_plotly().layout.shapes
    with speaking(Blotted()):
        assert not english_in(" ".join(map(drawn, view(shown, "scores"))))


def test_moving_the_threshold_or_a_worth_refits_nothing(monkeypatch):
    content = csv_of(passengers(seed=7))
    before = said(study("boosting", content, evaluation="value"))
    monkeypatch.delattr(held_out, "progress")
    assert said(study("boosting", content, evaluation="value", threshold=0.3, **WORTHS)) != before


@pytest.mark.slow
@pytest.mark.parametrize("evaluation", EVALUATION.options)
@pytest.mark.parametrize(
    ("page", "tab"), [("logistic", "model"), ("compare", "surfaces"), ("compare", "scores")]
)
def test_a_report_has_gains_and_value_once_whichever_is_open(page, tab, evaluation):
    html = report_html(
        study(page, GROUPS, **WHOLE, **WORTHS, tab=tab, evaluation=evaluation, n_estimators=2)
    )
    for mark in ("Lift is the share of positives found", "Flagging a positive case gains 100"):
        assert html.count(mark) == 1, mark
    assert "Calibration, held-out rows" in html


def test_a_report_has_no_value_unless_it_is_asked_for():
    html = report_html(study("logistic", GROUPS, **WHOLE))
    assert "Lift is the share of positives found" in html
    assert "held-out folds" not in html


def test_the_command_by_hand(tmp_path, capsys):
    def decision(flags):
        common = "--target Churn --count n --test-fraction 0 --format json"
        assert report([str(tmp_path / "groups.csv"), *f"{common} {flags}".split()]) == 0
        return json.loads(capsys.readouterr().out)["decisions"]["Logistic regression"]

    (tmp_path / "groups.csv").write_bytes(GROUPS)
    plain = decision("")
    # Pairs that the positive wins, and half of those within a group.
    assert plain["auc"] == pytest.approx((80 * 240 + 40 * 180 + 7600 / 2) / (140 * 260))
    assert plain["auc_interval"][0] < plain["auc"] < plain["auc_interval"][1]
    assert {"taken": 0.5, "found": 120 / 140, "lift": 240 / 140} in plain["gains"]
    now = {"threshold": 0.5, "taken": 0.25, "found": 80 / 140, "specificity": 240 / 260}
    assert (plain["current"], plain["best"]) == (now | {"value": None}, None)
    best = decision("--worth-tp 100 --worth-fp -30")["best"]
    assert (best["value"], best["taken"], best["take"]) == (2400, 0.5, "some")
    assert decision("--capacity 300 --out-of 1000")["best"]["taken"] == 0.25


@pytest.mark.parametrize("page", MODEL_PAGES)
def test_a_link_holds_the_settings(page):
    chosen = WORTHS | {"evaluation": "value", "capacity": 500, "out_of": 7000, "threshold": 0.237}
    opened = Tab(page, Tab(page).choose(**chosen).address)
    assert {key: opened[key] for key in chosen} == chosen
    assert not opened.said


def test_worths_wait_for_their_own_target():
    tab = Tab().upload(csv_of(passengers())).choose(**WORTHS)
    assert tab.choose(target="Sex")["worth_tp"] == 1
    assert tab.choose(target="Survived")["worth_tp"] == 100


def test_a_threshold_that_beats_the_best_on_the_test_rows_is_put_down_to_chance():
    content, chosen = csv_of(passengers()), {"evaluation": "value", "test_fraction": 0.25}
    shown = study("logistic", content, **chosen)
    data, best = shown.data, buttons(shown)[0].changes[S.THRESHOLD]
    p = models(shown)[0].probabilities(data.values, data.test)[:, 1]
    totals = {t: (2 * data.y[data.test] - 1) @ (p >= t) for t in [best, *np.arange(1, 20) / 20]}
    assert max(totals.values()) > totals[best]
    for threshold, total in totals.items():
        text = said(study("logistic", content, **chosen, threshold=threshold))
        assert ("happens to beat" in text) == (total > totals[best])
