"""The app inside a host's frame, as Community Cloud shows it."""

COVERED = """() => {
    const boxes = selector => [...document.querySelectorAll(selector)]
        .filter(each => each.offsetWidth).map(each => [each, each.getBoundingClientRect()]);
    const overlap = (a, b) =>
        a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    return boxes(".st-key-bar :is(a, button)")
        .filter(([, ours]) => boxes("header button").some(([, theirs]) => overlap(ours, theirs)))
        .map(([each]) => each.textContent);
}"""


def test_a_visit_inside_the_frame_is_like_any_other(framed, saved):
    page = framed.open("boosting?data=file&n_estimators=2").upload(saved()).page
    before = framed.charts
    framed.drag("max_depth", 4 / 9).page.wait_for_function("() => !labLive.asking")
    assert framed.charts != before
    page.mouse.up()
    assert framed.settle().link["max_depth"] == "5"

    page.route("**/_logitlab/frame", lambda route: route.fulfill(status=404, json={}))
    framed.drag("gamma", 0.5).page.get_by_text("Live updates are not getting through").wait_for()
    page.mouse.up()
    assert float(framed.settle().link["gamma"]) > 0
    boosting = page.url

    assert page.get_by_role("button", name="Fork").is_visible()
    for width, height in ((390, 844), (1280, 720)):
        page.set_viewport_size({"width": width, "height": height})
        assert framed.settle().page.evaluate(COVERED) == []
    assert b"people.csv" in framed.press("Export").download("One-page summary")
    page.keyboard.press("Escape")
    assert (
        framed.settle().press("Share").page.locator(".st-key-address code").inner_text() == boosting
    )
    page.keyboard.press("Escape")

    assert framed.settle().go("Logistic").page.url.startswith(f"{framed.address}/logistic?")
    page.evaluate("history.back()")
    page.wait_for_url(boosting)
    assert framed.settle().slider("max_depth").input_value() == "5"

    framed.go("Logistic").page.reload()
    assert "Reloading the page made the app forget “people.csv”" in framed.settle().text
    assert framed.upload(saved()).go("XGBoost").link["max_depth"] == "5"

    framed.context.clear_cookies()  # as a browser withholds them inside another site's frame
    framed.upload(saved(name="later.csv")).page.get_by_text("Uploads need a cookie").wait_for()
    own_tab = page.get_by_role("link", name="Open the app").get_attribute("href")
    assert own_tab == f"{framed.address}/boosting"
