import json
import urllib.error
import urllib.request

import pytest

from tests.helpers import passengers

CHART_TEXT = "document.querySelector('.lab-charts').charts.text"


def wait_for_frames(visitor):
    visitor.page.wait_for_function(
        "() => !labLive.asking"
        " && ![...document.querySelectorAll('.lab-charts')].some(host => host.charts.isStale)"
    )
    return visitor.charts, visitor.page.locator(".lab-view").all_inner_texts()


@pytest.mark.parametrize(
    ("target", "key"),
    [("logistic", "lam"), ("regularization", "marker"), ("boosting?tab=tree", "round")],
)
def test_a_dragged_slider_redraws_and_its_last_frame_is_its_link(visitor, target, key):
    address = visitor.open(target).page.url
    before = wait_for_frames(visitor)
    midway = wait_for_frames(visitor.drag(key, 0.7))
    visitor.page.mouse.move(250, 0)
    last = wait_for_frames(visitor)
    assert all(one != two != three for one, two, three in zip(before, midway, last, strict=True))
    assert visitor.page.url == address
    visitor.page.mouse.up()
    assert visitor.settle().page.url != address
    assert wait_for_frames(visitor) == last  # now as a run of the page draws it


def test_a_slider_let_go_while_the_connection_is_down_counts_once_it_is_back(visitor):
    before = visitor.open("logistic").link["lam"]
    with visitor.drag("lam", 0.5).offline():
        visitor.page.mouse.move(100, 0)
        visitor.page.mouse.up()
        shown = visitor.slider("lam").get_attribute("aria-valuetext")
    assert visitor.settle().link["lam"] == shown != before
    assert wait_for_frames(visitor) == wait_for_frames(visitor.open(visitor.page.url))


def test_a_frame_does_not_restyle_the_whole_page(visitor, browser):
    wait_for_frames(visitor.open("logistic").drag("lam", 0.5))
    browser.start_tracing(page=visitor.page, categories=["devtools.timeline"])
    visitor.page.mouse.move(60, 0)
    wait_for_frames(visitor)
    events = json.loads(browser.stop_tracing())["traceEvents"]
    restyled = [each["args"].get("elementCount", 0) for each in events if "args" in each]
    assert 0 < max(restyled) < visitor.page.locator(".st-key-picture *").count()


def test_a_slider_dragged_away_and_back_changes_nothing(visitor):
    address, before = visitor.open("boosting").page.url, wait_for_frames(visitor)
    assert wait_for_frames(visitor.drag("max_depth", 0.9)) != before
    box = visitor.slider("max_depth").bounding_box()
    visitor.page.mouse.move(box["x"] + 8 + 2 / 9 * (box["width"] - 16), box["y"])
    visitor.page.mouse.up()
    assert (visitor.settle().page.url, wait_for_frames(visitor)) == (address, before)


def test_a_page_change_straight_after_a_move_opens_the_page(visitor):
    for pause in (0, 120, 240):
        visitor.open("logistic?tab=evaluation").slider("threshold").focus()
        for _ in range(5):
            visitor.page.keyboard.press("ArrowLeft")
        visitor.page.wait_for_timeout(pause)
        visitor.page.get_by_role("link", name="XGBoost").click()
        visitor.page.get_by_role("tab", name="The trees").wait_for()
        assert visitor.settle().charts


def test_a_finger_drags_it_too(visitor):
    before = visitor.on_a_phone().open("boosting").charts
    visitor.touch(visitor.slider("n_estimators"), 0.43, 0.3, 0.1)
    visitor.page.wait_for_function("() => labLive.moving")
    assert wait_for_frames(visitor)[0] != before
    assert int(visitor.lift_finger().link["n_estimators"]) < 10


def test_a_value_can_be_typed_and_a_bad_one_is_named(visitor):
    assert visitor.open("logistic").type("lam", "0.0123").link["lam"] == "0.0123"
    assert (
        visitor.page.get_by_role("slider", name="Penalty λ").get_attribute("aria-valuetext")
        == "0.0123"
    )
    assert "must be a whole number from 1 to 6" in visitor.type("degree", "9").text
    assert visitor.page.locator(".st-key-degree input[type=text]").input_value() == "1"
    keypads = (
        visitor.open("logistic?tab=hand")
        .page.locator(".lab-slider")
        .evaluate_all("all => all.map(({slider}) => [slider.range.min < 0, slider.box.inputMode])")
    )
    # On an iPhone "decimal" has no minus.
    assert set(map(tuple, keypads)) == {(True, "text"), (False, "decimal")}


def test_work_too_slow_to_follow_waits_for_the_release(visitor, saved):
    visitor.open("boosting?data=file&n_estimators=1&max_depth=10&tree_method=exact")
    before = visitor.upload(saved(passengers(30_000, "abc"))).charts
    visitor.drag("n_estimators", 1).page.get_by_text(
        "updates when you release the slider"
    ).wait_for()
    assert visitor.charts == before
    visitor.page.mouse.move(0, 0)
    visitor.page.mouse.up()
    assert visitor.settle().link["n_estimators"] == "1"


@pytest.mark.parametrize("is_click", [False, True], ids=["dragged", "clicked"])
def test_on_a_busy_server_the_picture_comes_ahead_of_the_page(visitor, is_click):
    before, page, refusals = visitor.open("logistic").charts, visitor.page, []
    page.route(
        "**/_logitlab/frame",
        lambda route: (
            route.continue_() if route.request.post_data_json["last"] else refusals.append(route)
        ),
    )
    text = page.evaluate(CHART_TEXT)
    page.evaluate("void (WebSocket.prototype.send = () => {})")  # so the page is never answered
    visitor.drag("lam", 0.7).wait_until(lambda: refusals)
    if is_click:  # it is over before the server has said that it is busy
        page.mouse.up()
    refusals.pop().fulfill(json={"wait": "busy"})
    if not is_click:
        page.get_by_text("The server is busy").wait_for()
        assert visitor.charts == before
        page.mouse.up()
    page.wait_for_function(f"before => {CHART_TEXT} !== before", arg=text)
    assert visitor.link["lam"] == "0"
    shown, early = visitor.slider("lam").get_attribute("aria-valuetext"), visitor.charts
    assert visitor.open(f"logistic?lam={shown}").charts == early


def test_frames_go_only_to_the_browser_with_the_token_and_within_the_settings_range(visitor):
    token = (
        visitor.open("boosting")
        .page.locator(".lab-slider")
        .first.evaluate("it => it.slider.data.token")
    )

    def status(**asked):
        body = json.dumps({"token": token, "key": "max_depth", "value": 2} | asked).encode()
        try:
            return urllib.request.urlopen(f"{visitor.address}/_logitlab/frame", body).status
        except urllib.error.HTTPError as error:
            return error.code

    assert [status(), status(token="0" * 32), status(value=99), status(key="data")] == [
        200,
        400,
        400,
        400,
    ]
