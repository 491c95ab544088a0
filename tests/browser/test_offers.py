"""An offer is seen without scrolling, leaves the picture first, and can be taken back."""

from tests.helpers import passengers
from tests.preparing.sampling.studies import visits

PEOPLE = passengers(120)
CODED = PEOPLE | {"Age": [999] * 4 + list(PEOPLE["Age"][4:]), "rank": [1, 2, 3] * 40}


def test_an_offer_is_in_sight_and_one_click_takes_it_or_undoes_it(visitor, saved):
    page = visitor.open("logistic").upload(saved(CODED)).page
    for width, height, start in ((390, 844, 280), (1280, 720, 200)):
        page.set_viewport_size({"width": width, "height": height})
        visitor.settle()
        page.get_by_test_id("stMain").evaluate("main => main.scrollTop = 0")
        offer = page.locator(".st-key-offers").bounding_box()
        assert 0 < offer["y"] < offer["y"] + offer["height"] <= height + 1
        assert page.locator(".js-plotly-plot").first.bounding_box()["y"] <= start
    assert "missing=Age%3D999" in visitor.press("Read as missing").page.url
    assert "“rank”" not in visitor.press("Dismiss").text
    assert "999 in “Age” (4 rows)" in visitor.press("Missing-value codes").text


def test_a_leak_is_questioned_above_the_results_and_groups_can_be_undone(visitor, saved):
    people = visits()
    columns = people.assign(grams=3000 - 900 * people.y + people.pulse).to_dict("list")
    page = visitor.open("boosting").upload(saved(columns)).page
    question = page.locator(".st-key-urgent").bounding_box()
    assert question["y"] < page.locator(".js-plotly-plot").first.bounding_box()["y"]
    assert "Possible leakage" not in visitor.press("Leave out “grams”").text
    assert "features=grams" not in page.url
    assert "400 rows in 80 groups" in visitor.text
    assert "80 groups" not in visitor.press("Group column: patient_id").text
    assert visitor.link["group"] == "none"


def test_a_file_in_doubt_opens_on_the_question_and_then_on_the_page_that_suits(visitor, saved):
    columns = passengers(classes="abc")
    columns["Grade"] = columns.pop("Survived")
    visitor.open("").upload(saved(columns)).page.get_by_text("What do you want to").wait_for()
    assert not visitor.settle().charts
    visitor.press("Predict “Grade”").page.wait_for_url("**/multiclass?*")
    assert visitor.settle().charts
    assert visitor.choose("target", "Sex").link["target"] == "Sex"
    assert not visitor.tab("Evaluation").slider("lam").count()
    place = visitor.unfold("Model settings").slider("lam").bounding_box()
    assert visitor.nudge("lam").slider("lam").bounding_box() == place
    visitor.page.get_by_text("Model settings").click()
    assert "λ" in visitor.settle().page.inner_text(".st-key-also")
