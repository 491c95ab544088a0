import subprocess
import sys

SCRIPT = """
import numpy as np
from numba.core import event
from core import BoostingParams, fit_boosting, fit_logistic
from core.compiled import not_waiting_for_numba
from tests.core.helpers import noisy_classes

X, y = noisy_classes(80, 3)
gappy = np.where(X > 1.2, np.nan, X)

def results():
    trees = fit_boosting(gappy, y, BoostingParams(4, max_depth=3, gamma=0.5))
    return trees.predict_proba(gappy), fit_logistic(X, y, lam=0.02, l1_ratio=1).predict_proba(X)

with event.install_recorder("numba:compiler_lock") as compiling, not_waiting_for_numba(600):
    plain = results()
assert not compiling.buffer
with event.install_recorder("numba:compiler_lock") as compiling:
    np.testing.assert_allclose(results(), plain, atol=1e-9)
assert compiling.buffer
"""


def test_before_compiling_the_same_results_come_without_numba():
    """In a process of its own, where nothing has been compiled yet."""
    finished = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", SCRIPT],
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr


WARMED = """
import gc, re
from pathlib import Path
from numba.core.registry import CPUDispatcher
from core.warming import warm_up

warm_up()
kernels = [each for each in gc.get_objects() if isinstance(each, CPUDispatcher)]
ours = {each.py_func: each for each in kernels if each.py_func.__module__.startswith("core.")}
sources = "".join(path.read_text(encoding="utf-8") for path in Path("core").rglob("*.py"))
assert len(ours) == len(re.findall(r"^@(vectorised_)?kernel$", sources, re.MULTILINE))
called_by_kernels = {name for function in ours for name in function.__code__.co_names}
cold = [f for f, each in ours.items() if not each.overloads and f.__name__ not in called_by_kernels]
assert not cold, cold
"""


def test_warming_up_leaves_no_kernel_cold():
    finished = subprocess.run([sys.executable, "-c", WARMED], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
