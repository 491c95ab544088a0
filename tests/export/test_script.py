"""The exported script, run with the real libraries, gives the app's model and scores."""

import csv
import io
import runpy
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
import xgboost

from logitlab.errors import DataError
from logitlab.export.script import script_zip
from logitlab.features.linear.page_model_view import coefficient_records
from logitlab.kit import model
from logitlab.kit.model import fold_models, predictions
from logitlab.kit.page import models_of
from logitlab.preparing import dataset
from logitlab.text.message import say
from tests.helpers import awkward_names, csv_of, passengers, study
from tests.preparing.counts.tables import BY_TRIALS, SEPARATED, seeds, survey

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning", "error::FutureWarning")


def complete(rows=300, classes=("No", "Yes"), **more):
    """Without blanks, so that a fold prepares the same columns as all the rows do."""
    people = passengers(rows, classes)
    age = np.random.default_rng(2).uniform(1, 80, rows).round(1)
    kept = {name: people[name] for name in ("Sex", "Fare")}
    return csv_of(kept | {"Age": age, **more, "Survived": people["Survived"]})


RNG = np.random.default_rng(3)
PLAIN, THREE, BLANKS = complete(), complete(classes="abc"), csv_of(passengers())
SAMPLED = complete(
    who=RNG.integers(70, size=300), day=RNG.permutation(300), w=RNG.gamma(2, size=300)
)
BY_FREQ = {"target": "answer", "count": "Freq", "blanks": "drop"}
UNSTANDARDISED = {"lam": 0.01, "standardise": False}
NEARLY_SEPARATED = csv_of({"x": np.arange(40) / 2, "y": [0] * 20 + [1] * 15 + [0] + [1] * 4})
CASES = {
    "plain": ("compare", PLAIN, {"threshold": 0.3, "positive": "No"}),
    "test share": ("compare", BLANKS, {"test_fraction": 0.25, "splines": ("Age",)}),
    "awkward names": ("compare", csv_of(awkward_names()), {"lam": 0.1}),
    "the table's own names": ("compare", PLAIN, {"rename": ("Age=class", "Fare=train")}),
    "against the rest": ("logistic", THREE, {"positive": "a", "noise_columns": 2}),
    "rows left out": ("compare", PLAIN, {"without_rows": ("2", "5")}),
    "too few rows": ("logistic", b"x,z,y\n1,5,0\n2,3,0\n3.5,8,0\n4,1,1\n5,7,1\n6,2,1\n", {}),
    "Firth in one fold": ("logistic", NEARLY_SEPARATED, {}),
    "light ridge": ("multiclass", csv_of({"x": np.arange(45) / 2, "y": sorted("abc" * 15)}), {}),
    "light ridge in one fold": ("logistic", NEARLY_SEPARATED, {"balance": True}),
    "multiclass": ("multiclass", THREE, {"balance": True, "seed": 5}),
    "two-class softmax": ("multiclass", PLAIN, {"lam": 0.01, "mix": 0.5}),
    "path": ("regularization", PLAIN, {"l1_ratio": 0.5}),
    "lasso above λmax": ("logistic", PLAIN, {"lam": 1.0, "mix": 1.0}),
    "unstandardised lasso": ("logistic", PLAIN, UNSTANDARDISED | {"mix": 1.0, "degree": 2}),
    "elastic net": ("multiclass", THREE, UNSTANDARDISED | {"mix": 0.5, "balance": True}),
    "early stopping": ("boosting", THREE, {"early_stopping_rounds": 3, "balance": True}),
    "trees run out first": ("boosting", BLANKS, {"early_stopping_rounds": 50}),
    "folds too small to watch": ("boosting", complete(32), {"early_stopping_rounds": 2}),
    "small residuals": ("boosting", NEARLY_SEPARATED, {"residual_threshold": 0.3}),
    "histogram": ("boosting", csv_of(passengers(900)), {"tree_method": "hist", "max_depth": 5}),
    "small histogram": ("boosting", BLANKS, {"tree_method": "hist", "early_stopping_rounds": 3}),
    "counts": ("compare", csv_of(survey()), BY_FREQ | {"lam": 0.01}),
    "counted lasso": (
        "multiclass",
        csv_of(survey("abc", 1000)),
        BY_FREQ | {"lam": 0.01, "mix": 0.5},
    ),
    "counted Firth": ("logistic", csv_of(SEPARATED), {"target": "y", "count": "Freq"}),
    "trials": ("compare", csv_of(seeds(100)), BY_TRIALS | {"early_stopping_rounds": 2}),
    "weights": ("compare", SAMPLED, {"weights": "w", "balance": True, "lam": 0.02}),
    "groups": ("compare", SAMPLED, {"group": "who", "early_stopping_rounds": 2}),
    "time": ("compare", SAMPLED, {"time": "day"}),
    "groups in time": ("compare", SAMPLED, {"group": "who", "time": "day"}),
}


def unpacked(shown, fitted, folder):
    zipfile.ZipFile(io.BytesIO(script_zip(shown, fitted))).extractall(folder)
    return folder / "model.py"


def run_script(shown, fitted, folder):
    return runpy.run_path(str(unpacked(shown, fitted, folder)))


def assert_same_model(found, shown, fitted):
    ours = fitted.model.probabilities(shown.data.values)
    np.testing.assert_allclose(found["probabilities"], ours, atol=1e-5)


def assert_same_scores(found, shown, fitted):
    data = shown.data
    rows = data.rows_of(data.held_out)
    np.testing.assert_array_equal(found["actual"], rows.y)
    np.testing.assert_allclose(found["w"], 1 if rows.weights is None else rows.weights)
    np.testing.assert_allclose(
        found["p"], predictions(data, fitted.model, data.held_out), atol=1e-5
    )
    np.testing.assert_allclose(*found["scores"].to_numpy(), atol=1e-4)


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_the_script_gives_the_apps_model_and_scores(case, tmp_path, capsys):
    page, content, chosen = CASES[case]
    shown = study(page, content, **chosen)
    for fitted in models_of(shown):
        found = run_script(shown, fitted, tmp_path)
        assert_same_model(found, shown, fitted)
        assert_same_scores(found, shown, fitted)
        assert not str(fitted.script_caveat)
        assert capsys.readouterr().out.splitlines()[-1].startswith("in the app")
    if "in one fold" in case:
        remedies = {each.remedy for each in fold_models(shown.data, fitted.model)}
        assert (fitted.model.remedy, len(remedies)) == (None, 2)


def test_large_data_has_one_fold(tmp_path, monkeypatch):
    monkeypatch.setattr(dataset, "ONE_FOLD_ROWS", 200)
    shown = study("compare", complete(251))
    for fitted in models_of(shown):
        found = run_script(shown, fitted, tmp_path)
        assert list(found["scored_by"]) == ["fold 1 test"]
        assert_same_scores(found, shown, fitted)


@pytest.mark.slow
@pytest.mark.parametrize(("page", "content"), [("logistic", BLANKS), ("multiclass", THREE)])
def test_it_prints_the_coefficients_of_the_apps_table(page, content, tmp_path):
    shown = study(page, content)
    for fitted in models_of(shown):
        printed = run_script(shown, fitted, tmp_path)["coefficients"]
        for label, _, term, estimate, *_ in coefficient_records(shown, fitted.model).rows:
            assert printed.loc[term, label] == pytest.approx(estimate, abs=1e-6)


@pytest.mark.parametrize(("standardise", "solver"), [(True, "'saga'"), (False, "L-BFGS-B")])
def test_lasso_is_scikit_learns_where_that_converges(standardise, solver, tmp_path):
    shown = study("logistic", PLAIN, lam=0.01, mix=1.0, standardise=standardise)
    assert solver in unpacked(shown, models_of(shown)[0], tmp_path).read_text("utf-8")


@pytest.mark.slow
def test_it_runs_alone_and_says_why_relearnt_fills_move_the_scores(tmp_path):
    shown = study("logistic", BLANKS)
    command = [sys.executable, "-I", unpacked(shown, models_of(shown)[0], tmp_path / "a b")]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "repeats the preprocessing inside each fold" in ran.stdout
    assert "not the app's results" not in ran.stdout
    assert not ran.stderr


def test_it_says_when_its_result_is_not_the_apps(tmp_path, capsys):
    shown = study("compare", PLAIN)
    for fitted in models_of(shown):
        script, table = unpacked(shown, fitted, tmp_path), tmp_path / "prepared.csv"
        pd.read_csv(table).iloc[20:].to_csv(table, index=False)
        runpy.run_path(str(script))
        assert "These are not the app's results" in capsys.readouterr().out


def test_sampled_trees_differ_and_the_json_takes_the_table_as_it_says(tmp_path, capsys):
    shown = study("boosting", csv_of(awkward_names()), subsample=0.5, tree_method="hist")
    (fitted,) = models_of(shown)
    found = run_script(shown, fitted, tmp_path)
    assert "XGBoost model (JSON)" in str(fitted.script_caveat)
    assert str(fitted.script_caveat) in capsys.readouterr().out
    theirs = xgboost.XGBClassifier()
    theirs.load_model(bytearray(fitted.downloads(shown)[0].build().encode()))
    ours = fitted.model.probabilities(shown.data.values)
    np.testing.assert_allclose(theirs.predict_proba(found["X"]), ours, atol=1e-6)


def test_names_stay_text(tmp_path):
    classes = ('"""\\{0}', "=1'); raise SystemExit #")
    shown = study("logistic", csv_of(awkward_names() | {"**결과**": classes * 60}))
    found = run_script(shown, models_of(shown)[0], tmp_path)
    assert sorted(found["CLASSES"]) == sorted(classes)
    header, *rows = csv.reader((tmp_path / "prepared.csv").read_text("utf-8-sig").splitlines())
    assert {"나이 :smile:", "'=1+1 'q\" \\n"} < set(header)
    assert np.isfinite(np.array(rows, dtype=float)).all()


def test_the_model_is_exported_where_the_host_refuses_the_folds(tmp_path, monkeypatch, capsys):
    def refuse(*_):
        raise DataError(say("Export"))

    shown = study("logistic", complete(123))
    (fitted,) = models_of(shown)
    monkeypatch.setattr(model.jobs, "check_duration", refuse)
    assert_same_model(run_script(shown, fitted, tmp_path), shown, fitted)
    assert "Scores on the training rows, which flatter" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("chosen", [{}, {"lam": 0.01}], ids=["Firth", "ridge"])
def test_a_level_that_one_fold_lacks_does_not_stop_it(chosen, tmp_path):
    shown = study("logistic", complete(Port=["rare"] + ["C", "S", "Q"] * 99 + ["C"] * 2), **chosen)
    (fitted,) = models_of(shown)
    found = run_script(shown, fitted, tmp_path)
    assert (fitted.model.remedy == "firth") == (not chosen)
    assert_same_model(found, shown, fitted)
    np.testing.assert_allclose(*found["scores"].to_numpy(), atol=0.02)
