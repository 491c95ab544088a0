"""Whatever is clicked, no link names a column that is not in use, or one of its values."""

from contextlib import suppress
from random import Random

import numpy as np
import pytest

from logitlab.catalog import PAGES, SETTINGS
from logitlab.errors import DataError
from logitlab.features.setup.sampling_view import sampling_controls
from logitlab.features.setup.shaping_view import target_controls
from logitlab.kit import settings as S
from logitlab.kit.controls import Button, Menu, NumberBox, Segments, Several, Toggle, shown_values
from logitlab.kit.setting_types import Names, Refers, Text
from logitlab.sharing.links import short_link, unpacked
from logitlab.visit.address import link_of
from tests.features.trained.studies import data_file, model_file, rows
from tests.helpers import csv_of, passengers
from tests.visit.browsing import Tab

# Each column's name, new name and labels hold a mark that occurs nowhere else in a link.
MARKS = ("QA", "QB", "QC", "QD", "QE", "QF")
RNG = np.random.default_rng(0)
CONTENT = csv_of(
    {mark: RNG.uniform(1, 9, 90).round(1) for mark in MARKS[:2]}
    | {
        mark: RNG.choice([f"{mark}.{k}" for k in range(levels)], 90)
        for mark, levels in zip(MARKS[2:], (3, 4, 3, 2), strict=True)
    }
)
ROLES = ("target", "features", "count", "trials", "weights", "group", "time", "where", "pin")
QUICK = {"n_estimators": 2, "max_depth": 2, "folds": 2, "iterations": 10}


def links_of(tab):
    """The address, which Share shows too, and the QR code's short link."""
    drawn = {}
    with suppress(DataError):
        drawn = shown_values(tab.controls)
    tab.address = link_of(tab.visit, tab.scene, drawn)
    return [unpacked(each)[0] for each in (tab.address, short_link(tab.scene.page, tab.address))]


def assert_private(tab, marks=MARKS):
    links = links_of(tab)
    in_use = str([links[0].get(key) for key in ROLES])
    for link in links:
        said = {key: texts for key, texts in link.items() if key != "rows"}
        for mark in (mark for mark in marks if mark not in in_use):
            assert not {key: texts for key, texts in said.items() if mark in str(texts)}


def click(tab, control, random):
    if isinstance(control, Button):
        changes = control.changes
    elif isinstance(control, Menu | Segments) and control.options:
        changes = control.bound.changes(random.choice(list(control.options)))
    elif isinstance(control, Several) and control.options:
        changes = control.bound.changes([random.choice(list(control.options))])
    elif isinstance(control, Toggle):
        changes = control.bound.changes(not control.bound.value)
    elif isinstance(control, NumberBox):
        changes = control.bound.changes(type(control.step)(2))
    else:
        return
    if S.DATA not in changes:
        tab.visit.choose(changes)
    tab.choose()


def change_the_data(tab, random):
    table, settings = tab.scene.table, tab.scene.settings
    columns = list(table.columns)
    others = [name for name in columns if name != tab["target"]]
    match random.randrange(9):
        case 0:
            tab.choose(target=random.choice(columns[2:]))
        case 1:
            tab.choose(rename=tuple(f"{mark}={mark}+" for mark in random.sample(MARKS, 3)))
        case 2:
            codes = (f"{random.choice(MARKS[2:5])}.2", f"{random.choice(columns[:2])}=5")
            tab.choose(missing=codes)
        case 3 if tab["target"]:
            controls = [*sampling_controls(table, settings), *target_controls(table, settings)]
            click(tab, random.choice(controls), random)
        case 4:
            tab.choose(where=random.choice([(), (f"{random.choice(columns[:2])}>2",)]))
        case _:
            tab.choose(features=tuple(random.sample(others, random.randint(1, 3))))


@pytest.mark.slow
@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("seed", range(2))
def test_no_link_names_what_is_not_in_use(page, seed):
    random = Random(f"{page} {seed}")
    tab = Tab(page).upload(CONTENT).choose(target="QF", **QUICK)
    for name in random.sample(list(PAGES[page].tabs), len(PAGES[page].tabs)):
        tab.choose(tab=name, features=None)
        with suppress(DataError):
            for control in random.sample(found := tab.controls, len(found)):
                click(tab, control, random)
        assert_private(tab)
        tab.choose(**{each.key: each.default for each in tab.scene.settings.overridden(S.READING)})
        for other in random.sample(list(PAGES[page].tabs), 2):
            with suppress(DataError):
                change_the_data(tab, random)
            assert_private(tab.choose(tab=other))
        assert_private(tab.go(random.choice([each for each in PAGES if each != page])))
        with suppress(DataError):
            change_the_data(tab, random)
        assert_private(tab.back())
        assert_private(tab.reload())
        tab.upload(CONTENT)


NAMED = {
    **dict.fromkeys(("x", "y", "along", "partner", "split_feature", "effect", "effect_by"), "QC"),
    **dict.fromkeys(("categorical", "edited"), ("QC",)),
    **dict.fromkeys(("reference", "levels", "typed", "odds_at"), ("QC=QC.1",)),
    **dict.fromkeys(("numeric", "squares", "logs", "splines"), ("QB",)),
    **dict.fromkeys(("positive", "shown_class", "pen"), "QC.1"),
    **dict.fromkeys(("together", "classes"), ("QC.0", "QC.1")),
    "term": "QC=QC.1",
    "units": ("QB=2",),
    "interactions": ("QA*QC",),
    "missing": ("QC.2", "QB=5"),
    "labels": ("QC=QC.1=QC one",),
    "rename": ("QD=QD+",),
    "edits": ("1,QF.0,QC.1",),
}


def test_every_setting_of_free_text_is_tried_here_and_declared():
    free = {key for key, each in SETTINGS.items() if isinstance(each, Text | Names)}
    no_data = {"sheet", "logits", "scorer", "title", "note", "without_rows"}
    declared = {key for key, each in SETTINGS.items() if each.refers} | {"rename", "edits", "pin"}
    assert free - no_data == {*NAMED, *ROLES} == declared


@pytest.mark.parametrize("page", PAGES)
@pytest.mark.parametrize("target", ["QF", "QA"], ids=["fitted", "refused"])
def test_nothing_that_waits_for_its_column_is_in_a_link(page, target):
    tab = Tab(page).upload(CONTENT).choose(target=target).choose(features=("QA", "QE"), **QUICK)
    waiting = {
        key: value for key, value in NAMED.items() if SETTINGS[key].refers is not Refers.CLASS
    }
    tab.visit.chosen[tab.visit.data].values |= NAMED if target == "QF" else waiting
    marks = MARKS if target == "QA" else MARKS[:2]
    assert_private(tab.choose())
    assert_private(tab.reload(), marks)


@pytest.mark.slow
def test_nor_with_an_opened_model():
    tab = Tab().upload(data_file(rows(40).assign(QC=["QC.0", "QC.1"] * 20)).content)
    tab.choose(effect="QC", rename=("QC=QC+",), missing=("QC.1",)).choose(features=("Age",))
    tab.go("boosting").open_model(model_file())
    for given in ("target", "rows", "nothing", "target"):
        assert_private(tab.choose(given=given), ["QC"])
    assert_private(tab.reload(), ["QC"])


def test_a_name_with_an_equals_sign_is_not_taken_for_a_level_of_another_column():
    people = passengers()
    tab = Tab().upload(csv_of(people | {"Sex=secret": people["Port"]}))
    tab.choose(term="Sex=secret=Q").choose(features=("Sex",))
    assert "secret" not in str(tab.address)


def test_a_column_may_take_the_name_of_one_that_is_not_in_use():
    content = csv_of(passengers())
    tab = Tab().upload(content).choose(features=("Age",)).choose(rename=("Age=Fare", "Fare=secret"))
    reader = Tab("logistic", tab.address).upload(content)
    assert "secret" not in str(tab.address)
    assert (reader.said, reader.address) == ("", tab.address)
    np.testing.assert_array_equal(reader.scene.study.data.values, tab.scene.study.data.values)


def test_a_released_link_still_renames_columns_that_are_not_in_use():
    query = "data=file&target=Survived&features=Age&rename=Fare%3Dprice&missing=price%3D0"
    tab = Tab("dataset", query).upload(csv_of(passengers()))
    assert (tab["rename"], tab["missing"], tab.said) == (("Fare=price",), ("price=0",), "")


def test_a_link_that_names_no_features_keeps_its_names_until_the_file_comes():
    tab = Tab("logistic", "data=file&term=Age")
    assert tab.address["term"] == ["Age"]
