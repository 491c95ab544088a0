"""The picture comes first, on a projector and on a phone."""

import pytest

from logitlab.catalog import MODEL_PAGES

PLACES = """() => {
    const box = selector => document.querySelector(selector)?.getBoundingClientRect().toJSON();
    const bottoms = selector => [...document.querySelectorAll(selector)]
        .filter(each => each.offsetHeight).map(each => each.getBoundingClientRect().bottom);
    const main = document.querySelector('[data-testid=stMain]');
    main.scrollTop = 0;
    return {
        chart: box('.js-plotly-plot'),
        verdict: box('.picture p.lead:not(:empty)'),
        sliders: bottoms('.lab-slider input[type=range]'),
        tabs: document.querySelectorAll('[role=tab]').length,
        width: main.scrollWidth,
    };
}"""


@pytest.mark.parametrize("page", MODEL_PAGES)
def test_every_tab_opens_on_its_verdict_its_chart_and_its_sliders(visitor, page):
    screens = [(390, 844, 280, min), (1280, 720, 200, max)]
    visitor.page.set_viewport_size({"width": 1280, "height": 720})
    for tab in visitor.open(page).each_tab(MODEL_PAGES[page]):
        screens.reverse()  # first the one that it was drawn on, which saves a resizing
        for width, height, start, reach in screens:
            if visitor.page.viewport_size["width"] != width:
                visitor.page.set_viewport_size({"width": width, "height": height})
                visitor.settle(150)
            found, where = visitor.page.evaluate(PLACES), (tab, width)
            chart = found["chart"]
            assert found["verdict"]["bottom"] <= chart["top"] <= start, where
            assert chart["bottom"] <= height, where
            assert chart["right"] <= found["width"] <= width, where
            assert reach(found["sliders"], default=0) <= height, where
            assert found["tabs"] <= 7


@pytest.mark.parametrize("target", ["logistic?present=1", "learn?lesson=logistic&stop=5&present=1"])
def test_a_presenters_link_opens_on_its_picture_on_a_phone(visitor, target):
    visitor.page.set_viewport_size({"width": 390, "height": 844})
    found = visitor.open(target).page.evaluate(PLACES)
    assert found["chart"]["bottom"] < min(found["sliders"]) <= 844


def test_an_upload_folds_the_data_into_a_line(visitor, saved):
    target = visitor.open("logistic").unfold("Data:").page.locator(".st-key-target")
    assert target.is_visible()
    assert "Data: people.csv" in visitor.upload(saved()).text
    assert not target.is_visible()
    assert not visitor.page.get_by_test_id("stTooltipIcon").count()
    assert "How hard coefficients are pulled" in visitor.unfold("What the controls do").text


def test_a_phone_needs_no_sideways_scrolling_on_the_other_pages(visitor):
    visitor.page.set_viewport_size({"width": 390, "height": 844})
    for target in ("", "dataset"):
        main = visitor.open(target).page.get_by_test_id("stMain")
        assert main.evaluate("main => main.scrollWidth") <= 390, target


def test_a_phone_shows_the_last_column_of_a_worked_table(visitor):
    cut_off = "tables => tables.map(each => each.scrollWidth > each.clientWidth + 1)"
    tables = visitor.page.locator(".lab .scroll")
    visitor.page.set_viewport_size({"width": 390, "height": 844})
    visitor.open("learn?lesson=logistic&stop=6")
    assert set(tables.evaluate_all(cut_off)) == {False}
    visitor.open("exercises?exercise=boosting").press("Check").press("Show the solution")
    assert set(tables.evaluate_all(cut_off)) == {False}
