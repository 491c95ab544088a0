"""Reporting progress from long work, on one thread or several.

A caller installs a watcher with `watching`, and abandons the work by raising from it. That is all
that core knows of time limits, memory limits and visitors.
"""

import math
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_EXCEPTION, CancelledError, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import cache
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Task(Enum):
    """What long work is doing, for the label of a progress bar."""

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


Watcher = Callable[[Task, float], None]  # given the task, and the fraction of it that is done

MOST_THREADS = 8
POLL_SECONDS = 0.1  # between the reports of a thread that is waiting


@dataclass
class _Watch:
    watcher: Watcher
    last_report: tuple[Task, float] = (Task.FITTING, 0.0)


@dataclass(frozen=True)
class Context:
    """How the caller wants the current work to be run."""

    watch: _Watch | None = None
    most_threads: int = MOST_THREADS
    interpret_until: float = -math.inf  # by `time.monotonic`; see `compiled.not_waiting_for_numba`


_DEFAULT = Context()
_context: ContextVar[Context] = ContextVar("context", default=_DEFAULT)


def context() -> Context:
    return _context.get()


@contextmanager
def using(changed: Context) -> Iterator[None]:
    token = _context.set(changed)
    try:
        yield
    finally:
        _context.reset(token)


def watching(watcher: Watcher | None) -> AbstractContextManager[None]:
    """Sends the reports made inside the block to `watcher`, in place of the current one."""
    return using(replace(context(), watch=watcher and _Watch(watcher)))


def one_thread() -> AbstractContextManager[None]:
    """Makes `in_threads` stay on the calling thread inside the block."""
    return using(replace(context(), most_threads=1))


def watcher() -> Watcher | None:
    return watch.watcher if (watch := context().watch) else None


def report(task: Task, fraction: float) -> None:
    """Tells the watcher how far the work has got. The watcher may raise."""
    if watch := context().watch:
        watch.last_report = task, fraction
        watch.watcher(task, fraction)


def checkpoint() -> None:
    """Repeats the last report, so that work can be abandoned in the middle of a long step."""
    if watch := context().watch:
        watch.watcher(*watch.last_report)


def with_checkpoints(items: Iterable[T], every: int = 1000) -> Iterator[T]:
    """Yields the items, with a checkpoint before the first and then after each `every` of them."""
    for count, item in enumerate(items):
        if not count % every:
            checkpoint()
        yield item


@contextmanager
def step_of(task: Task, done: int, total: int) -> Iterator[None]:
    """Reports whatever runs inside as one step of a larger task."""
    outer = watcher()
    report(task, done / total)
    with watching(outer and (lambda _, fraction: outer(task, (done + fraction) / total))):
        yield


@cache
def cores() -> int:
    """Returns how many cores this process may use, within a container's quota."""
    from joblib import cpu_count  # slow to import, and small work never asks

    return int(cpu_count())


def in_threads(
    work: Callable[[T], R], items: Sequence[T], task: Task, *, worthwhile: bool = True
) -> list[R]:
    """Returns `work` mapped over `items`, in order, using several threads if that is `worthwhile`.

    Only the calling thread reports to the watcher. If the watcher raises, all the threads end.
    """
    threads = min(context().most_threads, len(items), cores()) if worthwhile else 1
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
            while (state := wait(futures, POLL_SECONDS, FIRST_EXCEPTION)).not_done:
                for future in state.done:
                    future.result()  # a failure ends the others too
                report(task, sum(fractions) / len(items))
        finally:
            abandoned.set()
        return [future.result() for future in futures]
