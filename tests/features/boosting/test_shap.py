import re
import sys

import numpy as np
import pytest
import xgboost

from core import progress
from logitlab.errors import DataError
from logitlab.export.report import report_html
from logitlab.features.boosting import shap
from logitlab.features.boosting import shap as shap_importance
from logitlab.features.boosting.shap import shap_sample, shap_values
from logitlab.features.boosting.training import trees_of
from logitlab.features.compare.comparison import both_swarms
from logitlab.features.linear.model import linear_of
from logitlab.features.one_row.waterfall import shap_waterfall
from logitlab.kit import settings as S
from logitlab.kit.blocks import Click, charts_in
from logitlab.kit.html.markup import chart_json
from tests.features.trained.helpers import as_categories, as_dummies, customers
from tests.features.trained.studies import rows, tab_of, trained_on, xgboost_model
from tests.helpers import AWKWARD_DATA, awkward_names, csv_of, passengers, study, view, words
from tests.treeshap import tree_shap


def by_shap(content, **chosen):
    return study("boosting", content, tab="importance", importance="shap", **chosen)


def points_of(figure):
    return {trace.name: trace for trace in figure.to_plotly().data if trace.mode == "markers"}


@pytest.mark.slow
@pytest.mark.parametrize("classes", ["ab", "abc"])
@pytest.mark.parametrize(
    "chosen", [{"gamma": 1.0}, {"max_depth": 10, "min_child_weight": 0.0, "learning_rate": 1.0}]
)
def test_values_are_treeshap_summed_back_to_the_files_columns(classes, chosen):
    shown = study("boosting", csv_of(passengers(classes=classes)), n_estimators=8, **chosen)
    model, values = trees_of(shown), shown.data.values[:12]
    assert np.isnan(values).any()
    for found, row in zip(shap_values(model, values), model.schema.transform(values), strict=True):
        for output, own in enumerate(found):
            base, by_term = tree_shap(model.ensemble, row, output)
            exact = [*np.bincount(model.schema.sources, by_term), base]
            np.testing.assert_allclose(own, exact, atol=1e-5)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["categories", "dummies", "three classes"])
def test_a_trained_models_values_are_its_own_boosters(kind):
    shown, frame = trained_on(kind, rows(), importance="shap"), customers()
    X = as_dummies(frame) if kind == "dummies" else as_categories(frame)
    matrix = xgboost.DMatrix(X, enable_categorical=True)
    theirs = xgboost_model(kind).get_booster().predict(matrix, pred_contribs=True)
    theirs = theirs.reshape(len(X), -1, X.shape[1] + 1)
    names = shown.data.feature_names
    owners = [max((n for n in names if column.startswith(n)), key=len) for column in X]
    wanted = theirs[..., :-1] @ np.equal.outer(owners, names)
    sample = shap_sample(shown.data, trees_of(shown))
    np.testing.assert_allclose(sample.values, wanted, atol=1e-5)
    blocks = tab_of(shown, "importance")
    means = np.sort(np.abs(wanted).mean(axis=(0, 1)))[::-1]
    assert charts_in(blocks)[0].figures[0].to_plotly().data[0].x == pytest.approx(means, abs=1e-5)
    assert "training" not in words(blocks)


def test_a_model_alone_explains_a_typed_row_and_asks_for_rows_to_rank_by_shap():
    shown = trained_on("categories", importance="shap")
    assert "SHAP values need data" in words(tab_of(shown, "importance"))
    blank, model = shown.trained.empty_row, trees_of(shown)
    p = model.probabilities(blank[None])[0]
    found = shap_waterfall(shown.data, model, blank, 1, 0)
    assert found.total == pytest.approx(np.log(p[1] / p[0]), abs=1e-12)


def test_the_dosage_waterfall_has_no_dust():
    shown = study("boosting", data="dosage", n_estimators=1, learning_rate=0.3)
    found = shap_waterfall(shown.data, trees_of(shown), shown.data.values[0], 1, 0)
    assert (found.start, found.steps[0][1]) == (0, pytest.approx(-0.6, abs=1e-12))


def test_the_sample_is_bounded_and_reports_progress(monkeypatch):
    content, reports = csv_of(passengers(2000)), []
    assert "a sample of 1,000 of the 2,000 training rows" in words(view(by_shap(content)))
    monkeypatch.setattr(shap_importance, "SAMPLE_SECONDS", {1000: 1e-9})
    monkeypatch.setattr(shap, "BLOCK_SECONDS", 1e-9)
    shown = by_shap(content, n_estimators=2)
    model = trees_of(shown)
    with progress.one_thread(), progress.watching(lambda *report: reports.append(report)):
        size = len(shap_sample(shown.data, model).rows)
    assert 98 <= size <= 100
    steps = list(dict.fromkeys(reports))  # a long step repeats its report
    assert steps[-size:] == [(progress.Task.EXPLAINING, done / size) for done in range(size)]


def test_a_counted_row_weighs_as_its_cases():
    table = {"x": [0, 0, 1, 1, 2, 2], "y": [0, 1] * 3, "n": [200, 20, 10, 30, 3, 9]}
    counted = by_shap(csv_of(table), target="y", count="n", test_fraction=0.0)
    cases = csv_of({name: np.repeat(table[name], table["n"]) for name in "xy"})
    assert words(view(counted)) == words(view(by_shap(cases, target="y", test_fraction=0.0)))


def test_the_swarm_colours_numbers_names_levels_and_opens_a_row():
    shown = by_shap(csv_of(passengers(225)))
    charts = charts_in(view(shown))[0]
    swarm = charts.figures[1]
    points, age = points_of(swarm), swarm.to_plotly().layout.yaxis.ticktext.index("Age")
    low, high, blank = (
        np.array(points[name].x)[np.round(points[name].y) == age]
        for name in ("low", "high", "missing")
    )
    assert low.mean() > 0 > high.mean()
    assert len(blank) == np.isnan(shown.data.values[shown.data.train, 1]).sum()
    assert sum(len(each.x) for each in points.values()) == 4 * len(shown.data.train)
    assert (swarm.data[-2]["text"][0], swarm.data[-1]["text"][0]) == ("← male", "female →")
    assert charts.on_click(Click(0, 0, 7)) == {S.ROW: 7, S.TAB: "row"}


def test_a_rare_strong_feature_gains_more_than_it_moves():
    rng = np.random.default_rng(0)
    rare, common = rng.random(1000) < 0.04, rng.random(1000) < 0.5
    y = rare | (rng.random(1000) < 0.12 + 0.17 * common)
    said = words(view(by_shap(csv_of({"rare": rare, "common": common, "y": y}), n_estimators=3)))
    assert re.search(r"(?m)^common \| [\d.]+ \| 1 \| [\d.]+% \| 2$", said)
    assert re.search(r"(?m)^rare \| [\d.]+ \| 2 \| [\d.]+% \| 1$", said)
    assert "gain favours large effects on a few rows" in said


@pytest.mark.parametrize("name", AWKWARD_DATA)
@pytest.mark.parametrize("chosen", [{"min_child_weight": 0.0}, {"gamma": 1000.0}])
def test_awkward_data_is_drawn(name, chosen):
    blocks = view(by_shap(AWKWARD_DATA[name], **chosen))
    assert ("No tree has a split" in words(blocks)) == ("gamma" in chosen)
    assert bool(charts_in(blocks)) != ("gamma" in chosen)
    assert not any("NaN" in chart_json(charts) for charts in charts_in(blocks))


def test_users_text_stays_text_in_the_swarm():
    shown = by_shap(csv_of(awkward_names()), target="**결과**")
    drawn = chart_json(charts_in(view(shown))[0]).encode().decode("unicode_escape")
    assert "&lt;i&gt;p" in drawn
    assert not [tag for tag in ("<b>x", "<u>", "<i>p", "%{z}") if tag in drawn]


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_both_models_values_are_in_the_same_log_odds(classes):
    shown = study("compare", csv_of(passengers(classes=classes)), degree=2, n_estimators=5)
    data, models = shown.data, (linear_of(shown), trees_of(shown))
    swarms = both_swarms(data, *models, 1, 0)
    for model, swarm in zip(models, swarms, strict=True):
        logs = model.log_probabilities(data.values, swarm.rows)
        assert np.ptp(logs[:, 1] - logs[:, 0] - swarm.values.sum(axis=1)) < 1e-5
    np.testing.assert_allclose(swarms[0].values.mean(axis=0), 0, atol=1e-9)
    left, right = charts_in(view(shown, "shap"))[0].figures
    assert left.to_plotly().layout.xaxis.range == right.to_plotly().layout.xaxis.range
    assert left.to_plotly().layout.yaxis.ticktext == right.to_plotly().layout.yaxis.ticktext


@pytest.mark.parametrize("by", ["gain", "shap"])
def test_a_report_has_both_rankings(by):
    report = report_html(study("boosting", importance=by))
    assert "Rank by SHAP" in report
    assert "Total cover" in report


def test_without_xgboost_there_is_a_sentence_and_gain_still_stands(monkeypatch):
    monkeypatch.setitem(sys.modules, "xgboost", None)
    shown = study("boosting", n_estimators=7)
    with pytest.raises(DataError, match="SHAP values need XGBoost"):
        view(shown, "row")
    assert "Total cover" in report_html(shown)
