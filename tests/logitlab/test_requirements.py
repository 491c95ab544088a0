import pytest
from packaging.requirements import Requirement

from logitlab.command import app_folder

MACHINES = {
    "Linux": {"sys_platform": "linux", "platform_machine": "x86_64"},
    "Windows": {"sys_platform": "win32", "platform_machine": "AMD64"},
    "Apple silicon": {"sys_platform": "darwin", "platform_machine": "arm64"},
    "Intel Mac": {"sys_platform": "darwin", "platform_machine": "x86_64"},
}


def allowed(machine, name):
    lines = (app_folder() / "requirements.txt").read_text().splitlines()
    (found,) = (
        each.specifier
        for each in map(Requirement, lines)
        if each.name.startswith(name)
        and (not each.marker or each.marker.evaluate(MACHINES[machine]))
    )
    return found


@pytest.mark.parametrize("machine", MACHINES)
def test_no_machine_gets_a_version_known_not_to_work(machine):
    assert "3.2.0" in allowed(machine, "xgboost")
    assert "3.5.0" not in allowed(machine, "xgboost")
    assert "0.10.0" not in allowed(machine, "python-calamine")
    assert ("0.62.1" in allowed(machine, "numba")) == (machine == "Intel Mac")
    assert ("0.68.0" in allowed(machine, "numba")) == (machine != "Intel Mac")
