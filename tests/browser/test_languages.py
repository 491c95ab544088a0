from tests.browser.test_sliding import wait_for_frames


def test_a_korean_browser_gets_korean_everywhere_until_it_switches(visitor):
    agent = visitor.page.evaluate("navigator.userAgent")
    visitor.emulate("Emulation.setUserAgentOverride", userAgent=agent, acceptLanguage="ko-KR")
    visitor.open("dataset")
    page, uploader = visitor.page, visitor.page.get_by_test_id("stFileUploaderDropzone")
    assert page.locator("html").get_attribute("lang") == "ko"
    assert uploader.inner_text().split()[-4:] == ["파일", "올리기", "파일당", "100MB"]

    visitor.go("로지스틱")
    before = wait_for_frames(visitor)[1]
    frame = wait_for_frames(visitor.drag("lam", 0.8))[1]
    page.mouse.up()
    assert frame != before
    assert frame[0].startswith("이 그림에서")
    assert page.get_by_role("button", name="확대").count()
    assert "주요 요인" in visitor.settle().press("내보내기").download("보고서").decode()

    page.keyboard.press("Escape")
    visitor.press("English")
    assert page.get_by_role("button", name="Zoom in").count()
    assert "100MB per file" in uploader.text_content()
    page.reload()
    assert "Boundary" in visitor.settle().text
    assert page.locator("html").get_attribute("lang") == "en"
