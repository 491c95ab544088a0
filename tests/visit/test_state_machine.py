"""Whatever was done before, the view is that of its link, and holds the choices for its data."""

from collections import defaultdict
from contextlib import suppress

import pandas as pd
import pytest
from cachetools import cached
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from logitlab.catalog import PAGES, SETTINGS
from logitlab.errors import DataError
from logitlab.features.lessons.page import EXAMPLES
from logitlab.features.setup.notes_view import study_summary
from logitlab.features.setup.sampling_view import sampling_controls
from logitlab.features.setup.shaping_view import renaming
from logitlab.kit.files import File
from logitlab.kit.study import usual_features
from logitlab.preparing.shaping import names_in, source_of
from logitlab.sharing.links import read_link
from logitlab.visit.own_files import OwnData, id_of
from logitlab.visit.scene import offers_on
from tests.helpers import csv_of, passengers, view, words
from tests.preparing.sampling.studies import content_of, visits
from tests.visit.browsing import Tab

pytestmark = pytest.mark.slow

PEOPLE = passengers(60)
FILES = [
    csv_of(PEOPLE),
    csv_of({"Deck": ["A", "B", "C"] * 20} | PEOPLE),
    csv_of({"height": PEOPLE["Fare"], "team": PEOPLE["Port"], "won": PEOPLE["Survived"]}),
    csv_of(
        PEOPLE
        | {
            "Age": [999] * 4 + list(PEOPLE["Age"][4:]),
            "rank": [1, 2, 3] * 20,
            "Freq": [2, 9, 4, 1] * 15,
        }
    ),
    content_of(visits(people=20).assign(day=pd.date_range("2021-01-01", periods=100))),
]
CONTENT = {id_of(OwnData.uploaded(File("", content)).linked): content for content in FILES}
TUNED = {"lam": 0.5, "degree": 2, "max_depth": 6, "gamma": 2.0, "balance": True, "noise_columns": 2}
TUNED |= {"missing": ("77",), "drop_repeats": True}
ABOUT_DATA = ("target", "features", "positive", "together", "cut", "group", "time", "weights")
ABOUT_DATA += ("count", "rename", "missing", "drop_repeats", "noise_columns")


def shown(tab):
    if tab.scene.study is None:
        return str(tab.scene.refusal)
    if tab.page == "dataset":
        return str(study_summary(tab.scene.study))
    return drawn(tab.scene.study)


def all_that_a_view_reads(study):
    settings = [study.settings[each] for each in study.page.settings]
    return study.page.name, study.name, study.table.key, study.data.key, study.axes, repr(settings)


@cached({}, key=all_that_a_view_reads)
def drawn(study):
    try:
        return str(study_summary(study)) + words(view(study))
    except DataError as error:
        return str(error)


def fitted_on(tab):
    """What the model sees, whatever the columns are called."""
    study = tab.scene.study
    return study and (study.data.values.tobytes(), study.data.y.tolist(), study.axes)


class Visiting(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.tab = Tab()
        self.asked = defaultdict(dict)  # by data: the values of TUNED that the user asked for
        self.not_target = set()  # columns that were seen as such, by their names in the files
        self.links = defaultdict(int)  # by data: which of the links that were opened is in force
        self.entries = {}  # by place in the history: the same, and what the page had about its data

    def about_data(self):
        return {key: self.tab[key] for key in ABOUT_DATA}

    @invariant()
    def note_the_entry(self):
        data = self.tab.visit.data
        self.entries[len(self.tab.history) - 1] = data, self.links[data], self.about_data()
        if table := self.tab.scene.table:
            self.not_target |= {
                old for old, new in names_in(table).items() if new != self.tab["target"]
            }

    def followed_link(self, page, address, kept=()):
        linked = read_link(PAGES[page], address).chosen
        asked = self.asked[self.tab.visit.data]
        asked |= {key: linked[key] for key in (TUNED.keys() & linked.keys()) - {*kept}}

    @rule(content=st.sampled_from(FILES))
    def upload(self, content):
        awaited = self.tab.visit.own.missing
        self.tab.upload(content)
        assert CONTENT[self.tab.visit.data] == content
        if "made for another file" in self.tab.said:
            self.asked[self.tab.visit.data] = dict(self.asked[awaited])

    @rule(name=st.sampled_from(["line", "iris", "dosage"]))
    def sample(self, name):
        assert self.tab.choose(data=name)["data"] == name

    @rule(example=st.sampled_from(EXAMPLES))
    def card(self, example):
        address = Tab(example.page, example.query).address
        assert self.tab.go("").go(example.page, example.query).address == address
        self.followed_link(example.page, address)
        self.links[self.tab.visit.data] = object()

    @rule(page=st.sampled_from(list(PAGES)))
    def turn(self, page):
        data = self.tab.visit.data
        if page != self.tab.page:
            self.tab.go(page)
        if page == "dataset":
            assert self.tab.visit.data == data

    @rule(key=st.sampled_from(list(TUNED)))
    def tune(self, key):
        if SETTINGS[key] in PAGES[self.tab.page].settings:
            self.tab.choose(**{key: TUNED[key]})
            self.asked[self.tab.visit.data][key] = TUNED[key]

    @precondition(lambda self: self.tab.scene.table is not None)
    @rule(place=st.integers(0, 6), drop=st.booleans(), away=st.booleans())
    def another_target_and_back(self, place, drop, away):
        if drop and len(self.tab["features"]) > 1:
            self.tab.choose(features=self.tab["features"][1:])
        target, before = self.tab["target"], self.tab.address
        columns = list(self.tab.scene.table.columns)
        self.tab.choose(target=columns[place % len(columns)])
        assert not self.tab.said
        table = self.tab.scene.table
        if target not in map(names_in(table).get, self.not_target):  # so nobody has removed it
            usual = usual_features(table, self.tab.scene.settings)
            assert (target in (self.tab["features"] or ())) == (target in usual)
        self.the_view_is_that_of_its_link()
        if away:
            self.tab.go("").back()
        assert self.tab.choose(target=target).address == before

    @precondition(lambda self: self.tab.scene.table is not None)
    @rule(place=st.integers(0, 8), undo=st.booleans())
    def rename(self, place, undo):
        before, table = self.tab.address, self.tab.scene.table
        old = list(table.columns)[place % len(table.columns)]
        names = [f"{name}′" if name == old else name for name in table.columns]
        renames, earlier = self.tab["rename"], fitted_on(self.tab)
        self.tab.choose(rename=renaming(source_of(table), "\n".join(names))[SETTINGS["rename"]])
        assert list(self.tab.scene.table.columns) == names
        assert fitted_on(self.tab) == earlier
        if undo:
            assert self.tab.choose(rename=renames).address == before
        self.asked[self.tab.visit.data]["missing"] = self.tab["missing"]

    @precondition(
        lambda self: offers_on(self.tab.scene, self.tab.visit.chosen[self.tab.visit.data].dismissed)
    )
    @rule(answer=st.sampled_from(["accept", "undo", "dismiss"]))
    def answer_an_offer(self, answer):
        tab, before = self.tab, self.tab.address
        offer = offers_on(tab.scene, tab.visit.chosen[tab.visit.data].dismissed)[-1]
        if answer == "dismiss":
            tab.visit.chosen[tab.visit.data].dismissed.add(offer.key)
        else:
            earlier = {setting.key: tab[setting.key] for setting in offer.changes}
            tab.choose(**{setting.key: value for setting, value in offer.changes.items()})
        assert offer not in offers_on(tab.scene, tab.visit.chosen[tab.visit.data].dismissed)
        if answer == "undo":
            tab.choose(**earlier)
            assert (
                offer in offers_on(tab.scene, tab.visit.chosen[tab.visit.data].dismissed),
                tab.address,
            ) == (True, before)
        self.asked[tab.visit.data] |= {each.key: tab[each.key] for each in offer.changes}

    @precondition(lambda self: self.tab.scene.study and len(self.tab.scene.study.whole.classes) > 2)
    @rule()
    def take_classes_together(self):
        first, *_, last = self.tab.scene.study.whole.classes
        if not self.tab["together"]:
            assert self.tab.choose(together=(first, last))["positive"] == f"{first} / {last}"

    @rule(again=st.booleans())
    def reload(self, again):
        before, data = self.tab.address, self.tab.visit.data
        assert self.tab.reload().address == before
        if again and data in CONTENT:
            self.tab.upload(CONTENT[data])

    @precondition(lambda self: len(self.tab.history) > 1)
    @rule()
    def back(self):
        latest = {self.tab.visit.data: self.about_data()}
        if not self.tab.history[-2][0]:
            self.tab.back()
        page, address = self.tab.history[-2]
        data, link, then = self.entries[len(self.tab.history) - 2]
        is_kept = link == self.links[data]
        self.tab.back()
        assert self.tab.visit.data == data
        if not is_kept:  # a link was opened on this data since, and Back undoes that
            self.links[data] = link
            assert self.tab["target"] == then["target"]
        elif data in latest:
            assert self.about_data() == latest[data]
        if self.about_data() == then:
            now, was = (read_link(PAGES[page], each).chosen for each in (self.tab.address, address))
            assert all(now[key] == value for key, value in was.items() if value is not None)
        self.followed_link(page, address, ABOUT_DATA if is_kept else ())

    @precondition(lambda self: self.tab.scene.study and self.tab.page != "dataset")
    @rule()
    def remove_a_feature_on_the_data_page(self):
        self.tab.go("dataset")
        self.note_the_entry()
        fewer = self.tab["features"][1:] or self.tab["features"]
        self.tab.choose(features=fewer)
        self.back()
        assert self.tab["features"] == fewer

    @precondition(lambda self: self.tab.scene.study and len(self.tab["features"]) > 1)
    @rule(key=st.sampled_from(["group", "time", "weights"]), place=st.integers(0, 2))
    def say_how_rows_were_sampled(self, key, place):
        tab, target, features = self.tab, self.tab["target"], self.tab["features"]
        (menu,) = (
            each
            for each in sampling_controls(tab.scene.table, tab.scene.settings)
            if each.bound.key == key
        )
        value = [None, *menu.options][place % (1 + len(menu.options))]
        tab.visit.choose(menu.bound.changes(value))
        if value not in (None, features[-1]):
            assert tab.choose(target=features[-1])[key] == value
        assert tab.choose(target=target)[key] == value or value is None

    @precondition(lambda self: self.tab.scene.study and "Age" in self.tab["features"])
    @rule(low=st.booleans())
    def move_a_cut(self, low):
        side, tab = "<" if low else "≥", self.tab
        tab.choose(target="Age").choose(cut=30.0).choose(positive=f"{side} 30")
        assert tab.choose(cut=45.0)["positive"] == f"{side} 45"

    @precondition(lambda self: self.tab.scene.study and self.tab.page == "logistic")
    @rule()
    def step_in_the_odds(self):
        tab = self.tab.choose(tab="odds")
        with suppress(StopIteration, DataError):  # a level has no step; a model may be refused
            term = tab.control("term").bound.value
            tab.enter("odds_step", 12.0)
            if others := tuple(name for name in tab["features"] if name != term):
                features = tab["features"]
                assert tab.choose(features=others).address["odds_step"] == [""]
                tab.choose(features=features)
            assert (tab["term"], tab["odds_step"]) == (term, 12)

    @precondition(
        lambda self: self.tab.scene.study and self.tab.visit.data in self.tab.visit.own.held
    )
    @rule()
    def include_the_data_and_reload(self):
        tab, before, model = self.tab, self.about_data(), fitted_on(self.tab)
        assert tab.include_data().reload().scene.study.name == "shared.csv"
        assert fitted_on(tab) == model
        assert tab.upload(CONTENT[tab.visit.data]).scene.study.name == "data.csv"
        assert self.about_data() == before

    @invariant()
    def the_view_is_that_of_its_link(self):
        fresh = Tab(self.tab.page, self.tab.address)
        if self.tab.visit.data in self.tab.visit.own.held:
            fresh.upload(CONTENT[self.tab.visit.data])
        assert (shown(fresh), fresh.address) == (shown(self.tab), self.tab.address)
        assert not fresh.visit.notices

    @invariant()
    def each_choice_stays_with_its_data(self):
        page = PAGES[self.tab.page]
        expected = page.effective({"data": self.tab["data"], **self.asked[self.tab.visit.data]})
        for key in TUNED:
            if SETTINGS[key] in page.settings:
                assert self.tab[key] == expected[SETTINGS[key]], key


TestVisiting = Visiting.TestCase
TestVisiting.settings = settings(max_examples=30, stateful_step_count=25)
