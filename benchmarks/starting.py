"""The first visitor's wait for a chart, with Numba's cache empty and full."""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.sliders import BASELINE
from tests.browser.driving import Visitor, app_server, launch

WARM_UP = [sys.executable, "-c", "from core.precompile import warm_up; warm_up()"]
STREAMLIT_RUN = (sys.executable, "-m", "streamlit", "run", "streamlit_app.py")
ROUNDS = 3


def seconds_to_chart(browser, address, page):
    visitor, start = Visitor(browser, address), time.perf_counter()
    visitor.page.goto(f"{address}/{page}")
    visitor.page.wait_for_selector(".js-plotly-plot .scatterlayer .trace", state="attached")
    seconds = time.perf_counter() - start
    visitor.context.close()
    return seconds


def fresh_server(browser, page, *command, **environment):
    """The seconds until a new server answers, and then each of two visitors' waits."""
    start = time.perf_counter()
    with app_server(*command, **environment) as (address, _):
        ready = time.perf_counter() - start
        return ready, *(seconds_to_chart(browser, address, page) for _ in range(2))


def main():
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser, full = launch(playwright), f"{folder}/full"
        start = time.perf_counter()
        subprocess.run(WARM_UP, env=os.environ | {"NUMBA_CACHE_DIR": full}, check=True)
        print(f"Compiling every kernel: {time.perf_counter() - start:.1f} s")
        samples = defaultdict(list)
        for repeat in range(ROUNDS):
            for page in ("logistic", "multiclass", "regularization", "boosting"):
                samples["three points"].append(fresh_server(browser, "", BASELINE))
                for name, cache in {"cold": f"{folder}/{page}-{repeat}", "warm": full}.items():
                    waits = fresh_server(browser, page, STREAMLIT_RUN, NUMBA_CACHE_DIR=cache)
                    samples[f"/{page}, {name}"].append(waits)
        print("page | server answers | first visitor | second visitor | start ÷ a bare page's")
        bare = np.median(samples["three points"], axis=0)[0]
        for name, each in samples.items():
            medians = np.median(each, axis=0)
            ratio = f"{medians[0] / bare:.1f}×"
            print(name, *(f"{seconds:.1f} s" for seconds in medians), ratio, sep=" | ")


if __name__ == "__main__":
    main()
