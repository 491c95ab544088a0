"""One server, started as a person would start it, beneath a path of its own."""

import gzip
import os
import signal
import sys
import time
from urllib.request import Request, urlopen

import pytest
from plotly.offline import get_plotlyjs

from logitlab.app.server.static_files import COMPILE_AT_ONCE, PLOTLY_ADDRESS
from tests.browser.driving import ROOT, free_port, listening, wait_until_ready


@pytest.fixture(scope="module")
def started(browser, tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("home"), free_port()
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit/secrets.toml").write_text('LOGITLAB_MAX_ROWS = "250"')
    opener = folder / "opener"
    opener.write_text(f'#!/bin/sh\ncd {folder}; echo "$1" > new; mv new opened')
    opener.chmod(0o755)
    options = [f"--server.port={port}", "--server.baseUrlPath=lab", "--server.headless=false"]
    own = {"BROWSER": opener, "HOME": folder, "PYTHONPATH": ROOT, "LOGITLAB_STORE": "off"}
    command = [sys.executable, "-m", "logitlab", *options]
    with listening(command, port, cwd=folder, env=os.environ | own) as process:
        yield f"http://127.0.0.1:{port}/lab", process, folder / "opened"


def test_a_script_arrives_whole_whether_it_is_compressed_or_not(started):
    address = f"{started[0]}/{PLOTLY_ADDRESS}"
    packed = urlopen(Request(address, headers={"Accept-Encoding": "gzip"}))
    assert gzip.decompress(packed.read()).decode() == COMPILE_AT_ONCE + get_plotlyjs()
    assert urlopen(address).read().decode() == get_plotlyjs()


def test_a_browser_is_opened_at_the_app(started):
    address, _, opened = started
    deadline = time.monotonic() + 60
    while not opened.exists() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert opened.read_text().strip() == address


def test_plotly_comes_early_secrets_set_the_limits_and_an_interrupt_ends_it(started, visit, saved):
    wait_until_ready(started[0])
    visitor = visit(started[0]).open("logistic?data=iris")
    scripts = [url.rpartition("/")[2] for url in visitor.requests if ".js" in url]
    (plotly,) = (place for place, name in enumerate(scripts) if name.startswith("plotly"))
    assert visitor.charts
    assert any(name.startswith("BidiComponent") for name in scripts[plotly:])
    assert "250 rows" in visitor.upload(saved()).text

    started[1].send_signal(signal.SIGINT)  # while the visitor is still there
    assert started[1].wait(60) == 0
