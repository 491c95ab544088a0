"""Counts, trials and dropped repeats reach whoever opens a link with its data."""

import json

import numpy as np
import pytest

from logitlab.kit.page import models_of
from logitlab.sharing.included_data import include
from logitlab.visit.scene import offers_on
from tests.export.test_script import run_script
from tests.helpers import csv_of, models, passengers
from tests.sharing.test_links import FIXTURES, opened
from tests.visit.browsing import Tab

PEOPLE = passengers(60)
COPIED = csv_of({name: [*cells, *cells[:20]] for name, cells in list(PEOPLE.items())[2:]})
SOWN = b"plot,hours,sprouted,sown\n" + b"".join(
    b"%c,%d,%d,%d\n" % (65 + i, 3 * i, 4 + 4 * i + i % 3, 40 + i % 2) for i in range(8)
)
PARTS = b"shift,part,count\nday,good,90\nday,bad,12\nnight,good,70\nnight,bad,31\n"


def shared(tab):
    own = tab.visit.own[tab.visit.data]
    own.included = include(tab.scene.study, own.private)
    return Tab(tab.page, tab.choose().address)


def uploaded(content):
    tab = Tab().upload(content)
    return tab.choose(target="part") if content == PARTS else tab


def accept(tab):
    offer = offers_on(tab.scene, tab.visit.chosen[tab.visit.data].dismissed)[0]
    return tab.choose(**{setting.key: value for setting, value in offer.changes.items()})


def by_case(probabilities, y, counts):
    own = probabilities[np.arange(len(y)), y]
    return np.sort(own if counts is None else np.repeat(own, counts))


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(
    ("content", "chosen", "cases"),
    [
        (COPIED, {"rename": ("Sex=s",), "features": ("s",)}, 60),
        (SOWN, {"rename": ("sown=seeds",)}, 324),
        (PARTS, {"rename": ("count=n",)}, 203),
    ],
    ids=["repeats", "trials", "count"],
)
def test_an_accepted_offer_reaches_the_reader_and_both_scripts(content, chosen, cases, tmp_path):
    tab = accept(uploaded(content)).choose(**chosen)
    reader = shared(tab)
    assert not reader.said
    assert not offers_on(reader.scene, reader.visit.chosen[reader.visit.data].dismissed)
    (model,), data = models(tab.scene.study), tab.scene.study.data
    ours = by_case(model.probabilities(data.values), data.y, data.counts)
    for study in (tab.scene.study, reader.scene.study):
        assert study.data.cases() == cases
        found = run_script(study, models_of(study)[0], tmp_path)
        counts = found["table"].filter(["train", "test"]).sum(axis=1).to_numpy(int)
        theirs = by_case(found["probabilities"], found["y"], counts)
        np.testing.assert_allclose(theirs, ours, atol=1e-5)


def test_the_reader_is_offered_the_repeats_of_the_whole_file():
    reader = shared(Tab().upload(COPIED).choose(features=("Sex",)))
    assert str(
        offers_on(reader.scene, reader.visit.chosen[reader.visit.data].dismissed)[0].finding
    ).startswith("20 of the 80 rows")


def test_undoing_a_count_gives_back_the_earlier_view():
    tab = uploaded(PARTS)
    before = tab.address
    assert accept(tab)["features"] == ("shift",)
    assert tab.reload().upload(PARTS).choose(count=None).address == before


def test_a_second_version_link_opens_as_it_did():
    """This fixture is never remade."""
    kept = json.loads((FIXTURES / "links-2.json").read_text(encoding="utf-8"))
    data = opened(kept["page"], kept["query"]).data
    assert data.row_numbers.tolist() == kept["row_numbers"]
    assert [data.feature_names, list(data.classes)] == [kept["features"], kept["classes"]]
    assert np.isnan(data.values).sum() == kept["blanks"]
