"""Models that other releases of XGBoost saved, against those releases' own predictions."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

from logitlab.errors import DataError
from logitlab.features.trained.file.read import read_trained
from logitlab.features.trained.matched_schema import schema_with
from logitlab.features.trained.page import TRAINED_PAGE
from logitlab.features.trained.replay_view import replay_in
from logitlab.kit.files import File
from logitlab.kit.setting_types import Settings
from logitlab.reading.file import read_table
from tests.features.trained.helpers import assert_equal_probabilities, probabilities
from tests.features.trained.studies import tab_of
from tests.helpers import words

FOLDER = Path(__file__).parent / "releases"
RELEASES = ["1.7.6", "2.0.3", "2.1.4", "3.0.5", "3.4.1", "3.5.0"]
MODELS = ["two.json", "three.ubj", "pruned.ubj", "dart.ubj", "forest.json", "raw.json"]
TABLE = read_table((FOLDER / "customers.csv").read_bytes())


def trained_by(release, name):
    return read_trained((FOLDER / release / name).read_bytes())


@pytest.mark.parametrize(
    ("release", "name"),
    [
        *((release, name) for release in RELEASES for name in MODELS),
        *((release, "categories.json") for release in RELEASES[-2:]),
        ("3.5.0", "two_logits.ubj"),
    ],
)
def test_probabilities_equal_that_releases(release, name):
    trained = trained_by(release, name)
    theirs = np.array(json.loads((FOLDER / release / "predictions.json").read_text())[name])
    ours = probabilities(trained, schema_with(trained, TABLE), TABLE)[: len(theirs)]
    assert trained.version == release
    assert_equal_probabilities(
        ours if theirs.ndim == 2 else ours[:, 1], expit(theirs) if name == "raw.json" else theirs
    )


@pytest.mark.parametrize("release", RELEASES[:-2])
def test_category_codes_without_names_are_refused_with_the_way_round(release):
    with pytest.raises(DataError, match=r"codes without their names, for “plan”.*3\.1 or later"):
        trained_by(release, "categories.json")


def on_its_rows(release, name, target):
    file = File(name, (FOLDER / release / name).read_bytes())
    return TRAINED_PAGE.open(file, "rows.csv", TABLE, Settings({"data": "file", "target": target}))


@pytest.mark.parametrize(("release", "cover"), [("3.4.1", "Σ 2p(1 − p)"), ("3.5.0", "Σ |y − p|")])
def test_many_classes_are_replayed_with_their_releases_cover(release, cover):
    study = on_its_rows(release, "three.ubj", "tier")
    recovered = replay_in(study).recovered
    assert (recovered.learning_rate, recovered.reg_lambda) == (0.4, 2.5)
    assert cover in words(tab_of(study, "tree"))


@pytest.mark.parametrize("name", ["two.json", "two_logits.ubj", "categories.json"])
def test_two_classes_of_3_5_know_their_training_rows(name):
    assert replay_in(on_its_rows("3.5.0", name, "churn")).rows == "training"


def test_a_release_newer_than_any_tested_is_called_that_and_never_damaged():
    document = json.loads((FOLDER / RELEASES[-1] / "two.json").read_bytes())
    assert not read_trained(json.dumps(document).encode()).notes
    document["version"][1] += 1
    (note,) = read_trained(json.dumps(document).encode()).notes
    assert "XGBoost 3.6.0, and 3.5 is the newest" in str(note)
    del document["learner"]["gradient_booster"]["model"]["tree_info"]
    with pytest.raises(
        DataError, match=r"^This model was saved by XGBoost 3\.6\.0.*could not be read"
    ):
        read_trained(json.dumps(document).encode())
