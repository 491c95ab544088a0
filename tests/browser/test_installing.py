"""Both install from the package index, as a user or a host would."""

import json
import shutil
import subprocess
import sys
import venv

import pytest

from tests.browser.driving import ROOT, app_server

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


@pytest.fixture(scope="module")
def clean(browser, tmp_path_factory):
    """A copy of the checkout, and the programs of an environment with only requirements.txt."""
    folder = tmp_path_factory.mktemp("clean")
    shutil.copytree(ROOT, folder / "checkout", ignore=LEFT_OUT)
    venv.create(folder / "env", with_pip=True)
    programs = folder / "env" / ("Scripts" if sys.platform == "win32" else "bin")
    pins = ["--no-deps", "-r", ROOT / "requirements.txt"]
    subprocess.run([programs / "pip", "install", "-q", "--no-compile", *pins], check=True)
    subprocess.run([programs / "pip", "check"], check=True)  # nothing that they need is unpinned
    return folder / "checkout", programs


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
        with app_server(
            [programs / "streamlit", "run", "streamlit_app.py"], checkout, **nowhere
        ) as (address, _):
            visitor = visit(address).open("boosting?data=dosage&tab=tree")
            assert "gains most: 1.333." in visitor.text
            visitor.upload(saved()).tab("Model").press("Check against XGBoost")
            assert "30 of 30 trees match" in visitor.text
            assert all(
                visitor.go(label).charts
                for label in ("Data", "Logistic", "Softmax", "Regularization", "Compare")
            )
        assert sorted(checkout.rglob("*")) == before
    finally:
        for path, mode in modes.items():
            path.chmod(mode)
        for blocker in checkout.rglob("__pycache__"):
            blocker.unlink()


def test_the_wheel_runs_from_any_folder(clean, visit, saved, tmp_path):
    checkout, programs = clean
    subprocess.run(
        [programs / "pip", "wheel", "-q", "--no-deps", "-w", tmp_path, checkout], check=True
    )
    subprocess.run(
        [programs / "pip", "install", "-q", "--no-deps", *tmp_path.glob("*.whl")], check=True
    )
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
        visitor = visit(address).open("")
        assert visitor.go("Data").charts
        assert not visitor.page.get_by_test_id("stSidebarNav").count()
