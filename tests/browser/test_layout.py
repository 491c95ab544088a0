"""The picture comes first, on a projector and on a phone."""

import pytest

from logitlab.catalog import MODEL_PAGES
from tests.helpers import AWKWARD_NAMES, awkward_names

PLACES = """() => {
    const box = selector => document.querySelector(selector)?.getBoundingClientRect().toJSON();
    const bottoms = selector => [...document.querySelectorAll(selector)]
        .filter(each => each.offsetHeight).map(each => each.getBoundingClientRect().bottom);
    const main = document.querySelector('[data-testid=stMain]');
    main.scrollTop = 0;
    const right = element => element.getBoundingClientRect().right;
    const isCutOff = part => part.checkVisibility()
        && right(part) > right(part.closest('.panel')) + 1;
    return {
        cutOff: [...document.querySelectorAll('.xtitle, .js-plotly-plot')].filter(isCutOff)
            .map(each => each.ariaLabel ?? each.textContent),
        chart: box('.js-plotly-plot'),
        verdict: box('.picture p.lead:not(:empty)'),
        sliders: bottoms('.lab-slider input[type=range]'),
        tabs: document.querySelectorAll('[role=tab]').length,
        width: main.scrollWidth,
    };
}"""


def assert_the_picture_comes_first(visitor, tab):
    screens = [(390, 844, 280, min), (1280, 720, 200, max)]
    if visitor.page.viewport_size["width"] != 390:
        screens.reverse()  # first the one that it was drawn on, which saves a resizing
    for width, height, start, reach in screens:
        if visitor.page.viewport_size["width"] != width:
            visitor.page.set_viewport_size({"width": width, "height": height})
            visitor.settle()
        found, where = visitor.page.evaluate(PLACES), (tab, width)
        chart = found["chart"]
        assert found["verdict"]["bottom"] <= chart["top"] <= start, where
        assert chart["bottom"] <= height, where
        assert chart["right"] <= found["width"] <= width, where
        assert reach(found["sliders"], default=0) <= height, where
        assert found["cutOff"] == [], where
        assert found["tabs"] <= 7


def test_one_upload_serves_every_tab_with_its_picture_first_and_its_names_literal(visitor, saved):
    """The only walk through all the tabs, because each takes the browser a second to draw."""
    visitor.page.set_viewport_size({"width": 390, "height": 844})
    main, app = map(visitor.page.get_by_test_id, ("stMain", "stApp"))
    visitor.open("")
    assert main.evaluate("main => main.scrollWidth") <= 390
    assert "predicting “**결과**”" in visitor.upload(saved(awkward_names(), encoding="cp949")).text
    visitor.go("Data")
    assert main.evaluate("main => main.scrollWidth") <= 390
    assert all(name in visitor.text for name in [*AWKWARD_NAMES, "www.a.b", "**결과**"])
    for page in MODEL_PAGES.values():
        assert "people.csv: predicting “**결과**”" in visitor.go(str(page.label)).text
        drawn = ""
        for tab in visitor.each_tab(page):
            where = page.name, tab
            assert not app.locator("u, .katex, img[src='x'], a[href*='a.b']").count(), where
            assert not app.locator("[role=figure][aria-label*='&']").count(), where
            drawn += " ".join(app.locator(".js-plotly-plot text").all_text_contents())
            assert_the_picture_comes_first(visitor, where)
        names = ["<b>x</b>", "%{y}", "$a$", "![](x)", "나이 :smile:", "=<u>합격</u>"]
        assert all(name in drawn for name in names), page.name


@pytest.mark.parametrize("target", ["logistic?present=1", "learn?lesson=logistic&stop=5&present=1"])
def test_a_presenters_link_opens_on_its_picture_on_a_phone(visitor, target):
    visitor.page.set_viewport_size({"width": 390, "height": 844})
    found = visitor.open(target).page.evaluate(PLACES)
    assert found["chart"]["bottom"] < min(found["sliders"]) <= 844


def test_an_upload_folds_the_data_into_a_line(visitor, saved):
    page = visitor.open("logistic").unfold("Data:").page
    assert page.locator(".st-key-positive").is_visible()
    assert "Data: people.csv" in visitor.upload(saved()).text
    assert not page.locator(".st-key-positive").is_visible()
    assert page.locator(".st-key-target").is_visible()
    assert not visitor.page.get_by_test_id("stTooltipIcon").count()
    assert "How hard coefficients are pulled" in visitor.unfold("What the controls do").text


def test_a_phone_shows_the_last_column_of_a_worked_table(visitor):
    cut_off = "tables => tables.map(each => each.scrollWidth > each.clientWidth + 1)"
    tables = visitor.page.locator(".lab .scroll")
    visitor.page.set_viewport_size({"width": 390, "height": 844})
    visitor.open("learn?lesson=logistic&stop=6")
    assert set(tables.evaluate_all(cut_off)) == {False}
    visitor.open("exercises?exercise=boosting").press("Check").press("Show the solution")
    assert set(tables.evaluate_all(cut_off)) == {False}
