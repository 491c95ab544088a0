"""Units and rows left out reach the table, the link and the script."""

import numpy as np
import pytest

from logitlab.errors import DataError
from logitlab.export.summary import summary_of
from logitlab.kit import settings as S
from logitlab.kit.page import models_of
from logitlab.kit.setting_types import UnreadableError
from tests.export.test_script import assert_same_model, run_script
from tests.features.linear.test_paper import ALL, FRAME, fit, interval, lines_of, shown
from tests.helpers import csv_of, passengers, study
from tests.preparing.counts.tables import PAIRS


@pytest.mark.parametrize(
    ("chosen", "amount"),
    [({}, 100), ({"units": ("score=50",)}, 50), ({"units": ("score=250",)}, 250)],
)
def test_a_number_has_a_round_unit_or_the_chosen_one(chosen, amount):
    ratios = [interval(fit(terms), "score", amount) for terms in ("score", ALL)]
    assert lines_of(shown(**chosen))[f"score, per {amount}"][2:4] == ratios


def test_per_unit_and_per_deviation_keep_their_meaning():
    assert "score, per 1" in lines_of(shown(per="unit"))
    assert f"score, per {FRAME.score.std(ddof=0):.0f}" in lines_of(shown(per="sd"))


def test_a_logged_number_is_given_per_doubling():
    expected = interval(fit("score + np.log2(grade) + school"), "np.log2(grade)")
    assert lines_of(shown(logs=("grade",)))["log(grade), per doubling"][3] == expected


def test_a_product_with_a_logged_number_names_both_units():
    formula, term = "score * np.log2(grade) + school", "score:np.log2(grade)"
    lines = lines_of(shown(logs=("grade",), interactions=("score*grade",)))
    expected = interval(fit(formula), term, 100)
    assert lines["score·log(grade), per 100 and per doubling"][3] == expected


@pytest.mark.parametrize(
    ("values", "unit"),
    [([41, 50, 59, 63], "10"), ([0, 0.1, 0.2, 0.6], "0.1"), ([1, 1, 9, 10], "1")],
    ids=["deviation 8.5", "deviation 0.23", "deviation 4.3 in a range of 9"],
)
def test_the_round_unit_is_the_nearest_that_the_range_holds(values, unit):
    assert f"x, per {unit}" in lines_of(shown(FRAME.assign(x=np.resize(values, 240))))


@pytest.mark.parametrize(
    ("setting", "text"),
    [(S.UNITS, "a=0"), (S.UNITS, "a"), (S.WITHOUT_ROWS, "0"), (S.WITHOUT_ROWS, "x")],
)
def test_a_senseless_value_is_refused(setting, text):
    with pytest.raises(UnreadableError):
        setting.parse([text])


def test_rows_left_out_are_said_to_be_and_leave_the_split_alone():
    found = summary_of(shown(without_rows=("3", "10", "999")))
    assert found["deviance"] == pytest.approx(fit(ALL, FRAME.drop([2, 9])).deviance)
    assert "Rows left out: 3, 10 and 999" in " ".join(found["notes"])
    assert "not in use: 999" in " ".join(found["notes"])
    before, after = (
        shown(test_fraction=0.25, without_rows=rows).data for rows in ((), ("3", "10"))
    )
    assert set(after.row_numbers[after.test]) == set(before.row_numbers[before.test]) - {3, 10}
    with pytest.raises(DataError, match="no training row"):
        shown(without_rows=tuple(map(str, np.flatnonzero(FRAME.y) + 1)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "chosen"),
    [(csv_of(passengers(90)), {"blanks": "drop"}), PAIRS["two classes"][:2], PAIRS["trials"][:2]],
    ids=["rows", "counts", "trials"],
)
def test_the_script_leaves_out_the_same_rows(content, chosen, tmp_path):
    of = study("logistic", content, without_rows=("2", "5"), **chosen)
    found = run_script(of, models_of(of)[0], tmp_path)
    assert not found["table"]["row"].isin([2, 5]).any()
    assert_same_model(found, of, models_of(of)[0])
