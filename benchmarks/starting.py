"""The first visitor's wait for a chart, with Numba's cache empty and full."""

import os
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from urllib.request import urlopen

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
    """The seconds from a server's start to its first answer and chart, and a second visitor's."""
    start = time.perf_counter()
    with app_server(*command, is_awaited=False, **environment) as (address, _):
        urlopen(address).close()
        answer = time.perf_counter() - start
        first, second = (seconds_to_chart(browser, address, page) for _ in range(2))
        return answer, answer + first, second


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
        print("page | first answer | first chart | second visitor; each ÷ a bare page's")
        bare = np.median(samples["three points"], axis=0)
        for name, each in samples.items():
            medians = np.median(each, axis=0)
            pairs = zip(medians, medians / bare, strict=True)
            print(name, *(f"{seconds:.1f} s, {ratio:.1f}×" for seconds, ratio in pairs), sep=" | ")


if __name__ == "__main__":
    main()
