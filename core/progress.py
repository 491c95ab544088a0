"""Progress from long work. A watcher that raises abandons the work."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum, auto
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Task(Enum):
    READING_FILE = auto()
    READING_CELLS = auto()
    READING_COLUMNS = auto()
    DESCENDING = auto()
    SCORING_PATH = auto()
    CROSS_VALIDATING = auto()
    FOLLOWING_PATH = auto()
    FITTING = auto()
    FITTING_EACH_CLASS = auto()
    FIRTH = auto()
    FINDING_ENTRIES = auto()
    ADDING_TREES = auto()
    GROWING_TREES = auto()
    EXPLAINING = auto()


Watcher = Callable[[Task, float], None]

THREADS = min(8, os.cpu_count() or 1)

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_thread_limit: ContextVar[int] = ContextVar("threads", default=THREADS)


def report(task: Task, fraction: float) -> None:
    if watcher := _watcher.get():
        watcher(task, fraction)


@contextmanager
def _setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


@contextmanager
def watching(watcher: Watcher | None) -> Iterator[None]:
    with _setting(_watcher, watcher):
        yield


@contextmanager
def one_thread() -> Iterator[None]:
    with _setting(_thread_limit, 1):
        yield


@contextmanager
def step_of(task: Task, done: int, total: int) -> Iterator[None]:
    """Report whatever runs inside as one step of a larger task."""
    outer = _watcher.get()
    report(task, done / total)
    with watching(outer and (lambda _, fraction: outer(task, (done + fraction) / total))):
        yield


def in_threads(
    work: Callable[[T], R], items: Sequence[T], task: Task, *, worthwhile: bool = True
) -> list[R]:
    """Map `work` over `items`. The calling thread reports, so it can abandon them all."""
    threads = min(_thread_limit.get(), len(items)) if worthwhile else 1
    if threads <= 1:
        results = []
        for index, item in enumerate(items):
            with step_of(task, index, len(items)):
                results.append(work(item))
        return results

    abandoned = threading.Event()
    fractions = [0.0] * len(items)

    def run(index: int) -> R:
        def record(_: Task, fraction: float) -> None:
            if abandoned.is_set():
                raise CancelledError
            fractions[index] = max(fractions[index], fraction)

        with watching(record), one_thread():
            record(task, 0.0)
            result = work(items[index])
        fractions[index] = 1.0
        return result

    with ThreadPoolExecutor(threads) as pool:
        futures = [pool.submit(run, index) for index in range(len(items))]
        try:
            while wait(futures, timeout=0.1).not_done:
                report(task, sum(fractions) / len(items))
        finally:
            abandoned.set()
        return [future.result() for future in futures]
