"""Timing in turns, made-up data, and a server's memory."""

import os
import statistics
import threading
import time
from contextlib import contextmanager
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
    return psutil.Process(process.pid).memory_info().rss / 1e6


@contextmanager
def watching_memory(process):
    """Yields a growing list of the process's resident megabytes."""
    samples, done = [megabytes(process)], threading.Event()

    def watch():
        while not done.wait(0.02):
            samples.append(megabytes(process))

    (thread := threading.Thread(target=watch)).start()
    try:
        yield samples
    finally:
        done.set()
        thread.join()
