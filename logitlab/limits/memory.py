"""One budget for all the process's memory: its size, how much is in use, and how to free some.

What is in use is measured, not added up, so uploads, sessions, results and libraries all count.
"""

import ctypes
import gc
import sys
from collections.abc import Callable
from functools import cache

import psutil

from logitlab.limits.host import container_bytes, host_number
from logitlab.text.message import say

# Shares of the budget. Uploads stop first, so that files which are here can be worked on; then
# large work, so that one visitor cannot shut out the others; and last of all, newcomers.
FOR_UPLOADS, FOR_LARGE_WORK, FOR_NEWCOMERS = 0.85, 0.93, 0.96
SMALL_BUDGET, LARGE_BLOCK_BYTES = 1e9, 2**17
M_ARENA_MAX, M_MMAP_THRESHOLD = -8, -3  # from glibc's malloc.h
RAN_OUT = say("The server ran out of memory; choose fewer predictors or a smaller model.")

# Called when memory is short. Each drops results that can be computed again.
on_low_memory: list[Callable[[], None]] = []


def budget() -> float:
    """Returns the bytes that the whole process may use."""
    return 1e6 * host_number("LOGITLAB_MEMORY_MB", _usual_megabytes())


@cache
def _usual_megabytes() -> int:
    """Returns the default budget. A machine has other work to do, and a container only this."""
    return int(min(0.8 * psutil.virtual_memory().total, 0.95 * container_bytes()) / 1e6)


def in_use() -> int:
    return int(psutil.Process().memory_info().rss)


def free_bytes(share: float) -> float:
    """Returns how far the memory in use is below a share of the budget."""
    return share * budget() - in_use()


def is_within(share: float, adding: float = 0) -> bool:
    """Returns whether the memory in use, with `adding` bytes more, fits a share of the budget.

    If it does not, room is made first.
    """
    if free_bytes(share) < adding:
        make_room()
    return free_bytes(share) >= adding


def make_room() -> None:
    """Drops the results that nobody holds, and returns their memory to the system."""
    for drop in on_low_memory:
        drop()
    give_back()


def save_memory_on_a_small_host() -> None:
    """Makes the allocators keep little freed memory, if the budget is small, at some cost in speed.

    All threads and Arrow then share one heap, and a large block goes back as soon as it is freed.
    Call it before threads start, or each would keep a heap of its own.
    """
    if budget() >= SMALL_BUDGET:
        return
    import pyarrow as pa  # late, since a new server calls this before it answers

    pa.set_memory_pool(pa.system_memory_pool())
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        libc.mallopt(M_ARENA_MAX, 1)
        libc.mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES)


def give_back() -> None:
    """Returns freed memory to the system. Allocators keep it otherwise, and the host counts it.

    Arrow's allocator still keeps about 100 MB. The system's would not, but needs 400 MB more to
    read a wide file.
    """
    import pyarrow as pa

    gc.collect()
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
