"""Many visitors and one memory: a link opened at once, uploads left behind, and a small host."""

import asyncio
import tempfile
import time
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks.client import visiting
from benchmarks.hall import LINKS, lecture
from benchmarks.heavy import outcome
from benchmarks.measuring import cpu_seconds, megabytes, table_csv, watching_memory
from tests.browser.driving import Visitor, app_server, launch

SMALL_HOST_MB = 690
SMALL_HOST = {"LOGITLAB_MEMORY_MB": "660", "LOGITLAB_MAX_MB": "5"}


def wait_for_kernels(server):
    """Waits until a new server has loaded its kernels, which it starts on after ten seconds."""
    time.sleep(10)
    before = 0
    while cpu_seconds(server) - before > 0.3:
        before = cpu_seconds(server)
        time.sleep(2)


async def at_once(address, link, visitors):
    """Opens the link for all the visitors at once. They stay until the last has been answered."""
    everyone = asyncio.Barrier(visitors)

    async def one():
        async with visiting(address, link) as client:
            await client.run()
            await everyone.wait()

    await asyncio.gather(*(one() for _ in range(visitors)))


def cost_of(link, store, *crowds):
    """On a fresh server, the CPU seconds of each crowd in turn, and the peak that they add."""
    with app_server(LOGITLAB_STORE=store) as (address, server):
        asyncio.run(at_once(address, "boosting", 1))
        wait_for_kernels(server)
        with watching_memory(server, 1500, 300) as memory:
            costs = []
            for visitors in crowds:
                before = cpu_seconds(server)
                asyncio.run(at_once(address, link, visitors))
                costs.append(cpu_seconds(server) - before)
    return *costs, max(memory) - memory[0]


def stored_link(browser, folder):
    (path := Path(folder, "shared.csv")).write_bytes(table_csv(60_000))
    with app_server(LOGITLAB_STORE=(store := f"{folder}/store")) as (address, _):
        sharer = Visitor(browser, address).open("boosting").upload(path).tab("Model")
        sharer.nudge("max_depth", 3)
        link = sharer.press("Share").press("Include the data").page.url.removeprefix(f"{address}/")
        sharer.context.close()
    return link, store, path


def one_link(link, store, path):
    fit, cached, _ = cost_of(link, store, 1, 30)
    together, added = cost_of(link, store, 30)
    print(
        f"A stored file of {path.stat().st_size / 1e6:.1f} MB: one visitor {fit:.1f} CPU s, thirty"
        f" more {cached:.1f}; thirty at once {together:.1f}, {together / (fit + cached):.2f}× their"
        f" sum, adding {added:.0f} MB",
        flush=True,
    )


def different_files(folder, count, rows):
    lines = table_csv(rows + count).splitlines(keepends=True)
    for number in range(count):
        (path := Path(folder, f"upload{number}.csv")).write_bytes(b"".join(lines[: rows + number]))
        yield path


def departures(browser, folder):
    """Prints the memory that six uploaders leave: half close the tab, and half fall asleep."""
    with app_server() as (address, server), watching_memory(server, 3000, 600) as memory:
        Visitor(browser, address).open("logistic").context.close()
        wait_for_kernels(server)
        before = megabytes(server)
        for number, path in enumerate(different_files(folder, 6, 450_000)):
            visitor = Visitor(browser, address).open("logistic").upload(path)
            assert visitor.charts
            if number % 2:
                visitor.page.evaluate("window.onpagehide = null")
            visitor.page.goto("about:blank")
            visitor.context.close()
        time.sleep(100)
        print(
            f"Six uploads of {path.stat().st_size / 1e6:.0f} MB: {before:.0f} MB before, peak"
            f" {max(memory):.0f}, and {megabytes(server):.0f} 100 s after the last has left",
            flush=True,
        )


def small_host(browser, folder):
    """Fills a small host with uploads. It compiles its kernels, and so has least to spare."""
    with (
        app_server(**SMALL_HOST, NUMBA_CACHE_DIR=f"{folder}/kernels") as (address, server),
        watching_memory(server, SMALL_HOST_MB, 600) as memory,
    ):
        wait_for_kernels(server)
        print(f"  Idle: {megabytes(server):.0f} MB")
        visitors = []
        for path in different_files(folder, 10, 45_000):
            visitors.append(Visitor(browser, address).open("logistic"))
            if visitors[-1].charts:
                visitors[-1].upload(path)
            refusals = visitors[-1].page.get_by_test_id("stToast").all_inner_texts()
            said = " ".join(refusals) or outcome(visitors[-1])
            print(f"  {path.stat().st_size / 1e6:.0f} MB more: {said}")
            if said != "a chart":
                break
        for page in ("XGBoost", "Regularization", "Logistic"):
            print(f"  The first visitor, on {page}: {outcome(visitors[0].go(page))}")
        assert "upload0.csv" in visitors[0].text
        for visitor in visitors:
            visitor.context.close()
        print(f"A host of {SMALL_HOST_MB} MB: peak {max(memory):.0f} MB", flush=True)


def main():
    with tempfile.TemporaryDirectory() as folder:
        with sync_playwright() as playwright:
            browser = launch(playwright)
            departures(browser, folder)
            small_host(browser, folder)
            shared = stored_link(browser, folder)
        one_link(*shared)
    lecture(LINKS[0], 100, SMALL_HOST_MB, **SMALL_HOST)


if __name__ == "__main__":
    main()
