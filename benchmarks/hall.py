"""A lecture hall opens one lesson link within ten seconds, and then moves its slider."""

import asyncio
import random
import sys
import time
from collections import Counter

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.client import visiting
from benchmarks.measuring import cpu_seconds, watching_memory
from tests.browser.driving import Visitor, app_server, launch

LINKS = ("learn?lesson=logistic&stop=5", "learn?lesson=boosting&stop=5")
OPENING_SECONDS, SECONDS, PAUSE = 10, 60, (5, 15)
DRAG_SECONDS, FRAME_SECONDS = 1.5, 1 / 30


def files_of(address, link):
    """The paths of all the files that a real browser fetches for the link."""
    with sync_playwright() as playwright:
        visitor, found = Visitor(launch(playwright), address), {}
        visitor.page.on("response", lambda answer: found.setdefault(answer.url, answer.ok))
        visitor.open(link)
    own = (url for url, ok in found.items() if ok and url.startswith(address))
    return [url.removeprefix(address) for url in own]


async def drag(client, key, rng):
    """Asks for frames as a dragged slider does, until the server says to wait for the release."""
    end = time.monotonic() + DRAG_SECONDS
    while (start := time.monotonic()) < end:
        frame = await client.frame(key, client.some_value(key, rng))
        await asyncio.sleep(
            (end if frame.get("wait") else start + FRAME_SECONDS) - time.monotonic()
        )


async def picture_seconds(client, key, value):
    """The time to a clicked value's frame. As in live.js, one that is refused is asked again."""
    start = time.perf_counter()
    for last in (False, True):
        if "parts" in await client.frame(key, value, last=last):
            return time.perf_counter() - start
    return np.inf


async def attend(address, link, files, number, times):
    rng = random.Random(number)
    await asyncio.sleep(rng.uniform(0, OPENING_SECONDS))
    start = time.monotonic()
    async with visiting(address, link, files) as client:
        await client.run()
        times["opening"].append(time.monotonic() - start)
        key = next(iter(client.sliders))
        while time.monotonic() < start + SECONDS:
            await asyncio.sleep(rng.uniform(*PAUSE))
            if number % 10 == 0:
                await drag(client, key, rng)
            value = client.some_value(key, rng)
            both = await asyncio.gather(picture_seconds(client, key, value), client.run(key, value))
            times["pictures"].append(min(both))
            times["answers"].append(both[1])


async def lone_answer_seconds(address, link):
    rng, answers = random.Random(-1), []
    async with visiting(address, link) as client:
        await client.run()
        key = next(iter(client.sliders))
        for _ in range(30):
            await asyncio.sleep(0.3)
            answers.append(await client.run(key, client.some_value(key, rng)))
    return float(np.median(answers))


async def crowd_times(address, link, files, visitors):
    times = {"opening": [], "answers": [], "pictures": []}
    attending = (attend(address, link, files, n, times) for n in range(visitors))
    ends = await asyncio.gather(*attending, return_exceptions=True)
    return times | {"errors": Counter(repr(end) for end in ends if end)}


def lecture(link, visitors, cap=1500, **host):
    with app_server(**host) as (address, server), watching_memory(server, cap, 400) as memory:
        files = files_of(address, link)
        lone, before = asyncio.run(lone_answer_seconds(address, link)), cpu_seconds(server)
        times = asyncio.run(crowd_times(address, link, files, visitors))
        median, slow = np.quantile(times["answers"], [0.5, 0.95])
        pictures = 1e3 * np.quantile(times["pictures"], [0.5, 0.95])
        print(
            f"{link}, {visitors} visitors: {len(times['answers'])} moves,"
            f" errors {dict(times['errors']) or 'none'};"
            f" alone {1e3 * lone:.0f} ms, median {1e3 * median:.0f} ms,"
            f" 95th percentile {1e3 * slow:.0f} ms = {slow / lone:.1f}×;"
            f" opening with {len(files)} files, median {np.median(times['opening']):.1f} s,"
            f" slowest {max(times['opening']):.1f} s;"
            f" pictures {pictures[0]:.0f} ms, 95th percentile {pictures[1]:.0f} ms;"
            f" {cpu_seconds(server) - before:.0f} CPU s, peak {max(memory):.0f} MB",
            flush=True,
        )
        assert not times["errors"]


if __name__ == "__main__":
    for visitors in map(int, sys.argv[1:] or (100, 200, 300)):
        for link in LINKS:
            lecture(link, visitors)
