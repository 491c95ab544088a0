"""Time and memory: work is refused before it starts, or stopped once it overruns."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from types import SimpleNamespace

import psutil
import pytest

from core import progress
from core.processes import apart
from core.progress import Task
from logitlab.errors import DataError, StoppedError
from logitlab.features.linear.model import linear_of
from logitlab.features.regularization.path import study_path
from logitlab.limits import cache, memory
from logitlab.limits import work as workload
from logitlab.text.message import say
from tests.core.helpers import noisy_classes
from tests.helpers import csv_of, passengers, study


@pytest.fixture
def racing_clock(monkeypatch):
    """Each look at it takes ten seconds."""
    clock = SimpleNamespace(monotonic=partial(next, itertools.count(0, 10)))
    monkeypatch.setattr(workload, "time", clock)
    monkeypatch.setenv("LOGITLAB_MAX_MINUTES", "1")


@pytest.fixture
def used(monkeypatch):
    """A host of 1,000 MB, and what is in use there."""
    cache.forget_unheld()
    monkeypatch.setenv("LOGITLAB_MEMORY_MB", "1000")
    state = SimpleNamespace(bytes=300e6)
    monkeypatch.setattr(memory, "in_use", lambda: state.bytes)
    monkeypatch.setattr(memory, "give_back", lambda: None)
    return state


def endless(_=None):
    while True:
        progress.report(Task.FITTING, 0.1)


def test_the_clock_stops_work_on_every_thread(racing_clock):
    work = cache.cached(lambda: progress.in_threads(endless, range(4), Task.CROSS_VALIDATING))
    with pytest.raises(StoppedError, match="limit of 1 min"):
        work()


def test_worker_threads_know_what_was_agreed():
    def fold(_):
        workload.check(100, say("It"), say("wait"))

    with workload.asking_beyond(45), pytest.raises(workload.LongWorkError):
        progress.in_threads(fold, range(4), Task.CROSS_VALIDATING)


def test_a_result_found_by_going_round_a_stop_is_not_kept(used):
    @cache.cached
    def best_sheet():
        with suppress(DataError):
            memory.claim(500e6)
            return "the large one"
        return "the small one"

    used.bytes = 700e6
    with pytest.raises(StoppedError, match=r"needs about 500 MB .* has 230 MB to spare"):
        best_sheet()
    used.bytes = 300e6
    assert best_sheet() == "the large one"


def test_claims_that_do_not_fit_together_take_turns(used):
    order, waits = [], threading.Event()

    def second():
        with memory.claiming(), progress.watching(lambda *_: waits.set()):
            memory.claim(400e6)
            order.append("second")

    with ThreadPoolExecutor(1) as pool:
        with memory.claiming():
            memory.claim(400e6)
            later = pool.submit(second)
            assert waits.wait(30)
            order.append("first")
        later.result()
    assert order == ["first", "second"]


def test_a_matrix_is_refused_before_it_is_made_while_small_work_goes_on(used):
    wide = study("logistic", csv_of(passengers(20_000)), degree=6)
    used.bytes = 929e6
    with pytest.raises(StoppedError, match="MB of memory"):
        linear_of(wide)
    assert linear_of(study("logistic")).converged


def test_work_that_outgrows_the_budget_is_stopped(used, racing_clock):
    used.bytes = 1001e6
    with pytest.raises(StoppedError, match="ran out of memory"):
        cache.cached(endless)()


def test_abandoning_work_in_another_process_ends_that_process():
    def sleepers():
        children = psutil.Process().children()
        return [each for each in children if "LokyProcess" in " ".join(each.cmdline())]

    def leave(*_):
        if sleepers():
            raise InterruptedError

    with progress.watching(leave), pytest.raises(InterruptedError):
        apart(partial(time.sleep, 600))
    assert not sleepers()


def test_a_lasso_path_on_nearly_separable_data_asks_first():
    X, y = noisy_classes(2000, 6)
    content = csv_of({f"x{j}": X[:, j].round(3) for j in range(6)} | {"y": y})
    with workload.asking_beyond(45), pytest.raises(workload.LongWorkError):
        study_path(study("regularization", content, target="y", degree=6))
