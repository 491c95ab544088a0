"""Timing in turns, made-up data, and a server's memory."""

import math
import os
import statistics
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil


def in_turns(contenders, rounds=5):
    """Each one's median seconds and its result. An untimed first turn warms them up."""
    results = {name: work() for name, work in contenders.items()}
    seconds = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, work in contenders.items():
            start = time.perf_counter()
            work()
            seconds[name].append(time.perf_counter() - start)
    return {name: statistics.median(each) for name, each in seconds.items()}, results


def timed(work):
    """Its result; and seconds on the clock and on the processors."""
    wall, cpu = time.perf_counter(), time.process_time()
    result = work()
    return result, [time.perf_counter() - wall, time.process_time() - cpu]


def classes_of(rows, columns, classes=2, seed=0):
    """Mildly correlated columns, half of which matter, with one interaction."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rows, columns)) + 0.5 * rng.normal(size=(rows, 1))
    weights = rng.normal(size=(columns, classes)) * (np.arange(columns) % 2 == 0)[:, None]
    logits = X @ weights * 2 / np.sqrt(columns)
    logits[:, 0] += X[:, 0] * X[:, 1]
    return X, (logits + rng.gumbel(size=logits.shape)).argmax(axis=1)


def table_csv(rows, decimals=3):
    """Twenty columns: 16 numbers, three categories and the target."""
    X, y = classes_of(rows, 19)
    frame = pd.DataFrame(X[:, :16].round(decimals)).add_prefix("x")
    for j in range(16, 19):
        frame[f"x{j}"] = np.array(list("abcd"))[np.digitize(X[:, j], [-1, 0, 1])]
    return frame.assign(y=y).to_csv(index=False).encode()


def public_file(name, stand_in, folder):
    """The real file if BENCHMARK_FILES names its folder; else made-up data of its shape."""
    if real := os.environ.get("BENCHMARK_FILES"):
        return Path(real, name).resolve()
    rows, numbers, levels, target = stand_in
    X, y = classes_of(rows, numbers + len(levels))
    frame = pd.DataFrame(X[:, :numbers].round(2)).add_prefix("x")
    for j, count in enumerate(levels, start=numbers):
        frame[f"x{j}"] = pd.qcut(X[:, j], count, [f"level {k}" for k in range(count)])
    path = Path(folder, f"like_{name}")
    frame.assign(**{target: y}).to_csv(path, index=False)
    return path


def megabytes(process):
    """With the processes that it has started."""
    total = 0
    with suppress(psutil.NoSuchProcess):
        own = psutil.Process(process.pid)
        for each in (own, *own.children(recursive=True)):
            total += each.memory_info().rss
    return total / 1e6


def cpu_seconds(process):
    own = psutil.Process(process.pid)
    total = sum(own.cpu_times()[:4])
    for child in own.children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(child.cpu_times()[:2])
    return total


@contextmanager
def watching_memory(process, cap=math.inf, seconds=math.inf):
    """Yields a growing list of the process's resident megabytes. Past a cap, it is killed."""
    samples, done, end = [megabytes(process)], threading.Event(), time.monotonic() + seconds

    def watch():
        while not done.wait(0.02):
            samples.append(megabytes(process))
            if samples[-1] > cap or time.monotonic() > end:
                print(f"Killed at {samples[-1]:.0f} MB, under a cap of {cap} MB and {seconds} s")
                process.kill()
                return

    (thread := threading.Thread(target=watch)).start()
    try:
        yield samples
    finally:
        done.set()
        thread.join()
