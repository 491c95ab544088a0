"""A click straight after an edit does what it would have done once the edit was answered."""

from tests.helpers import passengers

VALUE = "logistic?tab=evaluation&evaluation=value"
# Playwright's own ways to wait count as clicks, which would allow the copy command again.
SAY_WHEN_COPIED = """() => {
    setInterval(() => console.log(document.querySelector(".paper output").textContent), 200);
}"""


def button(visitor, label):
    return visitor.page.get_by_role("button", name=label).locator("visible=true").first


def box(visitor, key):
    return visitor.page.locator(f".st-key-{key} :is(input:not([type=range]), textarea)")


def test_a_tap_or_a_key_after_typing_acts_on_the_typed_value(visitor):
    visitor.on_a_phone().open(VALUE)
    box(visitor, "worth_fn").fill("-10")
    box(visitor, "worth_fn").press("Enter")
    best = visitor.settle().press("Use the best").link["threshold"]
    assert button(visitor, "Use the best").is_disabled()

    box(visitor.slow_down(), "worth_fn").fill("0")
    visitor.touch(button(visitor, "Use the best"), 0.5)
    assert float(visitor.lift_finger().link["threshold"]) > float(best)
    box(visitor, "worth_fn").fill("-1")
    box(visitor, "worth_fn").press("Enter")
    box(visitor.settle(), "worth_fn").fill("-10")
    button(visitor, "Use the best").press("Enter")
    assert visitor.settle().link["threshold"] == best


def test_a_table_is_copied_with_the_typed_unit_though_the_answer_outlasts_the_click(visitor, saved):
    people = passengers()
    people["age_in_years (est.)"] = people.pop("Age")
    page = visitor.open("logistic").upload(saved(people)).tab("Coefficients").page
    page.locator(".st-key-units_fold summary").click()
    visitor.settle().slow_down(5500)  # a click allows the copy command for 5 seconds
    visitor.context.grant_permissions(["clipboard-write"])  # as a browser with a window does
    page.evaluate(SAY_WHEN_COPIED)
    page.get_by_role("spinbutton", name="age_in_years (est.)").press("ControlOrMeta+a")
    page.keyboard.type("17,5")
    button(visitor, "Copy table").click()
    page.wait_for_event("console", lambda message: message.text.startswith("Copied"))
    assert "per 17.5" in visitor.pasted()


def test_a_download_whose_label_changes_comes_once_however_slowly_it_is_pressed(visitor):
    downloads, page = [], visitor.open("exercises").press("Print").page
    with page.expect_download() as started:
        box(visitor, "class_seeds").fill("ann\nbob\ncyd")
        page.on("download", keep := lambda download: downloads.append(download))
        button(visitor, "Sheets").click(delay=1000)
    visitor.settle().page.remove_listener("download", keep)
    assert b"cyd" in started.value.path().read_bytes()
    assert len(downloads) == 1


def test_a_link_leads_to_the_typed_value_and_each_press_of_a_button_counts(visitor):
    page = visitor.open("learn/logistic/3").slow_down(600).page
    box(visitor, "threshold").fill("0,3")
    page.get_by_role("link", name="Open in the lab").click()
    assert visitor.settle().link["threshold"] == "0.3"
    assert "/logistic?" in page.url

    box(visitor, "lam").fill("0.7")
    assert visitor.go("XGBoost").go("Logistic").link["lam"] == "0.7"

    visitor.open("boosting?tab=walk").slow_down(300)
    button(visitor, "Next").click(click_count=3)
    assert visitor.settle().link["walk"] == "gain"
