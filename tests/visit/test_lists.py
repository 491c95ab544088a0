"""Keeping views in a list, playing it, and sending it."""

import numpy as np
import pytest

from logitlab.catalog import SETTINGS
from logitlab.errors import DataError
from logitlab.features.lessons.page import COURSE
from logitlab.kit.files import File
from logitlab.kit.pin import pin_of
from logitlab.sharing.included_data import receive
from logitlab.sharing.links import DATA_PARAMETERS, DataReference, without_defaults
from logitlab.sharing.packing import from_text
from logitlab.sharing.playlist import Item, Playlist, unpack_playlist
from logitlab.text.message import sentences
from logitlab.visit import uploading
from logitlab.visit.address import check_link
from logitlab.visit.attachments import Consent
from logitlab.visit.kept_items import includes_files, kept_item
from logitlab.visit.kept_rows import without_identifiers
from logitlab.visit.own_list import OwnList
from logitlab.visit.progress import OWN_LIST, LessonProgress, Playing, link_to_list
from logitlab.visit.renamed_columns import possible_renames, with_renamed_column
from logitlab.visit.scene import parts_of
from logitlab.visit.shared_list import SharedList
from logitlab.visit.visit import Visit
from tests.features.trained.studies import model_file
from tests.helpers import csv_of, passengers, words
from tests.visit.browsing import Tab

PEOPLE = passengers(80)
TREE = Item("boosting", "v=2&data=dosage&tab=tree&gamma=2", "A weak split", "Raise γ.")
PRICE = Item("learn", "lesson=boosting&stop=8")


class Player:
    """The Learn page, without a browser."""

    def __init__(self, *own, lab=None):
        self.lab, self.progress = lab or Visit(), LessonProgress()
        self.progress.own.add(*own)

    def go(self, address, **options):
        self.progress.arrive(self.lab, address, **options)
        self.place = self.progress.place
        self.scene = self.place and self.place.look()
        if self.place:
            check_link(self.place.visit, self.scene, {})
        self.address = self.progress.link(self.scene) if self.progress.playing else {}
        return self

    def open(self, playlist, stop=1):
        return self.go(link_to_list(playlist) | {"stop": [str(stop)]})

    def turn(self, number):
        return self.go(self.progress.link_to(number))

    def choose(self, **changes):
        self.place.visit.choose({SETTINGS[key]: value for key, value in changes.items()})
        return self.go(self.address)

    def upload(self, columns):
        uploading.upload(self.lab, File("new.csv", csv_of(columns)))
        return self.go(self.address)

    def __getitem__(self, key):
        return self.scene.settings[SETTINGS[key]]

    @property
    def said(self):
        return str(sentences(*self.place.notices))


def kept(tab):
    return kept_item(tab.visit, tab.page, without_defaults(tab.address))


def with_files(playlist, lab, consent):
    """The list as it is sent once its data and models have been included."""
    for view in SharedList(playlist, lab, consent).views:
        list(consent.include(view.attachments))
    return SharedList(playlist, lab, consent).playlist


def on_screen(tab):
    return words([block for part in parts_of(tab.scene).values() for block in part])


def analysis(columns=PEOPLE, **settings):
    tab = Tab("logistic").upload(csv_of(columns))
    return tab.choose(tab="coefficients", target="Survived", **settings)


def test_a_kept_view_shows_what_the_lab_showed_and_leaves_the_lab_alone():
    tab = Tab("multiclass", "data=iris&tab=coefficients&lam=0.3&features=petal+width+(cm)")
    player = Player(kept(tab), lab=tab.visit).go(OWN_LIST).turn(1)
    assert (on_screen(player), player.said) == (on_screen(tab), "")
    assert on_screen(player.choose(lam=5.0)) != on_screen(tab)
    assert tab.go("multiclass")["lam"] == 0.3


@pytest.mark.parametrize("source", [OWN_LIST, {"lesson": ["boosting"]}])
def test_a_stop_keeps_its_changes_through_next_and_a_reload_until_it_is_started_over(source):
    stops = Playing.of(COURSE["boosting"]).playlist.items
    player = Player(*stops).go(source | {"stop": ["8"]})
    start = player["gamma"]
    assert player.choose(gamma=3.5).turn(9).turn(8)["gamma"] == 3.5 != start

    reloaded = Player(*stops).go(player.turn(9).address)
    reloaded.progress.recall(player.progress.snapshot())
    assert reloaded.turn(8)["gamma"] == 3.5
    assert reloaded.go(source | {"stop": ["8"]}).turn(7).turn(8)["gamma"] == start


@pytest.mark.parametrize("item", [TREE, PRICE])
def test_a_pinned_model_is_kept_with_its_view_and_can_be_unpinned_there(item):
    player = Player(item).go(OWN_LIST).turn(1)
    player.choose(pin=pin_of(player.scene.study)).choose(gamma=3.0)
    link = player.place.kept_link(player.scene, {})
    reader = Player().open(Playlist("", (kept_item(player.place.visit, item.page, link), PRICE)))
    assert reader["gamma"] == 3
    assert "gamma=2" in reader.choose(gamma=2.5).turn(2).turn(1)["pin"]
    assert not reader.choose(pin=()).turn(2).turn(1)["pin"]


def test_changes_alter_a_list_only_when_saved():
    player = Player(TREE, TREE).go(OWN_LIST).turn(2).choose(gamma=3.0)
    progress = player.progress
    assert progress.own.playlist.items == (TREE, TREE)
    assert Player().go(player.address)["gamma"] == 3

    progress.save_changes(Item(TREE.page, TREE.link.replace("gamma=2", "gamma=3")))
    assert [Player().open(progress.own.playlist, stop)["gamma"] for stop in (1, 2)] == [2, 3]
    assert (player.go(player.address)["gamma"], progress.changes_in(2)) == (3, {})


def test_changes_that_a_full_list_cannot_take_stay_in_their_stop():
    player = Player(TREE).go(OWN_LIST).turn(1).choose(gamma=3.0)
    with pytest.raises(DataError, match="1 MB"):
        player.progress.save_changes(Item(TREE.page, "x" * 10**6))
    assert player.progress.changes_in(1) == {"gamma": ["3"]}


def test_a_change_follows_its_stop_to_another_place_and_title():
    player = Player(TREE, PRICE).go(OWN_LIST).turn(1).choose(gamma=3.0)
    player.progress.own.change(Playlist("", (PRICE, Item(TREE.page, TREE.link, "New"))))
    assert player.go(player.address).progress.changes_in(1) == {}
    assert player.turn(2)["gamma"] == 3


def test_another_list_and_an_old_address_leave_ones_own_list_as_it_is():
    player = Player(TREE).go(OWN_LIST)
    progress, earlier = player.progress, player.address
    progress.own.add(PRICE)
    assert not player.open(Playlist("Theirs", (PRICE,))).progress.playing.is_own
    assert player.go(earlier, from_history=True).progress.playing.playlist.items == (TREE, PRICE)
    # The same earlier state, from its file, is not taken for the present one.
    player.go(progress.link_to_file(Playlist("", (TREE,))))
    assert (progress.playing.playlist.items, progress.playing.is_own) == ((TREE,), False)
    assert progress.own.playlist.items == (TREE, PRICE)


def test_the_later_of_two_tabs_lists_counts_and_can_be_undone():
    first, second = OwnList(), OwnList()
    first.add(TREE)
    second.recall(stale := first.record())
    second.add(PRICE)
    first.recall(second.record())
    for record in (stale, None, {"edited": "soon"}):
        first.recall(record)
    assert first.playlist.items == (TREE, PRICE)
    first.undo()
    assert first.playlist.items == (TREE,)


def test_a_view_kept_before_the_browser_handed_over_its_list_joins_that_list():
    stored, new = OwnList(), OwnList()
    stored.add(TREE, title="Week 3")
    new.add(PRICE)
    new.recall(stored.record())
    assert new.playlist == Playlist("Week 3", (TREE, PRICE))


@pytest.mark.parametrize("source", [{"list": ["eNo"]}, {"list": ["한"]}, {"list": ["opened"]}])
def test_a_link_that_holds_no_list_says_so(source):
    progress = Player().go(source).go({}).progress
    assert (progress.playing, len(progress.problems)) == (None, 1)


@pytest.mark.slow
def test_a_refreshed_file_gives_the_same_view_of_its_rows_and_says_what_does_not_apply():
    settings = {"lam": 0.1, "where": ("Fare>5",)}
    tab = analysis(**settings, features=("Sex", "Age", "Fare", "Port"), without_rows=("3",))
    player = Player().open(Playlist("", (kept(tab),)))
    assert player.scene.study is None
    assert (on_screen(player.upload(PEOPLE)), player.said) == (on_screen(tab), "")

    newer = passengers(120, seed=1)
    del newer["Port"]
    expected = analysis(newer, **settings, features=("Sex", "Age", "Fare"))
    assert on_screen(player.upload(newer)) == on_screen(expected)
    assert all(each in player.said for each in ("another file", "“Port”", "Rows left out"))
    assert not player.progress.changes_in(1)

    del newer["Sex"], newer["Age"]
    assert player.upload(newer).scene.study is None
    assert "has no “Age”, “Port” and “Sex”" in player.said


def test_a_stop_on_ones_own_data_is_kept_with_its_outcome():
    lab = analysis().choose(target="Sex").visit
    player = Player(lab=lab).go({"lesson": ["boosting"], "stop": ["5"], "data": ["file"]})
    item = kept_item(lab, "learn", player.place.kept_link(player.scene, {}))
    later = Player().open(Playlist("", (item,)))
    assert later.place.is_waiting
    assert later.upload(passengers(60, seed=2)).scene.study.target == "Sex"
    assert "another file" in later.said


def test_each_view_is_sent_with_only_its_own_columns_and_rows_and_only_when_asked():
    tab = analysis(features=("Sex", "Age")).include_data()  # for the lab's link, not the list's
    wide, shown = kept(tab), on_screen(tab)
    narrow = kept(tab.choose(features=("Fare",), where=("Port=S",)))
    playlist, consent = Playlist("", (wide, narrow, TREE)), Consent()

    def sent():
        return SharedList(playlist, tab.visit, consent).playlist

    assert sent() == playlist
    assert b"&rows=" not in playlist.as_file
    with_files(playlist, tab.visit, consent)
    first, second = (
        receive(DataReference(inline=item.parameters["rows"][0]))[0] for item in sent().items[:2]
    )
    assert (set(first.columns), first.rows) == ({"Sex", "Age", "Survived"}, 80)
    assert set(second.columns) == {"Fare", "Port", "Survived"}
    assert second.rows == sum(PEOPLE["Port"] == "S")
    assert on_screen(Player().open(sent())) == shown

    passed_on = SharedList(sent(), Visit(), Consent(withheld={DATA_PARAMETERS})).playlist
    consent.withheld.add(DATA_PARAMETERS)
    assert sent() == playlist == passed_on


def test_a_trained_model_is_asked_for_unless_it_is_included():
    tab = Tab("boosting").open_model(model_file()).choose(tab="importance")
    playlist, consent = Playlist("", (kept(tab),)), Consent()
    reader = Player().open(playlist)
    assert reader.scene.study is None
    uploading.upload(reader.lab, model_file())
    assert on_screen(reader.go(reader.address)) == on_screen(tab)

    assert SharedList(playlist, tab.visit, consent).playlist == playlist
    assert Player().open(with_files(playlist, tab.visit, consent)).scene.study


def test_data_that_came_back_in_the_labs_link_is_sent_with_a_list_only_when_asked():
    tab = analysis(features=("Sex", "Age"))
    playlist = Playlist("", (kept(tab),))
    lab = tab.include_data().reload().visit
    assert SharedList(playlist, lab, Consent()).playlist == playlist
    assert Player(lab=lab).open(playlist).scene.study

    with_rows = Playlist("", (kept(tab),))
    assert includes_files(with_rows.items[0])
    assert SharedList(with_rows, lab, Consent()).playlist == with_rows


def test_going_back_to_a_link_with_ones_own_model_does_not_put_it_in_the_list():
    tab = Tab("boosting").open_model(model_file())
    (sent,) = with_files(Playlist("", (kept(tab),)), tab.visit, Consent()).items
    tab.go("logistic").go("boosting", sent.link)
    assert not includes_files(kept_item(tab.visit, "boosting", sent.parameters))


def test_a_stop_for_any_file_is_passed_on_without_the_senders_columns():
    playlist = Playlist("", (Item("learn", "lesson=boosting&stop=8&data=file"),))
    assert SharedList(playlist, analysis().visit, Consent()).playlist == playlist


def test_a_stop_that_was_kept_on_its_sample_turns_to_the_labs_file_and_outcome():
    lab = analysis().choose(target="Sex").visit
    player = Player(Item("learn", "lesson=logistic&stop=1&positive=benign"), lab=lab)
    player.go(OWN_LIST | {"stop": ["1"], "data": ["file"]})
    assert (player.scene.study.target, player.said) == ("Sex", "")


def test_a_lists_address_cannot_change_a_stops_lesson():
    assert Player(PRICE).go(OWN_LIST | {"stop": ["1"], "lesson": ["none"]}).scene.study


def test_views_with_the_same_columns_share_one_stored_copy(store_folder):
    tab = analysis(passengers(2000))
    playlist, consent = Playlist("", (kept(tab), kept(tab.choose(lam=1.0)))), Consent()
    sent = with_files(playlist, tab.visit, consent)
    assert with_files(playlist, tab.visit, consent) == sent
    (entry,) = store_folder.iterdir()
    assert [item.parameters["store"] for item in sent.items] == [[entry.name]] * 2


CUSTOMERS = {"customerID": np.array([f"C-{n}x" for n in range(80)])} | {
    name: np.asarray(PEOPLE[name]) for name in ("Sex", "Age", "Fare", "Port", "Survived")
}


def reordered(rows):
    return {name: cells[list(rows)] for name, cells in CUSTOMERS.items()}


def kept_row(row, columns=CUSTOMERS, **settings):
    return kept(analysis(columns, **settings).choose(tab="row", row=row))


@pytest.mark.slow
@pytest.mark.parametrize("row", [1, 7])
def test_a_kept_row_is_found_by_its_identifier_which_stays_out_of_the_address(row):
    player = Player(kept_row(row)).go(OWN_LIST).turn(1).upload(reordered(range(79, -1, -1)))
    assert (player["row"], bool(player.place.lost_row)) == (81 - row, False)
    assert b"C-" not in unpack_playlist(from_text(player.address["list"][0])).as_file
    assert Player(kept_row(row)).go(player.address).progress.playing.is_own

    assert player.choose(row=30).turn(0).turn(1)["row"] == 30
    assert player.upload(reordered([79, *range(79)]))["row"] == row + 1


@pytest.mark.slow
def test_nobody_else_is_explained_in_place_of_a_kept_row():
    item, backwards = kept_row(7), reordered(range(79, -1, -1))
    numbered = {"No": np.arange(1, 81)} | {k: v for k, v in CUSTOMERS.items() if k != "customerID"}
    refunded = CUSTOMERS | {"Fare": np.where(np.arange(80) == 6, -1, CUSTOMERS["Fare"])}
    cases = [
        (item, reordered(range(10, 80)), "“C-6x”, which is not among"),
        (item, reordered([6, *range(80)]), "several rows"),
        (kept_row(7, where=("Fare>=0",)), refunded, "not among"),
        (without_identifiers(Playlist("", (item,))).items[0], backwards, "no identifier"),
        (kept_row(7, numbered), backwards | {"No": numbered["No"]}, "no identifier"),
        (Item(item.page, item.link + "&new_row=3"), CUSTOMERS, "was scored"),
    ]
    for each, columns, why in cases:
        player = Player(each).go(OWN_LIST).turn(1).upload(columns)
        assert why in str(player.place.lost_row)
        # Nor does sending it tie its row's number to this file.
        assert SharedList(Playlist("", (each,)), player.lab, Consent()).playlist.items == (each,)


@pytest.mark.slow
@pytest.mark.parametrize("old", ["Age", "Survived"])
def test_a_renamed_column_is_repaired_for_the_whole_list(old):
    tab = analysis(CUSTOMERS, squares=("Age",))
    playlist, shown = Playlist("", (kept(tab), kept_row(7), TREE)), on_screen(tab)
    for was, new in ((old, "first"), ("first", "second")):
        player = Player().open(playlist)
        player.upload({new if name == old else name: CUSTOMERS[name] for name in CUSTOMERS})
        assert possible_renames(playlist, player.lab) == {was: ["customerID", new]}
        playlist = with_renamed_column(playlist, was, new)
        assert not possible_renames(playlist, player.lab)
        assert (on_screen(player.open(playlist)), playlist.items[2]) == (shown, TREE)


@pytest.mark.parametrize(
    "setting", [{"reference": ("Port=Q",)}, {"where": ("Port=Q",)}, {"where": ("Port!=Q",)}]
)
def test_a_category_that_a_setting_uses_is_named_when_it_is_gone(setting):
    playlist = Playlist("", (kept(analysis(CUSTOMERS, **setting)),))
    lab = Player().go({}).upload(reordered(np.flatnonzero(CUSTOMERS["Port"] != "Q"))).lab
    assert "Q”" in str(SharedList(playlist, lab, Consent()).notes[1])


@pytest.mark.slow
@pytest.mark.parametrize("rows", [80, 2000])
def test_included_data_outlasts_a_reload_until_it_is_left_out(rows, store_folder):
    columns = passengers(rows)
    tab, consent, own = analysis(columns), Consent(), OwnList()
    own.add(kept(tab), Item("learn", "lesson=boosting&stop=8&data=file"))
    with_files(own.playlist, tab.visit, consent)
    for _ in range(2):  # as the page's runs do
        shared = SharedList(own.playlist, tab.visit, consent, own.sent)
        own.note_sent(shared.sent, {})

    player = Player()
    (own, earlier) = player.progress.own, own
    own.recall(earlier.record())
    assert on_screen(player.go(OWN_LIST).turn(1)) == on_screen(tab)
    assert not player.turn(2).place.is_waiting
    for lab in (Visit(), player.upload(columns).lab):
        assert SharedList(own.playlist, lab, Consent(), own.sent).playlist == shared.playlist
    withheld = Consent(withheld={DATA_PARAMETERS})
    assert not SharedList(own.playlist, player.lab, withheld, own.sent).sent
    assert not SharedList(
        own.playlist, player.upload(PEOPLE | {"x": PEOPLE["Age"]}).lab, Consent(), own.sent
    ).sent


def test_a_stored_list_that_cannot_be_read_stays_until_it_is_removed():
    own, record = OwnList(), {"edited": 5.0, "file": '{"logitlab_list": 2}'}
    own.recall(record)
    with pytest.raises(DataError, match="cannot read"):
        own.add(TREE)
    assert own.record().items() >= record.items()
    own.remove_unreadable()
    own.add(TREE)
    assert TREE.title in own.record()["file"]


def test_a_link_leaves_no_rows_of_another_file_out():
    tab = analysis(without_rows=("3",)).reload().upload(csv_of(passengers(90, seed=1)))
    assert tab["without_rows"] == ()
    assert "Not applied to this file: “Rows left out”" in str(sentences(*tab.visit.notices))
