"""From starting the server to the first chart, with Numba's cache empty and full."""

import os
import subprocess
import sys
import tempfile
import time

from playwright.sync_api import sync_playwright

from tests.browser.driving import Visitor, app_server, launch

WARM_UP = [sys.executable, "-c", "from core.warming import warm_up; warm_up()"]


def first_chart(browser, page, cache):
    start = time.perf_counter()
    with app_server(NUMBA_CACHE_DIR=cache) as (address, _):
        visitor = Visitor(browser, address)
        visitor.page.goto(f"{address}/{page}")
        visitor.page.wait_for_selector(".js-plotly-plot .scatterlayer .trace", state="attached")
        seconds = time.perf_counter() - start
        visitor.context.close()
    return seconds


def main():
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser, full = launch(playwright), f"{folder}/full"
        start = time.perf_counter()
        subprocess.run(WARM_UP, env=os.environ | {"NUMBA_CACHE_DIR": full}, check=True)
        print(f"Compiling every kernel: {time.perf_counter() - start:.1f} s")
        for page in ("logistic", "multiclass", "regularization", "boosting"):
            cold, warm = (first_chart(browser, page, cache) for cache in (f"{folder}/{page}", full))
            print(f"/{page}: cold {cold:.1f} s, warm {warm:.1f} s", flush=True)


if __name__ == "__main__":
    main()
