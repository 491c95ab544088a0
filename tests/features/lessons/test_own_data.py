"""Stops on the visitor's own file."""

import re

import numpy as np
import pytest

from logitlab.features.boosting.page import BOOSTING
from logitlab.features.boosting.training import run_of
from logitlab.kit import settings as S
from logitlab.kit.blocks import Charts
from logitlab.kit.files import File
from logitlab.sharing.links import query_of
from logitlab.visit import uploading
from logitlab.visit.own_files import Absence
from logitlab.visit.progress import LessonProgress
from logitlab.visit.restoring import restore, snapshot_of
from logitlab.visit.visit import Visit
from tests.features.lessons.opening import EVERY_STOP, Opened
from tests.features.lessons.test_stops import NOT_A_NUMBER
from tests.helpers import csv_of, passengers
from tests.visit.browsing import Tab

OF_A_SAMPLE = re.compile(r"tumour|malignant|benign|dosage|drug|\bsize\b|mean radius", re.IGNORECASE)
TWO_CLASSES = csv_of(passengers(60))
COUNTS = b"dose,ward,cured,n\n1,a,no,9\n1,a,yes,2\n2,b,no,6\n2,b,yes,5\n3,a,no,3\n3,b,yes,8\n"
ONE_VS_REST = {("logistic", 16)}
ALONG_A_NUMBER = {("logistic", 2), ("logistic", 4), ("logistic", 13), ("boosting", 12)}
# Each file, the choices about it, and the stops that cannot run on it.
FILES = {
    "missing values": (TWO_CLASSES, {}, ONE_VS_REST),
    "three classes of categories": (
        csv_of(passengers(60, "abc")),
        {"target": "Survived", "features": ("Sex", "Port")},
        ALONG_A_NUMBER,
    ),
    "one predictor, with counts": (
        COUNTS,
        {"target": "cured", "count": "n", "features": ("dose",)},
        ONE_VS_REST,
    ),
}


def lab_with(content=TWO_CLASSES, **chosen):
    return Tab("dataset").upload(content).choose(**chosen).visit


def address_of(opened):
    return opened.learning.link(opened.scene, {})


def following(address, lab=None):
    (learning := LessonProgress()).arrive(lab or Visit(), address)
    learning.place.look()
    return learning.place


@pytest.mark.slow
@pytest.mark.parametrize("name", FILES)
def test_a_stop_runs_on_the_file_with_nothing_of_its_sample_or_says_why_not(name):
    content, chosen, refused = FILES[name]
    lab = lab_with(content, **chosen)
    for place in EVERY_STOP:
        opened = Opened(*place, lab)
        study, why = opened.scene.study, str(opened.place.why_sample)
        assert ("This stop needs" in why) == (study.name != "data.csv") == (place in refused), place
        if place not in refused:
            blocks, own_words = opened.blocks, f"{opened.stop.idea} {opened.stop.task}"
            text = opened.text.replace("undefined", "")
            assert not OF_A_SAMPLE.search(f"{own_words} {text}"), place
            assert not re.search(r"\d\.\d{3}|\d%", own_words), place
            assert not NOT_A_NUMBER.search(text), place
            assert any(isinstance(each, Charts) for each in blocks), place
            assert opened.inputs, place


def test_a_stop_whose_starting_values_cannot_be_fitted_shows_its_sample():
    lab = lab_with(b"a,y\n" + b"1,no\n1,yes\n" * 10, target="y", features=("a",))
    opened = Opened("logistic", 5, lab)
    assert "No predictor varies" in str(opened.place.why_sample)
    assert opened.scene.study.name != "data.csv"


def test_a_stop_takes_the_visitors_rows_and_not_their_model():
    lab = lab_with(COUNTS, target="cured", count="n", first_leaf="estimated", max_depth=5)
    before = dict(lab.chosen[lab.data].values)
    assert "15 / 33 = 0.4545" in Opened("logistic", 1, lab).text
    # Σr = 15 × 0.5 − 18 × 0.5, and the cover is 33 × 0.25.
    root = Opened("boosting", 4, lab, reg_lambda=0)
    assert "similarity is 0.2727" in root.text
    root.place.visit.choose({root.stop.controls[0]: 3.0})
    assert "similarity is 0.2." in root.text
    assert lab.chosen[lab.data].values == before


def test_a_stop_says_whose_tree_it_shows_and_when_it_lists_only_some_rows():
    lab = lab_with(csv_of(passengers(200, "abc")), target="Survived")
    opened = Opened("boosting", 3, lab, shown_class="a")
    assert "y is 1 for “Survived = a”" in opened.text
    assert "of 200 rows is shown" in opened.text
    assert opened.inputs[-1].bound.value == "a"


@pytest.mark.slow
def test_two_visitors_with_the_same_columns_each_see_their_own_file():
    def picture(seed):
        opened = Opened("logistic", 1, lab_with(csv_of(passengers(60, seed=seed))), along="Age")
        return opened.place.shown(opened.scene)["picture"].html

    assert picture(1) != picture(2)


def test_without_a_file_it_asks_and_a_stop_with_no_data_keeps_the_choice():
    opened = Opened("logistic", 3, lab := Visit(), threshold=0.2)
    assert opened.place.is_waiting
    assert address_of(opened)["threshold"] == ["0.2"]
    uploading.upload(opened.place.visit, File("mine.csv", TWO_CLASSES))
    assert (opened.scene.study.name, opened.scene.study.threshold) == ("mine.csv", 0.2)
    made_up = following(opened.learning.link_to(7), lab)
    assert "malignant" not in made_up.shown(made_up.look())["picture"].html
    assert following(opened.learning.link_to(11), lab).look().study.name == "mine.csv"
    assert Opened("logistic", 11).scene.study.name == "line.csv"


def test_a_link_has_no_rows_until_they_are_included_and_never_an_unused_column():
    tab = Tab("dataset").upload(TWO_CLASSES).choose(features=("Age", "Sex"), x="Fare")
    private = address_of(Opened("boosting", 8, tab.visit, gamma=3))
    assert not re.search("rows=|store=|Fare|Port", query_of(private))
    assert following(private).is_waiting

    sender = Opened("boosting", 8, tab.include_data().visit, gamma=3)
    friend = following(address_of(sender))
    assert not friend.notices
    assert list(friend.look().table.columns) == ["Sex", "Age", "Survived"]
    assert friend.shown(friend.look())["rest"] == sender.place.shown(sender.scene)["rest"]


def test_a_reload_asks_for_the_file_and_then_has_the_same_outcome_and_controls():
    lab = lab_with(target="Sex", features=("Age", "Fare"))
    before = Opened("logistic", 4, lab, along="Fare", at=40)
    address, memory, text = address_of(before), snapshot_of(lab), before.text
    place = following(address, reloaded := Visit())
    restore(reloaded, memory, Absence.RELOADED)
    assert place.link(place.look(), {})["at"] == address["at"]
    assert "forget “data.csv”" in str(reloaded.own[reloaded.data].why_absent)
    uploading.upload(place.visit, File("data.csv", TWO_CLASSES))
    before.place = place
    assert before.text == text


def test_back_from_the_data_page_has_the_outcome_that_was_chosen_there():
    opened = Opened("logistic", 1, lab := lab_with())
    address = address_of(opened)
    lab.choose({S.TARGET: "Sex"})
    opened.learning.arrive(lab, address, from_history=True)
    assert opened.learning.place.look().study.target == "Sex"


@pytest.mark.slow
def test_a_large_file_has_one_tree_from_stop_to_stop():
    lab = lab_with(csv_of(passengers(9000)))
    first_trees = {
        run_of(Opened("boosting", stop, lab).scene.study).fit.trees[0].nodes.tobytes()
        for stop in range(2, 13)
    }
    assert run_of(lab.look(BOOSTING).study).fit.method == "hist"
    assert len(first_trees) == 1


@pytest.mark.parametrize("stop", [1, 2, 4])
def test_a_rare_class_is_drawn_at_its_quantiles_and_named_as_a_sample(stop):
    x = np.random.default_rng(0).permutation(3000)
    lab = lab_with(csv_of({"x": x + 0.5, "y": 1 * (x % 30 == 0)}), target="y", features=("x",))
    (row,) = (each for each in Opened("logistic", stop, lab).blocks if isinstance(each, Charts))
    (ones,) = (each for each in row.figures[0].data if each["name"] == "y = 1 (10 of 100 drawn)")
    assert sorted(ones["x"]) == [150.5 + 300 * tenth for tenth in range(10)]
