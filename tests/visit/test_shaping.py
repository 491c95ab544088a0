"""Offers, codes for missing, new names and shaped targets, from the click to the link."""

import numpy as np
import pytest

from logitlab.catalog import SETTINGS
from logitlab.errors import DataError
from logitlab.features.setup.adjustments_view import data_adjustments
from logitlab.features.setup.notes_view import notes_of
from logitlab.features.setup.shaping_view import renaming, target_controls
from logitlab.kit.samples import SAMPLES
from logitlab.sharing.included_data import include
from logitlab.visit.scene import offers_on
from tests.helpers import csv_of, passengers
from tests.visit.browsing import Tab

PEOPLE = passengers(90)
CLEAN = PEOPLE | {"Age": ["", "", "", *PEOPLE["Age"][3:]], "Port": ["", *PEOPLE["Port"][1:]]}
CODED = PEOPLE | {
    "Age": ["999", "999.0", " 999", *PEOPLE["Age"][3:]],
    "Port": ["Refused", *PEOPLE["Port"][1:]],
}
GRADED = {"x": PEOPLE["Fare"], "z": PEOPLE["Sex"], "grade": [0, 0, 0, 0, 0, 1, 2, 3, 4] * 10}


def offers(tab):
    return offers_on(tab.scene, tab.visit.chosen[tab.visit.data].dismissed)


def accept(tab, choice):
    return tab.choose(**{setting.key: value for setting, value in choice.changes.items()})


def same_data(one, other):
    one, other = one.scene.study.data, other.scene.study.data
    return np.array_equal(one.values, other.values, equal_nan=True) and (one.y == other.y).all()


@pytest.mark.parametrize("sample", SAMPLES)
def test_no_sample_raises_an_offer(sample):
    assert not offers(Tab("dataset").choose(data=sample))


@pytest.mark.slow
def test_a_code_is_offered_and_changes_nothing_until_it_is_accepted():
    tab = Tab().upload(csv_of(CODED))
    (offer,) = offers(tab)
    assert "999 in “Age” (3 rows)" in str(offer.finding)
    assert np.nanmax(tab.scene.study.data.values) == 999
    accept(tab, offer)
    assert not offers(tab)
    assert [str(each.text) for each in data_adjustments(tab.scene.settings)] == [
        "Missing-value codes: Age=999"
    ]
    tab.choose(missing=(*tab["missing"], "refused", "Fare=-7"))
    assert same_data(tab, Tab().upload(csv_of(CLEAN)))
    notes = " ".join(map(str, notes_of(tab.scene.study)))
    assert "“Age”: 3 cells (“999”) read as missing" in notes
    assert "“Fare=-7” matches no cell" in notes


def test_a_code_in_the_target_drops_its_rows():
    tab = Tab().upload(csv_of({"x": PEOPLE["Fare"], "y": [9, 9, *[0, 1] * 44]}))
    data = accept(tab, offers(tab)[0]).scene.study.whole
    assert (data.classes, data.row_numbers[0]) == (("0", "1"), 3)


def test_an_offer_needs_no_model_and_its_dismissal_stays_with_the_file():
    content = csv_of(CODED)
    tab = Tab().upload(content).choose(target="Fare")
    assert tab.scene.study is None
    tab.visit.chosen[tab.visit.data].dismissed.add(offers(tab)[0].key)
    assert not offers(tab.reload().upload(content).choose(rename=("Age=years",)))
    assert offers(tab.upload(csv_of(CODED | {"more": PEOPLE["Sex"]})))


@pytest.mark.parametrize(("cell", "words"), [("No", "its only value is “No”"), ("", "is empty")])
def test_a_target_with_one_value_is_reported(cell, words):
    tab = Tab().upload(csv_of({"Churn": [cell] * 90, "x": PEOPLE["Fare"], "sex": PEOPLE["Sex"]}))
    (offer,) = offers(tab)
    assert words in str(offer.finding)
    assert not offers(tab.choose(target="x"))


@pytest.mark.parametrize(
    ("values", "classes"),
    [
        (GRADED["grade"], ("< 1", "≥ 1")),
        ([1, 2, 3, 3, 3, 3] * 15, ("< 3", "≥ 3")),
        ([0] * 60 + [0.5 + i for i in range(30)], ("< 0.5", "≥ 0.5")),
        ([0.1, 0.1, 0.1 + 1e-13, 0.1 + 1e-13, 7, 0.1] * 15, ("< 0.1", "≥ 0.1")),
    ],
)
def test_the_suggested_cut_leaves_two_classes(values, classes):
    tab = Tab().upload(csv_of(GRADED | {"grade": values})).choose(target="grade")
    button = next(target_controls(tab.scene.table, tab.scene.settings))
    assert accept(tab, button).scene.study.whole.classes == classes


def test_classes_taken_together_are_the_positive_class():
    tab = Tab().upload(csv_of(GRADED)).choose(target="grade").choose(positive="3")
    data = tab.choose(together=("2", "1")).scene.study.data
    assert tab.scene.study.whole.classes == ("0", "3", "4", "1 / 2")
    assert data.y.tolist() == np.isin(GRADED["grade"], [1, 2]).tolist()
    assert not tab.choose(target="z")["together"]
    assert tab.choose(target="grade")["positive"] == "1 / 2"
    assert "single class" in str(tab.choose(together=tuple("01234")).scene.refusal)


def test_choices_follow_their_columns_even_when_two_names_are_swapped():
    chosen = {"missing": ("Age=999",), "reference": ("Port=S",), "x": "Age", "y": "Fare"}
    tab, plain = (Tab().upload(csv_of(CODED)).choose(**chosen) for _ in range(2))
    tab.choose(typed=("Age=30",), term="Age").go("boosting")
    tab.choose(rename=("Age=Fare", "Fare=Age", "Port=class", "Survived=lived")).go("logistic")
    assert same_data(tab, plain)
    assert [tab[key] for key in ("target", "missing", "reference", "x", "typed", "term")] == [
        *("lived", ("Fare=999",), ("class=S",), "Fare", ("Fare=30",), "Fare")
    ]
    assert tab.choose(rename=()).choose(typed=(), term=None).address == plain.address


@pytest.mark.parametrize(
    "text", ["a\n\nc", "a\nz\nc\n", "a, z, c", "a\tz\tc", "a z c", '"a";"z";"c"']
)
def test_all_names_can_be_given_at_once(text):
    table = Tab().upload(csv_of(GRADED)).scene.table
    assert renaming(table, text) == {SETTINGS["rename"]: ("x=a", "grade=c")}


@pytest.mark.parametrize(
    ("text", "cause"), [("a,b", "names, not 2"), ("z\n\nc", "both be called"), ("a=1,b,c", "“=”")]
)
def test_names_that_cannot_be_used_are_refused(text, cause):
    with pytest.raises(DataError, match=cause):
        renaming(Tab().upload(csv_of(GRADED)).scene.table, text)


def test_a_links_names_and_codes_that_the_file_lacks_are_named():
    tab = Tab("logistic", "data=iris&rename=colour%3Dhue&missing=size%3D9")
    assert tab.scene.study
    assert "“colour=hue”" in tab.said
    assert "“size=9”" in tab.said


def test_shared_data_is_shaped_again_and_the_reader_can_undo_it():
    tab = Tab().upload(csv_of(CODED)).choose(rename=("Age=years", "Fare=price", "Port=from"))
    tab.choose(target="from", missing=("years=999", "price=0", "Refused"))
    tab.choose(features=("years", "Sex"), together=("C", "Q"))
    own = tab.visit.own[tab.visit.data]
    own.included = include(tab.scene.study, own.private)
    reader = Tab("logistic", tab.choose().address)
    assert not reader.said
    assert list(reader.scene.table.columns) == ["Sex", "years", "from"]
    assert same_data(reader, tab)
    reader.choose(rename=()).choose(missing=())
    assert np.nanmax(reader.scene.study.data.values) == 999
    assert (reader["target"], reader.address["rows"]) == ("Port", tab.address["rows"])
