from functools import cache

import pytest
from hypothesis import settings
from streamlit.components.v2 import manifest_scanner

from logitlab.features.boosting import tuning

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def store_folder(tmp_path, monkeypatch):
    """No test touches the real store."""
    monkeypatch.setenv("LOGITLAB_STORE", str(tmp_path / "store"))
    return tmp_path / "store"


@pytest.fixture(autouse=True)
def small_grid(monkeypatch):
    """Many tests open every tab, and the whole grid would take each of them seconds."""
    monkeypatch.setattr(tuning, "DEPTHS", (1, 2))
    monkeypatch.setattr(tuning, "RATES", (0.3, 0.6))


@pytest.fixture(autouse=True, scope="session")
def one_scan_for_components():
    """Each AppTest would search every installed package for Streamlit components anew."""
    with pytest.MonkeyPatch.context() as patch:
        scan = cache(manifest_scanner.scan_component_manifests)
        patch.setattr(manifest_scanner, "scan_component_manifests", scan)
        yield
