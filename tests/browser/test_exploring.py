import io
import json
import zipfile
from urllib.parse import quote

from tests.helpers import AWKWARD_NAMES, awkward_names, passengers


def test_names_are_literal_in_alerts_and_labels(visitor, saved):
    names = [*AWKWARD_NAMES, "www.a.b", "a@b.co -> :red[x]", "`q` :material/home: _z_"]
    visitor.open("logistic?" + "&".join(f"features={quote(name)}" for name in names))
    shown = visitor.text.replace("\N{WORD JOINER}", "")
    assert all(f"“{name}”" in shown for name in names)
    assert not visitor.page.get_by_test_id("stAlert").locator("a, img, em, .katex").count()


def test_moving_a_control_abandons_long_work(visitor, saved):
    page = visitor.open("boosting?data=file&n_estimators=500&max_depth=10&tree_method=exact").page
    page.locator("input[type=file]").first.set_input_files(saved(passengers(60_000, "abc")))
    page.get_by_text("Growing trees").wait_for()
    visitor.slider("n_estimators").press("Home")
    assert "Stopped after 1 round," in visitor.settle().text
    assert not page.get_by_test_id("stProgress").count()


def test_exports_download_and_the_report_opens_offline(visitor, visit, saved, tmp_path):
    visitor.open("boosting?data=file&n_estimators=3").upload(saved(awkward_names()))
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
    before = visitor.open("boosting").upload(saved()).choose("target", "Port").page.url
    visitor.go("Data").page.go_back()
    assert visitor.settle().page.url == before
    assert visitor.choose("data", "Iris").choose("data", "people.csv").page.url == before
    assert "from 4 predictors" in visitor.choose("target", "Survived").text
    assert "moons.csv" in visitor.unfold("Data:").press("Forget this file").text


def test_the_keyboard_moves_through_the_tabs(visitor):
    visitor.open("logistic").page.get_by_role("link", name="See the data").focus()
    visitor.page.keyboard.press("Tab")
    for _ in range(2):
        visitor.page.keyboard.press("ArrowRight")
        visitor.settle()
    assert visitor.link["tab"] == "coefficients"


def test_a_row_is_found_by_name_and_its_values_changed(visitor, saved):
    page = visitor.open("logistic?data=file&tab=row").upload(saved()).unfold("Find a row").page
    page.locator(".st-key-search input").fill("214 person")
    page.keyboard.press("Enter")
    assert "Row 215, a" in visitor.settle().text
    visitor.unfold("Type values")
    for typed, said in (("", "Fare = missing"), ("-5", "Fare = −5 (outside the range")):
        page.locator(".st-key-typed-Fare input").fill(typed)
        page.keyboard.press("Enter")
        assert said in visitor.settle().text
