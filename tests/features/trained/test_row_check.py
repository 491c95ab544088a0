"""Rows that a model did not mean are read as it did, or refused; honest rows are left alone."""

import io
from functools import cache

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from scipy import sparse
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

import logitlab
from logitlab.cli.commands import predict
from logitlab.errors import DataError
from logitlab.features.trained.checking import verdict
from logitlab.features.trained.page import TRAINED_PAGE
from logitlab.kit.files import File
from logitlab.kit.setting_types import Settings
from logitlab.visit import uploading
from tests.features.trained.helpers import (
    NUMBERS,
    as_dummies,
    assert_equal_probabilities,
    classifier,
    customers,
    saved,
    table_of,
)
from tests.features.trained.studies import data_file, tab_of
from tests.helpers import words
from tests.visit.browsing import Tab

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
TRAINING, HELD_OUT = customers(), customers(300, seed=1)


def opened(model, frame, **settings):
    file, chosen = File("model.json", saved(model)), Settings({"data": "file", **settings})
    return TRAINED_PAGE.open(file, "rows.csv", table_of(frame), chosen)


def scores(study):
    return study.trained.probabilities(study.data.values)[:, 1]


def warned(study):
    return " ".join(map(str, study.trained.warnings))


def as_sparse(X):
    return xgb.DMatrix(sparse.csr_matrix(X.to_numpy(float)), feature_names=list(X))


def trained_sparse(X):
    matrix = as_sparse(X)
    matrix.set_label(TRAINING.churn)
    return xgb.train({"objective": "binary:logistic", "max_depth": 3, "nthread": 1}, matrix, 8)


@cache
def scaled_model():
    scaler = StandardScaler().set_output(transform="pandas")
    return classifier(scaler.fit_transform(TRAINING[NUMBERS]), TRAINING.churn)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("steps", "target", "said"),
    [
        ([StandardScaler()], None, "“tenure”, “monthly_fee” and “calls” with StandardScaler"),
        ([SimpleImputer(strategy="median"), MinMaxScaler()], "churn", "filled with the median"),
        ([RobustScaler()], "churn", "with RobustScaler"),
        ([SimpleImputer()], None, "“monthly_fee” filled with the mean"),
    ],
)
def test_training_rows_settle_how_they_were_prepared(steps, target, said):
    steps = make_pipeline(*steps).set_output(transform="pandas").fit(TRAINING[NUMBERS])
    model = classifier(steps.transform(TRAINING[NUMBERS]), TRAINING.churn, max_depth=5)
    lab = logitlab.explore(TRAINING, target, trained=model)
    assert said in repr(lab)
    theirs = model.predict_proba(steps.transform(HELD_OUT[NUMBERS]))[:, 1]
    assert_equal_probabilities(lab.predict(HELD_OUT)["P(1)"], theirs)


@pytest.mark.parametrize("count", [1, 300])
def test_other_rows_of_a_scaled_model_are_refused_unless_overruled(count):
    with pytest.raises(DataError, match=r"“tenure”.* not on the scale.*save_pipeline.*--as-given"):
        opened(scaled_model(), HELD_OUT[:count])
    theirs = scaled_model().predict_proba(HELD_OUT[NUMBERS][:count])[:, 1]
    assert_equal_probabilities(
        scores(opened(scaled_model(), HELD_OUT[:count], as_given=True)), theirs
    )


def test_a_column_in_another_unit_is_named_and_can_be_multiplied():
    in_days = HELD_OUT.assign(tenure=HELD_OUT.tenure * 30)
    with pytest.raises(DataError, match="“tenure” is not on the scale"):
        opened(classifier(TRAINING[NUMBERS], TRAINING.churn, max_depth=5), in_days)
    model = classifier(TRAINING[NUMBERS].assign(tenure=TRAINING.tenure * 730), TRAINING.churn)
    lab = logitlab.explore(trained=model)
    with pytest.raises(DataError, match=r"“tenure” is not on the scale.*another unit"):
        lab.predict(HELD_OUT)
    theirs = model.predict_proba(HELD_OUT[NUMBERS].assign(tenure=HELD_OUT.tenure * 730))[:, 1]
    assert_equal_probabilities(lab.predict(HELD_OUT, multiply={"tenure": 730})["P(1)"], theirs)


@pytest.mark.parametrize("rows", [TRAINING, HELD_OUT, HELD_OUT[:2]])
def test_a_sparse_matrix_of_dummies_is_recognised(rows):
    model, X = trained_sparse(as_dummies(TRAINING)), as_dummies(pd.concat([rows, TRAINING]))
    study = opened(model, rows)
    assert "as in a sparse matrix" in warned(study)
    assert_equal_probabilities(scores(study), model.predict(as_sparse(X[: len(rows)])))


def test_one_row_leaves_a_sparse_matrix_in_doubt_until_the_user_says():
    X = as_dummies(TRAINING, dtype=int).astype({"senior": int})
    model = trained_sparse(X)
    with pytest.raises(DataError, match=r"sparse matrix.*--missing 0"):
        logitlab.explore(trained=model).predict(X[:1])
    ours = logitlab.explore(trained=model, missing=0).predict(X[:1])["P(1)"]
    assert_equal_probabilities(ours, model.predict(as_sparse(X[:1])))


def test_missing_0_reaches_dummies_and_spares_the_outcome(tmp_path, capsys):
    model = trained_sparse(as_dummies(TRAINING))
    (tmp_path / "model.json").write_bytes(saved(model))
    HELD_OUT.to_csv(tmp_path / "rows.csv", index=False)
    files = [str(tmp_path / "rows.csv"), "--trained", str(tmp_path / "model.json")]
    assert predict([*files, "--target", "churn", "--as-given", "--missing", "0"]) == 0
    out, notes = capsys.readouterr()
    theirs = model.predict(as_sparse(as_dummies(HELD_OUT)))
    assert_equal_probabilities(pd.read_csv(io.StringIO(out))["P(1)"], theirs)
    assert "gives “churn” for 300 rows" in notes
    tab = (
        Tab("boosting").open_model(File("m.json", saved(model))).upload(data_file(HELD_OUT).content)
    )
    scene = tab.choose(target="churn").choose(missing=("0",), as_given=True).scene
    assert (scene.study.data.classes, scene.misfits) == (("0", "1"), [])
    assert_equal_probabilities(scores(scene.study), theirs)


@pytest.mark.slow
@pytest.mark.parametrize("rows", [TRAINING, HELD_OUT, HELD_OUT[HELD_OUT.monthly_fee.isna()][:1]])
def test_a_code_is_missing_only_if_it_was_in_training(rows):
    X, given = TRAINING[NUMBERS].fillna(-999), rows[NUMBERS].fillna(-999)
    for missing in (-999, np.nan):
        model = classifier(X, TRAINING.churn, missing=missing, n_estimators=20)
        study = opened(model, given)
        assert_equal_probabilities(scores(study), model.predict_proba(given)[:, 1])
        assert ("999 meant a missing value" in warned(study)) == (missing == -999)


@pytest.mark.slow
@pytest.mark.parametrize(
    "params", [{}, {"subsample": 0.5}, {"scale_pos_weight": 8}, {"tree_method": "exact"}]
)
def test_honest_rows_are_scored_and_only_drift_is_noted(params):
    X = as_dummies(HELD_OUT)
    model = classifier(as_dummies(TRAINING), TRAINING.churn, **params)
    for kept in (X.index >= 0, X.index < 5, X.calls == 0, X.tenure > 55):
        study = opened(model, HELD_OUT[kept])
        assert_equal_probabilities(scores(study), model.predict_proba(X[kept])[:, 1])
        assert kept.sum() not in (5, 300) or not warned(study)
    assert "differ from the model's training rows in “tenure”" in warned(study)


def with_plan_codes(frame, *, sort):
    """The numbers, and four plans of unequal size, as codes in sorted order or in another."""
    plan = frame.plan.replace({"student": "basic", "family": "two year"}).mask(frame.calls > 3, "x")
    order = sorted(set(plan)) if sort else ["x", "two year", "basic", "one_year"]
    return frame[NUMBERS].assign(plan=plan.map(order.index))


def test_category_codes_that_differ_from_training_are_refused():
    X, same = with_plan_codes(TRAINING, sort=True), with_plan_codes(HELD_OUT, sort=True)
    model = classifier(X, TRAINING.churn)
    assert not warned(opened(model, same))
    with pytest.raises(DataError, match=r"codes of “plan”.*factorize.*--as-given"):
        opened(model, with_plan_codes(HELD_OUT, sort=False))
    with pytest.raises(DataError, match="“plan” is recoded as 1 → 0, 2 → 1, 3 → 2, 4 → 3"):
        opened(model, same.assign(plan=same.plan + 1))
    with pytest.raises(DataError, match=r"numbers for “calls” and “plan”.*LabelEncoder"):
        opened(model, HELD_OUT.assign(calls=HELD_OUT.plan))


def test_two_codes_that_trade_places_may_be_drift_and_are_only_doubted():
    X = TRAINING[NUMBERS].assign(senior=TRAINING.senior * 1)
    flipped = HELD_OUT[NUMBERS].assign(senior=1 - HELD_OUT.senior)
    study = opened(classifier(X, TRAINING.churn), flipped)
    assert "If the numbers in “senior” stand for categories" in warned(study)


@pytest.mark.slow
def test_the_app_shows_the_model_alone_and_checks_a_new_file_too():
    tab = Tab("boosting").open_model(File("model.json", saved(scaled_model())))
    scene = tab.upload(data_file(HELD_OUT).content).scene
    assert "not on the scale" in str(scene.caution)
    assert not scene.study.data.has_rows
    assert tab.choose(as_given=True).scene.study.data.has_rows

    scaler = StandardScaler().set_output(transform="pandas").fit(TRAINING[NUMBERS])
    tab.upload(data_file(scaler.transform(HELD_OUT[NUMBERS])).content).choose(as_given=False)
    unscaled = scaler.transform(HELD_OUT[NUMBERS]).assign(tenure=HELD_OUT.tenure // 6)
    uploading.start_scoring(tab.visit, data_file(unscaled), TRAINED_PAGE)
    with pytest.raises(DataError, match="not on the scale"):
        tab_of(tab.choose().scene.study, "predictions")
    late = scaler.transform(HELD_OUT[NUMBERS][HELD_OUT.tenure > 50])
    uploading.start_scoring(tab.visit, data_file(late), TRAINED_PAGE)
    assert "training rows in “tenure”" in words(tab_of(tab.choose().scene.study, "predictions"))


def test_one_code_among_more_rows_than_are_sampled_is_found(monkeypatch):
    monkeypatch.setattr(verdict, "MOST_ROWS", 20)
    model = classifier(
        TRAINING[NUMBERS].fillna(-999), TRAINING.churn, missing=-999, n_estimators=20
    )
    given = HELD_OUT[NUMBERS].dropna()
    given.iloc[-1, 1] = -999
    assert_equal_probabilities(scores(opened(model, given)), model.predict_proba(given)[:, 1])
