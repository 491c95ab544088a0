"""One budget for all the process's memory. Large work claims its share before it allocates.

What is in use is measured, not added up, so uploads, sessions, results and libraries all count.
"""

import ctypes
import gc
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache

import psutil
import pyarrow as pa

from core import progress
from logitlab.errors import StoppedError
from logitlab.limits.host import container_bytes, host_number
from logitlab.text.message import say

# Shares of the budget. Uploads stop first, so that files which are here can be worked on; then
# large work, so that one visitor cannot shut out the others; and last of all, newcomers.
FOR_UPLOADS, FOR_LARGE_WORK, FOR_NEWCOMERS = 0.85, 0.93, 0.96
SMALL_BYTES = 4e6
WAIT_SECONDS, LONGEST_WAIT_SECONDS = 0.1, 60
RAN_OUT = say("The server ran out of memory; choose fewer features or a smaller model.")

# Each lets go of something that can be computed again.
spare_holders: list[Callable[[], None]] = []


@dataclass(eq=False)
class _Claims:
    outer: "_Claims | None"
    size: float = 0

    @property
    def with_outer(self) -> float:
        return self.size + (self.outer.with_outer if self.outer else 0)


_lock = threading.Lock()
_open: set[_Claims] = set()
_own: ContextVar[_Claims | None] = ContextVar("claims", default=None)


def budget() -> float:
    return 1e6 * host_number("LOGITLAB_MEMORY_MB", _usual_megabytes())


@cache
def _usual_megabytes() -> int:
    """A machine has other work to do, and a container only this."""
    return int(min(0.8 * psutil.virtual_memory().total, 0.95 * container_bytes()) / 1e6)


def in_use() -> int:
    return int(psutil.Process().memory_info().rss)


@contextmanager
def claiming() -> Iterator[None]:
    """Claims made inside last until the block ends. By then their memory is measured, or free."""
    claims = _Claims(_own.get())
    token = _own.set(claims)
    try:
        yield
    finally:
        _own.reset(token)
        with _lock:
            _open.discard(claims)


def claim(size: float, share: float = FOR_LARGE_WORK) -> None:
    """Waits for others' claims to end if that could help, and refuses if it cannot."""
    own = _own.get()
    if size < SMALL_BYTES or _granted(size, share, own):
        return
    if size < share * budget():
        deadline = time.monotonic() + LONGEST_WAIT_SECONDS
        # Two that each held a claim would wait for each other.
        while _open and not (own and own.with_outer) and time.monotonic() < deadline:
            progress.pulse()
            time.sleep(WAIT_SECONDS)
            if _granted(size, share, own):
                return
        make_room()
        if _granted(size, share, own):
            return
    raise StoppedError(
        say(
            "This needs about {needed:,.0f} MB of memory, and the server has {spare:,.0f} MB to"
            " spare just now; use fewer rows or features, or try again later.",
            needed=size / 1e6,
            spare=max(0, spare(share)) / 1e6,
        )
    )


def at_least(size: float) -> None:
    """For work that learns its size in stages."""
    claim(size - (own.size if (own := _own.get()) else 0))


def spare(share: float) -> float:
    return share * budget() - in_use() - sum(each.size for each in tuple(_open))


def _granted(size: float, share: float, own: _Claims | None) -> bool:
    with _lock:
        if size > spare(share):
            return False
        if own:
            own.size += size
            _open.add(own)
    return True


def is_within(share: float) -> bool:
    """Of what is really in use, once all that can be spared has gone."""
    if in_use() > share * budget():
        make_room()
    return in_use() <= share * budget()


def make_room() -> None:
    for let_go in spare_holders:
        let_go()
    give_back()


def give_back() -> None:
    """Allocators keep what Python has freed, and the host counts it until they are told.

    Arrow's still keeps about 100 MB. The system's would not, but needs 400 MB more for a wide file.
    """
    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
