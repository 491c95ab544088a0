"""In a checkout; tests/browser/test_installing.py tries the wheel."""

import subprocess
import sys

import pytest

import core
import logitlab
from logitlab.launch import APP_FOLDER


def test_logitlab_offers_the_names_of_core():
    own = {"explore", "save_pipeline", "Lab", "View"}
    assert set(logitlab.__all__) == {*core.__all__, *own} <= set(dir(logitlab))
    assert all(getattr(logitlab, name) is getattr(core, name) for name in core.__all__)


@pytest.mark.slow
def test_a_server_answers_before_it_has_imported_numpy():
    code = "import logitlab.cli.main, streamlit_app, sys; sys.exit('numpy' in sys.modules)"
    assert not subprocess.run([sys.executable, "-c", code], cwd=APP_FOLDER).returncode


@pytest.mark.slow
def test_importing_it_loads_no_streamlit():
    code = "import sys; from logitlab import *; sys.exit('streamlit' in sys.modules)"
    assert not subprocess.run([sys.executable, "-c", code], cwd=APP_FOLDER).returncode
