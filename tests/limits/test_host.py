from types import SimpleNamespace

import pytest

from logitlab.limits import host, memory, sizes


def test_only_a_number_that_is_mistyped_is_a_mistake(monkeypatch):
    settings = {"MAX_ROWS": "1e6", "MAX_MB": " 8 ", "CACHE_MB": "", "STORE": "s3://bucket"}
    for name, value in settings.items():
        monkeypatch.setenv(f"LOGITLAB_{name}", value)
    assert list(map(str, host.mistakes())) == [
        "The host's setting LOGITLAB_MAX_ROWS must be a whole number."
    ]


V1 = "5:cpu,cpuacct:/docker/a\n4:memory:/docker/a\n0::/"


@pytest.mark.parametrize(
    ("groups", "files", "budget", "upload"),
    [
        ("0::/", {"memory.max": 690_000_000}, 655, 5),
        ("0::/pod/app", {"pod/memory.max": 10**9, "pod/app/memory.max": "max"}, 950, 30),
        (V1, {"memory/memory.limit_in_bytes": 690_000_000}, 655, 5),
        (V1, {"memory/docker/a/memory.limit_in_bytes": 400_000_000}, 380, 1),
        (V1, {"memory/memory.limit_in_bytes": 9223372036854771712}, 8000, 100),
        ("0::/", {"memory.max": "max"}, 8000, 100),
        (None, {}, 8000, 100),
    ],
    ids=["v2", "v2 parent", "v1", "v1 own group", "v1 unlimited", "v2 unlimited", "not Linux"],
)
def test_the_budget_and_the_upload_limit_follow_the_container(
    groups, files, budget, upload, tmp_path, monkeypatch
):
    texts = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (texts | {"proc/self/cgroup": groups} if groups else {}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(host, "ROOT", tmp_path)
    monkeypatch.setattr(memory.psutil, "virtual_memory", lambda: SimpleNamespace(total=10**10))
    monkeypatch.setattr(memory, "_usual_megabytes", memory._usual_megabytes.__wrapped__)
    assert (memory.budget() / 1e6, sizes.MEGABYTES.value) == (budget, upload)


def test_the_upload_limit_follows_a_budget_that_is_set_unless_it_is_set_too(monkeypatch):
    monkeypatch.setenv("LOGITLAB_MEMORY_MB", "1000")
    assert sizes.MEGABYTES.value == 35
    monkeypatch.setenv("LOGITLAB_MAX_MB", "300")
    assert sizes.MEGABYTES.value == 300
