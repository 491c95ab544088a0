import csv
import io
import json
import re
from dataclasses import replace

import numpy as np
import pytest
import xgboost as xgb
from sklearn.metrics import accuracy_score, log_loss

from logitlab.errors import DataError
from logitlab.export.downloads import content_of, model_downloads
from logitlab.export.report import report_html
from logitlab.features.setup.notes_view import notes_of, study_summary
from logitlab.kit.blocks import charts_in, for_offline
from logitlab.kit.controls import shown_values
from logitlab.kit.files import NewFile
from logitlab.kit.html.markup import html_of
from logitlab.kit.page import models_of, warnings_of
from logitlab.text.numbers import percent
from tests.features.trained.helpers import as_categories, customers
from tests.features.trained.studies import TIERS, data_file, rows, tab_of, trained_on, xgboost_model
from tests.helpers import words

OUR_SPLIT = re.compile(
    r"(?i)\btest (rows?|cost|accuracy|share)|(?<!its )training (row|acc|cost|class|maj)\w*"
)
OTHERS = rows(150, seed=1)
SCENES = {
    "alone": ("dummies", None, {}),
    "alone, three classes": ("three classes", None, {"typed": ("plan=family", "tenure=3")}),
    "rows": ("categories", OTHERS, {}),
    "rows of one likeliest class": ("dummies", OTHERS.loc[[0, 0, 0]].assign(calls=[1, 2, 3]), {}),
    "target": ("deep", OTHERS, {"target": "churn", "node": 9}),
    "value": ("dummies", OTHERS, {"target": "churn", "evaluation": "value", "capacity": 10}),
    "three classes": ("three classes", OTHERS, {"target": "tier"}),
    "training rows": ("deep", rows(), {"target": "churn", "round": 2, "node": 5}),
    "counted": ("categories", OTHERS.assign(n=2), {"target": "churn", "count": "n"}),
    "nameless": ("nameless", OTHERS[["tenure", "monthly_fee", "calls"]], {}),
}


@pytest.mark.slow
@pytest.mark.parametrize("scene", SCENES)
def test_every_tab_draws_and_none_speaks_of_a_split_of_ours(scene):
    kind, frame, chosen = SCENES[scene]
    study = trained_on(kind, frame, **chosen)
    page = study.page
    said = [study_summary(study), *notes_of(study), *warnings_of(study)]
    for name, tab in page.tabs.items():
        blocks = for_offline(tab.view(study))
        assert charts_in(blocks) or name == "two_models", name  # no model is pinned
        assert set(shown_values(tab.controls(study))) <= set(page.settings)
        said.append(html_of(blocks))
    assert not OUR_SPLIT.findall(" ".join(map(str, said)))


@pytest.mark.parametrize(
    ("scene", "tabs"),
    [
        ("alone", "model importance tree row"),
        ("rows", "model two_models effects importance tree predictions row"),
    ],
)
def test_only_the_tabs_that_the_input_allows_are_offered(scene, tabs):
    kind, frame, _ = SCENES[scene]
    assert list(trained_on(kind, frame).page.tabs) == tabs.split()


def test_the_tree_has_the_files_numbers_and_xgboosts_rows():
    booster = xgboost_model("categories").get_booster()
    root = json.loads(booster.get_dump(with_stats=True, dump_format="json")[1])
    said = words(tab_of(trained_on("categories", OTHERS, round=2), "tree"))
    assert f"gained {root['gain']:.4g} in training" in said
    assert f"its cover was {root['cover']:.4g}," in said
    matrix = xgb.DMatrix(as_categories(customers(150, 1)), enable_categorical=True)
    _, theirs = np.unique(booster.predict(matrix, pred_leaf=True)[:, 1], return_counts=True)
    ours = re.findall(r"(?m)^\d+ \|  \|.*\| (\d+)$", said)
    assert sorted(filter(None, map(int, ours))) == sorted(theirs)


def test_a_typed_row_gets_xgboosts_probability():
    frame = as_categories(customers())[:1]
    typed = [f"{name}={value}" for name, value in frame.iloc[0].dropna().items()]
    typed = tuple(text.replace("False", "0").replace("True", "1") for text in typed)
    expected = xgboost_model("categories").predict_proba(frame)[0, 1]
    said = words(tab_of(trained_on("categories", typed=typed), "row"))
    assert f"the probability of “class 1” is {percent(expected, 2)}." in said
    assert float(re.findall(r"\| ([\d.]+)%", said)[-1]) == pytest.approx(100 * expected, abs=1e-3)


def test_all_rows_are_scored_whatever_another_page_chose():
    study = trained_on("categories", OTHERS, target="churn", test_fraction=0.5, noise_columns=3)
    frame = customers(150, 1)
    p = xgboost_model("categories").predict_proba(as_categories(frame))
    accuracy, loss = accuracy_score(frame.churn, p.argmax(axis=1)), log_loss(frame.churn, p)
    expected = f"Accuracy {percent(accuracy)} (log loss {loss:.3f}) on all 150 rows."
    assert expected in words(tab_of(study, "model"))
    scores = words(tab_of(study, "evaluation"))
    assert f"/ 150 = {percent(accuracy)} |" in scores
    assert f"| {loss:.4f} |" in scores


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "target", "order"),
    [("three classes", "tier", ("c", "a", "b")), ("categories", "churn", ("b", "a"))],
)
def test_classes_can_be_named_in_the_models_order(kind, target, order):
    codes = customers(150, 1)[target]
    frame = OTHERS.assign(**{target: np.array(order)[codes]})
    data = trained_on(kind, frame, target=target, classes=order).data
    assert (data.classes, data.y.tolist()) == (order, codes.tolist())
    with pytest.raises(DataError, match="must name each of"):
        trained_on(kind, frame, target=target, classes=order[:1])


def test_a_new_file_is_judged_by_itself():
    new = NewFile(data_file(rows(60, seed=2)))
    study = replace(trained_on("three classes", OTHERS, target="tier"), new_file=new)
    predicted = xgboost_model("three classes").predict(as_categories(customers(60, 2)))
    right = np.mean(TIERS[predicted] == rows(60, seed=2).tier)
    said = words(tab_of(study, "predictions"))
    assert f"for 60 rows. The model is right on {percent(right)} of them" in said
    assert not OUR_SPLIT.findall(said)


@pytest.mark.parametrize(
    ("chosen", "part", "actual"),
    [({}, "unlabelled", {""}), ({"target": "churn"}, "all", {"No", "Yes"})],
)
def test_the_only_download_is_the_predictions(chosen, part, actual):
    study = trained_on("categories", OTHERS, **chosen)
    (download,) = model_downloads(study, models_of(study)[0])
    lines = list(csv.DictReader(io.StringIO(content_of(download).decode("utf-8-sig"))))
    assert {line["part"] for line in lines} == {part}
    assert {line["actual"] for line in lines} == actual
    expected = xgboost_model("categories").predict_proba(as_categories(customers(150, 1)))[:, 1]
    ours = [float(line[f"P({study.data.classes[1]})"]) for line in lines]
    np.testing.assert_allclose(ours, expected, atol=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("scene", ["alone", "rows", "three classes"])
def test_the_report_claims_no_training_of_ours(scene):
    kind, frame, chosen = SCENES[scene]
    report = report_html(trained_on(kind, frame, **chosen)).partition('<article id="first">')[2]
    report = report.partition("</footer>")[0]
    assert "The model has " in report
    assert not OUR_SPLIT.findall(report)
    assert ("Evaluation" in report) == ("target" in chosen)


def test_the_arithmetic_needs_the_training_rows_and_says_what_was_recomputed():
    own, others = (
        words(tab_of(trained_on("dummies", frame, target="churn", round=3), "tree"))
        for frame in (rows(), OTHERS)
    )
    assert "η = 0.2 and λ = 3.5 were recovered" in own
    assert re.search(r"(?m)^Similarity \|.*\| recomputed$", own)
    assert not re.search("γ|minimum cover|prun", own)
    assert "can be shown only with its exact training data" in others
    assert "Similarity" not in others


def test_a_split_by_levels_names_every_level_on_its_side():
    model = xgboost_model("categories")
    splits = model.get_booster().trees_to_dataframe().query("Feature == 'plan'")
    split = next(each for each in splits.itertuples() if len(each.Category) > 1)
    plans = as_categories(customers()).plan.cat.categories
    yes = plans[list(map(int, split.Category))]
    said = words(tab_of(trained_on("categories", round=split.Tree + 1, node=split.Node), "tree"))
    sides = re.search("answers yes for (.*), and no for (.*)", said).groups()
    assert [set(re.findall("“(.*?)”", side)) for side in sides] == [set(yes), set(plans) - set(yes)]


def test_a_row_without_a_target_is_given_no_actual_class():
    frame = rows(50)
    assert "One-hot y" in words(tab_of(trained_on("three classes", frame, target="tier"), "row"))
    for unlabelled in (frame.drop(columns="tier"), None):
        assert "One-hot y" not in words(tab_of(trained_on("three classes", unlabelled), "row"))
