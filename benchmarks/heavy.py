"""Small files that ask for much, in Chromium: the outcome, the peak, and how soon work stops."""

import os
import subprocess
import sys
import tempfile
import time
import zipfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
from playwright.sync_api import sync_playwright
from threadpoolctl import threadpool_limits

from benchmarks.measuring import classes_of, cpu_seconds, watching_memory
from core import progress
from logitlab.features.linear.model import LARGEST_FIRTH_WORK
from logitlab.visit.scene import parts_of
from tests.browser.driving import Visitor, app_server, launch
from tests.visit.browsing import Tab

CAP_MB, CAP_SECONDS = 1500, 300
IDLE_SHARE, LOOK_SECONDS = 0.2, 0.2  # of a core


def categories(rows, columns, classes):
    """Each column has fifty levels."""
    chance = np.random.default_rng(1)
    codes = chance.integers(50, size=(rows, columns))
    effects = chance.normal(scale=0.5, size=(columns, 50, classes))
    logits = effects[np.arange(columns), codes].sum(axis=1) + chance.gumbel(size=(rows, classes))
    frame = ("level" + pd.DataFrame(codes).astype(str)).add_prefix("x")
    return frame.assign(label=[f"class{k}" for k in logits.argmax(axis=1)])


def numbers(rows, columns, separated=False):
    X, y = classes_of(rows, columns)
    frame = pd.DataFrame(X.round(3)).add_prefix("x")
    if separated:
        frame["rare"] = (y == 1) & (np.arange(rows) < 40)
    return frame.assign(label=y)


def save_repeated_text(path):
    """One text of 30,000 letters, stored once and shown in 100,000 rows."""
    book = openpyxl.Workbook()
    for row in [["x", "label", "terms"], *([n % 89, n % 2, "?"] for n in range(100_000))]:
        book.active.append(row)
    book.save(plain := path.with_suffix(".plain"))
    with zipfile.ZipFile(plain) as old, zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name in set(old.namelist()) - {"xl/sharedStrings.xml"}:
            part = old.read(name).replace(b'"inlineStr"><is><t>?</t></is>', b'"s"><v>0</v>')
            new.writestr(name, part)
        new.writestr("xl/sharedStrings.xml", f"<sst><si><t>{'small print ' * 2500}</t></si></sst>")


@contextmanager
def capped(browser, page, cap=CAP_MB):
    with (
        app_server() as (address, server),
        watching_memory(server, cap, CAP_SECONDS) as memory,
    ):
        yield Visitor(browser, address).open(page), server, memory


def outcome(visitor):
    alerts = visitor.page.get_by_test_id("stAlert").all_inner_texts()
    return "a chart" if visitor.charts else " ".join(alerts)


def upload_and_wait(browser, path, page):
    with capped(browser, page) as (visitor, _, memory):
        start = time.perf_counter()
        visitor.upload(path)
        print(
            f"{path.name} on /{page}: {time.perf_counter() - start:.0f} s,"
            f" peak {max(memory):.0f} MB; {outcome(visitor)}",
            flush=True,
        )


def overrun(path):
    """A path that is estimated at seconds, under a limit of one minute."""
    command = [sys.executable, "-m", "logitlab", "report", path, "--model=regularization"]
    start = time.perf_counter()
    done = subprocess.run(
        [*command, "--degree=6", "--format=json"],
        env=os.environ | {"LOGITLAB_MAX_MINUTES": "1"},
        capture_output=True,
        text=True,
        timeout=CAP_SECONDS,
    )
    print(f"The command: {time.perf_counter() - start:.0f} s; {done.stderr.strip() or 'a report'}")


def seconds_to_stop(server, leave):
    before = cpu_seconds(server)
    time.sleep(0.5)
    assert cpu_seconds(server) - before > 0.25, "the work had already ended"
    start = time.perf_counter()
    leave()
    while True:
        looked, before = time.perf_counter(), cpu_seconds(server)
        time.sleep(LOOK_SECONDS)
        if cpu_seconds(server) - before < IDLE_SHARE * LOOK_SECONDS:
            return looked - start


def leaving_during(browser, name, path, link, *, check=False, after=2):
    """The work is the page's own, or else its check against the library.

    A click ends it as any control does, and the list of lessons starts no work in its place.
    """
    for way in ("closing", "a click"):
        with capped(browser, link, 2 * CAP_MB) as (visitor, server, memory):
            page = visitor.page
            if check:
                visitor.upload(path).tab("Model")
                page.get_by_role("button", name="Check against").click()
            else:
                page.locator("input[type=file]").first.set_input_files(path)
                page.get_by_text(name).wait_for()
            page.wait_for_timeout(1000 * after)
            lessons = page.get_by_role("link", name="Learn", exact=True)
            seconds = seconds_to_stop(server, page.close if way == "closing" else lessons.click)
            print(
                f"{name}: free {seconds:.1f} s after {way}; peak {max(memory):.0f} MB", flush=True
            )
            visitor.context.close()


def sliding_during(browser, path):
    """The wait includes the one tree that the slider then asks for."""
    with capped(browser, "boosting?data=file&n_estimators=500", 2 * CAP_MB) as (visitor, server, _):
        visitor.page.locator("input[type=file]").first.set_input_files(path)
        visitor.page.get_by_text("Growing trees…").wait_for()
        seconds = seconds_to_stop(server, lambda: visitor.slider("n_estimators").press("Home"))
        assert visitor.settle().link["n_estimators"] == "1"
        print(f"Growing trees: free {seconds:.1f} s after a slider is moved", flush=True)
        visitor.context.close()


def longest_stretch(path, page, **settings):
    """Of all a page's work, the separation check included, between two chances to stop it."""
    scene, chances = Tab(page).upload(path.read_bytes()).choose(**settings).scene, []
    watching = progress.watching(lambda *_: chances.append(time.perf_counter()))
    with watching, progress.one_thread(), threadpool_limits(1):
        progress.checkpoint()
        parts_of(scene)
        progress.checkpoint()
    print(f"{path.name} on /{page}: at most {np.diff(chances).max():.1f} s cannot be stopped")


def main():
    with sync_playwright() as playwright, tempfile.TemporaryDirectory() as folder:

        def saved(name, frame):
            frame.to_csv(path := Path(folder, f"{name}.csv"), index=False)
            return path

        browser, workbook = launch(playwright), Path(folder, "repeated_text.xlsx")
        save_repeated_text(workbook)
        classes = saved("fifty_classes", categories(20_000, 4, 50))
        upload_and_wait(browser, classes, "multiclass")
        upload_and_wait(browser, workbook, "logistic")
        upload_and_wait(browser, saved("many_levels", categories(100_000, 30, 2)), "boosting")
        six = numbers(6200, 6)
        nearly = saved("nearly_separable", six.assign(label=six.label | (six.x0 > six.x1)))
        overrun(nearly)
        leaving_during(browser, "Fitting…", classes, "multiclass")
        rows = int(LARGEST_FIRTH_WORK / 702**2)  # with more, a ridge would take Firth's place
        wide = saved("separated", numbers(rows, 700, separated=True))
        leaving_during(browser, "Firth", wide, "logistic", after=0)
        leaving_during(
            browser, "scikit-learn", saved("wide", numbers(12_000, 700)), "logistic", check=True
        )
        long = saved("long", numbers(200_000, 20))
        leaving_during(browser, "XGBoost", long, "boosting?data=file&n_estimators=300", check=True)
        sliding_during(browser, saved("medium", numbers(50_000, 20)))
        longest_stretch(nearly, "logistic", degree=5)
        longest_stretch(wide, "logistic")
        longest_stretch(classes, "multiclass")


if __name__ == "__main__":
    main()
