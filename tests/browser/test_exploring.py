import io
import json
import zipfile
from urllib.parse import quote

import pytest

from logitlab.catalog import PAGES
from logitlab.features.lessons.page import EXAMPLES
from tests.helpers import AWKWARD_NAMES, awkward_names, passengers

NAVIGATION = {
    "logistic": "Logistic",
    "multiclass": "Softmax",
    "regularization": "Regularization",
    "boosting": "XGBoost",
    "compare": "Compare",
}
SLIDERS = {
    "logistic": ("lam", 25),
    "multiclass": ("lam", 25),
    "regularization": ("l1_ratio", -5),
    "boosting": ("max_depth", 1),
}


def test_one_upload_serves_all_four_pages(visitor, saved):
    visitor.open("").upload(saved())
    assert "The target is a guess" in visitor.text
    for page, (key, steps) in SLIDERS.items():
        visitor.go(NAVIGATION[page])
        assert "people.csv: predicting “Survived”" in visitor.text
        assert "on the held-out rows" in visitor.text
        before = visitor.charts
        assert visitor.nudge(key, steps if page != "multiclass" else -3).charts != before
        assert visitor.page.locator(".js-plotly-plot .scatterlayer .trace").count()


def test_names_appear_literally_in_every_tab(visitor, saved):
    visitor.open("dataset").upload(saved(awkward_names(), encoding="cp949"))
    assert all(name in visitor.text for name in [*AWKWARD_NAMES, "www.a.b", "**결과**"])
    app = visitor.page.get_by_test_id("stApp")
    for page, label in NAVIGATION.items():
        drawn = ""
        for tab in visitor.go(label).each_tab(PAGES[page]):
            assert not app.locator("u, .katex, img[src='x'], a[href*='a.b']").count(), (page, tab)
            drawn += " ".join(app.locator(".js-plotly-plot text").all_text_contents())
        names = ["<b>x</b>", "%{y}", "$a$", "![](x)", "나이 :smile:", "=<u>합격</u>"]
        assert all(name in drawn for name in names), page


def test_names_are_literal_in_alerts_and_labels(visitor, saved):
    names = [*AWKWARD_NAMES, "www.a.b", "a@b.co -> :red[x]", "`q` :material/home: _z_"]
    visitor.open("logistic?" + "&".join(f"features={quote(name)}" for name in names))
    shown = visitor.text.replace("\N{WORD JOINER}", "")
    assert all(f"“{name}”" in shown for name in names)
    assert not visitor.page.get_by_test_id("stAlert").locator("a, img, em, .katex").count()


def test_a_chart_updates_in_place_and_keeps_its_zoom(visitor):
    plot = visitor.open("logistic").page.locator(".js-plotly-plot")
    plot.hover()
    plot.get_by_role("button", name="Zoom in").click()
    zoomed = plot.evaluate("plot => (plot.marked = true, plot._fullLayout.xaxis.range)")
    before = visitor.charts
    assert zoomed != before[0]["layout"]["xaxis"]["range"]
    assert visitor.nudge("lam", 30).charts != before
    assert plot.evaluate("plot => [plot.marked, plot._fullLayout.xaxis.range]") == [True, zoomed]


def test_clicks_choose_a_place_and_a_lambda(visitor):
    visitor.open("multiclass").click_chart(-3.5, 1.9)
    assert "The typical row, changed to x₁ = −3." in visitor.text
    before = visitor.open("regularization").page.url
    visitor.click_chart(0.1, 0).page.wait_for_url(lambda url: url != before)
    assert float(visitor.link["marker"]) == pytest.approx(0.1, rel=0.1)


def test_the_descent_plays_in_the_browser_and_reports_where_it_rests(visitor):
    page = visitor.open("logistic?tab=descent").page
    marker = (
        "() => [...document.querySelectorAll('.js-plotly-plot')].map(p =>"
        " JSON.stringify(p.data[0]))"
    )
    at_end = page.evaluate(marker)
    page.get_by_role("button", name="Play").click()
    page.wait_for_function(
        "() => [3, 4, 5].includes(+document.querySelector('.player input').value)"
    )
    assert all(now != then for now, then in zip(page.evaluate(marker), at_end, strict=True))
    assert visitor.link["step"] == "500"
    visitor.press("Pause")
    step = int(visitor.link["step"])
    assert 0 < step < 500
    assert f"The update that leads to step {step}" in visitor.text
    page.locator(".player input").press("Home")
    assert visitor.settle().link["step"] == "0"


def test_cards_open_their_examples_and_back_returns_in_one_step(visitor):
    page = visitor.open("").page
    assert page.locator(".st-key-cards img").count() == len(EXAMPLES)
    page.get_by_role("link", name="γ spares a weak parent").click()
    assert "kept by a strong child" in visitor.settle().text
    assert "removes 2 splits of 2" in visitor.nudge("gamma", 2).text
    page.go_back()
    assert "See how a classifier works" in visitor.settle().text


def test_moving_a_control_abandons_long_work(visitor, saved):
    page = visitor.open("boosting?data=file&n_estimators=500&max_depth=10&tree_method=exact").page
    page.locator("input[type=file]").first.set_input_files(saved(passengers(60_000, "abc")))
    page.get_by_text("Growing trees").wait_for()
    visitor.slider("n_estimators").press("Home")
    assert "Stopped after 1 round," in visitor.settle().text
    assert not page.get_by_test_id("stProgress").count()


def test_dark_charts_take_the_pages_colours(visit, address):
    page = visit(address, color_scheme="dark").open("boosting?tab=tree").page
    fill = page.locator(".js-plotly-plot .textpoint text").first.evaluate("text => text.style.fill")
    assert fill == page.locator("h1").evaluate("title => getComputedStyle(title).color")


def test_exports_download_and_the_report_opens_offline(visitor, visit, saved, tmp_path):
    visitor.open("boosting").upload(saved(awkward_names()))
    visitor.page.locator(".js-plotly-plot").first.hover()
    assert visitor.download("Save as PNG").startswith(b"\x89PNG")
    assert b"<svg" in visitor.download("Save as SVG")[:100]
    visitor.press("Export")
    assert "learner" in json.loads(visitor.download("XGBoost model"))
    packed = zipfile.ZipFile(io.BytesIO(visitor.download("Python script")))
    assert b"xgb.train" in packed.read("model.py")
    assert packed.read("prepared.csv").count(b"\n") == 121
    assert visitor.download("Predictions").count(b"\r\n") == 121
    (report := tmp_path / "report.html").write_bytes(visitor.download("Report"))
    page = visit(report.as_uri(), offline=True).page
    page.goto(report.as_uri())
    assert page.locator(".js-plotly-plot .main-svg").count() >= 10
    assert "<b>x</b>" in page.inner_text("body")


def test_menus_survive_their_labels_changing(visitor, saved):
    visitor.open("boosting?tab=tree").nudge("round").nudge("round").nudge("round")
    assert visitor.link["round"] == "4"
    visitor.upload(saved()).tab("Model").upload(saved(passengers(90), "other.csv")).tab(
        "Importance"
    )
    assert "other.csv" in visitor.text
    assert visitor.page.locator(".st-key-data input").input_value() == "other.csv"


def test_choices_survive_back_and_a_look_at_a_sample(visitor, saved):
    visitor.open("boosting").upload(saved()).choose("target", "Port").tab("Importance").nudge(
        "gamma", 3
    )
    before = visitor.page.url
    visitor.go("Data").page.go_back()
    assert visitor.settle().page.url == before
    assert visitor.choose("data", "Iris").choose("data", "people.csv").page.url == before
    assert "from 4 features" in visitor.choose("target", "Survived").text
    assert "moons.csv" in visitor.unfold("Data:").press("Forget this file").text


def test_the_keyboard_moves_through_the_tabs(visitor):
    visitor.open("logistic").page.get_by_role("link", name="See the data").focus()
    visitor.page.keyboard.press("Tab")
    for _ in range(2):
        visitor.page.keyboard.press("ArrowRight")
        visitor.settle()
    assert visitor.link["tab"] == "coefficients"


def test_a_row_is_found_by_name_and_its_values_changed(visitor, saved):
    page = visitor.open("logistic").upload(saved()).tab("What if").unfold("Find a row").page
    page.locator(".st-key-search input").fill("214 person")
    page.keyboard.press("Enter")
    assert "Row 215, a" in visitor.settle().press("Row 215").text
    visitor.unfold("Type values")
    for typed, said in (("", "Fare = blank"), ("-5", "Fare = −5 (beyond anything")):
        page.locator(".st-key-typed-Fare input").fill(typed)
        page.keyboard.press("Enter")
        assert said in visitor.settle().text


@pytest.mark.parametrize(
    ("target", "key", "steps"),
    [
        ("logistic", "lam", 25),
        ("multiclass", "lam", 3),
        ("regularization?l1_ratio=0.95", "l1_ratio", -1),
        ("regularization", "marker", 3),
        ("boosting", "max_depth", -1),
        ("compare", "max_depth", 1),
    ],
)
def test_a_patched_chart_equals_one_drawn_afresh(visitor, target, key, steps):
    drawn = """() => [...document.querySelectorAll('image, .trace :is(path, text)')]
        .map(it => ['d', 'transform', 'y', 'data-unformatted'].map(name => it.getAttribute(name))
            + it.href?.baseVal + it.style.stroke + it.style.fill)
        .sort()"""
    page = visitor.open(target).page
    before = page.evaluate(drawn)
    page.evaluate(
        "() => { window.redraws = 0; const react = Plotly.react; Plotly.react = (...given) =>"
        " (redraws++, react(...given)) }"
    )
    patched = visitor.nudge(key, steps).page.evaluate(drawn)
    assert page.evaluate("redraws") == 0
    assert before != patched == visitor.open(page.url).page.evaluate(drawn)
