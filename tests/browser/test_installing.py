"""The checkout and the wheel, in an environment that has only what requirements.txt lists."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from tests.browser.driving import ROOT, app_server
from tests.browser.test_sliding import wait_for_frames

LEFT_OUT = shutil.ignore_patterns(".git", ".venv", "__pycache__", ".*_cache", ".hypothesis")
USING_THE_LIBRARY = """
import pickle, sys
path = list(sys.path)
import core, logitlab, logitlab.core, logitlab.cli.commands
from logitlab import BoostingParams, fit_boosting, fit_logistic

assert set(logitlab.__all__) > set(logitlab.core.__all__) and core.OWN
assert sys.path == path and "streamlit" not in sys.modules and "data" not in sys.modules
X, y = [[0.0]] * 4 + [[1.0]] * 4, [0, 0, 0, 1, 0, 1, 1, 1]
assert abs(fit_logistic(X, y).predict_proba(X)[0, 1] - 0.25) < 1e-9
trees = fit_boosting(X, y, BoostingParams(3, min_child_weight=0))
assert (pickle.loads(pickle.dumps(trees)).predict_proba(X) == trees.predict_proba(X)).all()

lab = logitlab.explore(sys.argv[1], target="Survived", model="boosting")
assert len(lab.predict(sys.argv[1])) == 300 and "<iframe" in lab.view("tree")._repr_html_()
assert "streamlit" not in sys.modules and "data" not in sys.modules
"""


def pip(programs, *arguments):
    command = [sys.executable, "-m", "pip", "--python", programs / "python", *arguments]
    subprocess.run(command, check=True)


@pytest.fixture(scope="module")
def clean(browser, tmp_path_factory):
    """A copy of the checkout, and the programs of an environment with only requirements.txt.

    The packages are links to those that the tests run on, which have the same pins.
    """
    folder = tmp_path_factory.mktemp("clean")
    shutil.copytree(ROOT, folder / "checkout", ignore=LEFT_OUT)
    venv.create(folder / "env", symlinks=True)
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": folder / "env"}))
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    for pin in (Requirement(line) for line in lines if not line.startswith("#")):
        if not pin.marker or pin.marker.evaluate():
            installed = distribution(pin.name)
            for name in {file.parts[0] for file in installed.files} - {"..", "__pycache__"}:
                if not (packages / name).exists():
                    (packages / name).symlink_to(installed.locate_file(name))
    programs = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    pip(programs, "check")  # nothing that they need is unpinned
    return folder / "checkout", programs


@pytest.fixture(autouse=True)
def unoptimised_kernels(monkeypatch):
    """Both copies compile every kernel that they use, and run it on a few rows."""
    monkeypatch.setenv("NUMBA_OPT", "0")


def test_a_read_only_checkout_runs_as_community_cloud_runs_it(clean, visit, saved, tmp_path):
    checkout, programs = clean
    # Root ignores permissions, but nobody can write into a folder that is a file.
    for folder in {path.parent for path in checkout.rglob("*.py")}:
        (folder / "__pycache__").touch()
    (tmp_path / "home").touch()
    before = sorted(checkout.rglob("*"))
    nowhere = dict.fromkeys(["XDG_CACHE_HOME", "XDG_DATA_HOME"], str(tmp_path / "home"))
    modes = {path: path.stat().st_mode for path in [checkout, *before]}
    try:
        for path, mode in modes.items():
            path.chmod(mode & ~0o222)
        streamlit = Path(sysconfig.get_path("scripts"), "streamlit")
        command = [programs / "python", streamlit, "run", "streamlit_app.py"]
        with app_server(command, checkout, **nowhere) as (address, _):
            visitor = visit(address).open("boosting?data=dosage&tab=tree")
            assert "its gain is 1.333." in visitor.text
            visitor.upload(saved()).tab("Model").press("Check against XGBoost")
            assert "30 of 30 trees match" in visitor.text
            assert "Notes and suggestions" in visitor.go("Data").text
            assert all(
                visitor.go(label).charts
                for label in ("Logistic", "Softmax", "Regularization", "Compare")
            )
        assert sorted(checkout.rglob("*")) == before
    finally:
        for path, mode in modes.items():
            path.chmod(mode)
        for blocker in checkout.rglob("__pycache__"):
            blocker.unlink()


def test_the_wheel_runs_from_any_folder(clean, visit, saved, tmp_path):
    checkout, programs = clean
    pip(programs, "install", "-q", "--no-deps", checkout)  # which builds the wheel
    assert subprocess.run(
        [programs / "python", "-c", "import core"], cwd=tmp_path, capture_output=True
    ).returncode
    (tmp_path / "core.py").write_text("OWN = 1")  # the user's own must not be taken for the app's
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "__init__.py").touch()
    subprocess.run(
        [programs / "python", "-c", USING_THE_LIBRARY, saved()], cwd=tmp_path, check=True
    )
    out = subprocess.check_output(
        [programs / "logitlab", "report", saved(), "--target", "Survived", "--format", "json"],
        cwd=tmp_path,
    )
    assert json.loads(out)["rows_read"] == 300
    with app_server([programs / "logitlab"], tmp_path) as (address, _):
        # A new server sends frames, though its first visitor came by the home page.
        visitor = visit(address).open("").go("Logistic")
        before = visitor.charts
        assert wait_for_frames(visitor.drag("threshold", 0.8))[0] != before
        assert not visitor.page.get_by_test_id("stSidebarNav").count()
