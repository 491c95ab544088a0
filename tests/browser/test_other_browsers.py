"""A short visit in WebKit, which is Safari's engine, and in Firefox."""

import pytest

from tests.browser.other_browsers import firefox, webkit

NOTE_ERRORS = "void (window.errors = [], onerror = message => errors.push(message))"
IS_IDLE = "!!document.querySelector('[data-test-script-state=notRunning]')"
DEPTH = "document.querySelector('.st-key-max_depth input[type=range]')"
NODES = (
    """new Set(document.querySelector("[aria-label='Tree diagram']")?.data?.[0].customdata).size"""
)
FRACTION = "[...document.querySelector('mfrac').children].map(it => it.getBoundingClientRect().y)"


def with_text(selector, text):
    found = f"[...document.querySelectorAll('{selector}')]"
    return f"{found}.find(it => it.textContent.includes('{text}'))"


@pytest.mark.parametrize("browser_at", [webkit, firefox])
def test_a_file_is_uploaded_its_tree_follows_a_slider_and_a_stop_is_drawn(
    browser_at, address, saved, tmp_path
):
    with browser_at(tmp_path) as window:
        window.open(f"{address}/boosting?data=file&tab=tree&n_estimators=1&max_depth=1")
        window.evaluate(NOTE_ERRORS)
        window.upload(saved())
        window.wait_for_text("people.csv: predicting “Survived”")
        window.wait_for(f"{NODES} === 3 && {IS_IDLE}")

        window.point_at(DEPTH, 0.02)
        window.mouse("pointerDown")
        window.point_at(DEPTH, 0.13)
        window.wait_for(f"{NODES} === 7")
        assert "max_depth=1" in window.evaluate("location.search")
        window.mouse("pointerUp")
        window.wait_for(f"location.search.includes('max_depth=2') && {IS_IDLE}")

        window.point_at(with_text(".textpoint text", "output"))
        window.wait_for("document.querySelector('.hovertext')")
        window.click()
        window.wait_for("/[?&]node=[3-6]/.test(location.search)")

        for link in ("Learn", "3. The sigmoid and the threshold"):
            window.wait_for(IS_IDLE)
            window.point_at(with_text("a", link))
            window.click()
        window.wait_for("document.querySelector('mfrac') && document.querySelector('.point')")
        numerator, denominator = window.evaluate(FRACTION)
        assert numerator + 10 < denominator
        assert window.evaluate("errors") == []
