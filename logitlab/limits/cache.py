"""One cache for all results, bounded in bytes and keyed on the content they came from.

Identical requests that arrive together share one computation (`_single_flight`). A result stays
for five minutes if there is room, and for as long as a job's `held` list has it.

Results must not refer to the Dataset they came from, or each would be charged for it.
"""

import sys
import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field, is_dataclass
from functools import cache, wraps
from inspect import unwrap
from typing import Any, ParamSpec, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from cachetools import TTLCache

from core import progress
from core.progress import Task
from logitlab.errors import DataError, StoppedError
from logitlab.limits import jobs, memory
from logitlab.limits.host import host_number

P = ParamSpec("P")
R = TypeVar("R")
SECONDS_KEPT = 300  # unless a visitor holds it


@dataclass
class Entry:
    """A cached result, and its size in bytes."""

    value: Any
    size: int


@dataclass
class _Pending:
    """A result that one caller is computing, and that others may be waiting for."""

    ended: threading.Event = field(default_factory=threading.Event)
    entry: Entry | None = None  # stays None if the computation fails or is abandoned
    waiting_threads: set[int] = field(default_factory=set)
    last_report: tuple[Task, float] = (Task.FITTING, 0.0)


_lock = threading.Lock()
_alive: WeakValueDictionary[Hashable, Entry] = WeakValueDictionary()
_pending: dict[Hashable, _Pending] = {}


@cache
def _recent() -> TTLCache[Hashable, Entry]:
    budget = min(host_number("LOGITLAB_CACHE_MB", 128) * 10**6, memory.budget() / 10)
    return TTLCache(budget, SECONDS_KEPT, getsizeof=lambda entry: entry.size)


def forget_old() -> None:
    """Drops the results whose five minutes are over, unless a job's `held` list has them."""
    with _lock:
        _recent().expire()


def forget_unheld() -> None:
    """Drops every result that no job's `held` list has."""
    with _lock:
        _recent().clear()


memory.on_low_memory.append(forget_unheld)


def recall(key: Hashable) -> Entry | None:
    """Returns the entry under a key, if there is one. The current job holds it."""
    with _lock:
        entry = _recent().get(key) or _alive.get(key)
    return entry and jobs.hold(entry)


def remember(key: Hashable, value: object) -> Entry:
    """Caches a value under a key, and returns its entry. The current job holds it."""
    entry = Entry(value, size_of(value) + size_of(key))
    with _lock:
        _alive[key] = entry
        _recent().pop(key, None)
        if entry.size <= _recent().maxsize / 2:
            _recent()[key] = entry
    return jobs.hold(entry)


def cached(function: Callable[P, R]) -> Callable[P, R]:
    """Caches a function's results, and computes each in a job of its own.

    An argument with a `key` attribute is identified by that key. The others must be hashable.
    """

    @wraps(function)
    def lookup(*args: P.args, **kwargs: P.kwargs) -> R:
        key = _key(function, args, kwargs)

        def compute() -> Entry:
            # Another caller may have finished it since the look-up below.
            return recall(key) or remember(key, _run_as_job(lambda: function(*args, **kwargs)))

        result: R = (recall(key) or jobs.hold(_single_flight(key, compute))).value
        return result

    return lookup


def _run_as_job(work: Callable[[], R]) -> R:
    """Returns the work's result, unless the host stopped any of it.

    Work that catches a stop and goes on would give another answer on a better day, so neither its
    result nor its refusal stands.
    """
    with jobs.job(keeps_claims=True) as job:
        try:
            result = work()
        except DataError:
            if not job.stops:
                raise
    if job.stops:
        raise StoppedError(job.stops[0])
    return result


def _single_flight(key: Hashable, compute: Callable[[], Entry]) -> Entry:
    """Computes the entry, or waits for the caller who is computing it.

    If that caller fails, the next one tries for itself, since it may have agreed to wait longer.
    """
    while True:
        own = _Pending()
        if (pending := _pending.setdefault(key, own)) is own:
            try:
                return _compute_for_all(own, compute)
            finally:
                del _pending[key]
                own.ended.set()
        if entry := _wait_for(pending):
            return entry


def _compute_for_all(pending: _Pending, compute: Callable[[], Entry]) -> Entry:
    """Computes the entry. If this caller abandons it, that takes effect once nobody else waits."""
    watcher, deferred = progress.watcher(), list[BaseException]()

    def relay(task: Task, fraction: float) -> None:
        pending.last_report = task, fraction
        if watcher and not deferred:
            try:
                watcher(task, fraction)
            except BaseException as signal:  # Streamlit's signals are not Exceptions
                deferred.append(signal)
        if deferred and not pending.waiting_threads:
            raise deferred.pop()

    with progress.watching(relay):
        pending.entry = compute()
    if deferred:
        raise deferred.pop()
    return pending.entry


def _wait_for(pending: _Pending) -> Entry | None:
    """Reports another caller's progress as this one's, and returns its entry if it succeeds."""
    pending.waiting_threads.add(threading.get_ident())
    try:
        while not pending.ended.wait(progress.POLL_SECONDS):
            progress.report(*pending.last_report)
    finally:
        pending.waiting_threads.discard(threading.get_ident())
    return pending.entry


def is_cached(function: Callable[P, Any], *args: P.args, **kwargs: P.kwargs) -> bool:
    """Returns whether a `cached` function would answer without computing."""
    return recall(_key(unwrap(function), args, kwargs)) is not None


def _key(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Hashable:
    given = tuple(getattr(value, "key", value) for value in (*args, *kwargs.values()))
    return function, given, tuple(kwargs)


def size_of(value: object) -> int:
    """Returns the bytes of a value, with the arrays, containers and dataclasses inside it."""
    seen: set[int] = set()
    total, waiting = 0, [value]
    while waiting:
        item = waiting.pop()
        if id(item) in seen:
            continue
        seen.add(id(item))
        total += sys.getsizeof(item)
        if isinstance(item, np.ndarray):
            # A view keeps all of its base alive; a kernel's array does not own its memory.
            if isinstance(item.base, np.ndarray):
                waiting.append(item.base)
            elif item.base is not None:
                total += item.nbytes
        elif isinstance(item, dict):
            waiting += item.values()
        elif isinstance(item, list | tuple):
            waiting += item
        elif is_dataclass(item):
            waiting.append(vars(item))
    return total
