import os

import pytest
from playwright.sync_api import Error, sync_playwright

from tests.browser.driving import Visitor, app_server, launch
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


@pytest.fixture
def visit(browser):
    """Makes visitors, and holds each of them to asking nothing of any other host."""
    visitors = []

    def visitor(address, **context):
        visitors.append(Visitor(browser, address, **context))
        return visitors[-1]

    yield visitor
    for each in visitors:
        exceptions = each.page.get_by_test_id("stException").count()
        each.context.close()
        assert not exceptions
        assert not each.errors
        assert not [
            url for url in each.requests if not url.startswith((each.address, "blob:", "data:"))
        ]


@pytest.fixture(scope="package")
def address(browser, tmp_path_factory):
    with app_server(LOGITLAB_STORE=str(tmp_path_factory.mktemp("store"))) as (found, _):
        yield found


@pytest.fixture
def visitor(visit, address):
    return visit(address)


@pytest.fixture
def saved(tmp_path):
    def save(columns=None, name="people.csv", **options):
        (tmp_path / name).write_bytes(csv_of(columns or passengers(), **options))
        return tmp_path / name

    return save
