"""The table of columns: what its rows show, and what its edits change."""

import json
import re
from html import unescape

import numpy as np
import pandas as pd
import pytest

from logitlab.features.setup.columns_tab import offers_by_column
from logitlab.features.setup.offers_view import study_offers
from logitlab.kit.blocks import ColumnTable, Words
from logitlab.kit.html.markup import html_of
from logitlab.visit.column_edits import ColumnEdits
from logitlab.visit.scene import parts_of, subject_of
from tests.helpers import awkward_names, csv_of, passengers
from tests.visit.browsing import Tab

RNG = np.random.default_rng(5)
PEOPLE = passengers() | {
    "region": RNG.integers(1, 5, 300),
    "race": RNG.integers(1, 4, 300),
    "pulse": np.where(np.arange(300) % 30, RNG.integers(55, 99, 300), 999),
    "mass": RNG.uniform(40, 90, 300).round(1),
}
DAYS = pd.date_range("2024-01-01", periods=200).strftime("%Y-%m-%d")
USUAL = ("Sex", "Age", "Fare", "Port", "region", "race", "pulse", "mass")


class DataPage(Tab):
    def __init__(self, content=PEOPLE, **chosen):
        super().__init__("dataset")
        self.edits = ColumnEdits()
        self.upload(csv_of(content)).choose(**chosen)

    def edit(self, *edits):
        numbered = [{"id": self.edits.applied + 1 + k} | edit for k, edit in enumerate(edits)]
        self.edits.apply(self.visit, numbered)
        return self._run()

    @property
    def blocks(self):
        return parts_of(self.scene)["picture"]

    @property
    def rows(self):
        (table,) = (block for block in self.blocks if isinstance(block, ColumnTable))
        return {row.name: row for row in table.rows}


def tick(**ticks):
    return {"action": "tick", "ticks": list(ticks.items())}


def role(column, value):
    return {"action": "role", "column": column, "value": value}


def kind(column, value):
    return {"action": "kind", "column": column, "value": value}


def test_each_row_has_its_role_and_its_own_notes():
    page = DataPage()
    rows = page.rows
    assert [name for name, row in rows.items() if row.is_predictor] == list(USUAL)
    assert (rows["Survived"].role, rows["Survived"].can_predict) == ("outcome", False)
    assert (rows["Name"].role, str(rows["Name"].reason)) == ("left out", "Free text")
    assert rows["Age"].missing == (PEOPLE["Age"] == "").sum()
    assert f"{rows['Age'].missing} " in str(rows["Age"].notes[0])
    assert not [block for block in page.blocks if isinstance(block, Words)]


def test_notes_tell_long_names_apart_and_those_on_rows_stay_above():
    first, second = ("How satisfied are you with this? " * 3 + end for end in "ab")
    outcome = ["", *PEOPLE["Survived"][1:]]
    page = DataPage({first: PEOPLE["Age"], second: PEOPLE["Age"][::-1], "Survived": outcome})
    assert [len(row.notes) for row in page.rows.values()] == [1, 1, 0]
    assert str(page.blocks[0].text).startswith("Dropped 1 row")


@pytest.mark.parametrize("weights", [None, "mass"])
def test_the_picture_has_the_classes_shares_in_each_category(weights):
    frame = pd.DataFrame(PEOPLE).assign(w=PEOPLE["mass"] if weights else 1)
    order = ["C", "Q", "S", "NA"]
    expected = pd.crosstab(frame.Port, frame.Survived, frame.w, aggfunc="sum", normalize="index")
    bars = DataPage(weights=weights).edit(tick(Port=False)).rows["Port"].bars
    assert np.allclose([bar.shares for bar in bars], expected.loc[order])
    assert [bar.cases for bar in bars] == list(frame.Port.value_counts()[order])
    assert [bar.is_missing for bar in bars] == [False, False, False, True]


def test_the_picture_is_of_the_rows_that_are_kept():
    frame = pd.DataFrame(PEOPLE).query("Fare > 20")
    expected = pd.crosstab(frame.Sex, frame.Survived, normalize="index")
    bars = DataPage(where=("Fare>20",)).rows["Sex"].bars
    assert np.allclose([bar.shares for bar in bars], expected)


def test_a_number_is_pictured_in_ranges_and_a_common_value_alone():
    gain = np.where(np.arange(300) < 280, 0, np.arange(300))
    rows = DataPage(PEOPLE | {"gain": gain}).rows
    assert [bar.cases for bar in rows["gain"].bars] == [280, 20]
    assert str(rows["gain"].bars[1].title).startswith("280 – 299 (n = 20)")
    assert rows["gain"].bars[1].shares[1] == (PEOPLE["Survived"][280:] == "Yes").mean()
    assert {bar.cases for bar in rows["Fare"].bars} <= {36, 37, 38, 39}


def test_ticks_that_arrive_together_are_taken_together():
    page = DataPage().edit(tick(**dict.fromkeys(USUAL, False)), tick(Fare=True), tick(Sex=True))
    assert page["features"] == ("Sex", "Fare")
    assert not page.edits.refusal


def test_one_tick_takes_back_a_column_that_was_left_out():
    row = DataPage().edit(tick(PassengerId=True)).rows["PassengerId"]
    assert (row.role, str(row.reason)) == ("predictor", "")
    assert "though it would usually be left out" in str(row.notes[0])


def test_a_repeated_edit_is_applied_once():
    page = DataPage().edit(tick(Sex=False)).choose(features=("Sex",))
    page.edits.apply(page.visit, [{"id": 1} | tick(Sex=False), {"id": 2} | tick(Age=True)])
    assert page._run()["features"] == ("Sex", "Age")


def test_a_special_role_takes_the_place_of_the_last_one():
    page = DataPage().edit(role("mass", "weight"), role("region", "group"))
    assert (page["weights"], page["group"]) == ("mass", "region")
    assert not {"mass", "region"} & {*page["features"]}
    page.edit(role("region", "count"), role("mass", "left out"))
    assert (page["weights"], page["group"], page["count"]) == (None, None, "region")
    assert page.rows["mass"].role == "left out"
    assert page.edit(role("region", "predictor")).rows["region"].is_predictor
    assert page["count"] is None


@pytest.mark.slow
def test_a_group_that_was_found_can_be_switched_off():
    page = DataPage(PEOPLE | {"patient_id": np.arange(300) // 3})
    assert page.rows["patient_id"].role == "group"
    assert page.edit(role("patient_id", "left out"))["group"] == "none"


def test_it_works_before_there_is_an_outcome():
    page = DataPage({name: PEOPLE[name] for name in ("Name", "region", "race", "Age", "mass")})
    assert page.scene.asks_for_target
    page.edit(role("mass", "weight"), role("Age", "time"), role("Age", "left out"))
    shown = [row.role for row in page.rows.values()]
    assert shown == ["left out", "predictor", "predictor", "left out", "weight"]
    assert page.edit(role("race", "outcome")).scene.study.data.feature_names == ["region"]


def test_a_new_outcome_frees_the_old_one():
    page = DataPage().edit(role("Sex", "outcome"))
    assert (page.rows["Sex"].role, page.rows["Survived"].role) == ("outcome", "predictor")


def test_counting_undoes_what_cannot_go_with_it():
    page = DataPage(noise_columns=2).edit(role("region", "count"))
    assert (page["count"], page["noise_columns"]) == ("region", 0)


def test_events_out_of_trials_are_set_up_through_a_state_without_a_model():
    trials = RNG.integers(100, 300, 40)
    content = {"dose": RNG.normal(size=40), "n": trials, "dead": RNG.binomial(trials, 0.4)}
    page = DataPage(content | {"y": list("ab") * 20}).edit(role("dead", "outcome"))
    assert page.scene.study is None
    assert sum(page.rows["dose"].histogram) == 40
    assert page.edit(role("n", "trials")).scene.study.data.cases() == trials.sum()


@pytest.mark.parametrize(
    ("edit", "words"),
    [
        (role("Survived", "predictor"), "Make another column the outcome first"),
        (role("Sex", "weight"), "must be numbers"),
        (role("Sex", "time"), "a date or a number"),
        (role("Fare", "count"), "whole numbers"),
        (role("Name", "outcome"), "classes"),
        (kind("Sex", "number"), "holds no numbers"),
        (tick(**dict.fromkeys(USUAL, False)), "at least one predictor"),
    ],
)
def test_an_impossible_edit_is_refused_in_words(edit, words):
    page = DataPage()
    before = page.address
    assert page.edit(edit).address == before
    assert words in str(page.edits.refusal)
    assert not page.edit(tick(Sex=False)).edits.refusal


def test_a_refusal_is_kept_until_the_browser_has_heard_of_it():
    page = DataPage().edit(role("Sex", "time"))
    page.edits.apply(page.visit, [{"id": 1} | role("Sex", "time"), {"id": 2} | tick(Age=False)])
    assert "a date or a number" in str(page.edits.refusal)


def test_a_kind_can_be_changed_and_changed_back():
    page = DataPage().edit(kind("region", "category"), kind("race", "category"))
    assert page.scene.study.data.features[4].levels == ("1", "2", "3", "4")
    page.edit(kind("region", "number"))
    assert (page["categorical"], page["numeric"]) == (("race",), ())


def test_a_suggestion_acts_on_its_own_column_only():
    page = DataPage()
    offered = {name: row.offers for name, row in page.rows.items() if row.offers}
    assert list(offered) == ["region", "race", "pulse"]
    accept = {name: {"action": "offer", "value": offer.key} for name, (offer,) in offered.items()}
    page.edit(accept["race"], accept["pulse"], accept["race"])
    assert (page["categorical"], page["missing"]) == (("race",), ("pulse=999",))
    assert page.rows["pulse"].missing == 10


@pytest.mark.slow
def test_every_offer_of_the_model_pages_is_here():
    more = {"svy_weight": RNG.uniform(1, 9, 300), "day": RNG.choice(DAYS, 300)}
    page = DataPage(PEOPLE | more)
    here = offers_by_column(subject_of(page.scene))
    assert here["svy_weight"]
    assert here["day"]
    changed = {s for offers in here.values() for offer in offers for s in offer.changes}
    assert changed == {s for offer in study_offers(page.scene.study) for s in offer.changes}


def test_names_stay_text_and_come_back_whole():
    content = awkward_names() | {'"><img src=x>': RNG.normal(size=120)}
    page = DataPage(content, target="**결과**")
    html = html_of(page.blocks)
    assert not re.search("<img|<u>|<b>x", html)
    names = [json.loads(unescape(each)) for each in re.findall('data-column="([^"]*)"', html)]
    assert names == list(content)
