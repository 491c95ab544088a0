"""Views as the browser lays them out, without a server."""

import base64
from pathlib import Path

import pytest
import streamlit

from logitlab.features.setup.table_one_tab import table_one
from logitlab.kit.blocks import Words
from logitlab.kit.html.markup import BLOCK_STYLES, html_of
from logitlab.text.formula import formula
from logitlab.text.message import verbatim
from logitlab.text.table import TextTable
from tests.features.lessons.opening import EVERY_STOP, Opened
from tests.helpers import csv_of, passengers, study, view

OVERFLOWING = """[...document.querySelectorAll('.scroll, td')]
    .filter(each => each.scrollWidth > each.clientWidth + 1)
    .map(each => [each.scrollWidth, each.textContent.slice(0, 60)])"""
LEFT_OF = """text => {
    const texts = document.createTreeWalker(document.querySelector('.lab'), NodeFilter.SHOW_TEXT);
    while (!texts.nextNode().data.includes(text));
    const range = new Range();
    range.setStart(texts.currentNode, texts.currentNode.data.indexOf(text));
    range.setEnd(texts.currentNode, range.startOffset + 1);
    return range.getBoundingClientRect().left;
}"""


@pytest.fixture
def phone(browser):
    """Draws blocks with the app's font and margins, 360 pixels wide."""
    (font,) = Path(streamlit.__file__).parent.glob("static/**/SourceSansVF-Upright*")
    address = f"data:font/woff2;base64,{base64.b64encode(font.read_bytes()).decode()}"
    style = (
        f"@font-face {{ font-family: App; src: url({address}); font-weight: 200 900; }}"
        f"body {{ margin: 13px; font-family: App; }} {BLOCK_STYLES.read_text('utf-8')}"
    )
    with browser.new_page(viewport={"width": 360, "height": 800}) as page:

        def draw(blocks):
            html = html_of(blocks).replace("<details>", "<details open>")
            page.set_content(f"<!doctype html><style>{style}</style>{html}")
            page.evaluate("document.fonts.ready")
            return page

        yield draw


def test_no_column_of_a_table_is_out_of_sight_on_a_phone(phone):
    blocks = [block for stop in EVERY_STOP for block in Opened(*stop).blocks]
    for page, tab in [
        ("boosting", "tree"),
        ("boosting", "row"),
        ("logistic", "coefficients"),
        ("logistic", "predictions"),
    ]:
        blocks += view(study(page, csv_of(passengers())), tab)
    drawn = phone(blocks)
    assert drawn.evaluate(OVERFLOWING) == []
    for form in ("table:not([class])", "table.headed", "table.labelled"):
        assert drawn.locator(form).count()


@pytest.mark.parametrize("name", ["العمر", "גיל"])
def test_a_right_to_left_name_stays_left_of_its_value(phone, name):
    said = verbatim("{name} = {value}", name=name, value=120)
    term = formula("{weight}·({name})", weight="0.5", name=f"{name}=120")
    for block in (Words(said), Words(term), TextTable(["Step"], [[said]])):
        page = phone([block])
        assert page.evaluate(LEFT_OF, name) < page.evaluate(LEFT_OF, "120")


def test_a_tall_tables_header_stays_in_sight_on_a_phone(phone):
    table = table_one(study("logistic", csv_of(passengers(300, "abc"))))
    page = phone([table, *[Words(verbatim("More"))] * 40])
    top = page.locator("table.headed").bounding_box()["y"]
    page.evaluate("top => scrollTo(0, top + 150)", top)
    assert page.locator("thead tr").bounding_box()["y"] == 0
