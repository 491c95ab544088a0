import re

from logitlab.export.report import report_html
from logitlab.features.boosting.tree.diagram_view import shown_tree
from tests.helpers import csv_of, passengers, study

TREE = "[aria-label='Tree diagram']"


def drawn_nodes(plot):
    return plot.evaluate("plot => plot.data[0].customdata")


def click_on(page, target):
    """Plotly's own layer lies over the chart, and takes a click for what was last hovered."""
    target.scroll_into_view_if_needed()
    box = target.bounding_box()
    place = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(*place)
    page.locator(".hovertext").wait_for()
    page.mouse.click(*place)


def test_depth_three_is_whole_and_readable_in_the_dark_and_a_click_explains_beside_it(visitor):
    visitor.page.set_viewport_size({"width": 1280, "height": 720})
    visitor.page.emulate_media(color_scheme="dark")
    page, tree = visitor.open("boosting?tab=tree").page, visitor.page.locator(TREE)
    fill = tree.locator(".textpoint text").first.evaluate("text => text.style.fill")
    assert fill == page.locator("h1").evaluate("title => getComputedStyle(title).color")
    click_on(page, tree.get_by_text("Leaf 7"))
    heading = visitor.settle().page.get_by_role("heading", name="Node 7:").bounding_box()
    assert heading["x"] > tree.bounding_box()["x"] + tree.bounding_box()["width"]
    assert heading["y"] + heading["height"] < 720
    with page.expect_download() as saved:
        tree.hover()
        tree.locator("[data-title='Save as SVG']").click()
    assert "Leaf 7" in saved.value.path().read_text(encoding="utf-8")
    assert "Node 4:" in visitor.press("Parent").text
    for width, height, start in ((1280, 720, 200), (390, 844, 280)):
        page.set_viewport_size({"width": width, "height": height})
        visitor.settle()
        box = tree.bounding_box()
        assert 0 < box["y"] <= start
        assert box["x"] + box["width"] <= width
        assert height / 2 < box["height"] <= height - box["y"]
        assert tree.evaluate("plot => plot.data[2].textfont.size") >= 12


def test_a_report_opens_folded_boxes_moves_by_the_overview_and_saves_the_whole_tree(
    browser, tmp_path
):
    shown = study("boosting", csv_of(passengers()), max_depth=7, min_child_weight=0.0)
    (path := tmp_path / "report.html").write_text(report_html(shown), encoding="utf-8")
    with browser.new_page() as page:
        page.set_default_timeout(60_000)
        page.goto(path.as_uri())
        tree = page.locator(TREE)
        folded = tree.get_by_text("▾").first
        folded.wait_for()
        before = drawn_nodes(tree)
        click_on(page, folded)
        assert set(drawn_nodes(tree)) & set(before) == {drawn_nodes(tree)[0]} != {0}
        page.mouse.move(0, 0)
        page.locator(".hovertext").wait_for(state="detached")
        click_on(page, tree.locator(".x2y2 .point").first)
        assert drawn_nodes(tree) == before
        with page.expect_download() as saved:
            tree.locator("[data-title='Save as SVG']").click()
        picture, nodes = saved.value.path().read_text("utf-8"), shown_tree(shown).tree.surviving()
        assert set(re.findall(r">Leaf (\d+)<", picture)) == {
            str(node) for node in nodes if shown_tree(shown).is_leaf(node)
        }
