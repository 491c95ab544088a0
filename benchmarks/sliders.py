"""Repaints while a slider is dragged, against one key press on a page with a three-point chart."""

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
# The page, its tab if not the first, and the slider. The last five refit nothing.
SLIDERS = [
    ("Logistic", None, "lam"),
    ("Softmax", None, "lam"),
    ("Regularization", None, "l1_ratio"),
    ("XGBoost", None, "reg_lambda"),
    ("XGBoost", None, "max_depth"),
    ("Compare", None, "lam"),
    ("Logistic", "Model", "threshold"),
    ("Logistic", "θ by hand", "theta0"),
    ("Logistic", "Odds", "start"),
    ("Regularization", None, "marker"),
    ("XGBoost", "The trees", "round"),
]
# Moves the slider by one step on every animation frame, once over its whole range, so that no value
# comes twice. Resolves to the milliseconds between the frames in which a chart changed.
SWEEP = """range => new Promise(resolve => {
    const times = [];
    let changed = false;
    const watcher = new MutationObserver(() => changed = true);
    document.querySelectorAll(".picture .js-plotly-plot").forEach(plot =>
        watcher.observe(plot, {subtree: true, childList: true, attributes: true}));
    range.value = range.min;
    const tick = now => {
        if (changed) times.push(now);
        changed = false;
        if (range.value === range.max && !labLive.asking) {
            watcher.disconnect();
            range.dispatchEvent(new Event("change"));
            return resolve(times.slice(1).map((time, i) => time - times[i]));
        }
        // A step waits until the last was asked for, or a short range would be over in two frames.
        if (range.value !== range.max && !labLive.wanted) {
            const before = range.value;
            range.stepUp();
            if (range.value === before) range.max = before;
            range.dispatchEvent(new Event("input"));
        }
        requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
})"""
# Resolves to the milliseconds from the next key press to the frame after a chart's last change.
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
        if (idle && painted > changed && performance.now() - painted > 300) {
            clearInterval(timer); watcher.disconnect(); resolve(painted - pressed);
        }
    }, 50);
}); }"""


def key_press(baseline):
    baseline.slider("value").focus()
    baseline.page.evaluate(TIMER)
    baseline.page.keyboard.press("ArrowRight")
    return baseline.page.evaluate("window.timed")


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
        print("data | page, slider | between repaints | a second | bare key press | ratio")
        for upload in (None, public_file("telco_churn.csv", LIKE_TELCO, folder)):
            visitor = Visitor(browser, address, 1280, 720).open("")
            if upload:
                visitor.upload(upload)
            for page, tab, key in SLIDERS:
                visitor.go(page)
                if tab:
                    visitor.tab(tab)
                if not visitor.slider(key).count():
                    visitor.unfold("Model settings")
                before = visitor.page.locator(f".st-key-{key} input[type=text]").input_value()
                gaps = visitor.slider(key).evaluate(SWEEP)
                visitor.settle().type(key, before)
                ours = np.median(gaps) if gaps else np.nan
                theirs = np.median([key_press(baseline) for _ in range(5)])
                print(
                    f"{upload.name if upload else 'sample'} | {page}, {key} | {ours:.0f} ms |"
                    f" {1000 / ours:.0f} | {theirs:.0f} ms | {ours / theirs:.2f}×",
                    flush=True,
                )
            visitor.context.close()


if __name__ == "__main__":
    main()
