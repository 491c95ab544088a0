"""Keeping some rows, against pandas, statsmodels, and the same file filtered beforehand."""

import io
import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import xgboost

from logitlab import explore
from logitlab.catalog import PAGES
from logitlab.cli.commands import predict, report
from logitlab.errors import DataError
from logitlab.export.predictions import predictions_csv
from logitlab.features.setup.adjustments_view import in_force, possible_obstacles
from logitlab.features.setup.notes_view import study_summary
from logitlab.kit import settings as S
from logitlab.kit.controls import Button, Caption, Question
from logitlab.sharing.included_data import receive
from logitlab.sharing.links import DataReference, read_link
from tests.helpers import csv_of, models, study, view, words
from tests.sharing.test_links import FIXTURES, HEAD, opened, packed
from tests.visit.browsing import Tab


def clinic(rows=360, seed=0):
    rng = np.random.default_rng(seed)
    age, dose = rng.integers(20, 80, rows), rng.normal(5, 2, rows).round(2)
    site = rng.choice(["Busan", "Daegu", "Seoul"], rows)
    score = (age - 50) / 15 + (site == "Seoul") + rng.logistic(size=rows)
    return pd.DataFrame(
        {
            "patient_id": [f"P{1000 + row // 3}" for row in range(rows)],
            "visit": np.arange(rows) % 3 + 1,
            "age": age,
            "dose": dose,
            "site": site,
            "outcome": np.where(score > 0, "ill", "well"),
        }
    )


def content(frame):
    return frame.to_csv(index=False).encode()


CLINIC = clinic()
WHERE = ("visit=1", "site!=Daegu")
KEPT = CLINIC.query("visit == 1 and site != 'Daegu'")
CELLS = {
    "price": ["$1,500", "$900", "", "$1,500.00", "$20", "$7,000"],
    "seen": [f"{day}/2024 10:30" for day in ("13/01", "01/02", "02/02", "03/01", "31/01", "01/03")],
    "age>60": ["Yes", "no", "yes ", "No", "NA", "no"],
    "age": [70, 30, 999, 50, 40, 20],
    "income": ["<=50K", ">50K", "<=50K", ">50K", ">50K", "<=50K"],
}


def kept_numbers(*where, **chosen):
    tab = Tab("dataset").upload(csv_of(CELLS)).choose(target="income", where=where, **chosen)
    if refusal := tab.scene.table.filter.refusal:
        assert tab.scene.study is None
        return str(refusal)
    return tab.scene.table.row_numbers.tolist()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("condition", "numbers"),
    [
        ("price=1500", [1, 4]),
        ("price == $1,500", [1, 4]),
        ("price!=1500", [2, 5, 6]),
        ("PRICE <= 9e2", [2, 5]),
        ("price≥1500", [1, 4, 6]),
        ("price=", [3]),
        ("price!=", [1, 2, 4, 5, 6]),
        ("seen<=2024-01-31", [1, 4, 5]),
        ("seen<2024-01-31 11:00", [1, 4, 5]),
        ("seen>2024-01-31", [2, 3, 6]),
        ("seen=01/02/2024", [2]),
        ("age>60=YES", [1, 3]),
        ("age>60!=yes", [2, 4, 6]),
        ("age>50", [1, 3]),
        ("income=<=50k", [1, 3, 6]),
        ("income!=>50K", [1, 3, 6]),
    ],
)
def test_a_condition_keeps_the_rows_worked_out_by_hand(condition, numbers):
    assert kept_numbers(condition) == numbers


def test_codes_for_missing_and_new_names_come_first():
    assert kept_numbers("years>50", missing=("999",), rename=("age=years",)) == [1]


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        (["age"], "Write a condition as COLUMN=VALUE"),
        (["__import__('os')"], "Write a condition as COLUMN=VALUE"),
        (["prize=3"], "no column “prize”; did you mean “price”?"),
        (["income=rich"], "“income” has no value “rich”"),
        (["income!=rich"], "“income” has no value “rich”"),
        (["income<rich"], "“income” holds categories"),
        (["age<old"], "“age” takes numbers, not “old”"),
        (["age<"], "“age” takes numbers"),
        (["seen<soon"], "“seen” takes dates"),
        (["age<5"], "No row meets the condition “age < 5”"),
        (["age<25", "price=900"], "all of the conditions: age < 25 and price = 900"),
    ],
)
def test_a_refusal_names_its_cause(where, cause):
    assert cause in kept_numbers(*where)


def test_a_refused_condition_can_be_removed_and_a_single_class_is_explained():
    tab = Tab().upload(content(CLINIC)).choose(where=("site=Paris",))
    assert "no value “Paris”" in str(tab.scene.refusal)
    assert S.WHERE in [each.setting for each in possible_obstacles(tab.scene.settings)]
    tab.choose(target="outcome", where=("outcome=ill",))
    assert "rows are kept: outcome = ill. " in str(tab.scene.refusal)


def test_dates_keep_the_order_that_the_whole_file_showed():
    tab = Tab("dataset").upload(csv_of(CELLS)).choose(target="income", where=("age<=30",))
    days = pd.to_datetime(np.floor(tab.scene.table.columns["seen"].dates.days), unit="D")
    assert days.strftime("%F").tolist() == ["2024-02-01", "2024-03-01"]


def test_everything_is_found_from_the_kept_rows():
    assert study("logistic", content(CLINIC)).data.sampling.group_column == "patient_id"
    shown = study("logistic", content(CLINIC), where=WHERE)
    data = shown.data
    assert data.sampling.groups is None
    assert data.feature_names == ["age", "dose", "site"]
    assert data.features[2].levels == ("Busan", "Seoul")
    assert data.row_numbers.tolist() == (KEPT.index + 1).tolist()
    kept = f"{len(KEPT)} of 360 rows are kept: visit = 1 and site ≠ Daegu."
    assert str(study_summary(shown)).endswith(
        f"; {len(KEPT)} rows. Kept from the file's 360 rows: visit = 1 and site ≠ Daegu."
    )
    assert kept in map(str, data.notes)
    assert kept in "".join(str(getattr(b, "methods", "")) for b in view(shown, "coefficients"))
    assert f"({len(KEPT)} of 360 rows)" in str(in_force(shown.page, shown))


def test_rows_keep_the_files_numbers_and_cells():
    frame = CLINIC.assign(outcome=CLINIC.outcome.mask(CLINIC.index.isin([4, 6])), n=1)
    frame.loc[9, "n"] = 0
    shown = study("logistic", content(frame), where=("visit=1",), count="n", row=13)
    listed = pd.read_csv(io.BytesIO(predictions_csv(shown, models(shown)[0])))
    assert listed.patient_id.tolist() == frame.patient_id[listed.row - 1].tolist()
    assert listed.row[listed.part == "unlabelled"].tolist() == [7]
    assert "Dropped row 10, where “n” is 0." in map(str, shown.data.notes)
    assert f"P1004 | 1 | {frame.age[12]} |" in words(view(shown, "row"))


def test_rows_that_a_missing_value_leaves_out_are_counted():
    frame = CLINIC.assign(age=CLINIC.age.mask(CLINIC.index < 30))
    notes = map(str, study("logistic", content(frame), where=("age>30", "visit=1")).data.notes)
    assert "“age” is missing in 10 rows, which its condition leaves out." in notes


@pytest.fixture
def run(tmp_path, capsys):
    def run(command, *arguments):
        given = []
        for place, each in enumerate(arguments):
            if isinstance(each, pd.DataFrame):
                each.to_csv(path := tmp_path / f"{place}.csv", index=False)
            given.append(str(path) if isinstance(each, pd.DataFrame) else each)
        assert command(given) == 0
        return capsys.readouterr()

    return run


def test_the_command_equals_statsmodels_and_the_file_filtered_beforehand(run):
    found = json.loads(run(report, CLINIC, "--format", "json", "--where", *WHERE).out)
    before = json.loads(run(report, KEPT, "--format", "json").out)
    assert (found["rows_read"], found["rows_used"]) == (360, len(KEPT))
    for key in ("scores", "validation", "columns", "drivers", "coefficients"):
        assert found[key] == before[key]
    X = sm.add_constant(KEPT[["age", "dose"]].assign(seoul=1.0 * (KEPT.site == "Seoul")))
    truth = sm.Logit(KEPT.outcome == "well", X).fit(disp=0).params
    assert [each["estimate"] for each in found["coefficients"]] == pytest.approx(list(truth))


def test_a_new_file_is_scored_whole_and_judged_on_the_rows_that_meet_the_conditions(run):
    new = clinic(90, seed=1)
    meets = (new.visit == 1) & (new.site != "Daegu")
    out, said = run(predict, new, "--train", CLINIC, "--where", *WHERE)
    scored = pd.read_csv(io.StringIO(out))
    assert scored.equals(pd.read_csv(io.StringIO(run(predict, new, "--train", KEPT).out)))
    assert f"{(~meets).sum()} rows do not meet the conditions" in said
    right = (scored.predicted == new.outcome)[meets].mean()
    assert f"for {meets.sum()} rows. The model is right on {right:.1%}" in said
    said = run(predict, new.drop(columns="visit"), "--train", CLINIC, "--where", *WHERE).err
    assert "does not show which rows meet visit = 1" in said


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_explore_takes_conditions_as_texts_or_a_dictionary():
    expected = explore(CLINIC.query("visit == 1")).predict(CLINIC)
    for where in ("visit=1", ["visit<2"], {"visit": 1}):
        with pytest.warns(UserWarning, match="240 rows do not meet"):
            assert explore(CLINIC, where=where).predict(CLINIC).equals(expected)
    with pytest.raises(DataError, match="No row meets"):
        explore(CLINIC, where="visit=4")


def test_a_trained_model_is_judged_on_the_kept_rows(run, tmp_path):
    X, y = CLINIC[["age", "dose"]], CLINIC.outcome == "well"
    model = xgboost.XGBClassifier(n_estimators=3, n_jobs=1).fit(X, y)
    model.save_model(path := str(tmp_path / "model.json"))
    flags = ("--trained", path, "--target", "outcome", "--format", "json", "--where", *WHERE)
    found = json.loads(run(report, CLINIC, *flags).out)
    ((score,),) = (each.values() for each in found["scores"].values())
    assert score["accuracy"] == pytest.approx((model.predict(X) == y)[KEPT.index].mean())


def received(tab):
    return receive(read_link(PAGES["logistic"], tab.address).data)[0]


def same_numbers(one, other):
    data = one.scene.study.data, other.scene.study.data
    assert data[0].row_numbers.tolist() == data[1].row_numbers.tolist()
    assert np.array_equal(data[0].sampling.groups, data[1].sampling.groups)
    for tab in ("coefficients", "evaluation"):
        assert words(view(one.scene.study, tab)) == words(view(other.scene.study, tab))


def test_shared_data_has_only_the_kept_rows_and_gives_the_senders_numbers():
    sender = Tab().upload(content(CLINIC)).choose(where=WHERE).include_data()
    table = received(sender)
    assert list(table.columns) == ["visit", "age", "dose", "site", "outcome"]
    assert table.columns["dose"].numbers.values.tolist() == KEPT.dose.tolist()
    receiver = Tab(address=sender.address)
    same_numbers(sender, receiver)
    assert f"{len(KEPT)} rows. Kept from the file's 360" in str(study_summary(receiver.scene.study))
    receiver.choose(where=())
    assert f"includes only {len(KEPT)} of the file's 360" in str(
        study_summary(receiver.scene.study)
    )


@pytest.mark.slow
def test_a_link_never_keeps_rows_that_are_no_longer_kept_nor_gains_others():
    sender = Tab().upload(content(CLINIC)).choose(where=("visit=1",)).include_data()
    receiver = Tab(address=sender.address)
    assert received(sender.choose(where=WHERE)).rows == len(KEPT)
    assert "rows" not in sender.choose(where=("visit=2",)).address
    same_numbers(sender.include_data(), receiver.go("logistic", sender.address))


@pytest.mark.slow
def test_copies_and_a_compared_group_survive_sharing():
    frame = pd.concat([CLINIC, CLINIC[:90]]).drop(columns="patient_id")
    sender = Tab().upload(content(frame)).choose(where=("visit<3",), features=("age",))
    assert sender.scene.study.data.sampling.groups is not None
    receiver = Tab(address=sender.include_data().address)
    same_numbers(sender, receiver)
    narrower = {"where": ("visit<3", "age>40"), "drop_repeats": True}
    same_numbers(sender.choose(**narrower), receiver.choose(**narrower))
    sender = Tab().upload(content(CLINIC)).choose(where=("patient_id!=P1003",)).include_data()
    same_numbers(sender, Tab(address=sender.address))


@pytest.mark.slow
def test_a_link_without_data_keeps_what_its_conditions_need():
    frame = CLINIC.assign(age=CLINIC.age.mask(CLINIC.index < 9, 999), other=[999, 1, 2, 3] * 90)
    tab = Tab().upload(content(frame)).choose(missing=("999",), features=("dose",))
    tab.choose(where=("age>50",)).choose(rename=("age=years",))
    assert tab.address["where"] == ["years>50"]
    same_numbers(tab, Tab(address=tab.address).upload(content(frame)))


def test_a_table_of_format_4_opens_with_its_row_numbers():
    """This fixture is never remade."""
    fixture = json.loads((FIXTURES / "links-4.json").read_text())
    shown = opened(fixture["page"], fixture["query"])
    assert shown.data.row_numbers.tolist() == fixture["row_numbers"]
    assert shown.data.values[:, 0].tolist() == fixture["age"]
    assert shown.table.file_rows == fixture["file_rows"]


@pytest.mark.parametrize("steps", [[1], [1, 0], [1, 9], [1, "2"], None])
def test_damaged_row_numbers_are_refused(steps):
    selection = {"steps": steps, "file_rows": 5, "conditions": []}
    column = {"name": "a", "mark": "point", "cells": ["1", "2"]}
    with pytest.raises(DataError, match="damaged"):
        receive(DataReference(inline=packed(HEAD | {"selection": selection}, column)))


def value_control(tab, column, sign):
    (columns,) = (c for c in tab.controls if isinstance(c, Question) and c.key == "where_column")
    signs, *_ = columns.then(column)
    assert sign in signs.options
    return signs.then(sign)[0]


def test_the_controls_add_and_remove_conditions():
    tab = Tab("dataset").upload(content(CLINIC))
    menu = value_control(tab, "visit", "=")
    assert menu.options == ["1", "2", "3"]
    tab.choose(where=menu.bound.changes("1")[S.WHERE])
    box = value_control(tab, "age", "≥")
    with pytest.raises(DataError, match="No row meets"):
        box.bound.changes("200")
    tab.choose(where=box.bound.changes(" 50")[S.WHERE])
    left = len(CLINIC.query("visit == 1 and age >= 50"))
    captions = [str(each.text) for each in tab.controls if isinstance(each, Caption)]
    assert f"{left} of 360 rows are kept." in captions
    chips = {str(each.label): each.changes for each in tab.controls if isinstance(each, Button)}
    assert chips["visit = 1 ✕"] == {S.WHERE: ("age>=50",)}
