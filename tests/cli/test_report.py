import json
import os
import subprocess
import sys

import numpy as np
import pytest

from logitlab.catalog import MODEL_PAGES
from logitlab.cli.commands import report
from logitlab.launch import APP_FOLDER
from tests.helpers import awkward_names, csv_of, passengers


@pytest.fixture
def run(tmp_path, capsys):
    def run(content, *arguments):
        (tmp_path / "data.csv").write_bytes(content)
        code = report([str(tmp_path / "data.csv"), *arguments])
        return code, *capsys.readouterr()

    return run


def test_json_of_a_two_by_two_table_worked_by_hand(run):
    counts = {"a,no": 30, "a,yes": 10, "b,no": 15, "b,yes": 25, "b,": 2}
    content = "group,y\n" + "".join(f"{row}\n" * count for row, count in counts.items())
    code, out, _ = run(
        content.encode(), "--target", "y", "--test-fraction", "0", "--format", "json"
    )
    found = json.loads(out)
    assert (
        code,
        found["rows_read"],
        found["rows_used"],
        found["classes"],
        found["separation"],
    ) == (0, 82, 80, ["no", "yes"], [])
    assert found["columns"] == {
        "group": {"kind": "category", "used": True, "missing": 0},
        "y": {"kind": "category", "used": False, "missing": 2},
    }
    error = np.sqrt(1 / 30 + 1 / 10 + 1 / 15 + 1 / 25)
    assert found["coefficients"][1] == {
        "class": "yes",
        "term": "group=b",
        "estimate": pytest.approx(np.log(5)),
        "std_error": pytest.approx(error),
    }


def test_reading_overrides_and_references(run):
    content = csv_of(passengers(classes="abc"), "cp949", delimiter=";")
    flags = (
        "--encoding cp949 --separator semicolon --header-row 1 --decimal point --features Sex"
        " --reference Survived=c Sex=male"
    )
    found = json.loads(run(content, *flags.split(), "--format=json")[1])
    assert [(c["class"], c["term"]) for c in found["coefficients"]] == [
        (k, term) for k in "ab" for term in ("intercept", "Sex=female")
    ]


@pytest.mark.slow
@pytest.mark.parametrize("model", MODEL_PAGES)
def test_html_for_every_model(run, model):
    code, out, _ = run(csv_of(awkward_names()), "--model", model)
    assert code == 0
    assert "&lt;b&gt;x&lt;/b&gt;" in out
    assert "<b>x</b>" not in out
    assert out.count("<div data-charts=") >= 3


def test_settings_are_flags(run):
    out = run(
        csv_of(passengers()),
        "--model",
        "boosting",
        "--n-estimators",
        "7",
        "--balance",
        "--tab",
        "walk",
    )[1]
    assert all(
        text in out for text in ("Stopped after 7 rounds", "balanced in training", "Step by step")
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--target Nope", "no column “Nope”"),
        ("--target Fare", "cut it into two classes"),
        ("--test-fraction 2", "--test-fraction must be a number from 0 to 0.5"),
        ("--max-depth 2", "use --model boosting"),
        ("--x Name", "--x cannot be “Name”"),
        ("--reference Sex", "COLUMN=CATEGORY"),
        ("--colour red", "Unrecognized arguments"),
        ("--output .", "Cannot use"),
    ],
)
def test_bad_input_exits_2_with_one_sentence(run, arguments, cause):
    code, out, error = run(csv_of(passengers()), *arguments.split())
    assert (code, out, error.count("\n")) == (2, "", 1)
    assert cause in error


def test_a_missing_file(tmp_path, capsys):
    assert report([str(tmp_path / "none.csv")]) == 2
    assert "none.csv" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("argument", "code", "said"), [("--help", 0, "λ"), ("없음.csv", 2, "“없음.csv”")]
)
def test_output_that_is_cp1252_is_written_as_utf_8(argument, code, said):
    done = subprocess.run(
        [sys.executable, "-m", "logitlab", "report", argument],
        cwd=APP_FOLDER,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
    )
    assert done.returncode == code
    assert said in (done.stdout + done.stderr).decode()
