from tests.browser.test_layout import PLACES
from tests.browser.test_sliding import wait_for_frames


def test_worths_lead_to_a_threshold_that_stays_live_and_travels_in_the_link(visitor):
    visitor.page.set_viewport_size({"width": 1280, "height": 720})
    visitor.open("logistic?tab=evaluation&evaluation=value")
    box = visitor.page.locator(".st-key-worth_tp input")
    box.fill("9")
    box.press("Enter")
    visitor.settle().press("Use the best")
    best = visitor.link["threshold"]
    assert float(best) < 0.5
    in_use = f"threshold is {best}. On the test rows, the threshold of {best} is worth"
    assert in_use in visitor.text
    chart = visitor.page.evaluate(PLACES)["chart"]
    assert chart["top"] <= 200 < chart["bottom"] <= 720

    charts, (picture, _) = wait_for_frames(visitor.drag("threshold", 1))
    assert "at 0.99." in picture
    assert charts[0]["data"][-1]["x"] == [0.99, 0.99]
    assert visitor.link["threshold"] == best
