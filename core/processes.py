"""Work that reports no progress, in a process of its own, so that it can still be abandoned."""

from collections.abc import Callable
from concurrent.futures import wait
from typing import TypeVar

from core import progress

R = TypeVar("R")
PROCESS_BYTES = 250e6  # another Python, with the libraries imported
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def apart(work: Callable[[], R]) -> R:
    """Starting the process takes a second or two. `work` and its result travel through a pipe."""
    # Unlike multiprocessing's, it does not run the main module again, which is the app itself.
    from joblib.externals.loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(1, env=ONE_THREAD)
    try:
        future = pool.submit(work)
        while wait([future], timeout=0.1).not_done:
            progress.pulse()
        result: R = future.result()
        return result
    finally:
        pool.shutdown(kill_workers=True)
