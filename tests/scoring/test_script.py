"""The exported script gives a new file the app's numbers."""

import gzip
import io
import runpy
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from analysis.files import File
from analysis.scoring.reading import table_to_score
from sharing.scored import scored_csv
from sharing.script import script_for
from tests.data.saving import parquet, zipped
from tests.helpers import awkward_names, csv_of, passengers, study, workbook
from tests.scoring.test_engine import COLUMNS, ODD, TRAINING, without
from views.pages import models_of

THREE = csv_of(passengers(120, "abc"))
HARD = {
    "id": ["007", "=1+1", "1.50", "a,b", "", "-", "x"],
    "port": ["c", "Z", "", "NA", " Q", "S", "s."],
    "FARE": ["$1,200.5", "0", "-3", "", "<5", "9e3", "77"],
    "Age": ["30", "old", "", "999", "80+", "(4)", "A5"],
    "Sex": ["MALE", "other", "", "female", "77", "male", "female"],
}
EUROPEAN = HARD | {"FARE": ["1.200,5", "0", "-3,25", "", "1.234", "9", "77"]}
ROWS = [list(HARD), *zip(*HARD.values(), strict=True)]
NEW = csv_of(HARD)
ADDED = {"logs": ("Fare",), "splines": ("Age",), "interactions": ("Sex*Fare",), "lam": 0.01}
POOLED = COLUMNS | {"Port": [f"rare {i}" if i % 3 else "CS"[i % 2] for i in range(120)]}
BARE = TRAINING.partition(b"\n")[2]
CASES = {
    "plain": ("compare", TRAINING, NEW, {"threshold": 0.3, "positive": "No"}),
    "added terms": ("logistic", TRAINING, NEW, ADDED),
    "renamed": ("compare", TRAINING, NEW, {"rename": ("Age=Years",), "missing": ("999", "77")}),
    "three classes": ("multiclass", THREE, NEW, {"degree": 2, "lam": 0.1, "noise_columns": 2}),
    "lasso": ("multiclass", THREE, NEW, {"lam": 0.02, "mix": 1.0}),
    "path": ("regularization", TRAINING, NEW, {"axes_only": True}),
    "histogram": ("boosting", TRAINING, NEW, {"tree_method": "hist", "blanks": "drop"}),
    "counts": ("compare", csv_of(COLUMNS | {"n": np.arange(120) % 4}), NEW, {"count": "n"}),
    "pooled": ("compare", csv_of(POOLED), NEW, {"features": ("Port", "Age")}),
    "Firth": ("logistic", b"Age,y\n1,0\n2,0\n3.5,0\n4,1\n5,1\n6,1\n", b"Age\n3,7\n4\n", {}),
    "european": ("logistic", TRAINING, b"Title\n\n" + csv_of(EUROPEAN, delimiter=";"), {}),
    "utf-16": ("logistic", TRAINING, gzip.compress(csv_of(HARD, "utf-16", delimiter="\t")), {}),
    "workbook": ("logistic", TRAINING, workbook(cover=[["a", "b"], [1, 2]], new=ROWS), {}),
    "parquet": ("logistic", TRAINING, zipped(a=parquet(COLUMNS | {"Age": [None, 3.5] * 60})), {}),
    "korean": ("compare", csv_of(ODD), csv_of(ODD | {"코드": [1, 7] * 20}, "cp949"), {"lam": 0.1}),
    "awkward": ("logistic", csv_of(awkward_names()), csv_of(awkward_names(40)), {"lam": 0.1}),
    "no header": ("logistic", BARE, BARE.replace(b",Yes", b"").replace(b",No", b""), {}),
}


def written(shown, fitted, folder, first, new):
    (folder / "model.py").write_text(script_for(shown, fitted), encoding="utf-8")
    (folder / "first").write_bytes(first)
    (folder / "new.csv").write_bytes(new)
    return ["model.py", "first", "new.csv"]


def assert_same(content, shown, fitted, new):
    apps = scored_csv(shown, fitted.model, table_to_score(shown, File("new", new)))
    ours, theirs = (
        pd.read_csv(io.BytesIO(each), dtype=str, na_filter=False) for each in (content, apps)
    )
    cut = -len(shown.data.classes)
    assert list(ours) == list(theirs)
    assert ours.iloc[:, :cut].to_dict("list") == theirs.iloc[:, :cut].to_dict("list")
    np.testing.assert_allclose(
        ours.iloc[:, cut:].astype(float), theirs.iloc[:, cut:].astype(float), atol=1e-5
    )


@pytest.mark.filterwarnings("ignore::UserWarning", "error::FutureWarning")
@pytest.mark.parametrize("case", CASES)
def test_the_script_scores_a_new_file_as_the_app_does(case, tmp_path, monkeypatch):
    page, first, new, chosen = CASES[case]
    shown = study(page, first, n_estimators=8, **chosen)
    monkeypatch.chdir(tmp_path)
    for fitted in models_of(shown):
        monkeypatch.setattr(sys, "argv", written(shown, fitted, tmp_path, first, new))
        runpy.run_path("model.py")
        assert_same((tmp_path / "new-scored.csv").read_bytes(), shown, fitted, new)


def test_it_runs_by_itself_and_says_what_did_not_fit(tmp_path):
    shown = study("logistic", TRAINING)
    (fitted,) = models_of(shown)
    command = [sys.executable, "-I", *written(shown, fitted, tmp_path, TRAINING, NEW), "out.csv"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    assert "Port: a rare or unseen level in 1 row(s), such as ['Z']" in said
    assert "Age: no number in 3 row(s), such as ['', 'A5', 'old']" in said
    assert_same((tmp_path / "out.csv").read_bytes(), shown, fitted, NEW)


def test_it_names_a_missing_column(tmp_path, monkeypatch):
    shown, new = study("logistic", TRAINING), csv_of(without(HARD, "Age"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", written(shown, models_of(shown)[0], tmp_path, TRAINING, new))
    with pytest.raises(SystemExit, match=r"has the columns \['Age'\]"):
        runpy.run_path("model.py")
