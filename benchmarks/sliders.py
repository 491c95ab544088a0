"""From a key press to the last repaint, at values not seen before, against a three-point chart."""

import sys
import tempfile

import numpy as np
from playwright.sync_api import sync_playwright

from benchmarks.measuring import public_file
from tests.browser.driving import Visitor, app_server, launch

LIKE_TELCO = (7043, 4, (2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3, 3, 2, 4), "Churn")
BASELINE = [
    sys.executable,
    "-m",
    "streamlit",
    "run",
    "benchmarks/three_points.py",
    "--runner.postScriptGC=false",
]
SLIDERS = [
    ("Logistic", "lam", "ArrowRight", 12),
    ("Softmax", "lam", "ArrowRight", 12),
    ("Regularization", "l1_ratio", "ArrowLeft", 12),
    ("XGBoost", "reg_lambda", "ArrowRight", 12),
    ("XGBoost", "max_depth", "ArrowRight", 5),
]
# Resolves to the milliseconds from the next key press to the frame after a chart's last change;
# or to NaN, if the new value draws the same picture.
TIMER = """() => { window.timed = new Promise(resolve => {
    let pressed, painted, changed;
    addEventListener("keydown", event => pressed = event.timeStamp, {once: true, capture: true});
    const inChart = ({target}) => (target.closest ? target : target.parentElement)
        ?.closest(".js-plotly-plot");
    const watcher = new MutationObserver(records => {
        if (!pressed || !records.some(inChart)) return;
        changed = performance.now();
        requestAnimationFrame(() => setTimeout(() => painted = performance.now()));
    });
    watcher.observe(document, {subtree: true, childList: true, attributes: true});
    const timer = setInterval(() => {
        const idle = document.querySelector("[data-test-script-state=notRunning]");
        const unchanged = !changed && performance.now() - pressed > 2000;
        if (idle && (unchanged || (painted > changed && performance.now() - painted > 300))) {
            clearInterval(timer); watcher.disconnect(); resolve(painted - pressed);
        }
    }, 50);
}); }"""


def milliseconds(visitor, key, button):
    visitor.slider(key).focus()
    visitor.page.evaluate(TIMER)
    visitor.page.keyboard.press(button)
    return visitor.page.evaluate("window.timed")


def main():
    with (
        app_server() as (address, _),
        app_server(BASELINE) as (plain, _),
        sync_playwright() as playwright,
        tempfile.TemporaryDirectory() as folder,
    ):
        browser = launch(playwright)
        baseline = Visitor(browser, plain)
        baseline.page.goto(plain)
        baseline.page.wait_for_selector(".js-plotly-plot .point")
        for upload in (None, public_file("telco_churn.csv", LIKE_TELCO, folder)):
            for page, key, button, presses in SLIDERS:
                visitor = Visitor(browser, address).open("")
                if upload:
                    visitor.upload(upload)
                visitor.go(page).page.wait_for_timeout(1500)
                turns = [
                    (
                        milliseconds(visitor, key, button),
                        milliseconds(baseline, "value", "ArrowRight"),
                    )
                    for _ in range(presses)
                ]
                ours, theirs = np.nanmedian(turns, axis=0)
                print(
                    f"{upload.name if upload else 'sample'} | {page}, {key} | {ours:.0f} ms |"
                    f" {theirs:.0f} ms | {ours / theirs:.2f}×",
                    flush=True,
                )
                visitor.context.close()


if __name__ == "__main__":
    main()
