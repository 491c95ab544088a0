import pkgutil
from importlib import import_module

import pytest

from logitlab.launch import APP_FOLDER

SCRIPTS = ("__main__", "three_points")  # importing one would run it
FOUND = [each.name for each in pkgutil.iter_modules([APP_FOLDER / "benchmarks"])]


@pytest.mark.slow
@pytest.mark.parametrize("name", [name for name in FOUND if name not in SCRIPTS])
def test_a_benchmark_finds_what_it_imports_and_says_what_it_measures(name):
    """No test runs them, so a renamed function would otherwise break one unseen."""
    assert import_module(f"benchmarks.{name}").__doc__
