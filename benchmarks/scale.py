"""A large upload taken through the four model pages in Chromium: seconds, and the server's peak."""

import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.measuring import table_csv, watching_memory
from tests.browser.driving import Visitor, app_server, launch

PAGES = ("Logistic", "Softmax", "Regularization", "XGBoost")


def journey(browser, path):
    with app_server() as (address, server), watching_memory(server) as memory:
        visitor = Visitor(browser, address).open("dataset")
        visitor.page.wait_for_timeout(2000)
        idle, times = memory[-1], [time.perf_counter()]
        visitor.upload(path)
        for page in PAGES:
            times.append(time.perf_counter())
            visitor.go(page)
            if visitor.page.get_by_role("button", name="Run it anyway").count():
                visitor.press("Run it anyway")
            assert path.name in visitor.text
            assert visitor.charts, visitor.text
        times.append(time.perf_counter())
        visitor.context.close()
    steps = ", ".join(
        f"{name} {b - a:.1f}"
        for name, a, b in zip(("upload", *PAGES), times, times[1:], strict=False)
    )
    return times[-1] - times[0], steps, max(memory), idle


def main():
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:
        browser, found = launch(playwright), []
        for rows in (10_000, 100_000, 1_000_000):
            (path := Path(folder, f"rows{rows}.csv")).write_bytes(table_csv(rows, 1))
            seconds, steps, peak, idle = journey(browser, path)
            found.append((seconds, peak - idle))
            print(
                f"{rows:,} × 20: {seconds:.1f} s ({steps}); peak {peak:.0f} MB, {idle:.0f} before",
                flush=True,
            )
    (short, small), (long, large) = found[1:]
    print(
        f"Ten times the rows: {long / short:.1f}× the time, {large / small:.1f}× the added memory"
    )


if __name__ == "__main__":
    main()
