"""Finding a row by its identifier: from Python, the command, and a link's data."""

import json

import pandas as pd
import pytest

import logitlab
from logitlab.cli.commands import report
from logitlab.features.one_row.picking import find_rows
from logitlab.sharing.included_data import optional_identifiers
from tests.app.test_pages import opened, upload
from tests.features.trained.test_sharing import address_of, press
from tests.helpers import csv_of, passengers, words
from tests.sharing.test_links import FIXTURES
from tests.visit.browsing import Tab

PEOPLE = passengers(60) | {"PassengerId": range(160, 100, -1)}
PEOPLE["Name"] = [f"P-{number}" for number in range(60)]


@pytest.mark.parametrize(("row", "number"), [("P-2", 3), ({"PassengerId": 151}, 10), (7, 7)])
def test_python_finds_a_row_by_its_identifier(row, number):
    lab = logitlab.explore(pd.DataFrame(PEOPLE).drop(columns="Age"), "Survived")
    assert f"Row {number}, a training row" in words(lab.view("row", row=row)._blocks)


@pytest.mark.parametrize(
    ("row", "refusal"),
    [("Q-2", "No row matches “Q-2”"), ("p-5", "11 rows match “p-5”, among them rows 6, 51")],
)
def test_text_that_is_not_one_rows_is_refused(row, refusal):
    with pytest.raises(ValueError, match=refusal):
        logitlab.explore(pd.DataFrame(PEOPLE).drop(columns="Age"), "Survived", row=row)


@pytest.mark.slow
def test_the_command_finds_a_row_among_those_that_are_kept(tmp_path):
    (file := tmp_path / "a.csv").write_bytes(csv_of(PEOPLE))
    flags = ["--where", "PassengerId<150", "--tab", "row", "--row", "P-40"]
    assert report([str(file), *flags, "--output", str(tmp_path / "a.html")]) == 0
    assert "Row 41, a training row" in (tmp_path / "a.html").read_text()


def received(sender):
    return Tab("logistic", sender.address)


@pytest.mark.slow
@pytest.mark.parametrize("rows", [60, 1500], ids=["in the link", "stored"])
def test_a_link_has_an_identifier_only_if_the_sender_chose_it(rows, store_folder):
    sender = Tab().upload(csv_of(passengers(rows))).choose(rename=("Name=Who",))
    assert optional_identifiers(sender.scene.study) == {"PassengerId": "PassengerId", "Name": "Who"}
    without = received(sender.include_data()).scene
    reader = received(sender.include_data("Name"))
    assert set(reader.scene.table.columns) - set(without.table.columns) == {"Name"}
    assert reader.scene.study.data.feature_names == without.study.data.feature_names
    # The reader's own address passes it on.
    table = received(reader).scene.table
    assert find_rows(table, "Person number 7 of many") == (1, [(8, "Person number 7 of many")])


def test_the_identifier_stays_when_a_predictor_is_taken_out_of_the_link():
    sender = Tab().upload(csv_of(PEOPLE)).include_data("Name").choose(features=("Age",))
    assert list(received(received(sender)).scene.table.columns) == ["Name", "Age", "Survived"]


@pytest.mark.slow
def test_share_includes_the_chosen_identifier_and_forgets_it_with_the_data():
    def shared_columns():
        return Tab("logistic", address_of(press(app, "Include the data"))).scene.table.columns

    app = upload(opened("logistic"), csv_of(PEOPLE))
    app.session_state["share"] = True
    next(each for each in app.run().selectbox if "Identifier" in each.label).select("Name")
    assert "Name" in shared_columns()
    press(app, "Leave the data out")
    assert "Name" not in shared_columns()


def test_a_group_column_keeps_its_values_if_it_is_the_identifier():
    visits = passengers(60) | {"patient_id": [f"K{number // 2}" for number in range(60)]}
    sender = Tab().upload(csv_of(visits))
    assert "patient_id" in optional_identifiers(sender.scene.study)
    for identifier, count in ((None, 0), ("patient_id", 2)):
        assert find_rows(received(sender.include_data(identifier)).scene.table, "K7")[0] == count


def test_a_stored_link_with_an_identifier_opens_as_it_did():
    """This fixture is never remade."""
    kept = json.loads((FIXTURES / "links-identifier.json").read_text())
    table = received(Tab(kept["page"], kept["query"])).scene.table
    assert find_rows(table, kept["identifier"]) == (1, [(kept["row"], kept["identifier"])])
