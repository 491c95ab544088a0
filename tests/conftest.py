import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def store_folder(tmp_path, monkeypatch):
    """No test touches the real store."""
    monkeypatch.setenv("LOGITLAB_STORE", str(tmp_path / "store"))
    return tmp_path / "store"
