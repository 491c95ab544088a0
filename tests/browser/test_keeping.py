"""What Back, a reload and late answers must not lose."""

from playwright.sync_api import expect

from tests.browser.test_visiting import link_of


def test_back_keeps_a_removed_feature_out_and_a_reload_renames_included_data(visitor, saved):
    page = visitor.open("logistic").upload(saved()).nudge("degree").page
    visitor.unfold("Data:").page.get_by_role("link", name="Choose the predictors").click()
    visitor.settle().page.get_by_label("Predictor: Port", exact=True).click()
    fewer = link_of(visitor.settle())["features"]
    visitor.slow_down().page.go_back()
    link = link_of(visitor.settle())
    assert fewer == link["features"] == ["Sex", "Age", "Fare"]
    assert link["degree"] == ["2"]
    page.evaluate("window.socketDelay = 0")
    visitor.press("Share").press("Include the data").page.reload()
    assert "shared.csv: predicting" in visitor.settle().text
    assert "forget “people.csv”" in visitor.text
    assert "people.csv: predicting" in visitor.upload(saved()).text
    assert link_of(visitor)["features"] == fewer


def test_answers_outlast_late_replies_and_a_mark_goes_at_the_first_key(visitor):
    page = visitor.open("exercises?seed=20261234").slow_down().page
    boxes, right = page.locator(".st-key-boxes input"), page.get_by_text("✓ Right")
    boxes.first.click()
    for key in [*"1/2", "Tab", *"62%", "Tab", *"0.1"]:
        page.keyboard.press(key, delay=150)
    visitor.press("A change in odds").press("The sigmoid")
    assert [box.input_value() for box in boxes.all()] == ["1/2", "62%", "0.1", ""]
    boxes.last.fill("7")
    boxes.last.press("Enter")
    expect(page.get_by_text("✗ Wrong")).to_have_count(2, timeout=30_000)
    visitor.settle()
    boxes.first.press("9")
    assert [each.is_visible() for each in right.all()] == [False, True]
