"""Jobs: how work is queued, timed, given memory and stopped.

A page's run, a slider's frame, an upload, a download and a command each run inside `with job()`,
and so does each cached computation. A job inside another inherits what it is not given, and shares
the outermost one's clock. Threads of `core.progress.in_threads` stay in their caller's job.

Before it starts, large work calls

- `check_duration`, which refuses work beyond the host's time limit, and asks the visitor about work
  beyond the job's `agreed_seconds`;
- `claim_memory`, which reserves memory, waiting for other jobs' claims to end if that would help.

While it runs, it reports to `core.progress`. Each report is a chance to end it: the job raises
`StoppedError` once the host's time or memory has run out, and its `watcher` raises once the visitor
has moved on. The job remembers a stop even if it is caught, so that the cache can discard a result
that was found in spite of it.
"""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, TypeVar

from core import progress
from core.compiled import not_waiting_for_numba
from core.progress import Task, Watcher
from logitlab.errors import DataError, StoppedError
from logitlab.limits import memory
from logitlab.limits.host import host_number
from logitlab.text.message import Message, say

T = TypeVar("T")
UNASKED_SECONDS = 45.0  # work that is estimated to take longer needs the visitor's agreement
CHECK_SECONDS = 1.0  # between checks of the host's limits
LONGEST_QUEUE_WAIT_SECONDS = 0.2  # for each job ahead
LONGEST_QUEUED_SECONDS = 0.6  # a job that runs for longer leaves the queue
LONGEST_MEMORY_WAIT_SECONDS = 60
SMALL_BYTES = 4e6  # less is always granted
LARGE_BYTES = 100e6  # after work that claimed more, freed memory goes back to the system at once


class LongWorkError(DataError):
    """Work that would take `seconds`, which is longer than the visitor has agreed to wait."""

    def __init__(self, message: Message, seconds: float) -> None:
        super().__init__(message)
        self.seconds = seconds


@dataclass(eq=False, kw_only=True)
class Job:
    """The state of one `with job()`, whose docstring explains the first five fields."""

    agreed_seconds: float
    held: list[Any] | None  # this and `replaces` list `cache.Entry` objects
    replaces: list[Any] | None
    keeps_claims: bool
    outer: "Job | None"
    claimed_bytes: float = 0
    stops: list[Message] = field(default_factory=list)  # raised in it or in a job inside it
    started: float = 0
    last_checked: float = 0
    has_started: threading.Event = field(default_factory=threading.Event)
    has_left_queue: threading.Event = field(default_factory=threading.Event)


_current: ContextVar[Job | None] = ContextVar("job", default=None)
_lock = threading.Lock()
_queue: list[Job] = []
_claimants: set[Job] = set()


@contextmanager
def job(
    *,
    watcher: Watcher | None = None,
    agreed_seconds: float | None = None,
    held: list[object] | None = None,
    replaces: list[object] | None = None,
    keeps_claims: bool = False,
    queued: bool = False,
    waits_for_numba: bool = True,
) -> Iterator[Job]:
    """Runs the block within the host's limits on time and memory.

    watcher: is told of progress, and abandons the work by raising.
    agreed_seconds: longer work raises `LongWorkError`. By default nobody is asked.
    held: collects the cached results that are used. They stay cached while the list is kept.
    replaces: an earlier job's `held` list. Before large work, it loses the large results that
        this job has not used. Those are matrices, which are quick to make again; models are small.
    keeps_claims: memory that is claimed inside stays reserved until the block ends. By then it is
        either measured or free.
    queued: an outermost job starts after the queued jobs that came before it. Python runs one
        thread at a time, so short jobs that ran together would all end late.
    waits_for_numba: if False, small work runs as plain Python until its kernels are compiled.
    """
    outer, watcher = _current.get(), watcher or progress.watcher()
    if agreed_seconds is None:
        agreed_seconds = outer.agreed_seconds if outer else math.inf
    if held is None and outer:
        held = outer.held
    own = Job(
        agreed_seconds=agreed_seconds,
        held=held,
        replaces=replaces,
        keeps_claims=keeps_claims,
        outer=outer,
    )

    def check_and_report(task: Task, fraction: float) -> None:
        _check_limits(own)
        if watcher:
            watcher(task, fraction)

    with ExitStack() as stack:
        stack.callback(_release, own)
        if queued:
            _wait_in_queue(own)
        own.started = own.last_checked = time.monotonic()
        stack.callback(_current.reset, _current.set(own))
        stack.enter_context(progress.watching(check_and_report))
        if not waits_for_numba:
            stack.enter_context(not_waiting_for_numba())
        yield own


def _enclosing(innermost: Job | None) -> Iterator[Job]:
    """Yields a job and the jobs around it, the outermost last."""
    while innermost:
        yield innermost
        innermost = innermost.outer


def _release(own: Job) -> None:
    _leave_queue(own)
    with _lock:
        _claimants.discard(own)
    if own.claimed_bytes > LARGE_BYTES:
        memory.give_back()


def _stop(message: Message) -> StoppedError:
    """Records a stop in the current job and those around it, and returns the error to raise."""
    for each in _enclosing(_current.get()):
        each.stops.append(message)
    return StoppedError(message)


def hold(result: T) -> T:
    """Adds a cached result to the current job's `held` list, if it has one, and returns it."""
    if (own := _current.get()) and own.held is not None:
        own.held.append(result)
    return result


def let_go(kind: type) -> None:
    """Frees the large results of this kind that the current job, or one around it, holds."""
    for held in filter(None, (each.held for each in _enclosing(_current.get()))):
        with _lock:
            held[:] = [entry for entry in held if not isinstance(entry.value, kind)]
    memory.give_back()  # an abandoned job's traceback may still refer to one


# The queue


def queue_length() -> int:
    """Returns how many queued jobs are waiting or have only just started."""
    return len(_queue)


def _wait_in_queue(own: Job) -> None:
    with _lock:
        ahead = _queue[-1] if _queue else None
        _queue.append(own)
    if ahead:
        ahead.has_started.wait()
        ahead.has_left_queue.wait(LONGEST_QUEUE_WAIT_SECONDS)
    own.has_started.set()


def _leave_queue(own: Job) -> None:
    with _lock:
        if own in _queue:
            _queue.remove(own)
    own.has_left_queue.set()


# Time


def _longest_minutes() -> int:
    return host_number("LOGITLAB_MAX_MINUTES", 15)


def check_duration(seconds: float, work: Message, advice: Message) -> None:
    """Raises if work estimated at `seconds` is over the host's limit, or over what was agreed.

    `work` names the work, and `advice` is a clause that says how to lessen it.
    """
    limit = _longest_minutes()
    values = {"work": work, "minutes": max(1, round(seconds / 60)), "advice": advice}
    if seconds > 60 * limit:
        raise DataError(
            say(
                "{work} would take roughly {minutes:,} min, more than the limit of {limit};"
                " {advice}.",
                limit=limit,
                **values,
            )
        )
    if (own := _current.get()) and seconds > own.agreed_seconds:
        raise LongWorkError(
            say("{work} would take roughly {minutes:,} min; {advice}, or run it anyway.", **values),
            seconds,
        )


def _check_limits(own: Job) -> None:
    """Stops work that has passed the host's time or memory, since estimates can be far out."""
    *_, outermost = _enclosing(own)
    now = time.monotonic()
    if now > outermost.started + LONGEST_QUEUED_SECONDS and outermost in _queue:
        _leave_queue(outermost)
    if now < outermost.last_checked + CHECK_SECONDS:
        return
    outermost.last_checked = now
    if now > outermost.started + 60 * (limit := _longest_minutes()):
        raise _stop(
            say(
                "The work was stopped at this server's limit of {limit} min; use fewer predictors"
                " or a smaller model.",
                limit=limit,
            )
        )
    if not memory.is_within(1):
        raise _stop(memory.RAN_OUT)


# Memory


def claim_memory(size: float, share: float = memory.FOR_LARGE_WORK) -> None:
    """Reserves `size` bytes within a share of the budget, or raises `StoppedError`.

    It may wait a minute for other jobs' claims to end, so call it where large work starts. Outside
    any job that `keeps_claims`, it makes sure of the room and reserves nothing.
    """
    if size > LARGE_BYTES:
        _drop_replaced()
    if size < SMALL_BYTES or _reserve(size, share):
        return
    if size < share * memory.budget():
        deadline = time.monotonic() + LONGEST_MEMORY_WAIT_SECONDS
        # Two jobs that each held a claim would wait for each other.
        may_wait = not any(each.claimed_bytes for each in _enclosing(_current.get()))
        while may_wait and _claimants and time.monotonic() < deadline:
            progress.checkpoint()
            time.sleep(progress.POLL_SECONDS)
            if _reserve(size, share):
                return
        memory.make_room()
        if _reserve(size, share):
            return
    raise _no_room(size, _unclaimed_bytes(share))


def claim_memory_up_to(total: float) -> None:
    """Raises the job's claim to `total` bytes, for work that learns its size in stages."""
    claimant = _claimant()
    claim_memory(total - (claimant.claimed_bytes if claimant else 0))


def check_memory(size: float) -> None:
    """Raises `StoppedError` if `size` bytes do not fit beside what is in use. It never waits."""
    if size >= SMALL_BYTES and not memory.is_within(memory.FOR_LARGE_WORK, adding=size):
        raise _no_room(size, memory.free_bytes(memory.FOR_LARGE_WORK))


def _drop_replaced() -> None:
    """Takes the large results that are not in use out of the jobs' `replaces` lists."""
    around = list(_enclosing(_current.get()))
    used = {id(entry) for each in around for entry in each.held or ()}
    for earlier in filter(None, (each.replaces for each in around)):
        earlier[:] = [each for each in earlier if each.size < LARGE_BYTES / 2 or id(each) in used]


def _claimant() -> Job | None:
    return next((each for each in _enclosing(_current.get()) if each.keeps_claims), None)


def _unclaimed_bytes(share: float) -> float:
    return memory.free_bytes(share) - sum(each.claimed_bytes for each in tuple(_claimants))


def _reserve(size: float, share: float) -> bool:
    """Adds `size` bytes to the job's claim if there is room, and returns whether there was."""
    with _lock:
        if size > _unclaimed_bytes(share):
            return False
        if claimant := _claimant():
            claimant.claimed_bytes += size
            _claimants.add(claimant)
    return True


def _no_room(needed: float, spare: float) -> StoppedError:
    return _stop(
        say(
            "This needs about {needed:,.0f} MB of memory, and the server has {spare:,.0f} MB to"
            " spare just now; use fewer rows or predictors, or try again later.",
            needed=needed / 1e6,
            spare=max(0, spare) / 1e6,
        )
    )
