"""The table for a paper reaches the clipboard as a table, also from a report with no server."""

from logitlab.export.report import report_html
from tests.helpers import csv_of, passengers, study


def test_a_reports_table_pastes_as_a_table_and_as_text(browser):
    with browser.new_context() as context:
        page = context.new_page()
        page.set_content(report_html(study("logistic", csv_of(passengers(120)))))
        assert not page.evaluate("isSecureContext")
        page.get_by_role("button", name="Copy table").first.click()
        assert page.locator(".paper output").first.inner_text().startswith("Copied")
        page.set_content("<div contenteditable>…</div><textarea></textarea>")
        for target in ("div", "textarea"):
            page.locator(target).press("ControlOrMeta+v")
        assert page.locator("div th").nth(3).inner_text() == "Crude OR (95% CI)"
        assert "Logistic regression" in page.locator("div").first.inner_text()
        assert page.locator("textarea").input_value().startswith("Predictor\tRows\tEvents\t")
