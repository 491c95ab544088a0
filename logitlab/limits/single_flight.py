"""One computation for all who ask for the same thing at once."""

import threading
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from core import progress
from core.progress import Task

R = TypeVar("R")
WAIT_SECONDS = 0.1


@dataclass
class _Flight:
    over: threading.Event = field(default_factory=threading.Event)
    results: list[Any] = field(default_factory=list)  # one, or none if the work was given up
    waiting: set[int] = field(default_factory=set)  # threads
    reached: tuple[Task, float] = (Task.FITTING, 0.0)


_flights: dict[Hashable, _Flight] = {}


def shared(key: Hashable, work: Callable[[], R]) -> R:
    """The first caller works and the others wait. If it fails, the next one tries for itself."""
    while True:
        own = _Flight()
        if (flight := _flights.setdefault(key, own)) is own:
            try:
                return _lead(own, work)
            finally:
                del _flights[key]
                own.over.set()
        _wait_for(flight)
        if flight.results:
            result: R = flight.results[0]
            return result


def _lead(flight: _Flight, work: Callable[[], R]) -> R:
    """A caller who abandons the work still finishes it, for as long as anyone waits."""
    watcher, leaving = progress.watcher(), list[BaseException]()

    def relay(task: Task, fraction: float) -> None:
        flight.reached = task, fraction
        if watcher and not leaving:
            try:
                watcher(task, fraction)
            except BaseException as signal:  # Streamlit's are no Exceptions
                leaving.append(signal)
        if leaving and not flight.waiting:
            raise leaving.pop()

    with progress.watching(relay):
        result = work()
    flight.results.append(result)
    if leaving:
        raise leaving.pop()
    return result


def _wait_for(flight: _Flight) -> None:
    flight.waiting.add(threading.get_ident())
    try:
        while not flight.over.wait(WAIT_SECONDS):
            progress.report(*flight.reached)
    finally:
        flight.waiting.discard(threading.get_ident())
