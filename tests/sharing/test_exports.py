import csv
import io
import runpy
import sys

import numpy as np
import pytest

from core import to_xgboost_json
from sharing.downloads import content_of, model_downloads
from sharing.including import include, receive
from sharing.links import DataReference
from sharing.script import script_for
from sharing.spreadsheet import table_csv
from tests.helpers import awkward_names, csv_of, passengers, study, workbook
from views.pages import PAGES, models_of


def messy():
    columns = passengers(classes=("예", "아니오"))
    columns["Fare"] = [
        f" {100 * fare:,.2f}원 ".translate(str.maketrans(",.", ".,")) for fare in columns["Fare"]
    ]
    columns["Age"] = ["모름", *(age.replace(".", ",") for age in columns["Age"][1:])]
    columns["Port"] = ["s ", *(f"rare {i % 25}" for i in range(50)), *columns["Port"][51:]]
    columns["Survived"] = ["", "보류", *columns["Survived"][2:]]
    lines = csv_of(columns, "cp949", delimiter=";").split(b"\r\n")
    return b"\r\n".join(
        [b'"Report', b'for 2024";;', b"", *lines[:99], b"", lines[0], *lines[99:-1], b"Total;;;;;;"]
    )


def as_workbook(columns):
    rows = (
        [
            float(c) if isinstance(c, np.floating) else c if isinstance(c, int) else str(c)
            for c in row
        ]
        for row in zip(*columns.values(), strict=True)
    )
    return workbook(data=[["Title"], [], list(columns), *rows])


PLAIN, THREE = csv_of(passengers()), csv_of(passengers(classes="abc"))
UNSTANDARDISED = {"lam": 0.01, "standardise": False}
CASES = {
    "plain": ("compare", PLAIN, {}),
    "awkward names": ("compare", csv_of(awkward_names(), "utf-16"), {"degree": 2, "lam": 0.1}),
    "messy": ("compare", messy(), {"target": "Survived", "lam": 0.01}),
    "workbook": ("compare", as_workbook(passengers()), {"blanks": "drop", "positive": "No"}),
    "no header": (
        "logistic",
        PLAIN.partition(b"\n")[2],
        {"test_fraction": 0.0, "standardise": False},
    ),
    "against the rest": (
        "logistic",
        THREE,
        {"positive": "a", "lam": 0.02, "mix": 1.0, "noise_columns": 2},
    ),
    "cut": (
        "logistic",
        PLAIN,
        {"target": "Fare", "cut": 20.0, "axes_only": True, "blanks": "drop"},
    ),
    "Firth": ("logistic", b"x,z,y\n1,5,0\n2,3,0\n3.5,8,0\n4,1,1\n5,7,1\n6,2,1\n", {}),
    "multiclass": ("multiclass", THREE, {"balance": True, "seed": 5}),
    "path": ("regularization", PLAIN, {"l1_ratio": 0.5}),
    "early stopping": ("boosting", THREE, {"early_stopping_rounds": 3, "balance": True}),
    "trees run out before the patience": ("boosting", PLAIN, {"early_stopping_rounds": 50}),
    "histogram": ("boosting", csv_of(passengers(900)), {"tree_method": "hist", "max_depth": 5}),
    "unstandardised lasso": ("logistic", PLAIN, UNSTANDARDISED | {"mix": 1.0, "degree": 2}),
    "elastic net": ("multiclass", THREE, UNSTANDARDISED | {"mix": 0.5, "balance": True}),
    "softmax lasso on two classes": ("multiclass", PLAIN, {"lam": 0.01, "mix": 0.5}),
}


def run_script(text, content, folder, monkeypatch):
    (folder / "data.csv").write_bytes(content)
    (folder / "model.py").write_text(text, encoding="utf-8")
    monkeypatch.chdir(folder)
    monkeypatch.setattr(sys, "argv", ["model.py"])
    return runpy.run_path("model.py")


@pytest.mark.filterwarnings("ignore::UserWarning", "error::FutureWarning")
@pytest.mark.parametrize("case", CASES)
def test_the_script_reproduces_the_predictions(case, tmp_path, monkeypatch, capsys):
    page, content, chosen = CASES[case]
    shown = study(page, content, **chosen)
    for fitted in models_of(shown):
        found = run_script(script_for(shown, fitted), content, tmp_path, monkeypatch)
        np.testing.assert_allclose(
            found["probabilities"], fitted.model.probabilities(shown.data.values), atol=1e-5
        )
        assert not str(fitted.script_caveat)
        assert "not the app's" not in capsys.readouterr().out


def test_the_script_says_when_its_result_is_not_the_apps(tmp_path, monkeypatch, capsys):
    shown = study("compare", PLAIN)
    for fitted in models_of(shown):
        run_script(script_for(shown, fitted), csv_of(passengers(seed=1)), tmp_path, monkeypatch)
        assert "These are not the app's probabilities" in capsys.readouterr().out


def test_the_script_for_data_from_a_link(tmp_path, monkeypatch):
    original = study("logistic", csv_of(awkward_names()))
    table, _ = receive(include(original, DataReference())[0].reference)
    shown = PAGES[original.page].study("data.csv", table, original.settings)
    (fitted,) = models_of(shown)
    found = run_script(script_for(shown, fitted), table_csv(table), tmp_path, monkeypatch)
    np.testing.assert_allclose(
        found["probabilities"], fitted.model.probabilities(shown.data.values), atol=1e-5
    )


def test_sampled_trees_are_reproduced_by_loading_the_json_as_the_script_says(
    tmp_path, monkeypatch, capsys
):
    content = csv_of(awkward_names())
    shown = study("boosting", content, subsample=0.5, tree_method="hist", early_stopping_rounds=3)
    (fitted,) = models_of(shown)
    (tmp_path / "model.json").write_text(
        to_xgboost_json(fitted.model.ensemble, fitted.model.schema.names), encoding="utf-8"
    )
    text = script_for(shown, fitted)
    run_script(text, content, tmp_path, monkeypatch)
    assert "set MODEL_FILE" in str(fitted.script_caveat)
    assert str(fitted.script_caveat) in capsys.readouterr().out
    text = text.replace("MODEL_FILE = None", 'MODEL_FILE = "model.json"')
    found = run_script(text, content, tmp_path, monkeypatch)
    np.testing.assert_allclose(
        found["probabilities"], fitted.model.probabilities(shown.data.values), atol=1e-6
    )


@pytest.mark.parametrize("export", ["coefficients.csv", "predictions.csv"])
def test_excel_gets_hangul_and_no_formulas(export):
    shown = study("multiclass", csv_of(awkward_names()))
    for fitted in models_of(shown):
        (download,) = (d for d in model_downloads(shown, fitted) if d.file_name == export)
        content = content_of(download)
        assert content.startswith(b"\xef\xbb\xbf")
        cells = [
            cell for row in csv.reader(io.StringIO(content.decode("utf-8-sig"))) for cell in row
        ]
        assert "'=<u>합격</u>" in cells
        assert all(float(cell) < 0 for cell in cells if cell.startswith(("=", "+", "-", "@")))
