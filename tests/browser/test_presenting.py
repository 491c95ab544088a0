from io import BytesIO

import pytest
import zxingcpp
from PIL import Image

OVERFLOW = """[...document.querySelectorAll('[data-testid=stMain], .lab-view')]
    .map(it => it.scrollHeight - it.clientHeight)"""
TICK_HEIGHT = "document.querySelector('.xtick text').getBoundingClientRect().height"


def pressed(visitor, key):
    visitor.page.keyboard.press(key)
    return visitor.settle().link


def test_a_lecturer_presents_a_lesson_with_a_clicker_in_a_hosts_frame(framed):
    page = framed.page
    page.set_viewport_size({"width": 1280, "height": 720})
    framed.open("learn?lesson=logistic&stop=3")
    small, before = page.evaluate(TICK_HEIGHT), framed.charts
    framed.press("Present")
    assert page.evaluate(TICK_HEIGHT) == pytest.approx(1.5 * small, rel=0.1)
    assert "Try it" not in framed.text
    assert max(page.evaluate(OVERFLOW)) <= 1

    framed.drag("threshold", 0.2)
    page.wait_for_function("document.querySelector('.lab-view.rest').innerText.includes('≥ 0.2')")
    assert framed.charts != before
    page.mouse.up()
    moved = framed.settle().link
    nudged = pressed(framed, "ArrowRight")  # the slider has the focus
    assert nudged["stop"] == "3"
    assert float(nudged["threshold"]) > float(moved["threshold"])
    assert pressed(framed, "PageDown")["stop"] == "4"

    page.reload()  # after which nothing is clicked, so the host's page would have the keys
    framed.settle()
    assert pressed(framed, "ArrowRight").items() >= {"stop": "5", "present": "1"}.items()

    framed.press("Share")
    url, code = page.locator(".lab-code figcaption").inner_text(), page.locator(".lab-code img")
    scanned = zxingcpp.read_barcode(Image.open(BytesIO(code.screenshot())))
    assert scanned.text == url == page.url.removesuffix("&present=1") != page.url
    box = code.bounding_box()
    assert 550 < box["height"] < 720 - box["y"]
    assert "present" in pressed(framed, "Escape")  # which closed Share
    assert "present" not in pressed(framed, "Escape")
    assert page.evaluate(TICK_HEIGHT) == small


def test_arrows_turn_on_after_a_click_on_a_choice_and_move_one_that_tab_led_to(visitor):
    page = visitor.open("learn?lesson=logistic&stop=7&present=1").page
    page.locator(".st-key-actual button").first.click()
    visitor.settle()
    assert pressed(visitor, "ArrowRight")["stop"] == "8"
    page.locator(".st-key-probability input[type=range]").press("Tab")
    assert page.locator(".st-key-actual :focus").count()
    assert pressed(visitor, "ArrowRight")["stop"] == "8"
