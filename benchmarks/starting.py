"""The first visitor's wait for a chart, with Numba's cache empty and full."""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.sliders import BASELINE
from tests.browser.driving import Visitor, app_server, launch

WARM_UP = [sys.executable, "-c", "from core.warming import warm_up; warm_up()"]
ROUNDS = 3


def seconds_to_chart(browser, address, page):
    visitor, start = Visitor(browser, address), time.perf_counter()
    visitor.page.goto(f"{address}/{page}")
    visitor.page.wait_for_selector(".js-plotly-plot .scatterlayer .trace", state="attached")
    seconds = time.perf_counter() - start
    visitor.context.close()
    return seconds


def fresh_server(browser, page, *command, **environment):
    """Seconds until it listens, then each of two visitors' waits."""
    start = time.perf_counter()
    with app_server(*command, **environment) as (address, _):
        listening = time.perf_counter() - start
        return listening, *(seconds_to_chart(browser, address, page) for _ in range(2))


def show(name, turns):
    print(name, *(f"{seconds:.1f} s" for seconds in np.median(turns, axis=0)), sep=" | ")


def main():
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser, full = launch(playwright), f"{folder}/full"
        start = time.perf_counter()
        subprocess.run(WARM_UP, env=os.environ | {"NUMBA_CACHE_DIR": full}, check=True)
        print(f"Compiling every kernel: {time.perf_counter() - start:.1f} s")
        print("page | server listens | first visitor | second visitor")
        show("three points", [fresh_server(browser, "", BASELINE) for _ in range(ROUNDS)])
        for page in ("logistic", "multiclass", "regularization", "boosting"):
            turns = [
                [
                    fresh_server(browser, page, NUMBA_CACHE_DIR=cache)
                    for cache in (f"{folder}/{page}-{turn}", full)
                ]
                for turn in range(ROUNDS)
            ]
            for name, each in zip(("cold", "warm"), zip(*turns, strict=True), strict=True):
                show(f"/{page}, {name}", each)


if __name__ == "__main__":
    main()
