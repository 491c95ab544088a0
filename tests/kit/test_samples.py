"""Released links name the samples, so these stay the rows that scikit-learn gives."""

import io
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets

from logitlab.kit.samples import SAMPLES, sample_csv
from logitlab.launch import APP_FOLDER

CENTRES = [[-2.2, -0.6], [0, 0.6], [2.2, -0.6]]


@pytest.mark.parametrize(("size", "noise", "seed"), [(20, 0, 0), (41, 0.25, 7), (302, 1, 123)])
def test_generated_points_are_scikit_learns(size, noise, seed):
    spread = 0.2 + 2.6 * noise
    theirs = {
        "blobs": datasets.make_blobs(size, centers=CENTRES, cluster_std=spread, random_state=seed),
        "moons": datasets.make_moons(size, noise=noise, random_state=seed),
        "circles": datasets.make_circles(size, noise=0.7 * noise, factor=0.45, random_state=seed),
    }
    for name, expected in theirs.items():
        for ours, each in zip(SAMPLES[name].points(size, noise, seed), expected, strict=True):
            np.testing.assert_array_equal(ours, each)


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer"])
def test_bundled_rows_are_scikit_learns(name):
    frame = pd.read_csv(io.BytesIO(sample_csv(name)))
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    np.testing.assert_array_equal(pd.factorize(frame.pop(SAMPLES[name].target))[0], y)
    np.testing.assert_array_equal(frame, X)


@pytest.mark.slow
def test_the_opening_views_need_no_scikit_learn():
    code = "from logitlab.app.server.warming_up import *; warm_up(); exit('sklearn' in sys.modules)"
    assert not subprocess.run([sys.executable, "-c", code], cwd=APP_FOLDER).returncode
