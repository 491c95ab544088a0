"""Running work that reports no progress in a subprocess, so that it can still be abandoned."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

from core import progress

R = TypeVar("R")
PROCESS_BYTES = 250e6  # another Python, with the libraries imported
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

# multiprocessing would run the main module again, and under Streamlit that is the app itself.
WORKER = """
import os, pickle, sys
answer = os.fdopen(os.dup(1), "wb")
os.dup2(2, 1)  # what a library prints must not get into the answer
try:
    outcome = pickle.load(sys.stdin.buffer)(), None
except Exception as error:
    outcome = None, error
with answer:
    pickle.dump(outcome, answer)
"""


def run_in_subprocess(work: Callable[[], R]) -> R:
    """Returns `work()`, or raises what it raised. The process is killed if the watcher raises.

    Starting it takes a second or two. `work` and its result must be picklable.
    """
    environment = os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command, pipe = [sys.executable, "-P", "-c", WORKER], subprocess.PIPE
    with (
        subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment) as process,
        ThreadPoolExecutor(1) as pool,
    ):
        try:
            exchange = pool.submit(process.communicate, pickle.dumps(work))
            while wait([exchange], progress.POLL_SECONDS).not_done:
                progress.checkpoint()
        finally:
            process.kill()
    if process.returncode:
        raise ChildProcessError(f"The subprocess ended with status {process.returncode}.")
    result: R
    result, error = pickle.loads(exchange.result()[0])
    if error is not None:
        raise error
    return result
