"""A link spells out what its view left to the data, and must still find that view's results."""

import pytest

from logitlab.catalog import PAGES
from logitlab.limits import jobs
from logitlab.visit.scene import parts_of
from tests.helpers import csv_of, passengers
from tests.visit.browsing import Tab

PEOPLE = csv_of(passengers())


def results_behind(open_tab):
    with jobs.job(held=(held := [])):
        tab = open_tab()
        parts_of(tab.scene)
    return tab, {id(entry): entry for entry in held}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "name"), [(page, name) for page in PAGES for name in PAGES[page].tabs]
)
def test_a_views_link_computes_nothing_anew(page, name):
    tab, first = results_behind(lambda: Tab(page, f"tab={name}"))
    _, second = results_behind(lambda: Tab(page, tab.address))
    assert second
    assert second.keys() <= first.keys()


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_a_file_uploaded_again_after_a_reload_computes_nothing_anew(page):
    tab, first = results_behind(lambda: Tab(page).upload(PEOPLE))
    _, second = results_behind(lambda: tab.reload().upload(PEOPLE))
    assert second
    assert second.keys() <= first.keys()


def test_another_positive_class_is_another_model_of_the_same_rows():
    usual = Tab().upload(PEOPLE).scene.study.whole
    other = Tab().upload(PEOPLE).choose(positive="No").scene.study.whole
    assert [data.classes[data.positive] for data in (usual, other)] == ["Yes", "No"]
    assert usual.key != other.key
    assert usual.values is other.values
