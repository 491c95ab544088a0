"""Preparing a new server for its next visitors."""

import gc
import threading
import time
from functools import cache

from threadpoolctl import threadpool_limits

from core.warming import warm_up

DRAWING_SECONDS = 3  # the first browser is still fetching and drawing its page


@cache
def warm_up_once() -> None:
    """After the first page, so that it does not compete with it."""
    gc.freeze()  # imported modules are no garbage, and scanning them slows every collection
    threading.Thread(target=_prepare, name="warm-up", daemon=True).start()


def _prepare() -> None:
    # Idle BLAS threads spin, at other visitors' cost. Folds and classes have their own threads.
    # Not on a visitor's thread: threadpoolctl remembers its caller, and would keep that session.
    threadpool_limits(1, "blas")
    time.sleep(DRAWING_SECONDS)
    warm_up()
