"""`--trained` and `trained=`, against the XGBoost that trained the model."""

import io
import json
import pickle
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from sklearn.metrics import log_loss

import logitlab
from logitlab.cli.commands import predict, report
from logitlab.errors import DataError
from logitlab.sharing.links import parameters_of
from tests.features.trained.helpers import (
    NUMBERS,
    as_categories,
    as_dummies,
    assert_equal_probabilities,
    classifier,
    customers,
    saved,
)
from tests.features.trained.studies import rows, xgboost_model

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
ENCODED = {
    "dummies": as_dummies,
    "categories": as_categories,
    "three classes": as_categories,
    "nameless": lambda frame: frame[NUMBERS].to_numpy(),
}


@pytest.fixture
def run(tmp_path, capsys):
    def run(command, frame, model, arguments="", encoding="utf-8"):
        model = xgboost_model(model) if isinstance(model, str) else model
        (tmp_path / "rows.csv").write_text(frame.to_csv(index=False), encoding=encoding)
        (tmp_path / "model").write_bytes(model if isinstance(model, bytes) else saved(model, "ubj"))
        files = [str(tmp_path / "rows.csv"), "--trained", str(tmp_path / "model")]
        return command([*files, *arguments.split()]), *capsys.readouterr()

    return run


def table(text):
    return pd.read_csv(io.StringIO(text.lstrip("\ufeff")))


@pytest.mark.slow
@pytest.mark.parametrize("count", [1, 60])
@pytest.mark.parametrize("kind", ENCODED)
def test_predict_gives_xgboosts_probabilities_and_shap_values(run, kind, count):
    whole, model = customers(seed=1), xgboost_model(kind)
    new = (whole[NUMBERS] if kind == "nameless" else whole)[:count]
    X = ENCODED[kind](whole)[:count]
    code, out, said = run(predict, new, kind, "--contributions")
    found, theirs = table(out), model.predict_proba(X)
    classes = [f"P({k})" for k in range(theirs.shape[1])]
    shares = [f"shap({name})" for name in new if name not in ("churn", "tier")]
    assert code == 0
    assert list(found) == [*new, "predicted", *classes, *shares, "shap(base)"]
    assert_equal_probabilities(found[classes], theirs)
    assert (found.predicted == model.predict(X)).all()
    logits = model.predict(X, output_margin=True).reshape(count, -1).max(axis=1)
    np.testing.assert_allclose(found.filter(like="shap").sum(axis=1), logits, atol=1e-5)
    assert ("matched by position" in said) == (kind == "nameless")


def test_a_target_or_a_list_names_the_classes(run):
    new, model = rows(seed=1), xgboost_model("dummies")
    theirs = model.predict_proba(as_dummies(new))[:, 1]
    _, out, said = run(predict, new, "dummies", "--target churn")
    assert_equal_probabilities(table(out)["P(Yes)"], theirs)
    assert f"log loss {log_loss(new.churn, theirs):.3f}" in said
    out = run(predict, new, "dummies", "--classes stays leaves --threshold 0.2")[1]
    assert (table(out).predicted == np.where(theirs >= 0.2, "leaves", "stays")).all()


def test_a_korean_row_or_two_in_excels_encoding(run):
    frame = customers().replace({"plan": {"basic": "기본", "student": "학생"}})
    model, X = classifier(as_dummies(frame), frame.churn), as_dummies(frame)
    for level in ("기본", "학생"):
        place = frame.index[frame.plan == level][:1]
        out = run(predict, frame.loc[place], model, encoding="cp949")[1]
        assert table(out).plan[0] == level
        assert_equal_probabilities(table(out)["P(1)"], model.predict_proba(X.loc[place])[:, 1])


def test_rows_that_all_get_the_same_class(run):
    frame, model = customers(), xgboost_model("dummies")
    new = frame[model.predict(as_dummies(frame)) == 0]
    assert set(table(run(predict, new, "dummies")[1]).predicted) == {0}


def test_notes_give_no_reasons_of_ours_for_what_the_model_decided(run):
    frame = rows().assign(id=[f"C{row}" for row in range(400)])
    frame["plan"] = frame.plan.replace({"basic": "Family"})
    model = classifier(as_categories(frame.drop(columns="id")), frame.churn == "Yes")
    summary = json.loads(run(report, frame, model, "--target churn --format json")[1])
    assert not summary["columns"]["id"]["used"]
    assert [note for note in summary["notes"] if "“id”" in note or "amily" in note] == []


def test_renames_and_missing_codes_apply(run):
    new = customers(seed=1)
    coded = new.fillna({"monthly_fee": -9}).rename(columns={"tenure": "months"})
    out = run(predict, coded, "dummies", "--missing -9 --rename months=tenure")[1]
    theirs = xgboost_model("dummies").predict_proba(as_dummies(new))[:, 1]
    assert_equal_probabilities(table(out)["P(1)"], theirs)
    assert "months" in table(out)


@pytest.mark.parametrize(
    ("command", "arguments", "words"),
    [
        (predict, "--max-depth 3", "--max-depth cannot be used with --trained"),
        (report, "--test-fraction 0.5", "--test-fraction cannot be used with --trained"),
        (report, "--model logistic", "--model logistic cannot be used with --trained"),
        (predict, "--train rows.csv", "--train: not allowed with argument --trained"),
        (report, "--features tenure", "--features is not needed"),
        (report, "--positive Yes", "--positive needs an outcome; name one with --target"),
        (report, "--worth-tp 3", "--worth-tp needs an outcome"),
        (report, "--tab evaluation", "“evaluation” needs an outcome"),
        (report, "--target tier", "The model has 2 classes, but “tier” has 3"),
        (report, "--target chrun", "churn"),
        (predict, "--classes a b c", "--classes must give 2 different names"),
    ],
)
def test_what_makes_no_sense_is_refused_by_name(run, command, arguments, words):
    code, out, said = run(command, rows(), "dummies", arguments)
    assert (code, out, len(said.splitlines())) == (2, "", 1)
    assert words in said


def test_a_pickle_is_refused_and_its_settings_need_a_model(run, tmp_path, capsys):
    code, _, said = run(predict, rows(), pickle.dumps(xgboost_model("dummies")))
    assert code == 2
    assert 'save_model("model.json")' in said
    assert report([str(tmp_path / "rows.csv"), "--target", "churn", "--all-rounds"]) == 2
    assert "give one with --trained" in capsys.readouterr().err


def test_the_json_keeps_what_was_recomputed_apart(run):
    def summary(frame, arguments):
        return json.loads(run(report, frame, "dummies", f"--format json {arguments}")[1])

    model, frame = xgboost_model("dummies"), rows()
    own, other = summary(frame, "--target churn"), summary(rows(seed=1), "--target churn")
    loss = log_loss(frame.churn, model.predict_proba(as_dummies(frame)))
    assert own["scores"]["Opened model"]["all"]["log_loss"] == pytest.approx(loss, abs=1e-6)
    assert own["trained"]["replay"]["recovered"] == {
        "learning_rate": 0.2,
        "reg_lambda": 3.5,
        "reg_alpha": 0,
    }
    assert other["trained"]["replay"]["training_rows"] is False
    assert other["trained"]["replay"]["recovered"] is None
    theirs = pd.Series(model.get_booster().get_score(importance_type="total_gain"))
    theirs = theirs.groupby(own["trained"]["columns"]).sum()
    ours = {each["column"]: each["gain"] for each in own["trained"]["importance"] if each["count"]}
    assert ours == pytest.approx(theirs.to_dict(), rel=1e-5)
    bare = summary(frame, "")
    assert (bare["target"], bare["scores"], bare["trained"]["replay"]) == (None, {}, None)
    assert bare.keys() == own.keys()


@pytest.mark.slow
@pytest.mark.parametrize("arguments", ["", "--target churn --tab rounds"])
def test_the_report_draws_the_models_own_trees(run, arguments):
    code, out, _ = run(report, rows(), "categories", arguments)
    assert code == 0
    assert "The trees" in out
    assert ("were recovered" in out) == bool(arguments)


@pytest.mark.slow
def test_explore_takes_a_classifier_a_booster_or_a_path_with_or_without_data(tmp_path):
    model, new = xgboost_model("categories"), rows(seed=1).set_axis(range(1000, 1400))
    model.save_model(tmp_path / "model.json")
    theirs = model.predict_proba(as_categories(new))[:, 1]
    for trained in (model, model.get_booster(), tmp_path / "model.json"):
        found = logitlab.explore(rows(), target="churn", trained=trained).predict(new)
        assert_equal_probabilities(found["P(Yes)"], theirs)
        assert found.index.equals(new.index)
    for lab in (logitlab.explore(trained=model), logitlab.explore(rows(), trained=model)):
        found = lab.predict(as_categories(new))
        assert_equal_probabilities(found["P(1)"], theirs)
        assert found.predicted.tolist() == model.predict(as_categories(new)).tolist()
        assert lab.view("tree", round=2).figures
        assert "The trees" in lab.report(tmp_path / "report.html").read_text()
        with pytest.raises(DataError, match="“evaluation” needs"):
            lab.view("evaluation")
        with pytest.raises(DataError, match="round cannot be “7”"):
            lab.view("tree", round=7)


def test_each_object_predicts_as_it_does_itself():
    frame, other = customers().fillna({"monthly_fee": -1}), customers(seed=1)
    X, watching = frame[NUMBERS], {"eval_set": [(other[NUMBERS], other.churn)], "verbose": False}
    model = classifier(
        X, frame.churn, watching, n_estimators=60, early_stopping_rounds=3, missing=-1
    )
    booster = model.get_booster()
    before = saved(booster)
    ours = logitlab.explore(trained=model).predict(X)["P(1)"]
    assert_equal_probabilities(ours, model.predict_proba(X)[:, 1])
    ours = logitlab.explore(trained=booster).predict(X)["P(1)"]
    assert_equal_probabilities(ours, booster.predict(xgb.DMatrix(X, missing=-1)))
    assert saved(booster) == before


def test_a_frames_numbers_reach_the_trees_to_the_last_bit():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.normal(size=(300, 3)) * [1e-9, 1, 1e12]).astype({1: "float32"})
    X[3] = 20240101 + rng.integers(0, 28, 300)
    model = classifier(X, (X / X.std() - X.mean() / X.std()).sum(axis=1) > 0, max_depth=6)
    ours = logitlab.explore(trained=model).predict(X)["P(1)"]
    assert_equal_probabilities(ours, model.predict_proba(X)[:, 1])


def test_what_explore_cannot_open():
    with pytest.raises(TypeError, match="not dict"):
        logitlab.explore(trained={})
    with pytest.raises(DataError, match="has not been trained"):
        logitlab.explore(trained=xgb.XGBClassifier())
    with pytest.raises(DataError, match="max_depth cannot be used with trained"):
        logitlab.explore(rows(), trained=xgboost_model("dummies"), max_depth=2)
    with pytest.raises(DataError, match="target needs data"):
        logitlab.explore(target="churn", trained=xgboost_model("dummies"))


def test_open_hands_over_the_data_and_the_model(monkeypatch):
    handed = []
    monkeypatch.setattr("logitlab.api.lab.address_with", lambda files: handed.extend(files) or "")
    monkeypatch.setattr("webbrowser.open", lambda address: None)
    address = logitlab.explore(rows(), "churn", trained=xgboost_model("dummies")).open()
    link = parameters_of(urlsplit(address).query)
    assert [*link["file"], *link["trained"]] == [each.fingerprint for each in handed]
    alone = logitlab.explore(trained=xgboost_model("dummies")).open()
    assert parameters_of(urlsplit(alone).query)["data"] != ["file"]
