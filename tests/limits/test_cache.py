import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from core import progress
from core.progress import Task
from logitlab.kit.files import File
from logitlab.limits import cache, jobs
from logitlab.text.message import say


def test_results_are_bounded_in_bytes_unless_a_visit_holds_them():
    made = []

    @cache.cached
    def megabytes(name, count):
        made.append(name)
        return np.zeros(count * 125_000)

    with jobs.job(held=(held := [])):
        megabytes("held", 100)
    megabytes("first", 30)
    for name in range(10):
        megabytes(name, 30)
    made.clear()
    for name, count in ((9, 30), ("held", 100), ("first", 30)):
        megabytes(name, count)
    assert made == ["first"]
    assert held[0].size > 100e6


def test_before_large_work_an_earlier_run_loses_only_large_results_that_this_one_has_not_used():
    megabytes = cache.cached(lambda count: np.zeros(count * 125_000))
    with jobs.job(held=(earlier := [])):
        megabytes(1), megabytes(70), megabytes(80)
    cache.forget_unheld()
    with jobs.job(held=[], replaces=earlier):
        megabytes(80)
        jobs.claim_memory(jobs.LARGE_BYTES / 2)
        assert {entry.size // 10**6 for entry in earlier} == {1, 70, 80}
        jobs.claim_memory(2 * jobs.LARGE_BYTES)
    assert [cache.is_cached(megabytes, count) for count in (1, 70, 80)] == [True, False, True]


def test_one_changed_byte_is_another_file():
    middle = cache.cached(lambda file: file.content[500_000])
    content = bytearray(10**6)
    assert middle(File("a", bytes(content))) == 0
    content[500_000] = 7
    assert middle(File("a", bytes(content))) == 7


def test_two_functions_of_one_name_do_not_share_results():
    first, second = (cache.cached(lambda x, by=by: x * by) for by in (2, 3))
    assert (first(5), second(5)) == (10, 15)


class LeftError(BaseException):
    pass


def leave(*_):
    raise LeftError


def test_callers_share_one_computation_which_outlasts_the_one_who_began_it():
    runs, begun, waiting = [], threading.Event(), set()

    @cache.cached
    def slow():
        runs.append(1)
        begun.set()
        while len(waiting) < 5:
            time.sleep(0.01)
        progress.report(Task.FITTING, 0.5)
        return object()

    def call(watcher):
        with progress.watching(watcher):
            return slow()

    with ThreadPoolExecutor(7) as pool:
        first = pool.submit(call, leave)
        begun.wait()
        impatient = pool.submit(call, leave)
        assert isinstance(impatient.exception(), LeftError)
        others = [pool.submit(call, lambda *_, n=n: waiting.add(n)) for n in range(5)]
    assert isinstance(first.exception(), LeftError)
    assert {each.result() for each in others} == {slow()}
    assert runs == [1]


def test_work_that_nobody_waits_for_ends_with_its_caller():
    steps = []

    @cache.cached
    def long():
        for step in range(100):
            steps.append(step)
            progress.report(Task.FITTING, step / 100)

    with progress.watching(leave), pytest.raises(LeftError):
        long()
    assert steps == [0]


def test_one_callers_refusal_is_not_anothers():
    begun, waited = threading.Event(), threading.Event()

    @cache.cached
    def dear():
        begun.set()
        waited.wait()
        jobs.check_duration(100, say("It"), say("wait"))
        return "done"

    def call(agreed):
        with jobs.job(agreed_seconds=agreed, watcher=lambda *_: waited.set()):
            return dear()

    with ThreadPoolExecutor(2) as pool:
        unwilling = pool.submit(call, 45)
        begun.wait()
        willing = pool.submit(call, 200)
    assert isinstance(unwilling.exception(), jobs.LongWorkError)
    assert willing.result() == "done"


@pytest.mark.slow
def test_a_job_lets_go_of_one_kind_of_large_result():
    made = cache.cached(lambda kind: kind(10**8))
    with jobs.job(held=[]):
        made(bytes), made(bytearray)
        with jobs.job(held=[]):
            jobs.let_go(bytes)
        assert (cache.is_cached(made, bytes), cache.is_cached(made, bytearray)) == (False, True)
