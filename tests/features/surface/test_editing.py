import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from logitlab.errors import DataError
from logitlab.features.linear.model import linear_of
from logitlab.features.surface import editing
from logitlab.kit.page import models_of
from tests.export.test_script import assert_same_model, run_script
from tests.helpers import csv_of, passengers, view, words
from tests.visit.browsing import Tab

PEOPLE = csv_of(passengers())


def edit(tab, how, *arguments):
    tab.visit.choose(how(tab.scene.study, *arguments))
    return tab.choose()


def test_the_fit_is_that_of_the_edited_table_and_travels_in_the_link():
    tab = Tab().upload(PEOPLE).choose(features=("Fare", "Sex"), test_fraction=0.0)
    edit(tab, editing.added, {0: 500.0, 1: 1}, "No")
    edit(tab, editing.moved, 3, {0: 2.5, 1: 0})
    edit(tab, editing.removed, 7)
    frame = pd.read_csv(io.BytesIO(PEOPLE))[["Fare", "Sex", "Survived"]]
    frame.loc[2, ["Fare", "Sex"]] = 2.5, "female"
    frame.loc[300] = 500.0, "male", "No"
    frame = frame.drop(6)
    X = sm.add_constant(np.column_stack([frame.Fare, frame.Sex == "male"]))
    expected = sm.Logit(frame.Survived == "Yes", X).fit(disp=0, tol=1e-12).params
    for shown in (tab, Tab("logistic", tab.address).upload(PEOPLE)):
        np.testing.assert_allclose(linear_of(shown.scene.study).theta[0], expected, atol=1e-6)
    assert tab.address["edits"] == ["301,No,500,male", "3,,2.5,female", "7"]
    assert tab.scene.study.table.rows == len(tab.scene.study.whole.y) == 300


def test_a_moved_row_keeps_its_side_of_the_split_and_a_new_one_trains():
    tab = Tab()
    before = tab.scene.study.data
    held = before.row_numbers[before.test]
    edit(edit(tab, editing.moved, int(held[0]), {0: 1.0, 1: 1.0}), editing.added, {0: 0, 1: 0}, "B")
    after = tab.scene.study.data
    assert after.row_numbers[after.test].tolist() == held.tolist()
    assert after.row_numbers[after.train][-1] == 201
    assert edit(tab, editing.removed, 201).address["edits"] == [f"{held[0]},,1,1"]


@pytest.mark.parametrize(
    "text", ["2,0\n8,1\n12,1\n20,0", "dosage\teffective\n2\t0\n8\t1\n12\t1\n20\t0\n"]
)
def test_one_dosage_retyped_is_one_edit_and_moves_the_split(text):
    tab = Tab("boosting", "data=dosage&tab=tree")
    assert editing.table_text(tab.scene.study) == "2,0\n8,1\n12,1\n18,0"
    assert edit(tab, editing.retyped, text).address["edits"] == ["4,0,20"]
    assert "dosage < 16" in words(view(tab.scene.study))


def test_a_pasted_table_replaces_a_small_sample():
    data = edit(Tab(), editing.retyped, "1;2,5;A\n3;4;b\n0;;B").scene.study.data
    np.testing.assert_array_equal(data.values, [[1, 2.5], [3, 4], [0, np.nan]])
    assert (data.y.tolist(), len(data.test)) == ([0, 1, 1], 0)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("2,0\n8,maybe", "“effective” has no value “maybe”"),
        ("2,0\nlots,1", "“dosage” takes numbers, not “lots”"),
        ("2,0\n8,0", "no training row of the class “1”"),
        ("2,3,0\n8,9,1", "Each line needs “dosage” and “effective”"),
    ],
)
def test_a_table_that_cannot_be_used_says_why(text, cause):
    with pytest.raises(DataError, match=cause):
        editing.retyped(Tab("boosting", "data=dosage").scene.study, text)


@pytest.mark.parametrize("text", ["x", "1,A", "900,,1,2", "1,,1e99,2", "0"])
def test_a_links_edit_that_does_not_fit_is_named(text):
    tab = Tab("logistic", {"edits": [text], "edited": ["x₁", "x₂"]})
    assert f"Edited rows “{text}”" in tab.said
    assert tab.address == Tab("logistic", "tab=model").address


def test_edits_follow_their_features_and_wait_while_others_are_in_use():
    tab = Tab("multiclass", "data=iris&axes_only=1")
    x, y = tab["x"], tab["y"]
    edit(tab, editing.added, {0: 1.5, 1: 9.5}, "setosa")
    swapped = edit(tab.choose(x=y, y=x), editing.removed, 1).scene.study.data
    assert swapped.values[-1].tolist() == [9.5, 1.5]
    assert tab.choose(axes_only=False).scene.study.data.edited_rows == ()
    assert tab.choose(axes_only=True).go("logistic").scene.study.data.edited_rows == (1, 151)


def test_the_script_has_the_edited_rows(tmp_path):
    tab = edit(Tab(), editing.removed, 5)
    shown = edit(tab, editing.added, {0: 0.5, 1: 0.25}, "B").scene.study
    (fitted,) = models_of(shown)
    found = run_script(shown, fitted, tmp_path)
    assert (len(shown.data.edited_rows), found["X"][-1].tolist()) == (2, [0.5, 0.25])
    assert_same_model(found, shown, fitted)


def test_one_row_does_not_quote_the_file_for_an_edited_row():
    tab = edit(Tab("logistic", "tab=row"), editing.added, {0: 0.5, 1: 0.25}, "B")
    assert "Row 201, a training row whose actual class is “B”" in words(
        view(tab.choose(row=201).scene.study)
    )
    tab = edit(tab, editing.removed, 5).choose(row=5)
    assert "You removed row 5, so this is row 6." in words(view(tab.scene.study))


def test_an_added_point_is_drawn_however_many_there_are():
    tab = edit(Tab("logistic", "size=5000"), editing.added, {0: 1.0, 1: 1.0}, "B")
    assert 5001 in tab.scene.study.plane.row_numbers
