import html
import io
import json
import re
from decimal import Decimal

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
import statsmodels.formula.api as smf
from xgboost import XGBClassifier

from logitlab import explore
from logitlab.catalog import MODEL_PAGES
from logitlab.cli.commands import predict
from tests.helpers import csv_of, passengers

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture
def people():
    return pd.read_csv(io.BytesIO(csv_of(passengers())))


@pytest.fixture
def applicants():
    rng = np.random.default_rng(3)
    rank, score = rng.integers(1, 5, 300), rng.normal(3.4, 0.4, 300).round(3)
    admitted = score - 3.4 + (rank == 2) - 0.5 + rng.logistic(size=300) > 0
    return pd.DataFrame({"rank": rank, "score": score, "y": admitted.astype(int)})


@pytest.mark.parametrize(
    ("dtype", "term"),
    [
        *[(dtype, "rank") for dtype in ("int64", "Int8", "float32", "int64[pyarrow]", object)],
        *[(dtype, "C(rank)") for dtype in ("category", "str")],
    ],
)
def test_a_dtype_decides_between_number_and_category(applicants, dtype, term):
    typed = applicants.astype({"rank": dtype})
    found = explore(typed, "y", test_fraction=0).predict(typed)["P(1)"]
    expected = smf.logit(f"y ~ {term} + score", applicants).fit(disp=False).predict()
    np.testing.assert_allclose(found, expected, atol=1e-8)


def test_a_keyword_overrules_a_dtype_also_under_a_new_name(applicants):
    typed = applicants.astype({"rank": "category"})
    lab = explore(typed, "y", rename={"rank": "tier"}, numeric="tier", test_fraction=0)
    expected = smf.logit("y ~ rank + score", applicants).fit(disp=False).predict()
    np.testing.assert_allclose(lab.predict(typed)["P(1)"], expected, atol=1e-8)


def test_the_first_category_is_the_reference(applicants):
    applicants["rank"] = pd.Categorical(applicants["rank"], [9, 3, 1, 2, 4])
    page = explore(applicants, "y").view("coefficients")._repr_html_()
    assert "rank=1" in page
    assert "rank=3" not in page


def test_text_that_is_mostly_different_numbers_is_read_as_numbers_with_a_warning(applicants):
    with pytest.warns(UserWarning, match=r"categorical=\['score'\]"):
        lab = explore(applicants.astype({"score": str}), "y")
    pd.testing.assert_frame_equal(
        lab.predict(applicants), explore(applicants, "y").predict(applicants)
    )


def test_odd_columns_and_names_stop_nothing(applicants):
    odd = applicants.assign(
        day=pd.date_range("2020-01-01", periods=300, tz="UTC"),
        wait=pd.to_timedelta(applicants["rank"], "D"),
        band=pd.cut(applicants.score, 3),
        mixed=[1, "a", None] * 100,
        lists=[[1], [2], []] * 100,
        price=[Decimal(n) / 4 for n in range(300)],
        sparse=pd.arrays.SparseArray([0.0, 1.5] * 150),
    ).rename(columns={"score": 7})
    assert len(explore(odd, "y", features=[7, "band", "mixed", "price"]).predict(odd)) == 300


@pytest.mark.parametrize(
    "labels", [(0, 1), (False, True), (0.0, 1.0), ("0", "1"), ("아니오", "예")]
)
def test_predictions_keep_the_frame_and_the_targets_own_values(applicants, labels):
    applicants["y"] = [labels[each] for each in applicants.y]
    new = applicants.iloc[[5, 5, 2]].set_axis(["a", "a", "b"])
    found = explore(applicants, "y", positive=labels[1], threshold=0.4).predict(new)
    pd.testing.assert_frame_equal(found.iloc[:, :3], new)
    assert found.predicted.tolist() == [labels[int(p >= 0.4)] for p in found.iloc[:, -1]]
    assert found.predicted.dtype == new.y.dtype


def test_trees_agree_with_xgboost(applicants):
    X, settings = applicants[["rank", "score"]], {"n_estimators": 5, "max_depth": 2}
    settings |= {"learning_rate": 0.3, "tree_method": "exact"}
    lab = explore(applicants, target="y", model="boosting", test_fraction=0, **settings)
    expected = XGBClassifier(base_score=0.5, **settings).fit(X, applicants.y).predict_proba(X)
    np.testing.assert_allclose(lab.predict(X)[["P(0)", "P(1)"]], expected, atol=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize("classes", [("No", "Yes"), "abc"])
def test_a_frame_a_path_and_the_command_agree(tmp_path, classes):
    path = tmp_path / "people.csv"
    path.write_bytes(csv_of(passengers(classes=classes)))
    flags = "--target Survived --interactions Sex*Fare --lam 0.01 --contributions --output"
    assert not predict([str(path), "--train", str(path), *flags.split(), str(tmp_path / "out")])
    expected = pd.read_csv(tmp_path / "out")
    for data in (path, str(path), pd.read_csv(path)):
        lab = explore(data, "Survived", interactions=[("Sex", "Fare")], lam=0.01)
        found = lab.predict(data, contributions=True)
        assert list(found) == list(expected)
        pd.testing.assert_frame_equal(found.iloc[:, 7:], expected.iloc[:, 7:])


def test_changing_the_frame_afterwards_changes_nothing(applicants):
    lab, new = explore(applicants, "y"), applicants.copy()
    before = lab.predict(new)
    applicants["y"] = "gone"
    pd.testing.assert_frame_equal(lab.predict(new), before)


@pytest.mark.slow
@pytest.mark.parametrize("model", MODEL_PAGES)
def test_every_tab_is_a_view(people, model):
    lab = explore(people, "Survived", model=model, features=["Age", "Fare"])
    views = [lab.view(tab) for tab in MODEL_PAGES[model].tabs]
    assert all(isinstance(each, go.Figure) for view in views for each in view.figures)
    assert views[0].figures[0].to_json()


def test_a_views_settings_are_its_own(people):
    lab = explore(people, "Survived", model="boosting")
    first = repr(lab.view("tree"))
    assert repr(lab.view("tree", round=2)) != first == repr(lab.view("tree"))


def test_a_report_has_its_title_and_gives_advice_as_keywords(applicants, tmp_path):
    page = explore(applicants, "y").report(tmp_path / "r.html", title="<합격>").read_text("utf-8")
    assert "<h1>&lt;합격&gt;</h1>" in page
    assert "pass categorical=[" in page


def test_what_needs_a_decision_or_care_is_a_warning(people, applicants):
    with pytest.warns(UserWarning, match=r"pass categorical=\['rank'\]") as caught:
        explore(applicants, "y")
    assert caught[0].filename == __file__
    with pytest.warns(UserWarning, match="“Z”"):
        explore(people, "Survived").predict(people.assign(Port="Z"))


@pytest.mark.parametrize(
    ("keywords", "error", "said"),
    [
        ({"traget": "Sex"}, TypeError, "“traget”.*“target”"),
        ({"modle": "boosting"}, TypeError, "“modle”.*“model”"),
        ({"model": "boosting", "maxdepth": 2}, TypeError, "“maxdepth”.*“max_depth”"),
        ({"model": "boost"}, ValueError, "“boost”.*“boosting”"),
        ({"max_depth": 2}, ValueError, "model='boosting'"),
        ({"lam": -1}, ValueError, "lam must be a number"),
        ({"target": "Survive"}, ValueError, "“Survive”.*“Survived”"),
        ({"target": "Fare"}, ValueError, "pass cut="),
        *[
            ({key: value}, ValueError, "“Far”.*“Fare”")
            for key, value in {
                "features": ["Far"],
                "categorical": "Far",
                "count": "Far",
                "x": "Far",
                "effect": "Far",
                "logs": ["Far"],
                "interactions": ["Sex*Far"],
                "units": {"Far": 10},
                "missing": {"Far": [-1, 999]},
                "rename": {"Far": "Price"},
                "reference": {"Far": 1},
            }.items()
        ],
    ],
)
def test_a_mistake_is_named_with_the_nearest_right_thing(people, keywords, error, said):
    with pytest.raises(error, match=said):
        explore(people, **keywords)


def test_mistakes_in_later_calls(people):
    lab = explore(people, "Survived", model="boosting", n_estimators=3)
    mistakes = {
        "“tre”.*“tree”": lambda: lab.view("tre"),
        "round cannot be “4”": lambda: lab.view("tree", round=4),
        "“Far”.*“Fare”": lambda: lab.view("tree", split_feature="Far"),
        "no column “Age”": lambda: lab.predict(people.drop(columns="Age")),
        "choose one": lambda: explore(people, model="compare").predict(people),
    }
    for said, mistake in mistakes.items():
        with pytest.raises(ValueError, match=said):
            mistake()
    with pytest.raises(TypeError, match=r"not numpy\.ndarray"):
        lab.predict(people.to_numpy())


@pytest.mark.parametrize("judged_by", ["scores", "gains"])
def test_a_view_draws_the_figures_that_it_lists(people, judged_by):
    view = explore(people, "Survived").view("evaluation", evaluation=judged_by)
    drawn = re.findall("data-charts='(.*?)'", html.unescape(view._repr_html_()))
    assert sum(len(json.loads(html.unescape(each))["figures"]) for each in drawn) == len(
        view.figures
    )
