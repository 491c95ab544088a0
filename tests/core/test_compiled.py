import subprocess
import sys

import pytest

SCRIPT = """
import numpy as np
from numba.core import event
from sklearn.datasets import load_breast_cancer, load_iris
from core import BoostingParams, fit_boosting, fit_logistic, regularization_path
from core.compiled import not_waiting_for_numba
from tests.core.helpers import noisy_classes

X, y = noisy_classes(80, 3)
gappy = np.where(X > 1.2, np.nan, X)
cells, benign = load_breast_cancer(return_X_y=True)
flowers, species = load_iris(return_X_y=True)
every_level = np.eye(4)[np.digitize(X[:, 0], [-0.6, 0, 0.6])]
# Nearly separated classes and repeated columns leave the coefficients loose.
PATHS = [
    (cells / cells.std(axis=0), benign),
    (flowers, species == 0),
    (flowers, species),
    (np.column_stack([every_level, X[:, 1], -X[:, 1]]), y),
]

def results():
    for weights in (None, np.linspace(0.5, 2, 80)):
        params = BoostingParams(4, max_depth=3, gamma=0.5)
        yield fit_boosting(gappy, y, params, weights=weights).predict_proba(gappy)
    yield fit_logistic(X, y, lam=0.02, l1_ratio=1).predict_proba(X)
    for data in PATHS:
        for mix in (1, 0.5, 0):
            yield regularization_path(*data, l1_ratio=mix, count=61).coefs

with event.install_recorder("numba:compiler_lock") as compiling, not_waiting_for_numba(600):
    plain = list(results())
assert not compiling.buffer
with event.install_recorder("numba:compiler_lock") as compiling:
    for compiled, expected in zip(results(), plain, strict=True):
        np.testing.assert_allclose(compiled, expected, rtol=0, atol=1e-9)
assert compiling.buffer
"""


@pytest.mark.slow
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
from core.precompile import warm_up

warm_up()
kernels = [each for each in gc.get_objects() if isinstance(each, CPUDispatcher)]
ours = {each.py_func: each for each in kernels if each.py_func.__module__.startswith("core.")}
sources = "".join(path.read_text(encoding="utf-8") for path in Path("core").rglob("*.py"))
assert len(ours) == len(re.findall(r"^@(vectorised_)?kernel$", sources, re.MULTILINE))
called_by_kernels = {name for function in ours for name in function.__code__.co_names}
cold = [f for f, each in ours.items() if not each.overloads and f.__name__ not in called_by_kernels]
assert not cold, cold
"""


@pytest.mark.slow
def test_warming_up_leaves_no_kernel_cold():
    finished = subprocess.run([sys.executable, "-c", WARMED], capture_output=True, text=True)
    assert finished.returncode == 0, finished.stderr
