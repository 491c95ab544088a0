def test_a_note_typed_just_before_the_click_is_on_the_printed_first_page(visitor, tmp_path):
    visitor.open("boosting?data=breast_cancer").press("Export").slow_down()
    with visitor.context.new_page() as page:
        # A4 within its margins.
        page.set_viewport_size({"width": 680, "height": 1009})
        page.emulate_media(media="print")
        for place, button in enumerate(["Report", "One-page summary"]):
            title, note = f"승객 <b>보고서</b> {place}", f"For a meeting {place}. " * 29
            visitor.page.locator(".st-key-title input").fill(title)
            visitor.page.locator(".st-key-note input").fill(note)
            (report := tmp_path / f"{place}.html").write_bytes(visitor.download(button))
            assert (b"<script" in report.read_bytes()) == (button == "Report")
            page.goto(report.as_uri())
            first = page.locator("#first")
            assert first.locator("h1").inner_text() == title
            assert first.locator(".note").text_content() == note
            assert first.locator(".card").count() >= 2
            assert first.bounding_box()["height"] < 1009
            visitor.settle()
