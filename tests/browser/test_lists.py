from logitlab.features.lessons.page import COURSE


def test_a_list_is_made_without_waiting_outlasts_a_reload_and_plays_in_a_frame(visitor):
    page = visitor.open("boosting?data=dosage&tab=tree&gamma=2").press("Keep").page
    page.locator(".st-key-keep_title input").fill("<b>Weak</b> split")
    visitor.press("Add to my list").open("learn?list=mine").press("Add “XGBoost”")
    titles = page.locator(".lab-list [name=title]")
    titles.nth(12).wait_for()
    visitor.slow_down(400)
    for _ in range(10):
        page.locator(".lab-list [name=remove]").nth(1).click()
    page.locator(".lab-list [name=down]").first.click()
    page.locator(".lab-list [name=list]").fill('"Week" <3>')
    visitor.press("Share").unfold("Embed")
    snippet = page.locator(".st-key-snippet code").inner_text()
    page.reload()
    titles.nth(2).wait_for()
    *_, repeating, predicting = (str(stop.title) for stop in COURSE["boosting"].stops)
    expected = [repeating, "<b>Weak</b> split", predicting]
    assert titles.evaluate_all("all => all.map(each => each.value)") == expected

    page.locator(".lab-list [name=words]").nth(1).fill("Raise γ.")
    page.locator(".lab-list [name=open]").nth(1).click()
    visitor.settle().press("Present")
    assert page.get_by_text("Raise γ.").is_visible()
    assert page.locator(".picture .panels").bounding_box()["height"] > 0.6 * visitor.size["height"]

    page.goto(f"{visitor.address}/_stcore/health")
    page.evaluate("html => document.body.innerHTML = html", snippet)
    assert page.locator("iframe").get_attribute("title") == '"Week" <3>'
    frame = page.frame_locator("iframe")
    frame.get_by_role("link", name="Next →").click()
    frame.get_by_role("heading", name="<b>Weak</b> split").wait_for()
    frame.locator(".st-key-gamma input[type=range]").press("End")
    frame.get_by_text("This tree is a single leaf").wait_for()
    assert not frame.locator(".st-key-links, .st-key-share, .st-key-keep").count()
