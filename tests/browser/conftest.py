import copy
import os
from contextlib import ExitStack

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.browser.driving import Visitor, app_server, free_port, launch
from tests.browser.hosts import FramedPage, framing_host
from tests.deprecations import fail_on, watched_app
from tests.helpers import csv_of, passengers

# A page lives for seconds, too short for V8's optimisers and collectors to repay their work.
SHORT_LIVED = (
    "--js-flags=--max-opt=1 --min-semi-space-size=64 --no-flush-bytecode"
    " --initial-old-space-size=1000 --no-memory-reducer"
)
# Without a GPU every frame of an animation is painted on the CPU. Charts listen for their own.
NO_ANIMATION = """{
    const sheet = new CSSStyleSheet(), {animate} = Element.prototype;
    sheet.replaceSync(":not(.lab-charts) {animation: none!important; transition: none!important}");
    document.adoptedStyleSheets = [sheet];
    Element.prototype.animate = function (...given) {
        return Object.assign(animate.apply(this, given), {playbackRate: 100});
    };
}"""


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch(playwright, SHORT_LIVED)
        except Error:
            advice = "No Chromium: install it, or run `.venv/bin/playwright install chromium`."
            (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
        yield chromium
        chromium.close()


def new_visitor(browser, address, **context):
    visitor = Visitor(browser, address, **context)
    visitor.page.add_init_script(NO_ANIMATION)
    return visitor


def assert_nothing_went_wrong(visitor):
    """Nor was anything asked of another host."""
    assert not visitor.page.get_by_test_id("stException").count()
    assert not visitor.errors
    own = (visitor.address, "blob:", "data:")
    assert not [url for url in visitor.requests if not url.startswith(own)]


@pytest.fixture
def visit(browser):
    """Makes visitors, each with a browser profile of its own. `visitor` costs a third as much."""
    visitors = []

    def visitor(address, **context):
        visitors.append(new_visitor(browser, address, **context))
        return visitors[-1]

    yield visitor
    for each in visitors:
        with each.context:
            assert_nothing_went_wrong(each)


@pytest.fixture(scope="package")
def restart_server(browser, tmp_path_factory):
    """A function that starts the shared server anew, at the same address, which it returns."""
    store, log = tmp_path_factory.mktemp("store"), tmp_path_factory.mktemp("log") / "deprecations"
    port = free_port()
    with ExitStack() as running:

        def restart():
            running.close()
            server = app_server(watched_app(log), port=port, LOGITLAB_STORE=str(store))
            return running.enter_context(server)[0]

        yield restart
    fail_on(log.read_text("utf-8").splitlines())


@pytest.fixture(scope="package")
def address(restart_server):
    return restart_server()


@pytest.fixture(scope="package")
def regular(browser, address):
    return new_visitor(browser, address)


@pytest.fixture
def visitor(regular):
    yield regular.start_afresh()
    assert_nothing_went_wrong(regular)


@pytest.fixture(scope="package")
def host_address(address, tmp_path_factory):
    with framing_host(tmp_path_factory.mktemp("host"), address) as host:
        yield host


@pytest.fixture
def framed(regular, host_address):
    """The `visitor`, at a host that shows the shared server in a frame."""
    visitor = copy.copy(regular.start_afresh())
    visitor.address, visitor.page = host_address, FramedPage(regular.page)
    yield visitor
    assert_nothing_went_wrong(visitor)


@pytest.fixture
def saved(tmp_path):
    def save(columns=None, name="people.csv", **options):
        (tmp_path / name).write_bytes(csv_of(columns or passengers(), **options))
        return tmp_path / name

    return save
