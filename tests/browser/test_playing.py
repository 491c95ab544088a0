import re

CONTOURS = """() => [...document.querySelectorAll('.contourlevel path')]
    .filter(path => path.getAttribute('d')).length"""
MARKERS = "[...document.querySelectorAll('.js-plotly-plot')].map(p => JSON.stringify(p.data[0]))"
# Read in one go, so that no frame can pass between the readings.
PICTURED = """() => {
    const dot = document.querySelectorAll('.js-plotly-plot')[1].data[0];
    return [dot.x[0], dot.y[0], document.querySelector('.lab-charts .caption').innerText];
}"""


def assert_the_caption_fits_the_picture(page):
    step, cost, caption = page.evaluate(PICTURED)
    said = re.match(r"At step (\d+) the cost is ([\d.]*\d)", caption)
    assert (int(said[1]), said[2]) == (step, f"{cost:.4g}")
    return step


def test_the_descent_and_its_sentence_play_in_the_browser_which_reports_where_they_rest(visitor):
    page = visitor.open("logistic?tab=descent").page
    assert assert_the_caption_fits_the_picture(page) == 500
    at_end = page.evaluate(MARKERS)
    page.get_by_role("button", name="Play").click()
    page.wait_for_function("() => +document.querySelector('.player input').value % 500 > 3")
    assert 3 < assert_the_caption_fits_the_picture(page) < 500
    assert all(now != then for now, then in zip(page.evaluate(MARKERS), at_end, strict=True))
    assert visitor.link["step"] == "500"
    step = int(visitor.press("Pause").link["step"])
    assert 0 < step < 500
    assert f"The update that leads to step {step}" in visitor.text
    # A drag fires `input` all the way, and tells the server only when it ends.
    page.locator(".player input").evaluate(
        "slider => { slider.value = 2; slider.dispatchEvent(new Event('input')); }"
    )
    assert assert_the_caption_fits_the_picture(page) == 2
    page.locator(".player input").press("Home")
    assert visitor.settle().link["step"] == "0"


def test_the_contours_survive_a_change_of_scale(visitor, saved):
    page = visitor.open("logistic?data=file&tab=descent&features=Age&features=Fare").page
    visitor.upload(saved())
    counts = [page.evaluate(CONTOURS)]
    for _ in range(2):
        page.locator(".st-key-standardise label").first.click()
        counts.append(visitor.settle().page.evaluate(CONTOURS))
    assert min(counts) >= 10
    assert counts[2] == counts[0]
