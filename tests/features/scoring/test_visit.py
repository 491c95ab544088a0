import pytest

from logitlab.kit.files import File
from logitlab.kit.samples import sample_csv
from logitlab.sharing.included_data import include
from logitlab.sharing.links import query_of
from logitlab.visit import uploading
from logitlab.visit.restoring import snapshot_of
from tests.features.scoring.test_engine import COLUMNS, TRAINING, without
from tests.features.scoring.test_pages import NEW, NEXT
from tests.helpers import csv_of, passengers, view, words
from tests.visit.browsing import Tab


def working():
    return Tab("boosting").upload(TRAINING, "people.csv").choose(max_depth=2, n_estimators=3)


def score(tab, content=NEXT):
    uploading.start_scoring(tab.visit, File("secret.csv", content), tab.visit.page)
    return tab.choose()


@pytest.mark.slow
@pytest.mark.parametrize(
    "content",
    [NEXT, csv_of(NEW | {"Survived": [""] * 40}), csv_of(without(passengers(6000), "Survived"))],
    ids=["no target", "a blank target", "large"],
)
def test_an_upload_without_the_target_replaces_nothing_and_is_offered(content):
    tab = working()
    before = tab.address
    assert tab.upload(content, "next.csv").address == before
    offer = tab.visit.scoring.offer_for(tab.visit.data)
    assert "“next.csv” has the columns that the model of “people.csv”" in str(offer.question)
    score(tab, offer.file.content)
    assert (tab.visit.scoring.offer_for(tab.visit.data), tab["max_depth"], tab["target"]) == (
        None,
        2,
        "Survived",
    )
    assert "rows of “secret.csv”" in words(view(tab.scene.study))


def test_it_can_become_the_data_instead():
    tab = score(working()).upload(NEXT)
    uploading.use_as_data(tab.visit, tab.visit.scoring.offer_for(tab.visit.data).file)
    assert tab.choose().scene.table.rows == 40
    assert (tab.visit.scoring.offer, tab.visit.scoring.new, len(tab.visit.own.held)) == (
        None,
        None,
        1,
    )


@pytest.mark.parametrize("columns", [NEW, without(NEW, "Survived", "Fare")])
def test_any_other_upload_replaces_the_data(columns):
    tab = working().upload(csv_of(columns))
    assert (tab.scene.table.rows, tab.visit.scoring.offer_for(tab.visit.data)) == (40, None)


def test_a_sample_gives_way_to_its_like_with_another_target():
    content = sample_csv("iris")
    header, _, rows = content.partition(b"\n")
    assert not Tab().choose(data="iris").upload(header + b"s\n" + rows).visit.scoring.offer
    features = b"\n".join(line.rpartition(b",")[0] for line in content.splitlines())
    assert Tab().choose(data="iris").upload(features).visit.scoring.offer


def test_a_removed_file_takes_its_new_file_with_it():
    tab = score(working()).forget()
    assert tab.visit.scoring.new is None
    assert tab.upload(NEXT).scene.table.rows == 40


def test_the_new_file_follows_its_data_from_page_to_page():
    tab = score(working())
    data = tab.visit.data
    assert tab.go("compare").scene.study.new_file
    assert not tab.choose(data="iris").scene.study.new_file
    assert tab.choose(data=data).scene.study.new_file


def test_nothing_of_the_new_file_is_in_a_link_or_in_the_browsers_memory():
    def shared(content):
        tab = score(working(), content).choose(new_row=2)
        own = tab.visit.own[tab.visit.data]
        own.included = include(tab.scene.study, own.private)
        return tab.choose()

    tab, other = shared(NEXT), shared(csv_of(COLUMNS))
    assert (tab.address, snapshot_of(tab.visit)) == (other.address, snapshot_of(other.visit))
    assert "secret" not in query_of(tab.address) + snapshot_of(tab.visit)
    reader = Tab("boosting", tab.address)
    assert (reader.scene.study.new_file, reader.said) == (None, "")
    assert "new file is no longer loaded" in words(view(reader.scene.study))


def test_a_new_row_gives_way_to_a_row_of_the_data_and_goes_with_its_file():
    tab = score(working()).choose(new_row=2)
    assert tab.choose(row=5)["new_row"] is None
    assert score(tab.choose(new_row=2), TRAINING)["new_row"] is None
