import pytest

from logitlab.app.widgets.state import Screens
from logitlab.features.lessons.page import EXAMPLES
from logitlab.sharing.included_data import include
from logitlab.sharing.store import host_store
from logitlab.visit.own_files import Absence
from logitlab.visit.restoring import restore
from logitlab.visit.stored_copies import StoredCopies
from tests.helpers import csv_of, passengers, workbook
from tests.visit.browsing import Tab

PEOPLE = csv_of(passengers())
OTHER = b"height,team,won\n" + b"".join(b"%d.5,%d,%d\n" % (i, i % 3, i % 2) for i in range(40))
CARDS = {example.name: (example.page, example.query) for example in EXAMPLES}


@pytest.mark.slow
def test_a_new_file_opens_as_it_would_for_a_new_visitor():
    wider = csv_of({"Deck": ["A", "B"] * 150} | passengers())
    tab = Tab().upload(PEOPLE).choose(target="Fare").choose(cut=20.0, balance=True, lam=1.0)
    assert tab.upload(wider).address == Tab().upload(wider).address
    assert "Deck" in tab["features"]
    assert not tab.said


def test_a_file_that_returns_gets_its_choices_back_and_says_so():
    tab = Tab().upload(PEOPLE).choose(balance=True).upload(OTHER).upload(PEOPLE)
    assert tab["balance"]
    assert "chose for it earlier" in tab.said
    tab.visit.start_afresh()
    assert not tab.choose()["balance"]


@pytest.mark.parametrize("features", [("Sex", "Age", "Port", "Fare"), ("Fare", "Sex"), ("Sex",)])
def test_a_feature_that_was_the_target_for_a_while_returns(features):
    tab = Tab().upload(PEOPLE).choose(features=features)
    before = tab["features"]
    assert "Sex" not in tab.choose(target="Sex")["features"]
    assert tab.choose(target="Survived")["features"] == before


def test_it_returns_although_the_other_features_changed_meanwhile():
    tab = Tab().upload(PEOPLE).choose(target="Sex").choose(features=("Age", "Port"))
    assert tab.choose(target="Survived")["features"] == ("Sex", "Age", "Port")


def test_a_cut_belongs_to_its_target():
    tab = Tab().upload(PEOPLE).choose(target="Fare").choose(cut=20.0)
    assert tab.choose(target="Survived")["cut"] is None
    assert tab.choose(target="Fare")["cut"] == 20


@pytest.mark.parametrize("card", ["diverging", "spared"])
def test_a_cards_settings_stay_with_its_sample(card):
    tab = Tab("").go(*CARDS[card]).go("").upload(PEOPLE)
    for page in ("logistic", "boosting"):
        assert tab.go(page).address == Tab(page).upload(PEOPLE).address


def test_a_pages_own_sample_and_its_settings_stay_on_that_page():
    tab = Tab().choose(degree=3).reload()
    assert (tab.go("regularization")["data"], tab["degree"]) == ("breast_cancer", 1)
    assert (tab.go("logistic")["data"], tab["degree"]) == ("line", 3)
    assert tab.go("dataset")["data"] == "line"


def test_two_classes_follow_to_softmax_only_when_they_are_asked_for():
    tab = Tab().choose(data="xor").go("multiclass")
    assert tab["data"] == "blobs"
    assert "“XOR” has only two classes" in tab.said
    assert tab.go("boosting")["data"] == "xor"
    assert tab.go("multiclass").choose(data="xor")["data"] == "xor"
    assert tab.go("logistic").choose(data="iris").go("multiclass")["data"] == "iris"


def test_a_header_row_belongs_to_its_sheet():
    rows = [[i + 0.5, i % 2] for i in range(20)]
    book = workbook(first=[["Title"], [], ["a", "y"], *rows], second=[["b", "won"], *rows])
    tab = Tab("dataset").upload(book).choose(header_row=3).choose(sheet="second")
    assert (tab["header_row"], tab["target"]) == (None, "won")
    assert (tab.choose(sheet="first")["header_row"], tab["target"]) == (3, "y")


def test_a_reload_keeps_the_other_pages_sliders():
    tab = Tab("boosting").upload(PEOPLE, "people.csv").choose(max_depth=6).go("multiclass").reload()
    assert "Reloading the page made the app forget “people.csv”" in tab.said
    assert tab.upload(PEOPLE).go("boosting")["max_depth"] == 6


def test_back_from_a_card_returns_to_the_file():
    tab = Tab("boosting").upload(PEOPLE).choose(target="Port")
    before = tab.address
    assert tab.go("").go(*CARDS["spared"]).back().back().address == before
    assert tab.go("logistic")["target"] == "Port"


def test_back_to_a_replaced_file_asks_for_it_and_keeps_the_new_one():
    tab = Tab().upload(PEOPLE, "people.csv").go("boosting").upload(OTHER).back()
    assert "“people.csv”, which you have since removed or replaced" in tab.said
    assert tab.go("compare")["target"] == "won"


@pytest.mark.parametrize("saved_again", [False, True])
def test_a_links_settings_wait_for_the_right_file(saved_again):
    link = Tab().upload(PEOPLE).choose(target="Port").choose(features=("Age",), lam=0.1).address
    tab = Tab("logistic", link)
    assert "links leave out the data" in tab.said
    assert (tab.upload(OTHER)["target"], tab["lam"]) == ("won", 0)
    assert "This file has no “Age” and “Port”" in tab.said
    tab.choose(lam=1.0).upload(PEOPLE + b"\r\n" * saved_again)
    assert (tab["target"], tab["features"], tab["lam"]) == ("Port", ("Age",), 0.1)
    assert ("made for another file" in tab.said) == saved_again


def test_a_lost_connection_is_not_blamed_on_a_link():
    tab = Tab().upload(PEOPLE, "people.csv").choose(target="Port").reload(Absence.DISCONNECTED)
    assert tab.said == "The connection was lost for so long that the server forgot “people.csv”."
    assert tab.upload(PEOPLE)["target"] == "Port"


def test_clicks_never_speak_of_links():
    tab = Tab("dataset").upload(OTHER).choose(categorical=("team",)).choose(reference=("team=2",))
    assert (tab.choose(categorical=())["reference"], tab.said) == ((), "")
    assert tab.choose(categorical=("team",))["reference"] == ("team=2",)


def test_all_that_does_not_fit_in_a_link_is_one_sentence():
    tab = Tab("logistic", "data=iris&features=a&features=b&positive=dodo")
    assert tab.said == (
        "Not used, because this data or model does not fit: Predictors “a” and"
        " “b”; Positive class “dodo”."
    )


def test_a_slow_browsers_address_undoes_nothing():
    tab = Tab("logistic", "data=iris&lam=0.2")
    earlier = tab.address
    tab.choose(lam=0.3).address = earlier
    assert tab.choose()["lam"] == 0.3


@pytest.mark.parametrize("key", ["rate", "lam", "degree", "iterations"])
def test_a_new_descent_is_shown_at_its_end(key):
    assert Tab().choose(step=7).choose(**{key: 2})["step"] is None


@pytest.mark.parametrize("memory", ["", "[]", '{"own": [3]}', '{"own": [], "chosen": {"iris": 1}}'])
def test_a_damaged_memory_changes_nothing(memory):
    tab = Tab("logistic", "data=iris&lam=0.2")
    before = tab.address
    restore(tab.visit, memory, Absence.RELOADED)
    assert tab.choose().address == before


def sharing(rows):
    tab = Tab().upload(csv_of(passengers(rows)))
    own = tab.visit.own[tab.visit.data]
    own.included = include(tab.scene.study, own.private)
    return tab.choose(), own.included.receipt


@pytest.mark.slow
def test_a_removed_feature_is_no_longer_sent():
    tab, _ = sharing(100)
    reader = Tab("logistic", tab.choose(features=("Age", "Port")).address)
    assert list(reader.scene.table.columns) == ["Age", "Port", "Survived"]
    tab, _ = sharing(4000)
    assert "store" in tab.address
    assert "store" not in tab.choose(features=("Age", "Port")).address


def test_a_reader_who_removes_a_feature_can_still_reload():
    reader = Tab("logistic", sharing(4000)[0].address).choose(features=("Age",))
    assert reader.reload().scene.study.data.feature_names == ["Age"]


def test_data_deleted_elsewhere_is_no_longer_offered():
    (tab, receipt), copies = sharing(4000), StoredCopies()
    copies.add(receipt, "data.csv")
    remembered = StoredCopies()
    remembered.recall([*copies.records().values(), "damaged"])
    assert remembered == copies
    assert not copies.check(tab.visit, host_store())
    host_store().delete(receipt.delete_code)
    assert copies.check(tab.visit, host_store())
    assert "store" not in tab.choose().address
    assert copies.records() == {receipt.id: None}


def test_only_what_differs_from_the_screen_that_was_seen_is_a_move():
    screens = Screens()
    first = screens.draw({"balance": True, "lam": 0})
    second = screens.draw({"balance": False, "lam": 0})
    assert not screens.was_moved(first, "balance", True)
    assert screens.was_moved(second, "balance", True)
    assert screens.was_moved(first, "lam", 1)
    assert screens.was_moved(first, "lam", 0)


@pytest.mark.parametrize("features", [None, ("Sex", "Age")])
@pytest.mark.parametrize("reloading", [False, True])
def test_back_and_a_reload_choose_nothing(features, reloading):
    def interrupted(tab):
        return tab.reload().upload(PEOPLE) if reloading else tab.go("boosting").back()

    tab = Tab().upload(PEOPLE).choose(features=features)
    before = tab["features"]
    assert "target" not in interrupted(tab).visit.chosen[tab.visit.data].values
    assert interrupted(tab.choose(target="Sex")).choose(target="Survived")["features"] == before


def test_after_a_reload_a_wider_file_is_used_whole_or_told_what_is_not():
    wider = csv_of({"Deck": ["A", "B"] * 150} | passengers())
    assert "Deck" in Tab().upload(PEOPLE).reload().upload(wider)["features"]
    assert (
        "They do not use “Deck”."
        in Tab("logistic", Tab().upload(PEOPLE).address).upload(wider).said
    )


def test_a_links_values_are_not_held_against_other_data():
    link = Tab().upload(PEOPLE).choose(positive="No").address
    tab = Tab("logistic", link).upload(OTHER)
    assert "does not fit" not in tab.said
    assert not tab.choose(data="iris").said


def test_a_reload_keeps_the_choices_for_another_target():
    tab = Tab().upload(PEOPLE).choose(target="Fare").choose(cut=20.0).choose(target="Survived")
    assert tab.reload().upload(PEOPLE).choose(target="Fare")["cut"] == 20


def test_a_value_that_the_newest_screen_already_has_is_no_move():
    screens = Screens()
    seen = screens.draw({"tab": "Effects"})
    screens.draw({"tab": "Model"})  # another strip of tabs, which reports its own value
    assert not screens.was_moved(seen, "tab", "Model")


def test_a_control_that_left_the_screen_is_sent_its_value_until_the_browser_has_it():
    screens = Screens()
    before, without, after = map(screens.draw, [{"target": "a"}, {}, {"target": "a"}])
    lacking = [screens.may_lack(seen, "target") for seen in (before, without, after)]
    assert lacking == [True, True, False]


def test_a_reference_menu_names_the_category_that_the_model_leaves_out():
    codes = ["a"] * 2 + [f"b{k:02}" for k in range(21) for _ in range(10)]  # "a" is pooled
    columns = {"code": codes, "sex": ["m", "m", "f", "f"] * 53, "y": [0, 1] * 106}
    tab = Tab("dataset").upload(csv_of(columns))
    shown = [str(tab.control(f"reference-{name}").placeholder) for name in ("code", "sex")]
    assert shown == ["b00", "f"]
