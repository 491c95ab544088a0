"""Faults that only a page which updates in place can show."""

from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

from logitlab.features.lessons.page import EXAMPLES
from tests.helpers import passengers
from tests.visit.browsing import Tab

OTHER = {"balance": passengers()["Fare"], "job": passengers()["Port"], "y": passengers()["Sex"]}


def lose_upload(route):
    route.abort() if route.request.method == "PUT" else route.continue_()


def link_of(visitor):
    return parse_qs(urlsplit(visitor.page.url).query)


@pytest.mark.parametrize("after_a_sample", [False, True])
def test_a_file_replaced_over_a_slow_connection_has_its_own_columns(visitor, saved, after_a_sample):
    wider = saved({"Deck": ["A", "B"] * 150} | passengers(), "wider.csv")
    fresh = parse_qs(urlencode(Tab().upload(wider.read_bytes()).address, doseq=True))
    visitor.open("logistic").upload(saved()).choose("target", "Fare").press("Cut it at")
    visitor.nudge("lam", 5)
    if after_a_sample:
        visitor.choose("data", "Iris")
    visitor.slow_down().upload(wider)
    assert link_of(visitor) == fresh
    assert "Deck" in fresh["features"]
    assert not visitor.page.get_by_test_id("stAlert").count()


@pytest.mark.parametrize("uploader", [0, 1], ids=["the data", "a file to score"])
def test_a_file_stays_in_use_until_another_is_read_or_it_is_removed(
    visitor, saved, tmp_path, uploader
):
    page = visitor.open("logistic?data=file&tab=predictions").upload(saved()).page
    if uploader:
        visitor.upload(saved(passengers(40, seed=1), "next.csv"), uploader)
    before = page.locator(".lab-view").all_inner_texts()

    def views():
        visitor.settle()
        return page.locator(".lab-view").all_inner_texts()

    page.route("**/upload_file/**", lose_upload)
    page.locator("input[type=file]").nth(uploader).set_input_files(saved(OTHER, "lost.csv"))
    page.locator("[data-testid=stFileChip][aria-invalid]").wait_for(state="attached")
    assert views() == before
    page.unroute_all()

    (empty := tmp_path / "empty.csv").touch()
    assert "“empty.csv” could not be read" in visitor.upload(empty, uploader).text
    assert views() == before

    visitor.upload(saved(passengers(70, seed=2), "later.csv"), uploader)
    assert "later.csv" in visitor.text
    assert views() != before
    if not uploader:
        visitor.unfold("Data:")
    page.get_by_role("button", name="Remove later.csv").click()
    assert "later.csv" not in visitor.settle().text


def test_a_slider_moved_before_an_answer_arrives_undoes_nothing(visitor, saved):
    page = visitor.open("logistic").upload(saved()).unfold("Data:").slow_down().page
    page.locator(".st-key-target input").click()
    page.get_by_role("option", name="Sex", exact=True).click()
    page.wait_for_timeout(500)
    link = link_of(visitor.nudge("degree"))
    assert (link["target"], link["degree"], link["positive"]) == (["Sex"], ["2"], ["male"])
    assert link["features"] == ["Age", "Fare", "Port", "Survived"]


def test_a_reload_and_back_keep_every_pages_sliders(visitor, saved):
    visitor.open("boosting").upload(saved()).nudge("max_depth", 3)
    boosting = visitor.page.url
    visitor.go("Softmax").nudge("degree").go("Logistic").page.reload()
    assert "Reloading the page made the app forget “people.csv”" in visitor.settle().text
    visitor.upload(saved()).page.go_back()
    assert link_of(visitor.settle())["degree"] == ["2"]
    visitor.page.go_back()
    assert visitor.settle().page.url == boosting
    assert link_of(visitor.open("logistic").go("XGBoost"))["max_depth"] == ["3"]


def test_a_card_opens_its_example_and_back_returns_step_by_step_to_the_file(visitor, saved):
    page = visitor.open("boosting").upload(saved()).nudge("max_depth").page
    before = page.url
    assert visitor.go("Logit Lab").page.locator(".st-key-cards img").count() == len(EXAMPLES)
    page.get_by_role("link", name="A weak split survives pruning").click()
    assert "dosage.csv" in visitor.settle().text
    assert "removes every split of this tree" in visitor.nudge("gamma", 2).text
    page.go_back()
    assert "See how a classifier works" in visitor.settle().text
    page.go_back()
    assert "people.csv" in visitor.settle().text
    assert page.url == before


def test_after_a_lost_session_the_file_is_asked_for_and_its_choices_return(
    visitor, saved, restart_server
):
    before = visitor.open("logistic").upload(saved()).choose("target", "Port").page.url
    restart_server()
    visitor.page.get_by_text("The connection was lost").wait_for()
    assert "people.csv" not in visitor.settle().page.get_by_test_id("stFileUploader").inner_text()
    assert "This file has no" in visitor.upload(saved(OTHER, "other.csv")).text
    assert visitor.upload(saved()).page.url == before


def test_the_browser_keeps_a_delete_code(visitor, visit, address, saved):
    visitor.open("logistic").upload(saved(passengers(4000))).press("Share")
    link = visitor.press("Include the data").page.url
    reader = visit(address).open(link).press("Share")
    assert not reader.page.get_by_role("button", name="Delete it now").count()
    visitor.open("boosting").press("Share").page.get_by_text("1 other copy is still").click()
    visitor.press("Delete it now")
    reader.page.keyboard.press("Escape")
    panel = reader.settle().press("Share").page.get_by_test_id("stPopoverBody")
    assert "has been deleted" in panel.inner_text()
    assert "store=" not in reader.page.url
    assert visitor.page.evaluate("Object.keys(localStorage).join()").count("logitlab") == 0
