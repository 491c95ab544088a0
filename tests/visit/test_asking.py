"""A file whose target is in doubt shows no result until one is chosen."""

import pytest

from logitlab.catalog import PAGES
from logitlab.visit.scene import offers_on, parts_of
from tests.helpers import csv_of, passengers
from tests.visit.browsing import Tab

COLUMNS = passengers()
IN_DOUBT = csv_of({"Rescued" if name == "Survived" else name: COLUMNS[name] for name in COLUMNS})


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
def test_nothing_is_fitted_or_linked_until_the_answer(page):
    tab = Tab(page).upload(IN_DOUBT)
    assert tab.scene.asks_for_target
    assert tab.scene.study is None
    assert offers_on(tab.scene, ()) == []
    assert tab.address["target"] == tab.address["features"] == [""]
    assert tab.reload().upload(IN_DOUBT).scene.asks_for_target
    assert tab.choose(target="Rescued").scene.study.data.target == "Rescued"
    assert not tab.go("compare").back().scene.asks_for_target


def test_the_data_page_shows_the_file_meanwhile():
    tab = Tab("dataset").upload(IN_DOUBT)
    for name in PAGES["dataset"].tabs:
        assert parts_of(tab.choose(tab=name).scene)["picture"]
        assert tab.scene.asks_for_target


def test_a_plain_target_and_a_links_target_need_no_question():
    assert Tab().upload(csv_of(COLUMNS)).scene.study.data.target == "Survived"
    link = Tab().upload(IN_DOUBT).choose(target="Port").include_data().address
    assert Tab("logistic", link).scene.study.data.target == "Port"


def test_events_out_of_trials_are_offered_beside_the_question():
    rows = (b"%c,%d,%d,%d\n" % (65 + k, 3 * k, 4 + 4 * k + k % 3, 40 + k % 2) for k in range(8))
    tab = Tab().upload(b"plot,hours,sprouted,sown\n" + b"".join(rows))
    assert tab.scene.asks_for_target
    (offer,) = offers_on(tab.scene, ())
    tab.visit.choose(offer.changes)
    assert tab.choose().scene.study.data.cases() == 324
