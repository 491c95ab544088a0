"""No work is lost by Back, a reload, a new cut, a new model or a new target."""

import pandas as pd
import pytest

from tests.helpers import csv_of, passengers, view, words
from tests.preparing.sampling.studies import content_of, visits
from tests.visit.browsing import Tab

COLUMNS = passengers()
PEOPLE = csv_of(COLUMNS)
VISITS = visits().assign(day=pd.date_range("2021-01-01", periods=400))


@pytest.mark.parametrize("reloading", [False, True])
def test_back_changes_the_view_and_keeps_the_choices_about_the_data(reloading):
    tab = Tab().upload(PEOPLE).choose(tab="odds", lam=0.1, term="Age", x="Fare")
    tab.go("multiclass").choose(lam=2.0).go("dataset").choose(features=("Age", "Fare"))
    tab.choose(rename=("Age=years", "Port=from"), categorical=("PassengerId",), blanks="drop")
    if reloading:
        tab.reload().upload(PEOPLE)
    tab.back().back()
    assert [tab[key] for key in ("lam", "term", "x")] == [0.1, "years", "Fare"]
    assert (tab["features"], tab["blanks"]) == (("years", "Fare"), "drop")
    assert (tab["rename"], tab["categorical"]) == (("Age=years", "Port=from"), ("PassengerId",))
    assert not tab.said


TUNED = {"max_depth": 2, "threshold": 0.08, "worth_tp": 45.0}


def tuned_after_comparing():
    return Tab("compare").upload(PEOPLE).go("boosting").choose(**TUNED)


def tuning(tab):
    return {key: tab[key] for key in TUNED}


@pytest.mark.parametrize("reloading", [False, True])
def test_back_shows_a_page_as_it_was_left_and_so_does_the_page_that_back_left(reloading):
    def interrupted(tab):
        return tab.reload().upload(PEOPLE) if reloading else tab

    tab = interrupted(tuned_after_comparing().go("dataset")).back().back()
    assert tuning(tab) == {"max_depth": 3, "threshold": 0.5, "worth_tp": 1}
    assert tuning(interrupted(tab).go("dataset").go("boosting")) == TUNED
    assert tuning(tab.go("compare")) == TUNED


def test_what_is_chosen_after_back_replaces_what_back_undid():
    tab = tuned_after_comparing().back().choose(max_depth=5)
    assert tuning(tab.go("boosting")) == TUNED | {"max_depth": 5}
    tab = tuned_after_comparing().back().choose(target="Sex").go("boosting")
    assert tuning(tab) == {"max_depth": 2, "threshold": 0.5, "worth_tp": 1}


def test_what_back_undid_follows_a_new_name_and_waits_with_its_outcome():
    tab = Tab("compare").upload(PEOPLE).go("logistic").choose(squares=("Age",), threshold=0.08)
    tab.back().go("dataset").choose(rename=("Age=years",))
    tab.choose(target="Sex").choose(target="Survived").go("logistic")
    assert (tab["squares"], tab["threshold"]) == (("years",), 0.08)


def test_what_back_undid_outlasts_another_back_and_a_refreshed_file():
    tab = Tab("boosting").upload(PEOPLE).go("compare").go("boosting").choose(**TUNED)
    assert tab.back().back()["max_depth"] == 3
    tab.reload().upload(csv_of(passengers(seed=1)))
    assert tuning(tab.go("compare").go("boosting")) == TUNED


def test_a_row_that_back_undid_returns_without_another_rows_typed_values():
    tab = Tab("compare").upload(PEOPLE).choose(row=1).go("boosting").choose(row=7)
    tab.back().choose(typed=("Age=70",)).go("boosting")
    assert (tab["row"], tab["typed"]) == (7, ())


def test_a_link_that_is_followed_after_back_replaces_what_back_undid():
    link = Tab("compare").upload(PEOPLE).choose(max_depth=6).address
    assert (
        tuned_after_comparing().back().go("").go("compare", link).go("boosting")["max_depth"] == 6
    )


def test_a_threshold_that_was_given_before_any_outcome_is_the_first_outcomes():
    columns = {
        "Grade" if name == "Survived" else name: v for name, v in passengers(99, "abc").items()
    }
    tab = Tab("boosting", "data=file&threshold=0.2").upload(csv_of(columns))
    assert tab.scene.asks_for_target
    assert tab.choose(target="Sex")["threshold"] == 0.2


def test_forward_after_back_leaves_nothing_to_restore():
    tab = Tab("compare").upload(PEOPLE).choose(max_depth=4).go("boosting").choose(**TUNED)
    later = tab.history[-1]
    tab.back().history += [later, None]
    assert tuning(tab.back().go("compare")) == TUNED


def test_a_threshold_and_a_class_weight_belong_to_their_outcome():
    tab = Tab("boosting").upload(PEOPLE).choose(threshold=0.08, scale_pos_weight=10.0)
    assert (tab.choose(target="Sex")["threshold"], tab["scale_pos_weight"]) == (0.5, 1)
    assert (tab.choose(target="Survived")["threshold"], tab["scale_pos_weight"]) == (0.08, 10)
    assert (tab.choose(positive="No")["threshold"], tab["scale_pos_weight"]) == (0.5, 1)


def test_back_does_not_bring_one_targets_view_to_another():
    tab = Tab().upload(PEOPLE).choose(start=0.9, lam=0.1).go("dataset").choose(target="Sex").back()
    assert (tab["target"], tab["start"], tab["lam"]) == ("Sex", None, 0.1)
    assert tab.choose(target="Survived")["start"] == 0.9


def test_a_link_decides_everything_until_back_undoes_it():
    tab = Tab("logistic", "data=iris")
    link, every = tab.address, tab["features"]
    tab.go("dataset").choose(features=every[:2])
    assert tab.go("logistic", link)["features"] == every
    assert tab.back()["features"] == every[:2]
    assert tab.back()["features"] == every[:2]


def test_an_address_that_the_visit_never_wrote_decides_after_a_reload_too():
    tab = Tab().choose(data="iris").choose(test_fraction=0.4)
    tab.address = Tab("logistic", "data=iris&test_fraction=0.1").address
    assert tab.reload()["test_fraction"] == 0.1


def test_included_columns_never_pass_for_the_senders_file():
    tab = Tab().upload(PEOPLE, "people.csv").choose(features=("Sex", "Age")).include_data()
    for _ in range(2):
        assert tab.reload().scene.study.name == "shared.csv"
        assert "forget “people.csv”. This is “shared.csv”, which has only" in tab.said
    assert not Tab("logistic", tab.address).reload().said
    study = tab.upload(PEOPLE, "people.csv").scene.study
    assert (study.name, tab["features"]) == ("people.csv", ("Sex", "Age"))
    assert "PassengerId" in study.table.columns


def test_back_to_included_data_does_not_bring_a_removed_file_back_by_name():
    tab = Tab().upload(PEOPLE, "people.csv").include_data().go("boosting").forget().back()
    assert tab.scene.study.name == "shared.csv"
    assert "“people.csv”, which you have since removed" in tab.said


def test_moving_a_cut_keeps_the_positive_side_and_the_edited_rows():
    tab = Tab().upload(PEOPLE).choose(target="Fare").choose(cut=20.0, features=("Age",))
    tab.choose(positive="< 20", pen="≥ 20", edited=("Age",), edits=("900,< 20,5",))
    data = tab.choose(cut=25.5).scene.study.data
    assert (tab["positive"], tab["pen"]) == ("< 25.5", "≥ 25.5")
    assert data.y[:-1].tolist() == (COLUMNS["Fare"] < 25.5).tolist()
    assert (data.row_numbers[-1], data.y[-1]) == (900, 1)


def on_odds():
    return Tab().upload(PEOPLE).choose(tab="odds", features=("Age", "Fare"))


def told(tab):
    return tab.control("term").bound.value, tab.control("odds_step").bound.value


def test_a_step_keeps_its_feature_when_another_becomes_the_strongest():
    tab = on_odds()
    strongest, _ = told(tab)
    tab.enter("odds_step", 12.0).enter("start", 0.3).choose(features=("Age", "Fare", "Sex"))
    assert tab.control("term").options[0] == "Sex=male"
    assert (*told(tab), tab["start"]) == (strongest, 12, 0.3)


def test_a_step_waits_for_its_feature_and_goes_to_no_other():
    tab = on_odds().enter("term", "Age").enter("odds_step", 12.0).choose(features=("Fare",))
    plain = on_odds().choose(features=("Fare",))
    assert words(view(tab.scene.study)) == words(view(plain.scene.study))
    assert tab.address == plain.address
    assert told(tab.choose(features=("Age", "Fare"))) == ("Age", 12)
    assert told(tab.choose(features=("Fare",)).enter("odds_step", 7.0)) == ("Fare", 7)


WAYS = {
    "usual": lambda tab, content: tab,
    "chosen": lambda tab, content: tab.choose(features=("Sex", "Age")),
    "linked": lambda tab, content: Tab(tab.page, WAYS["chosen"](tab, content).address).upload(
        content
    ),
    "reloaded": lambda tab, content: WAYS["chosen"](tab, content).reload().upload(content),
    "renamed": lambda tab, content: WAYS["chosen"](tab, content).choose(rename=("Fare=price",)),
}


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS)
def test_the_old_target_becomes_a_feature_unless_it_gives_the_new_one_away(way):
    content = csv_of({"alive": [each.lower() + "!" for each in COLUMNS["Survived"]]} | COLUMNS)
    tab = WAYS[way](Tab().upload(content), content)
    before = tab["features"]
    assert "Survived" in tab.choose(target="Port")["features"]
    assert "Survived" not in tab.choose(target="alive")["features"]
    assert tab.choose(target="Survived")["features"] == before


def test_a_column_that_was_removed_stays_out_after_being_the_target():
    tab = Tab().upload(PEOPLE).choose(features=("Age", "Fare", "Port")).choose(target="Sex")
    assert tab.choose(target="Survived")["features"] == ("Age", "Fare", "Port")
    tab.choose(target="Sex").choose(features=("Age",)).choose(target="Survived")
    assert tab.choose(target="Port")["features"] == ("Age",)


@pytest.mark.parametrize("interruption", ["none", "back", "reload", "link"])
def test_a_group_and_a_time_that_were_found_are_no_choice(interruption):
    content = content_of(VISITS)
    tab = Tab().upload(content)
    assert (tab.address["group"], tab.address["time"]) == (["patient_id"], ["day"])
    if interruption == "back":
        tab.go("boosting").back()
    elif interruption != "none":
        tab = tab.reload() if interruption == "reload" else Tab(tab.page, tab.address)
        tab.upload(content)
    assert not {"group", "time"} & tab.visit.chosen[tab.visit.data].values.keys()
    other = content_of(VISITS.assign(patient_id=range(400)).sample(frac=1, random_state=0))
    tab.reload().upload(other)
    assert "made for another file" in tab.said
    assert (tab["group"], tab["time"]) == (None, None)


def test_none_and_weights_outlast_a_new_target_back_a_reload_and_a_file_saved_again():
    chosen, content = {"group": "none", "time": "none", "weights": "height"}, content_of(VISITS)
    tab = Tab().upload(content).go("dataset").choose(**chosen).choose(target="drug").back()
    assert {key: tab[key] for key in chosen} == chosen
    tab.reload().upload(content + b"\n")
    assert {key: tab[key] for key in chosen} == chosen
