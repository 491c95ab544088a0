"""Starting the app and driving it in Chromium, for tests, benchmarks and screenshots."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit
from urllib.request import urlopen

from logitlab.catalog import PAGES

ROOT = Path(__file__).resolve().parents[2]
LOGITLAB = (sys.executable, "-m", "logitlab")
GROUPS = {str(tab.label): str(tab.heading) for page in PAGES.values() for tab in page.tabs.values()}
# The shell is the same engine without the window's own pages, and takes a quarter less CPU.
PROGRAMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"]
QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--disable-gpu",  # without one, emulating it is slower than plain painting
    "--no-first-run",
]
# True once the app is idle, nothing is pending, and the page has not changed for a few looks.
# Looks are counted, not time, because a busy machine may give the page no time at all.
SETTLED = """() => new Promise(resolve => {
    let calm = 0;
    const watcher = new MutationObserver(() => calm = 0);
    watcher.observe(document, {subtree: true, childList: true, attributes: true});
    const timer = setInterval(() => {
        const idle = document.querySelector('[data-test-script-state=notRunning] .st-key-bar');
        const loading = document.querySelector('[aria-busy].lab-view, [data-testid=stSkeleton]');
        const moving = window.labLive?.moving || window.labClicks?.held.length;
        const asking = performance.now() - (window.unansweredSince ?? -1e9) < 10000;
        const animated = () => document.getAnimations().some(each => each.playState === "running"
            && each.effect.getComputedTiming().endTime < Infinity);
        if (!idle || loading || moving || asking || pending.size || animated()) calm = 0;
        else if (++calm > 4) clearInterval(timer), watcher.disconnect(), resolve(true);
    }, 25);
})"""
# Keeps in `pending` what will change the page soon: short timers, uploads and components' scripts.
WATCHED_WORK = """{
    const pending = window.pending = new Set();
    const until = promise => {
        const end = () => pending.delete(promise);
        pending.add(promise), promise.then(end, end);
    };
    const {setTimeout: set, clearTimeout: clear} = window;
    window.setTimeout = (act, delay = 0, ...given) => {
        const timer = set(() => (pending.delete(timer), act(...given)), delay);
        if (delay <= 450 || delay === window.socketDelay) pending.add(timer);
        return timer;
    };
    window.clearTimeout = timer => (pending.delete(timer), clear(timer));
    const {send} = XMLHttpRequest.prototype, {createObjectURL} = URL;
    XMLHttpRequest.prototype.send = function (body) {
        until(new Promise(done => this.addEventListener("loadend", done)));
        return send.call(this, body);
    };
    URL.createObjectURL = blob => {
        const address = createObjectURL(blob);
        if (blob.type === "text/javascript") until(import(address));
        return address;
    };
}"""
NOTE_PASTING = """addEventListener(
    "paste", event => window.pasted = event.clipboardData.getData("text"), true
)"""
TWO_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
# Notes when the page waits for the server. Once `socketDelay` is set, answers come that much later.
# `appSocket` is there to be cut.
WATCHED_SOCKET = """{
    const {addEventListener: listen, send} = WebSocket.prototype;
    WebSocket.prototype.send = function (message) {
        window.unansweredSince = performance.now();
        window.appSocket = this;
        return send.call(this, message);
    };
    WebSocket.prototype.addEventListener = function (type, listener, ...rest) {
        const hear = event => (window.unansweredSince = null, listener(event));
        const late = event => window.socketDelay
            ? setTimeout(hear, window.socketDelay, event) : hear(event);
        return listen.call(this, type, type === "message" ? late : listener, ...rest);
    };
}"""


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def listening(command, port, **options):
    """Runs a server until the block ends."""
    process = subprocess.Popen(command, **options)
    try:
        deadline = time.monotonic() + 90
        while True:
            try:
                socket.create_connection(("127.0.0.1", port), 1).close()
                break
            except OSError:
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"{command} did not start") from None
                time.sleep(0.05)
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def app_server(command=LOGITLAB, cwd=ROOT, port=None, *, is_awaited=True, **environment):
    """Yields the address and the process. The store is off unless the caller sets one."""
    port = port or free_port()
    options = [f"--server.port={port}", "--server.address=127.0.0.1", "--server.headless=true"]
    env = os.environ | {"LOGITLAB_STORE": "off"} | environment
    with listening(
        [*command, *options], port, cwd=cwd, env=env, stdout=subprocess.DEVNULL
    ) as process:
        address = f"http://127.0.0.1:{port}"
        if is_awaited:
            wait_until_ready(address)
        yield address, process


def wait_until_ready(address):
    urlopen(f"{address}/_logitlab/ready", timeout=90).close()  # a bare page answers any path


def launch(playwright, *flags):
    found = next(filter(None, map(shutil.which, PROGRAMS)), None)
    return playwright.chromium.launch(executable_path=found, args=[*QUIET, *flags])


class Visitor:
    def __init__(self, browser, address, width=1440, height=900, **context):
        self.address, self.size = address, {"width": width, "height": height}
        self.context = browser.new_context(viewport=self.size, **context)
        self.context.set_default_timeout(60_000)
        self.page = self.context.new_page()
        self.page.add_init_script(WATCHED_SOCKET + WATCHED_WORK)
        self.requests, self.errors, self.devtools = [], [], None
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))

    def start_afresh(self):
        """As a new visitor, but in a tab that has already compiled the scripts."""
        self.page.mouse.up()
        self.page.unroute_all()
        self.page.goto(f"{self.address}/_stcore/health")
        self.page.set_viewport_size(self.size)
        self.page.emulate_media(color_scheme="light")
        self.devtools = self.devtools and self.devtools.detach()
        self.page.evaluate("localStorage.clear(), sessionStorage.clear()")
        self.context.clear_cookies()
        self.requests, self.errors = [], []
        return self

    def emulate(self, command, **parameters):
        """Sends a DevTools command, which holds until `start_afresh`."""
        self.devtools = self.devtools or self.context.new_cdp_session(self.page)
        self.devtools.send(command, parameters)
        return self

    def on_a_phone(self):
        self.page.set_viewport_size({"width": 390, "height": 844})
        return self.emulate("Emulation.setTouchEmulationEnabled", enabled=True)

    def touch(self, target, *shares):
        """Puts a finger on the first share of the target's width, and moves it to the others."""
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        for place, share in enumerate(shares):
            point = {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}
            kind = "touchMove" if place else "touchStart"
            self.emulate("Input.dispatchTouchEvent", type=kind, touchPoints=[point])
        return self

    def lift_finger(self):
        return self.emulate("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[]).settle()

    def settle(self):
        self.page.wait_for_function(SETTLED, timeout=180_000)
        return self

    def wait_until(self, condition):
        """For what a route or a listener collects. Playwright calls them only while it waits."""
        deadline = time.monotonic() + 60
        while not condition():
            if time.monotonic() > deadline:
                raise TimeoutError
            self.page.wait_for_timeout(10)
        return self

    def slow_down(self, delay=1200):
        """As a busy server is: an upload ends before the answer to its start has arrived."""
        self.page.evaluate(f"window.socketDelay = {delay}")
        self.page.route("**/upload_file/**", lambda route: (time.sleep(0.4), route.continue_()))
        return self

    @contextmanager
    def offline(self):
        self.page.route("**/_stcore/health", lambda route: route.abort())
        self.page.evaluate("appSocket.close()")
        connected = self.page.locator("[data-test-connection-state=CONNECTED]")
        connected.wait_for(state="detached")
        yield
        self.page.unroute("**/_stcore/health")
        connected.wait_for()

    def open(self, target):
        self.page.goto(target if "://" in target else f"{self.address}/{target}")
        return self.settle()

    def go(self, label):
        self.page.locator(".st-key-bar").get_by_role("link", name=label, exact=True).click()
        return self.settle()

    def tab(self, label):
        tab = self.page.get_by_role("tab", name=label, exact=True)
        if not tab.count():
            self.tab(GROUPS[label])
            tab = self.page.locator(".st-key-lesson button").filter(has_text=label)
        tab.click()
        return self.settle()

    def each_tab(self, page):
        """Yields each tab's name once it is drawn, with as few clicks as that takes."""
        headings = [tab.heading for tab in page.tabs.values()]
        for name in sorted(page.tabs, key=lambda name: headings.index(page.tabs[name].heading)):
            tab = page.tabs[name]
            if page.tabs[self.link["tab"]].heading != tab.heading:
                self.page.get_by_role("tab", name=str(tab.heading), exact=True).click()
            elif self.link["tab"] != name:
                self.page.locator(".st-key-lesson button").filter(has_text=str(tab.label)).click()
            self.page.wait_for_url(re.compile(f"[?&]tab={name}(&|$)"))
            self.settle()
            yield name

    def unfold(self, label):
        summary = self.page.locator("summary").filter(has_text=label).first
        if not summary.evaluate("summary => summary.parentElement.open"):
            summary.click()
        return self.settle()

    def press(self, label):
        self.page.get_by_role("button", name=label).locator("visible=true").first.click()
        return self.settle()

    def upload(self, path, uploader=0):
        """The first uploader takes the data."""
        with self.page.expect_response(
            lambda response: "upload_file" in response.url and response.request.method == "PUT"
        ):
            self.page.locator("input[type=file]").nth(uploader).set_input_files(path)
        return self.settle()

    def slider(self, key):
        return self.page.locator(f".st-key-{key} input[type=range]")

    def nudge(self, key, steps=1):
        """Moves a slider by so many steps. Only the last is made by a key, and asks for a frame."""
        slider, sign = self.slider(key), 1 if steps > 0 else -1
        if steps != sign:
            slider.evaluate("(slider, steps) => slider.stepUp(steps)", steps - sign)
        slider.press("ArrowRight" if sign > 0 else "ArrowLeft")
        return self.settle()

    def type(self, key, value):
        box = self.page.locator(f".st-key-{key} input[type=text]")
        box.fill(value)
        box.press("Enter")
        return self.settle()

    def drag(self, key, *shares):
        """Presses the thumb, and moves it to each share of the track. It stays pressed."""
        slider = self.slider(key)
        box, at = (
            slider.bounding_box(),
            slider.evaluate("it => (it.value - it.min) / (it.max - it.min)"),
        )
        for place, share in enumerate((at, *shares)):
            self.page.mouse.move(
                box["x"] + 8 + share * (box["width"] - 16), box["y"] + box["height"] / 2
            )
            if not place:
                self.page.mouse.down()
        return self

    def choose(self, key, option):
        if self.page.locator(f".st-key-data_panel .st-key-{key}").count():
            self.unfold("Data:")
        menu = self.page.locator(f".st-key-{key} input")
        # A scroll closes an open menu, and its event comes a frame late.
        menu.evaluate("menu => menu.scrollIntoView({block: 'center'})")
        self.page.evaluate(TWO_FRAMES)
        menu.click()
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def download(self, label):
        with self.page.expect_download() as started:
            self.page.get_by_role("button", name=label).locator("visible=true").first.click()
        return Path(started.value.path()).read_bytes()

    def pasted(self):
        """The clipboard's text."""
        self.page.evaluate(NOTE_PASTING)
        self.page.keyboard.press("ControlOrMeta+v")
        return self.page.evaluate("pasted")

    def place_on_chart(self, x, y, chart=0):
        """From data coordinates to the window's."""
        plot = self.page.locator(".js-plotly-plot").nth(chart)
        plot.scroll_into_view_if_needed()
        return plot.evaluate(
            """(plot, [x, y]) => {
                const {xaxis, yaxis} = plot._fullLayout, box = plot.getBoundingClientRect();
                return [box.left + xaxis._offset + xaxis.d2p(x),
                        box.top + yaxis._offset + yaxis.d2p(y)];
            }""",
            [x, y],
        )

    def click_chart(self, x, y, chart=0):
        left, top = self.place_on_chart(x, y, chart)
        self.page.mouse.move(left, top)
        self.page.wait_for_timeout(150)
        self.page.mouse.click(left, top)
        return self.settle()

    @property
    def link(self):
        """The address's parameters; of one that repeats, the last."""
        return dict(parse_qsl(urlsplit(self.page.url).query))

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    @property
    def charts(self):
        """What each chart draws."""
        return self.page.evaluate(
            "[...document.querySelectorAll('.lab-charts')].flatMap(host =>"
            " JSON.parse(host.charts.text).figures)"
        )

    def screenshot(self, path):
        """The whole page, which scrolls inside Streamlit's own frame."""
        size = self.page.viewport_size
        needed = self.page.get_by_test_id("stMainBlockContainer").evaluate(
            "block => block.scrollHeight"
        )
        self.page.set_viewport_size(size | {"height": max(size["height"], needed)})
        self.page.mouse.move(0, 0)
        self.page.screenshot(path=path)
        self.page.set_viewport_size(size)
