"""A pytest plugin: a test fails if our own code calls something that is deprecated.

Warning filters cannot do this. They go by the module that `stacklevel` names, which libraries get
wrong, and the exception that they raise is lost in a thread or an `except`. So deprecations are
recorded with their caller, and the test fails when it ends.
"""

import inspect
import logging
import re
import runpy
import sys
import sysconfig
import traceback
import warnings
from pathlib import Path

import pytest

# By name, because those of NumPy, Starlette and uvicorn derive from UserWarning.
DEPRECATION = re.compile("Deprecat|Future")
STREAMLIT_LOGGERS = ("streamlit.deprecation_util", "streamlit.config_option")
INSTALLED = re.compile(r"[\\/](?:site|dist)-packages[\\/](\w+)")
OURS, STANDARD = "our code", "the standard library"

recorded = []


def owner(filename):
    if installed := INSTALLED.search(filename):
        return installed[1]
    return STANDARD if filename.startswith(("<", sysconfig.get_path("stdlib"))) else OURS


def caller(frame):
    """The file and line that called the library whose warning arose in `frame`."""
    # Compiled code has no frame, so one that does not itself call `warn` is already the caller.
    warns = "warn" in frame.f_code.co_names
    passed = {STANDARD, owner(frame.f_code.co_filename)} - {OURS} if warns else set()
    places = ((each.f_code.co_filename, line) for each, line in traceback.walk_stack(frame))
    return next((place for place in places if owner(place[0]) not in passed), ("<none>", 0))


def watch(record):
    """Calls `record` with a line of text for each deprecation that we cause, in any thread."""
    show = warnings._showwarnmsg  # unlike `showwarning`, `catch_warnings` leaves it in place

    def on_warning(warning):
        if any(DEPRECATION.search(each.__name__) for each in warning.category.__mro__):
            places = [caller(inspect.currentframe().f_back), (warning.filename, warning.lineno)]
            if ours := [f"{file}:{line}" for file, line in places if owner(file) == OURS]:
                record(f"{ours[0]}: {warning.category.__name__}: {warning.message}")
        show(warning)

    def on_log(entry):
        record(f"Streamlit: {entry.getMessage()}")
        return True

    warnings._showwarnmsg = on_warning
    for name in STREAMLIT_LOGGERS:
        logging.getLogger(name).addFilter(on_log)


def fail_on(lines):
    if lines:
        pytest.fail("\n".join(["Deprecated:", *dict.fromkeys(lines)]), pytrace=False)


def pytest_load_initial_conftests():
    watch(recorded.append)


@pytest.fixture(autouse=True)
def nothing_deprecated():
    """What was recorded while modules were imported fails the first test."""
    yield
    fail_on([recorded.pop(0) for _ in range(len(recorded))])


def watched_app(log):
    """The command for a server that writes its deprecations to the file `log`."""
    return [sys.executable, "-m", __name__, log]


if __name__ == "__main__":
    for hidden in (DeprecationWarning, PendingDeprecationWarning):
        warnings.simplefilter("default", hidden)
    with Path(sys.argv.pop(1)).open("a", encoding="utf-8") as log:
        watch(lambda line: print(line, file=log, flush=True))
        runpy.run_module("logitlab", run_name="__main__")
