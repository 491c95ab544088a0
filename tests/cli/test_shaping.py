"""Shaping through the command's flags, and in the exported script."""

import json
import shlex

import numpy as np
import pytest

from logitlab.cli.commands import report
from logitlab.kit.page import models_of
from logitlab.sharing.included_data import include, receive
from logitlab.sharing.links import DataReference
from tests.export.test_script import run_script
from tests.helpers import csv_of, passengers, study

PEOPLE = passengers(120, "abc")
CODED = csv_of(
    PEOPLE
    | {
        "Fare": [-99, "-99.0", *PEOPLE["Fare"][2:]],
        "Port": ["refused"] * 12 + list(PEOPLE["Port"][12:]),
        "cabin class": [1, 2, 3] * 40,
        "Survived": [*PEOPLE["Survived"][:-2], "Refused", "refused"],
    }
)


@pytest.fixture
def run(tmp_path, capsys):
    def run(*arguments, kind="json"):
        (tmp_path / "data.csv").write_bytes(CODED)
        code = report([str(tmp_path / "data.csv"), "--format", kind, *arguments])
        out, error = capsys.readouterr()
        return error if code else out

    return run


def advised(notes):
    return [
        flag
        for note in notes
        if "to the command" in note
        for flag in shlex.split(note.partition(": add ")[2].partition(" to the command")[0])
    ]


@pytest.mark.slow
def test_the_flags_that_a_report_advises_settle_its_offers(run):
    flags = advised(json.loads(run())["notes"])
    assert flags == ["--missing", "Fare=-99", "--categorical", "cabin class"]
    found = json.loads(run(*flags))
    assert not advised(found["notes"])
    assert found["columns"]["Fare"]["mean"] == pytest.approx(PEOPLE["Fare"][2:].mean())
    assert found["columns"]["cabin class"]["kind"] == "category"
    assert "add --missing Fare=-99" in run("--together", "a", "b", kind="html")


def test_a_refusal_advises_only_the_flags_that_mend_it(run):
    flags = advised([run("--target", "Fare")])
    assert flags[0] == "--cut"
    assert len(json.loads(run("--target", "Fare", *flags))["classes"]) == 2


def test_flags_take_a_renamed_column_by_either_name(run):
    flags = "--rename Survived=fate Fare=price --target Survived --features price Sex"
    found = json.loads(run(*flags.split(), "--missing", "-99", "refused", "--together", "a", "c"))
    assert (found["target"], found["classes"], found["rows_used"]) == ("fate", ["b", "a / c"], 118)
    assert [row["term"] for row in found["coefficients"]] == ["intercept", "price", "Sex=male"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--rename Fare", "OLD=NEW"),
        ("--rename Fare=Sex", "both be called “Sex”"),
        ("--rename Fair=price", "did you mean “Fare”"),
        ("--missing Fair=9", "names no column"),
        ("--together a z", "no value “z”"),
    ],
)
def test_a_bad_flag_is_refused(run, flags, cause):
    assert cause in run(*flags.split())


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("is_shared", [False, True])
@pytest.mark.parametrize(
    "chosen",
    [
        {"target": "fate", "together": ("a", "c")},
        {"target": "price", "cut": 20.0, "blanks": "drop"},
    ],
)
def test_the_script_has_the_file_as_the_app_shaped_it(chosen, is_shared, tmp_path):
    renames = ("Survived=fate", "Fare=price", "Sex=Port", "Port=Sex")
    shaping = {"rename": renames, "missing": ("price=-99", "refused")}
    shown = study("compare", CODED, n_estimators=3, **shaping, **chosen)
    if is_shared:
        table, _ = receive(include(shown, DataReference()).reference)
        shown = shown.page.study("data.csv", table, shown.settings)
    for fitted in models_of(shown):
        found = run_script(shown, fitted, tmp_path)
        np.testing.assert_allclose(
            found["probabilities"], fitted.model.probabilities(shown.data.values), atol=1e-5
        )
