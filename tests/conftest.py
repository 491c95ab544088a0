import pytest
from hypothesis import settings

from analysis.boosting import tuning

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
