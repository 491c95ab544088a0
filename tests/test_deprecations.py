"""Runs pytest, with this project's settings, on tests that call deprecated things."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from tests.deprecations import watched_app

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[1]
LIBRARY = """
import warnings

def old(category=DeprecationWarning, stacklevel=2):
    warnings.warn("old is going", category, stacklevel=stacklevel)
"""
OTHER_LIBRARY = """
import library

def calls_old(**options):
    library.old(**options)

def calls_compiled(book):
    book.get_sheet_by_index(0)
"""
PREAMBLE = """
import contextlib, io, threading
import library, other_library, numpy, pandas, python_calamine
from streamlit.testing.v1 import AppTest
from tests.reading.saving import xlsx

book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(xlsx([[1]])))

def page(call):
    assert not AppTest.from_string("import streamlit as st; " + call).run(timeout=60).exception
"""
FAILING = {
    "deprecation": "library.old()",
    "pending": "library.old(PendingDeprecationWarning)",
    "future": "library.old(FutureWarning)",
    "subclass": "library.old(pandas.errors.Pandas4Warning)",
    "user_warning_by_descent": "library.old(numpy.exceptions.VisibleDeprecationWarning)",
    "stacklevel_too_low": "library.old(stacklevel=1)",
    "stacklevel_too_high": "library.old(stacklevel=3)",
    "stacklevel_through_a_wrapper": "other_library.calls_old(stacklevel=3)",
    "compiled": "book.get_sheet_by_index(0)",
    "thread": "(run := threading.Thread(target=lambda: library.old())).start(); run.join()",
    "swallowed": "with contextlib.suppress(Exception): library.old()",
    "streamlit": "page('st.dataframe([1], use_container_width=True)')",
}
PASSING = {
    "another_warning": "library.old(UserWarning)",
    "between_libraries": "other_library.calls_old()",
    "between_libraries_with_a_low_stacklevel": "other_library.calls_old(stacklevel=1)",
    "between_a_library_and_compiled_code": "other_library.calls_compiled(book)",
    "current_streamlit": "page('st.dataframe([1])')",
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("calls")
    (installed := folder / "site-packages").mkdir()
    (installed / "library.py").write_text(LIBRARY)
    (installed / "other_library.py").write_text(OTHER_LIBRARY)
    tests = [f"def test_{name}():\n    {call}\n" for name, call in (PASSING | FAILING).items()]
    (folder / "test_calls.py").write_text("\n".join([PREAMBLE, *tests]))
    options = ["-v", "-c", ROOT / "pyproject.toml", "-p", "no:cacheprovider"]
    return subprocess.run(
        [sys.executable, "-m", "pytest", *options, "test_calls.py"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(installed)},
        capture_output=True,
        text=True,
    ).stdout


@pytest.mark.parametrize("name", FAILING)
def test_our_call_of_something_deprecated_fails(report, name):
    assert re.search(rf"teardown of test_{name} _+\nDeprecated:\n", report)


@pytest.mark.parametrize("name", PASSING)
def test_other_warnings_do_not(report, name):
    assert re.findall(rf"::test_{name} ([A-Z]+)", report) == ["PASSED"]


def test_a_watched_app_logs_its_deprecations(tmp_path):
    (tmp_path / "logitlab.py").write_text(f"{LIBRARY}old(PendingDeprecationWarning)")
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    subprocess.run(watched_app("log"), cwd=tmp_path, env=environment, check=True)
    assert "PendingDeprecationWarning: old is going" in (tmp_path / "log").read_text("utf-8")
