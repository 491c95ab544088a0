import re
import shutil
import subprocess
import sys

import pytest

from logitlab.launch import APP_FOLDER

USING_WHAT_IS_LEFT = """
from streamlit.testing.v1 import AppTest

import logitlab
from logitlab import catalog
from logitlab.cli.commands import report

assert catalog.TRAINED is None and list(catalog.SECTIONS) == ["learn"]
app = AppTest.from_file("streamlit_app.py", default_timeout=120).run()
for name in ("learn", "dataset", "boosting"):
    assert not app.switch_page(f"pages/{name}.py").run().exception, name
assert app.tabs
assert not any("XGBoost model" in fold.label for fold in app.expander)
from logitlab.app.server import routes, warming_up
assert logitlab.explore("data/samples/election.csv", "vote").view().figures
assert report(["data/samples/election.csv", "--format", "json", "--output", "out.json"]) == 0
"""


@pytest.mark.slow
def test_the_app_runs_without_trained_models_and_exercises(tmp_path):
    for name in ("logitlab", "pages", "data"):
        shutil.copytree(APP_FOLDER / name, tmp_path / name)
    shutil.copy(APP_FOLDER / "streamlit_app.py", tmp_path)
    (tmp_path / "core").symlink_to(APP_FOLDER / "core")
    (tmp_path / "pages/exercises.py").unlink()
    catalog = tmp_path / "logitlab/catalog.py"
    for name in ("trained", "exercises"):
        shutil.rmtree(tmp_path / "logitlab/features" / name)
        text, lines = re.subn(rf'.*"{name}\.page.*\n', "", catalog.read_text())
        assert lines == 1
        catalog.write_text(text)
    (script := tmp_path / "using.py").write_text(USING_WHAT_IS_LEFT)
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
