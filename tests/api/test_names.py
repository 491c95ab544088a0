"""In a checkout; tests/browser/test_installing.py tries the wheel."""

import subprocess
import sys
from pathlib import Path

import pytest

import core
import logitlab


def test_logitlab_offers_the_names_of_core():
    own = {"explore", "save_pipeline", "Lab", "View"}
    assert set(logitlab.__all__) == {*core.__all__, *own} <= set(dir(logitlab))
    assert all(getattr(logitlab, name) is getattr(core, name) for name in core.__all__)


@pytest.mark.slow
def test_importing_it_loads_no_streamlit():
    code = "import sys; from logitlab import *; sys.exit('streamlit' in sys.modules)"
    assert not subprocess.run(
        [sys.executable, "-c", code], cwd=Path(__file__).parents[2]
    ).returncode
