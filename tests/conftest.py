"""Imports of the app wait for a fixture, so that the process that starts the workers is spared."""

import gc
import os
from functools import cache
from uuid import uuid4

import pytest
from hypothesis import settings

# One worker fills Numba's cache while the other reads files, which needs no kernel. The longest
# files come next, so that short ones are left to even out the end.
FIRST = ("tests/core/test_compiled.py", "tests/reading", "tests/text", "tests/browser")
FIRST += ("tests/test_removing_features.py", "tests/visit", "tests/app", "tests/features")

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_configure():
    # For the workers and what they start. Idle BLAS and OpenMP threads spin on the other's core.
    os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    def place(item):
        return next((k for k, each in enumerate(FIRST) if item.nodeid.startswith(each)), len(FIRST))

    items.sort(key=place)
    for item in items:
        if item.nodeid.startswith("tests/browser"):
            item.add_marker(pytest.mark.slow)


def pytest_collection_finish():
    gc.freeze()  # imported modules are no garbage, and scanning them slows every collection


@pytest.fixture(autouse=True)
def store_folder(tmp_path_factory, monkeypatch):
    """A store for each test, in a folder that is made only if something is stored."""
    folder = tmp_path_factory.getbasetemp() / "stores" / uuid4().hex
    monkeypatch.setenv("LOGITLAB_STORE", str(folder))
    return folder


@pytest.fixture(autouse=True)
def small_grid(monkeypatch):
    """Many tests open every tab, and the whole grid would take each of them seconds."""
    monkeypatch.setattr("logitlab.features.boosting.tuning.DEPTHS", (1, 2))
    monkeypatch.setattr("logitlab.features.boosting.tuning.RATES", (0.3, 0.6))


@pytest.fixture(autouse=True, scope="session")
def one_scan_for_components():
    """Each AppTest would search every installed package for Streamlit components anew."""
    from streamlit.components.v2 import manifest_scanner

    with pytest.MonkeyPatch.context() as patch:
        scan = cache(manifest_scanner.scan_component_manifests)
        patch.setattr(manifest_scanner, "scan_component_manifests", scan)
        yield
