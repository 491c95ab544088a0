"""Effects and one row's shares, against hand computation, statsmodels and XGBoost."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import xgboost
from scipy.special import logit

from core.boosting.xgboost_json import to_xgboost_json
from logitlab.catalog import PAGES
from logitlab.features.boosting.training import run_of, trees_of
from logitlab.features.effects.partial_dependence import effect
from logitlab.features.linear.marginal_effects import band_errors, marginal_effects
from logitlab.features.linear.model import linear_of
from logitlab.features.one_row.waterfall import shap_waterfall
from logitlab.kit import settings as S
from logitlab.kit.blocks import Click, Folded, charts_in
from logitlab.kit.model import fold_models
from logitlab.limits.cache import is_cached
from tests.features.effects.test_drivers import telling_blanks
from tests.features.linear.test_marginal import fitted, made_up
from tests.helpers import csv_of, models, passengers, study, view, words
from tests.treeshap import tree_shap


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("feature", [0, 2])
def test_a_curve_is_the_mean_prediction_with_the_column_set(classes, feature):
    shown = study("compare", made_up(classes), target="y", degree=2, n_estimators=8)
    data, linear, trees = shown.data, linear_of(shown), trees_of(shown)
    for model in (linear, trees):
        found = effect(data, model, None, 1, feature, 1)
        values = data.values[data.train]
        values = values[values[:, 1] <= found.groups.highs[0]]
        for point, p in zip(found.points, found.curves[0].p, strict=True):
            values[:, feature] = point
            assert p == pytest.approx(model.probabilities(values)[:, 1].mean())


def test_one_column_has_the_band_of_statsmodels_and_the_observed_rates():
    data, model, X = fitted("logistic", 2, features=("a",))
    found = effect(data, model, band_errors, 1, 0, None)
    theirs = sm.GLM(data.y, X, sm.families.Binomial()).fit()
    interval = theirs.get_prediction(sm.add_constant(found.points)).conf_int()
    assert np.column_stack(found.overall.band) == pytest.approx(interval, rel=1e-5)
    tenths = data.y[np.argsort(data.values[:, 0])].reshape(10, 30)
    assert found.overall.rates == pytest.approx(tenths.mean(axis=1))
    assert found.overall.cases.tolist() == [30] * 10


def test_a_click_on_the_ranking_picks_its_column():
    y = [1, 0, 0, 0] * 20 + [1, 1, 1, 0] * 20
    content = csv_of({"idle": list("ppppqqqq") * 20, "c": ["u"] * 80 + ["v"] * 80, "y": y})
    shown = study("logistic", content, target="y")
    blocks = view(shown, "effects")
    assert "50.0 percentage points higher" in str(blocks[0].text)
    charts = charts_in(blocks)[0]
    second = charts.figures[1].to_plotly().to_dict()["data"][0]["customdata"][1]
    assert charts.on_click(Click(0, 1, second)) == {S.EFFECT: "idle"}
    idle = study("logistic", content, target="y", effect="idle")
    assert "does not clearly improve held-out predictions" in str(view(idle, "effects")[0].text)
    assert "chance" not in str(blocks[0].text)


def test_averages_and_rates_are_weighted_and_rows_are_counted():
    frame = pd.DataFrame(passengers(400))[["Sex", "Fare", "Survived"]]
    frame["w"] = np.where(frame.Fare > 20, 9.5, 0.5)
    shown = study("logistic", csv_of(frame.to_dict("list")), target="Survived", weights="w")
    data, model = shown.data, linear_of(shown)
    found = effect(data, model, band_errors, 1, 0, None)
    for place, (_, rows) in enumerate(frame.groupby("Sex")):
        values = data.values.copy()
        values[:, 0] = found.points[place]
        mean = np.average(model.probabilities(values)[:, 1], weights=frame.w)
        rate = np.average(rows.Survived == "Yes", weights=rows.w)
        assert (found.overall.p[place], found.overall.rates[place]) == pytest.approx((mean, rate))
        assert found.overall.cases[place] == len(rows)


def test_an_effect_through_blanks_leads_the_tab():
    shown = study("boosting", csv_of(telling_blanks(np.random.default_rng(0))), max_depth=2)
    values = shown.data.values.copy()
    values[:, shown.data.feature_names.index("a")] = np.nan
    blank = trees_of(shown).probabilities(values)[:, 1].mean()
    lead = str(view(shown, "effects")[0].text)
    assert lead.startswith("With “a” missing")
    assert f"on average {blank:.1%}" in lead


def test_the_marginal_effect_is_folded_away():
    blocks = view(study("logistic", csv_of(passengers()), effect="Fare"), "effects")
    unfolded = words([block for block in blocks if not isinstance(block, Folded)])
    assert unfolded.lower().count("percentage points") == 1
    assert "per unit" in words(blocks)


@pytest.mark.parametrize(("page", "moved"), [("logistic", "lam"), ("boosting", "reg_lambda")])
def test_while_a_slider_moves_the_curve_follows_and_the_ranking_waits(page, moved):
    content = csv_of(passengers(seed=5))
    before, after = study(page, content), study(page, content, **{moved: 7.0})
    settled, moving = (
        charts_in(view(each, "effects"))[0].figures
        for each in (before, replace(after, before_drag=before))
    )
    assert not is_cached(fold_models, after.data, *models(after))
    assert list(moving[0].data[0]["y"]) != list(settled[0].data[0]["y"])
    assert list(moving[1].data[1]["x"]) == list(settled[1].data[1]["x"])
    assert "release the slider" in moving[1].to_plotly().layout.title.text
    assert "release the slider" not in settled[1].to_plotly().layout.title.text


@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_shap_values_are_those_of_xgboost(classes):
    shown = study("boosting", csv_of(passengers(classes=classes)), n_estimators=5, max_depth=5)
    model = trees_of(shown)
    X = model.schema.transform(shown.data.values[:15])
    booster = xgboost.Booster(model_file=bytearray(to_xgboost_json(run_of(shown).fit), "utf-8"))
    theirs = booster.predict(xgboost.DMatrix(X), pred_contribs=True, validate_features=False)
    for row, expected in zip(X, theirs.reshape(len(X), -1, X.shape[1] + 1), strict=True):
        start, credits = tree_shap(model.ensemble, row, len(expected) - 1)
        assert [*credits, start] == pytest.approx(expected[-1], abs=1e-5)


def test_a_linear_row_starts_from_the_average_and_shares_a_product():
    data, model, X = fitted("logistic", 2, features=("a", "b"), degree=2)
    found = shap_waterfall(data, model, data.values[0], 1, 0)
    assert found.start == pytest.approx(logit(model.probabilities(data.values)[:, 1]).mean())
    of_a = [(0 in term.features) / len(term.features) for term in model.schema.terms]
    step = next(amount for name, amount in found.steps if str(name).startswith("a"))
    assert step == pytest.approx((model.theta[0] * (X[0] - X.mean(axis=0)))[1:] @ of_a)
    assert found.total == pytest.approx(model.theta[0] @ X[0])


def test_a_levels_sentence_is_its_marginal_effect_on_thousands_of_rows():
    shown = study("logistic", csv_of(passengers(4000)), effect="Sex")
    (male,) = marginal_effects(shown.data, linear_of(shown), 1, 0)
    assert f" {-100 * male.estimate:.1f} percentage" in str(view(shown, "effects")[0].text)
    found = effect(shown.data, linear_of(shown), band_errors, 1, 0, None)
    assert np.diff(found.overall.p) == pytest.approx([male.estimate], abs=1e-12)


def test_a_levels_count_stands_on_the_side_away_from_the_models_mark():
    people = passengers(600)
    shown = study("logistic", csv_of(people), effect="Sex", lam=500.0)  # pulls both to the mean
    model, observed = next(iter(charts_in(view(shown, "effects")))).figures[0].to_plotly().data
    lower, higher = np.argsort(observed.y)
    assert observed.y[lower] < model.y[lower] < model.y[higher] < observed.y[higher]
    assert observed.textposition[lower] == "bottom center"
    assert observed.textposition[higher] == "top center"
    assert (observed.x > model.x).all()


def test_collinear_columns_are_warned_of_where_they_are_ranked():
    people = passengers()
    people["Tax"] = (people["Fare"] / 10 + np.random.default_rng(0).normal(0, 0.1, 300)).round(2)
    shown = study("logistic", csv_of(people), target="Survived")
    assert "separate effects are unreliable" in str(view(shown, "effects")[2].text)
    *_, button = PAGES["logistic"].tabs["effects"].controls(shown)[-1].content()
    mended = study("logistic", csv_of(people), features=button.changes[S.FEATURES])
    assert "separate effects are unreliable" not in str(view(mended, "effects")[2].text)
