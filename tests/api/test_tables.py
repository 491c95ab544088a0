import io
import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn import metrics
from xgboost import DMatrix, XGBClassifier

from logitlab import explore
from logitlab.api.tables import frame_of
from logitlab.api.view import View
from logitlab.catalog import MODEL_PAGES
from logitlab.features.boosting.settings import IMPORTANCE, WALK
from logitlab.features.evaluation.settings import EVALUATION
from logitlab.text.message import as_figure, say
from logitlab.text.numbers import p_value, percent, ratio, tidied
from logitlab.text.table import TextTable
from tests.helpers import csv_of, passengers, study, view

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

# A number as any table writes it, alone or with its interval; or arithmetic that ends in one.
FIGURE = r"[<>×+−-]? ?\d[\d,.]*(e[−+-]\d+)?%?"
WRITTEN_NUMBER = re.compile(rf"(.* = )?{FIGURE}( to {FIGURE}| \({FIGURE}( to |–){FIGURE}\))?")
LABELS = [
    "Contribution",
    "Actual",
    "Predicted",
    "Class",
    "Class compared",
    "Actual class",
    "With the numbers",
]
TREES = {"n_estimators": 3, "max_depth": 4, "gamma": 0.5}


@pytest.fixture(scope="module")
def people():
    frame = pd.read_csv(io.BytesIO(csv_of(passengers())))
    return frame[["Sex", "Age", "Fare"]].assign(y=(frame.Survived == "Yes") * 1).dropna()


@pytest.fixture(scope="module")
def logit(people):
    return smf.logit("y ~ Sex + Age + Fare", people).fit(disp=False)


@pytest.fixture(scope="module")
def numbers(people):
    return people.assign(Sex=(people.Sex == "male") * 1.0).reset_index(drop=True)


@pytest.fixture(scope="module")
def xgboost(numbers):
    return XGBClassifier(tree_method="exact", base_score=0.5, **TREES).fit(
        numbers.drop(columns="y"), numbers.y
    )


@pytest.mark.slow
@pytest.mark.parametrize("page", MODEL_PAGES)
def test_no_tab_of_the_samples_gives_numbers_as_text(page):
    checked = 0
    for name, tab in MODEL_PAGES[page].tabs.items():
        switch = next((s for s in (EVALUATION, WALK, IMPORTANCE) if s in tab.settings), tab.part)
        for part in [{switch.key: each} for each in switch.options] if switch else [{}]:
            shown = study(page, n_estimators=3, iterations=20, **part)
            for table in View(tab.label, view(shown, name)).tables:
                flat = table.reset_index()
                assert flat.columns.is_unique
                assert object not in list(flat.dtypes), (name, flat.dtypes)
                texts = flat.select_dtypes("str").drop(columns=LABELS, errors="ignore")
                for column, cells in texts.items():
                    assert not cells.str.fullmatch(WRITTEN_NUMBER).any(), (name, part, column)
                checked += 1
    assert checked > 10


def test_cells_give_the_numbers_that_they_were_written_from():
    interval = as_figure(say("{low} to {high}", low=ratio(-20), high=ratio(20)))
    rows = [
        ["1", percent(1e-7), p_value(2e-9), interval, tidied(1e-12), 3, "007"],
        ["2", say("no clear gain"), None, "", 0.5, "", ""],
    ]
    frame = frame_of(TextTable(["a", "share", "p", "range", "p", "count", "code"], rows))
    expected = {
        "share": [1e-7, np.nan],
        "share, note": [None, "no clear gain"],
        "p": [2e-9, np.nan],
        "range, low": [np.exp(-20), np.nan],
        "range, high": [np.exp(20), np.nan],
        "p (2)": [1e-12, 0.5],
        "count": pd.array([3, None], "Int64"),
        "code": ["007", None],
    }
    index = pd.Index(["1", "2"], name="a")
    pd.testing.assert_frame_equal(frame, pd.DataFrame(expected, index), rtol=1e-14, atol=0)


def test_coefficients_and_odds_ratios_are_those_of_statsmodels(people, logit):
    shown = explore(people, "y", units={"Age": 1, "Fare": 1}).view("coefficients")
    found = shown.table("Estimate")
    assert list(found.index) == ["intercept", "Sex=male", "Age", "Fare"]
    expected = np.column_stack([logit.params, logit.bse, logit.pvalues])
    np.testing.assert_allclose(found[["Estimate", "Std. error", "p"]], expected, rtol=1e-6)
    ratios = np.exp(np.column_stack([logit.params, logit.conf_int()]))[1:]
    np.testing.assert_allclose(found.filter(regex="Odds ratio|interval")[1:], ratios, rtol=1e-6)
    adjusted = shown.table("Events").filter(like="Adjusted")
    np.testing.assert_allclose(adjusted.loc[("Sex", "male")], ratios[0], rtol=1e-6)
    assert adjusted.loc[("Sex", "female")].iloc[0] == 1
    assert shown.table("AIC")["AIC"].item() == pytest.approx(logit.aic, rel=1e-9)


def test_an_effects_curve_is_the_mean_prediction_of_statsmodels(people, logit):
    curve = explore(people, "y").view("effects", effect="Age").table("Probability")
    expected = [logit.predict(people.assign(Age=age)).mean() for age in curve.Age[::10]]
    np.testing.assert_allclose(curve.Probability[::10], expected, rtol=1e-6)


def test_scores_are_those_of_scikit_learn(people):
    lab = explore(people, "y", test_fraction=0.3)
    shown = lab.view("evaluation")
    rows = lab.view("predictions", listed="test").table("Probability")
    y, p = rows.Actual == "1", rows.Probability
    expected = {
        "Accuracy": metrics.accuracy_score(y, p >= 0.5),
        "F1": metrics.f1_score(y, p >= 0.5),
        "Log loss": metrics.log_loss(y, p),
        "Brier score": metrics.brier_score_loss(y, p),
    }
    assert shown.table("Score").Test[list(expected)].to_dict() == pytest.approx(expected, rel=1e-9)
    assert shown.table("AUC").AUC.item() == pytest.approx(metrics.roc_auc_score(y, p), rel=1e-9)
    matrices = [
        each.to_numpy().tolist() for each in shown.tables if each.index.name == "Actual class"
    ]
    assert metrics.confusion_matrix(y, p >= 0.5).tolist() in matrices


@pytest.mark.parametrize("is_trained", [False, True])
def test_a_tree_and_the_importances_are_those_of_xgboost(numbers, xgboost, is_trained):
    source = {"trained": xgboost} if is_trained else {"model": "boosting", **TREES}
    lab, booster = explore(numbers, "y", **source), xgboost.get_booster()
    ours = lab.view("tree", round=2).table("Node")
    theirs = booster.trees_to_dataframe().query("Tree == 1").set_index("ID")
    pairs = [(0, "1-0")]
    for node, other in pairs:
        mine, its = ours.loc[node], theirs.loc[other]
        assert mine.Cover == pytest.approx(its.Cover, rel=1e-5)
        if its.Feature == "Leaf":
            assert mine.Value == pytest.approx(its.Gain, rel=1e-5)
        else:
            assert mine.Predictor == its.Feature
            assert (mine.Threshold, mine.Gain) == pytest.approx((its.Split, its.Gain), rel=1e-5)
            pairs += [(mine["If yes"], its.Yes), (mine["If no"], its.No)]
    assert len(ours) == len(pairs) > 9
    gains = lab.view("importance", importance="gain").table("Total gain")["Total gain"]
    assert gains.to_dict() == pytest.approx(booster.get_score(importance_type="total_gain"), 1e-5)
    shap = lab.view("importance", importance="shap").table("Row").sort_index()
    expected = booster.predict(DMatrix(numbers.drop(columns="y")), pred_contribs=True)
    np.testing.assert_allclose(shap, expected[:, :-1], atol=1e-6)


def test_a_waterfalls_table_has_the_predictors_that_its_chart_merges():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(200, 20))).add_prefix("x").assign(y=[0, 1] * 100)
    lab = explore(frame, "y")
    steps = lab.view("row", row=1).table("Contribution").squeeze()
    p = lab.predict(frame.head(1))["P(1)"].item()
    assert len(steps) == 21
    assert steps.sum() == pytest.approx(np.log(p / (1 - p)))


def test_a_table_is_found_by_a_column_in_the_views_language(people):
    lab = explore(people, "y")
    assert lab.view("coefficients", lang="ko").table("오즈비")["오즈비"].dtype == float
    with pytest.raises(ValueError, match="“Odds ratio”"):
        lab.view("coefficients").table("odds ratio")


@pytest.mark.slow
@pytest.mark.parametrize(("depth", "tab"), [(2, "tree"), (6, "tree"), (6, "row"), (10, "tree")])
def test_a_trees_figure_has_every_node(depth, tab):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(600, 3))).add_prefix("x").assign(y=[0, 1] * 300)
    growth = {"max_depth": depth, "min_child_weight": 0, "reg_lambda": 0, "n_estimators": 1}
    shown = explore(frame, "y", model="boosting", **growth).view(tab)
    nodes = shown.table("Node")
    (figure,) = (
        each
        for each in shown.figures
        if each.layout.xaxis.visible is False and each.data[0].type == "bar"
    )
    boxes, _, texts = figure.data
    assert sorted(boxes.customdata) == list(nodes.index)
    assert len(nodes) > 2 * depth
    assert not any("▾" in text for text in texts.text)
    assert max(np.add(boxes.x, np.divide(boxes.width, 2))) < figure.layout.width
    assert max(np.add(boxes.base, boxes.y)) < figure.layout.height


def test_table_one_comes_out_of_any_model():
    frame = pd.DataFrame({"smoker": ["no", "yes", "yes"] * 20, "y": ["ill", "well"] * 30})
    frame["age"] = np.arange(60) % 7 * 5.5 + 20
    (table,) = explore(frame, "y").view("table1").tables
    assert table.loc[("smoker", "yes, n")].tolist() == [40, 20, 20]
    assert table.loc[("smoker", "no, share"), "Overall"] == pytest.approx(1 / 3)
    assert table.loc[("age", "SD"), "Overall"] == pytest.approx(frame.age.std())
