import os
import threading
import time
from functools import partial

import numpy as np
import psutil
import pytest

from core import BoostingParams, fit_boosting, progress
from core.processes import run_in_subprocess
from tests.core.helpers import noisy_classes


class AbandonedError(Exception):
    pass


def test_progress_rises_and_a_watcher_can_abandon_the_fit():
    seen = []

    def watcher(_, fraction):
        seen.append(fraction)
        if fraction >= 0.5:
            raise AbandonedError

    with progress.watching(watcher), pytest.raises(AbandonedError):
        fit_boosting(*noisy_classes(50, 2), BoostingParams(n_estimators=10))
    assert seen == sorted(seen)
    assert seen[-1] == 0.5


def test_abandoning_stops_the_worker_threads():
    def endless(_):
        while True:
            progress.report("working", 0.1)

    def watcher(*_):
        raise AbandonedError

    before = threading.active_count()
    with progress.watching(watcher), pytest.raises(AbandonedError):
        progress.in_threads(endless, range(4), "folds")
    assert threading.active_count() <= before


def test_threads_return_results_in_order():
    assert progress.in_threads(lambda n: n * n, range(5), "squares") == [0, 1, 4, 9, 16]


def test_no_more_threads_run_than_the_process_may_use_cores(monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # joblib takes it as it does a container's quota
    monkeypatch.setattr(progress, "cores", progress.cores.__wrapped__)
    used = progress.in_threads(lambda _: threading.get_ident(), range(5), "squares")
    assert set(used) == {threading.get_ident()}


def test_abandoning_work_in_a_subprocess_ends_that_process():
    before, started = set(psutil.Process().children()), []

    def watcher(*_):
        started.extend(set(psutil.Process().children()) - before)
        raise AbandonedError

    with progress.watching(watcher), pytest.raises(AbandonedError):
        run_in_subprocess(partial(time.sleep, 600))
    assert [process.is_running() for process in started] == [False]


@pytest.mark.slow
def test_a_subprocess_takes_and_returns_more_than_a_pipe_holds():
    values = np.arange(1e6)
    assert (run_in_subprocess(partial(np.negative, values)) == -values).all()


def test_what_a_subprocess_prints_does_not_spoil_its_result():
    assert run_in_subprocess(partial(os.write, 1, b"noise")) == 5


@pytest.mark.parametrize(
    ("work", "error"), [(partial(int, "x"), ValueError), (partial(os._exit, 3), ChildProcessError)]
)
def test_a_failure_in_a_subprocess_reaches_the_caller(work, error):
    with pytest.raises(error):
        run_in_subprocess(work)
