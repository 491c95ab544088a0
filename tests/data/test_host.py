from data import host


def test_only_a_number_that_is_mistyped_is_a_mistake(monkeypatch):
    settings = {"MAX_ROWS": "1e6", "MAX_MB": " 8 ", "CACHE_MB": "", "STORE": "s3://bucket"}
    for name, value in settings.items():
        monkeypatch.setenv(f"LOGITLAB_{name}", value)
    assert list(map(str, host.mistakes())) == [
        "The host's setting LOGITLAB_MAX_ROWS must be a whole number."
    ]
