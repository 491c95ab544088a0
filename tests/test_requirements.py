"""The ranges in pyproject.toml, and the pins that `make pins` makes of them."""

import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
APP, EXTRAS = PROJECT["dependencies"], PROJECT["optional-dependencies"]
RANGES = {
    "requirements.txt": APP,
    "requirements-s3.txt": APP + EXTRAS["s3"],
    "requirements-dev.txt": APP + EXTRAS["s3"] + EXTRAS["dev"],
}
MACHINES = {
    "Linux": {"sys_platform": "linux", "platform_machine": "x86_64"},
    "Windows": {"sys_platform": "win32", "platform_machine": "AMD64"},
    "Apple silicon": {"sys_platform": "darwin", "platform_machine": "arm64"},
    "Intel Mac": {"sys_platform": "darwin", "platform_machine": "x86_64"},
}
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")


def applying(lines, machine, python="3.11"):
    environment = {"python_version": python, "python_full_version": f"{python}.0"}
    return [
        each
        for each in map(Requirement, lines)
        if each.name != PROJECT["name"]
        and (not each.marker or each.marker.evaluate(environment | MACHINES[machine]))
    ]


def pins(file, machine, python):
    lines = [line for line in (ROOT / file).read_text().splitlines() if not line.startswith("#")]
    versions = {}
    for each in applying(lines, machine, python):
        (pin,) = each.specifier
        assert pin.operator == "=="
        assert each.name not in versions
        versions[each.name] = pin.version
    return versions


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize("file", RANGES)
def test_every_dependency_is_pinned_within_its_range(file, machine):
    for python in PYTHONS:
        pinned = pins(file, machine, python)
        for each in applying(RANGES[file], machine, python):
            version = pinned.get(canonicalize_name(each.name))
            assert version, f"{each} has no pin for Python {python}; run `make pins`."
            assert version in each.specifier, f"{each} is pinned to {version}; run `make pins`."


@pytest.mark.parametrize("machine", MACHINES)
@pytest.mark.parametrize("python", PYTHONS)
def test_the_app_gets_the_versions_that_the_tests_get(machine, python):
    app, s3, dev = (pins(file, machine, python).items() for file in RANGES)
    assert app < s3 < dev


@pytest.mark.parametrize("machine", ["Linux", "Windows", "Apple silicon"])
@pytest.mark.parametrize("python", ["3.12", "3.13", "3.14"])
def test_other_systems_and_pythons_get_the_same_versions(machine, python):
    tested, other = (
        pins("requirements.txt", "Linux", "3.11"),
        pins("requirements.txt", machine, python),
    )
    assert not [name for name in tested.keys() & other.keys() if tested[name] != other[name]]
