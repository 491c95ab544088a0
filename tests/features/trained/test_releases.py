"""Models that other releases of XGBoost saved, against those releases' own predictions."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit

from logitlab.errors import DataError
from logitlab.features.trained.file.read import read_trained
from logitlab.features.trained.matched_schema import schema_with
from logitlab.reading.file import read_table
from tests.features.trained.helpers import assert_equal_probabilities, probabilities

FOLDER = Path(__file__).parent / "releases"
RELEASES = ["1.7.6", "2.0.3", "2.1.4", "3.0.5", "3.4.1"]
MODELS = ["two.json", "three.ubj", "pruned.ubj", "dart.ubj", "forest.json", "raw.json"]
TABLE = read_table((FOLDER / "customers.csv").read_bytes())


def trained_by(release, name):
    return read_trained((FOLDER / release / name).read_bytes())


@pytest.mark.parametrize(
    ("release", "name"),
    [*((release, name) for release in RELEASES for name in MODELS), ("3.4.1", "categories.json")],
)
def test_probabilities_equal_that_releases(release, name):
    trained = trained_by(release, name)
    theirs = np.array(json.loads((FOLDER / release / "predictions.json").read_text())[name])
    ours = probabilities(trained, schema_with(trained, TABLE), TABLE)[: len(theirs)]
    assert trained.version == release
    assert_equal_probabilities(
        ours if theirs.ndim == 2 else ours[:, 1], expit(theirs) if name == "raw.json" else theirs
    )


@pytest.mark.parametrize("release", RELEASES[:-1])
def test_category_codes_without_names_are_refused_with_the_way_round(release):
    with pytest.raises(DataError, match=r"codes without their names, for “plan”.*3\.1 or later"):
        trained_by(release, "categories.json")
