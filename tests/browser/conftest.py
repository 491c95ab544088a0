import os

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.browser.driving import Visitor, app_server, launch
from tests.deprecations import fail_on, watched_app
from tests.helpers import csv_of, passengers


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        try:
            chromium = launch(playwright)
        except Error:
            advice = "No Chromium: install it, or run `.venv/bin/playwright install chromium`."
            (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
        yield chromium
        chromium.close()


def assert_nothing_went_wrong(visitor):
    """Nor was anything asked of another host."""
    assert not visitor.page.get_by_test_id("stException").count()
    assert not visitor.errors
    own = (visitor.address, "blob:", "data:")
    assert not [url for url in visitor.requests if not url.startswith(own)]


@pytest.fixture
def visit(browser):
    """Makes visitors, each with a browser profile of its own."""
    visitors = []

    def visitor(address, **context):
        visitors.append(Visitor(browser, address, **context))
        return visitors[-1]

    yield visitor
    for each in visitors:
        with each.context:
            assert_nothing_went_wrong(each)


@pytest.fixture(scope="package")
def address(browser, tmp_path_factory):
    store, log = tmp_path_factory.mktemp("store"), tmp_path_factory.mktemp("log") / "deprecations"
    with app_server(watched_app(log), LOGITLAB_STORE=str(store)) as (found, _):
        yield found
    fail_on(log.read_text("utf-8").splitlines())


@pytest.fixture(scope="package")
def regular(browser, address):
    return Visitor(browser, address)


@pytest.fixture
def visitor(regular):
    yield regular.start_afresh()
    assert_nothing_went_wrong(regular)


@pytest.fixture
def saved(tmp_path):
    def save(columns=None, name="people.csv", **options):
        (tmp_path / name).write_bytes(csv_of(columns or passengers(), **options))
        return tmp_path / name

    return save
