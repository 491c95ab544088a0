"""Progress from long work. A watcher that raises abandons the work."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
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

MOST_THREADS = 8


@dataclass
class _Watch:
    watcher: Watcher
    last: tuple[Task, float] = (Task.FITTING, 0.0)


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)
_guard: ContextVar[Callable[[], None] | None] = ContextVar("guard", default=None)
_thread_limit: ContextVar[int] = ContextVar("threads", default=MOST_THREADS)


def report(task: Task, fraction: float) -> None:
    if watch := _watch.get():
        watch.last = task, fraction
    pulse()


def pulse() -> None:
    """From inside a long step: nothing new to report, but the work can be abandoned here."""
    if guard := _guard.get():
        guard()
    if watch := _watch.get():
        watch.watcher(*watch.last)


def pulsing(items: Iterable[T], every: int = 1000) -> Iterator[T]:
    """The items, with a pulse before the first and then after each `every` of them."""
    for count, item in enumerate(items):
        if not count % every:
            pulse()
        yield item


def watcher() -> Watcher | None:
    return watch.watcher if (watch := _watch.get()) else None


@contextmanager
def _setting(variable: ContextVar[T], value: T) -> Iterator[None]:
    token = variable.set(value)
    try:
        yield
    finally:
        variable.reset(token)


@contextmanager
def watching(watcher: Watcher | None) -> Iterator[None]:
    with _setting(_watch, watcher and _Watch(watcher)):
        yield


@contextmanager
def guarded(guard: Callable[[], None]) -> Iterator[None]:
    """It is called at every report, on every thread of the work. An outer guard stays in charge."""
    with _setting(_guard, _guard.get() or guard):
        yield


@contextmanager
def one_thread() -> Iterator[None]:
    with _setting(_thread_limit, 1):
        yield


@contextmanager
def step_of(task: Task, done: int, total: int) -> Iterator[None]:
    """Report whatever runs inside as one step of a larger task."""
    outer = watcher()
    report(task, done / total)
    with watching(outer and (lambda _, fraction: outer(task, (done + fraction) / total))):
        yield


@cache
def cores() -> int:
    """Those that this process may use, within a container's quota."""
    from joblib import cpu_count  # slow to import, and small work never asks

    return int(cpu_count())


def in_threads(
    work: Callable[[T], R], items: Sequence[T], task: Task, *, worthwhile: bool = True
) -> list[R]:
    """Map `work` over `items`. The calling thread reports, so it can abandon them all."""
    threads = min(_thread_limit.get(), len(items), cores()) if worthwhile else 1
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
        futures = [pool.submit(copy_context().run, run, index) for index in range(len(items))]
        try:
            while (state := wait(futures, 0.1, FIRST_EXCEPTION)).not_done:
                for future in state.done:
                    future.result()  # a failure ends the others too
                report(task, sum(fractions) / len(items))
        finally:
            abandoned.set()
        return [future.result() for future in futures]
