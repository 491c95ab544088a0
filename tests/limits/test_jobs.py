"""Time and memory: work is refused before it starts, or stopped once it overruns."""

import itertools
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from types import SimpleNamespace

import numba
import numpy as np
import pytest

from core import progress
from core.compiled import interpretable
from core.progress import Task
from logitlab.errors import DataError, StoppedError
from logitlab.features.linear.model import linear_of
from logitlab.features.regularization.path import study_path
from logitlab.limits import cache, jobs, memory
from logitlab.text.message import say
from tests.core.helpers import noisy_classes
from tests.helpers import csv_of, passengers, study


@pytest.fixture
def racing_clock(monkeypatch):
    """Each look at it takes ten seconds."""
    clock = SimpleNamespace(monotonic=partial(next, itertools.count(0, 10)))
    monkeypatch.setattr(jobs, "time", clock)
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


@pytest.mark.slow
def test_the_clock_stops_work_on_every_thread(racing_clock):
    work = cache.cached(lambda: progress.in_threads(endless, range(4), Task.CROSS_VALIDATING))
    with pytest.raises(StoppedError, match="limit of 1 min"):
        work()


def test_worker_threads_know_what_was_agreed():
    def fold(_):
        jobs.check_duration(100, say("It"), say("wait"))

    with jobs.job(agreed_seconds=45), pytest.raises(jobs.LongWorkError):
        progress.in_threads(fold, range(4), Task.CROSS_VALIDATING)


def test_a_result_found_by_going_round_a_stop_is_not_kept(used):
    @cache.cached
    def best_sheet():
        with suppress(DataError):
            jobs.claim_memory(500e6)
            return "the large one"
        return "the small one"

    used.bytes = 700e6
    with pytest.raises(StoppedError, match=r"needs about 500 MB .* has 230 MB to spare"):
        best_sheet()
    used.bytes = 300e6
    assert best_sheet() == "the large one"


def test_claims_that_do_not_fit_together_run_one_after_the_other(used):
    order, waits = [], threading.Event()

    def second():
        with jobs.job(keeps_claims=True, watcher=lambda *_: waits.set()):
            jobs.claim_memory(400e6)
            order.append("second")

    with ThreadPoolExecutor(1) as pool:
        with jobs.job(keeps_claims=True):
            jobs.claim_memory(400e6)
            later = pool.submit(second)
            assert waits.wait(30)
            order.append("first")
        later.result()
    assert order == ["first", "second"]


@pytest.mark.slow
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


def test_a_stop_in_an_inner_result_also_spoils_the_outer_one(used):
    inner = cache.cached(lambda: jobs.claim_memory(900e6))

    @cache.cached
    def outer():
        with suppress(DataError):
            inner()
        raise DataError(say("No sheet can be read."))

    with pytest.raises(StoppedError, match="needs about 900 MB"):
        outer()


def test_a_job_inside_another_does_not_restart_the_clock(racing_clock):
    with jobs.job(), pytest.raises(StoppedError, match="limit of 1 min"):  # noqa: PT012
        for _ in range(10):
            with jobs.job():
                progress.checkpoint()


def test_a_claim_lasts_as_long_as_the_job_that_keeps_it(used):
    with jobs.job():
        for _ in range(2):
            jobs.claim_memory(400e6)
            with jobs.job(keeps_claims=True):
                for total in (300e6, 400e6):
                    jobs.claim_memory_up_to(total)
                with pytest.raises(StoppedError, match="has 230 MB to spare"):
                    jobs.claim_memory(400e6)


def test_uploads_are_refused_first_then_large_work_then_newcomers(used):
    def is_granted(share):
        with suppress(StoppedError):
            jobs.claim_memory(10e6, share)
            return True
        return False

    admitted = []
    for used.bytes in (830e6, 860e6, 940e6, 970e6):
        claims = map(is_granted, (memory.FOR_UPLOADS, memory.FOR_LARGE_WORK))
        admitted.append([*claims, memory.is_within(memory.FOR_NEWCOMERS)])
    assert admitted == [[True] * 3, [False, True, True], [False, False, True], [False] * 3]


def test_results_that_nobody_holds_are_dropped_before_work_is_refused(used, monkeypatch):
    result = cache.cached(lambda name: [name])
    with jobs.job(held=(held := [])):
        result("held")
    result("unheld")
    monkeypatch.setattr(
        memory, "in_use", lambda: 900e6 if cache.is_cached(result, "unheld") else 300e6
    )
    jobs.claim_memory(500e6)
    assert cache.is_cached(result, "held")
    held.clear()
    assert not cache.is_cached(result, "held")


def test_a_transform_never_waits_for_claims_but_is_refused_without_room(used, monkeypatch):
    small = study("logistic")
    schema, values = linear_of(small).schema, small.data.values
    rows = np.zeros(300_000, dtype=np.int64)
    clock = SimpleNamespace(monotonic=time.monotonic, sleep=lambda _: pytest.fail("It waited."))
    monkeypatch.setattr(jobs, "time", clock)
    with jobs.job(keeps_claims=True), ThreadPoolExecutor(1) as another_visitor:
        jobs.claim_memory(629e6)
        assert len(another_visitor.submit(schema.transform, values, rows).result()) == len(rows)
    used.bytes = 929e6
    with pytest.raises(StoppedError, match="has 1 MB to spare"):
        schema.transform(values, rows)


def test_queued_jobs_start_in_the_order_of_their_arrival(monkeypatch):
    monkeypatch.setattr(jobs, "LONGEST_QUEUE_WAIT_SECONDS", 60)
    order = []

    def run(number):
        with jobs.job(queued=True):
            order.append(number)

    with ThreadPoolExecutor(5) as pool, jobs.job(queued=True):
        for number in range(5):
            pool.submit(run, number)
            while jobs.queue_length() < number + 2 and not order:
                time.sleep(0.001)
        order.append("first")
    assert (order, jobs.queue_length()) == (["first", 0, 1, 2, 3, 4], 0)


def test_a_job_that_never_ends_holds_up_nobody_for_long():
    with jobs.job(queued=True), jobs.job(queued=True):
        assert jobs.queue_length() == 2
    assert not jobs.queue_length()


def test_long_work_leaves_the_queue(racing_clock):
    with jobs.job(queued=True), jobs.job(watcher=lambda *_: None):
        assert jobs.queue_length() == 1
        progress.checkpoint()
        assert not jobs.queue_length()


def test_small_work_in_a_job_that_does_not_wait_for_numba_compiles_nothing():
    def doubled(x):
        return 2 * x

    kernel = numba.njit(doubled)
    work = cache.cached(interpretable(kernel))
    with jobs.job(waits_for_numba=False):
        assert work(4) == 8
    assert not kernel.signatures
    assert work(5) == 10
    assert kernel.signatures


def test_a_lasso_path_on_nearly_separable_data_asks_first():
    X, y = noisy_classes(2000, 6)
    content = csv_of({f"x{j}": X[:, j].round(3) for j in range(6)} | {"y": y})
    with jobs.job(agreed_seconds=45), pytest.raises(jobs.LongWorkError):
        study_path(study("regularization", content, target="y", degree=6))
