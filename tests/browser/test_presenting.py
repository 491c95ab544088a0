import pytest
import segno

OVERFLOW = """[...document.querySelectorAll('[data-testid=stMain], .lab-view')]
    .map(it => it.scrollHeight - it.clientHeight)"""
TICK_HEIGHT = "document.querySelector('.xtick text').getBoundingClientRect().height"


def pressed(visitor, key):
    visitor.page.keyboard.press(key)
    return visitor.settle().link


def test_a_lecturer_presents_a_lesson_with_a_clicker(visitor):
    page = visitor.page
    page.set_viewport_size({"width": 1280, "height": 720})
    visitor.open("learn?lesson=logistic&stop=3")
    small, before = page.evaluate(TICK_HEIGHT), visitor.charts
    visitor.press("Present")
    assert page.evaluate(TICK_HEIGHT) == pytest.approx(1.5 * small, rel=0.1)
    assert "Try it" not in visitor.text
    assert max(page.evaluate(OVERFLOW)) <= 1

    visitor.drag("threshold", 0.2)
    page.wait_for_function("document.querySelector('.lab-view.rest').innerText.includes('≥ 0.2')")
    assert visitor.charts != before
    page.mouse.up()
    moved = visitor.settle().link
    nudged = pressed(visitor, "ArrowRight")  # the slider has the focus
    assert nudged["stop"] == "3"
    assert float(nudged["threshold"]) > float(moved["threshold"])
    assert pressed(visitor, "PageDown")["stop"] == "4"

    page.reload()
    visitor.settle()
    assert pressed(visitor, "ArrowRight").items() >= {"stop": "5", "present": "1"}.items()

    visitor.press("Share")
    url, code = page.locator(".lab-code figcaption").inner_text(), page.locator(".lab-code img")
    assert url == page.url.removesuffix("&present=1") != page.url
    expected = segno.make_qr(url, error="L").svg_data_uri(light="white", omitsize=True)
    assert code.get_attribute("src") == expected
    box = code.bounding_box()
    assert 550 < box["height"] < 720 - box["y"]
    assert "present" in pressed(visitor, "Escape")  # which closed Share
    assert "present" not in pressed(visitor, "Escape")
    assert page.evaluate(TICK_HEIGHT) == small


def test_arrows_turn_on_after_a_click_on_a_choice_and_move_one_that_tab_led_to(visitor):
    page = visitor.open("learn?lesson=logistic&stop=7&present=1").page
    page.locator(".st-key-actual button").first.click()
    visitor.settle()
    assert pressed(visitor, "ArrowRight")["stop"] == "8"
    page.locator(".st-key-probability input[type=range]").press("Tab")
    assert page.locator(".st-key-actual :focus").count()
    assert pressed(visitor, "ArrowRight")["stop"] == "8"
