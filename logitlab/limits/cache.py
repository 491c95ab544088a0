"""One cache for all results, bounded in bytes and keyed on the content they came from.

Results must not refer to the Dataset they came from, or each would be charged for it.
"""

import sys
import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, is_dataclass
from functools import cache, wraps
from inspect import unwrap
from typing import Any, ParamSpec, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from cachetools import TTLCache

from logitlab.errors import failing_if_stopped
from logitlab.limits import memory, work
from logitlab.limits.host import host_number
from logitlab.limits.single_flight import shared

P = ParamSpec("P")
R = TypeVar("R")
SECONDS_KEPT = 300  # unless a visitor holds it


@dataclass
class Entry:
    value: Any
    size: int


_lock = threading.Lock()
_alive: WeakValueDictionary[Hashable, Entry] = WeakValueDictionary()
_held: ContextVar[list[Entry] | None] = ContextVar("held", default=None)


@cache
def _recent() -> TTLCache[Hashable, Entry]:
    budget = min(host_number("LOGITLAB_CACHE_MB", 128) * 10**6, memory.budget() / 10)
    return TTLCache(budget, SECONDS_KEPT, getsizeof=lambda entry: entry.size)


def forget_old() -> None:
    with _lock:
        _recent().expire()


def forget_unheld() -> None:
    with _lock:
        _recent().clear()


memory.spare_holders.append(forget_unheld)


def recall(key: Hashable) -> Entry | None:
    with _lock:
        entry = _recent().get(key) or _alive.get(key)
    return entry and _hold(entry)


def remember(key: Hashable, value: object) -> Entry:
    entry = Entry(value, size_of(value) + size_of(key))
    with _lock:
        _alive[key] = entry
        _recent().pop(key, None)
        if entry.size <= _recent().maxsize / 2:
            _recent()[key] = entry
    return _hold(entry)


def _hold(entry: Entry) -> Entry:
    if (held := _held.get()) is not None:
        held.append(entry)
    return entry


@contextmanager
def holding(held: list[Entry]) -> Iterator[None]:
    """Collects the results used inside. However large, they are reused while `held` is kept."""
    token = _held.set(held)
    try:
        yield
    finally:
        _held.reset(token)


def cached(function: Callable[P, R]) -> Callable[P, R]:
    """An argument with a `key` is known by that key; the others must be hashable."""

    @wraps(function)
    def lookup(*args: P.args, **kwargs: P.kwargs) -> R:
        key = _key(function, args, kwargs)

        def compute() -> Entry:
            if entry := recall(key):  # another caller has just finished it
                return entry
            with work.on_the_clock(), memory.claiming(), failing_if_stopped():
                value = function(*args, **kwargs)
            return remember(key, value)

        result: R = (recall(key) or _hold(shared(key, compute))).value
        return result

    return lookup


def is_cached(function: Callable[P, Any], *args: P.args, **kwargs: P.kwargs) -> bool:
    """Whether a `cached` function would answer without computing."""
    return recall(_key(unwrap(function), args, kwargs)) is not None


def _key(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Hashable:
    given = tuple(getattr(value, "key", value) for value in (*args, *kwargs.values()))
    return function, given, tuple(kwargs)


def size_of(value: object) -> int:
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
