"""Table 1 against pandas on rows that are written out one for each case."""

import numpy as np
import pandas as pd
import pytest

from logitlab.export.report import report_html
from logitlab.features.setup.table_one_tab import table_one
from logitlab.kit.html.tables import tab_separated
from tests.helpers import csv_of, passengers, study

RNG = np.random.default_rng(3)
PEOPLE = {name: passengers(90, "abc")[name] for name in ("Age", "Port", "Survived")}
FRAME = pd.DataFrame(PEOPLE).replace({"": None, "NA": None}).astype({"Age": float})
SIZES = RNG.integers(0, 6, 90)


def cells(content, **chosen):
    table = table_one(study("dataset", csv_of(content), features=("Age", "Port"), **chosen))
    return [[str(cell) for cell in row] for row in [table.header, *table.rows]], str(table.methods)


def by_pandas(frame):
    parts = {"Overall": frame} | {f"Survived = {k}": part for k, part in frame.groupby("Survived")}

    def row(label, cell):
        return [label, *map(cell, parts.values())]

    def category(name):
        def cell(part):
            share = f"{100 * (part.Port.dropna() == name).mean():.1f}"
            return f"{(part.Port == name).sum()} ({share}%)"

        return row(name, cell)

    return [
        ["Characteristic", *(f"{name} (n = {len(part)})" for name, part in parts.items())],
        row("Age", lambda part: ""),
        row("Mean (SD)", lambda part: f"{part.Age.mean():.1f} ({part.Age.std():.1f})"),
        row(
            "Median (Q1, Q3)",
            lambda part: "{:.1f} ({:.1f}, {:.1f})".format(*part.Age.quantile([0.5, 0.25, 0.75])),
        ),
        row("Missing, n", lambda part: str(part.Age.isna().sum())),
        row("Port, n (%)", lambda part: ""),
        *map(category, "CQS"),
        row("Missing, n", lambda part: str(part.Port.isna().sum())),
    ]


@pytest.mark.parametrize("test_fraction", [0.0, 0.25])
def test_it_describes_all_rows_in_use(test_fraction):
    assert cells(PEOPLE, target="Survived", test_fraction=test_fraction)[0] == by_pandas(FRAME)


def test_only_the_rows_that_are_kept_are_described():
    found, methods = cells(PEOPLE | {"k": SIZES}, target="Survived", where=("k>0",))
    assert found == by_pandas(FRAME[SIZES > 0])
    assert methods.startswith(f"{(SIZES > 0).sum()} of 90 rows are kept")


def test_dropped_rows_are_not_described():
    expected = [row for row in by_pandas(FRAME.dropna()) if row[0] != "Missing, n"]
    assert cells(PEOPLE, target="Survived", blanks="drop")[0] == expected


@pytest.mark.parametrize("test_fraction", [0.0, 0.25])
def test_a_counted_row_stands_for_its_cases(test_fraction):
    content = PEOPLE | {"n": SIZES}
    found, methods = cells(content, target="Survived", count="n", test_fraction=test_fraction)
    assert found == by_pandas(FRAME.loc[FRAME.index.repeat(SIZES)])
    assert "counted once for every case" in methods


def test_events_out_of_trials_are_two_classes_of_cases():
    events = np.random.default_rng(4).binomial(SIZES, 0.4)
    written_out = pd.concat(
        FRAME.assign(Survived=label).loc[FRAME.index.repeat(times)]
        for label, times in enumerate([SIZES - events, events])
    )
    content = PEOPLE | {"Survived": events, "n": SIZES}
    assert cells(content, target="Survived", trials="n")[0] == by_pandas(written_out)


def test_weights_act_on_everything_but_n():
    content = {"Age": [10, 20, 30, 40], "Port": list("CQCQ"), "y": list("aabb"), "w": [1, 1, 1, 7]}
    found, methods = cells(content, target="y", weights="w")
    overall = {row[0]: row[1] for row in found}
    # The mean is 340 / 10, and the variance (576 + 196 + 16 + 7 × 36) / 10 × 4 / 3.
    assert overall["Mean (SD)"] == "34.0 (11.8)"
    assert overall["Median (Q1, Q3)"] == "40 (30, 40)"
    assert (overall["Characteristic"], overall["C"]) == ("Overall (n = 4)", "2 (20.0%)")
    assert "weighted by “w”; n is not" in methods


def test_a_class_without_values_has_dashes():
    content = {"Age": [1, 2, 4, "", ""], "Port": ["C", "Q", "C", "", ""], "y": list("aabcc")}
    found = {row[0]: row[3:] for row in cells(content, target="y")[0]}
    assert found["Mean (SD)"] == ["4.00 (–)", "– (–)"]
    assert found["C"] == ["1 (100.0%)", "–"]


def test_a_number_with_two_values_is_counted():
    content = {"Age": [0, 1, 1, 1], "Port": list("CQCQ"), "y": list("aabb")}
    assert cells(content, target="y")[0][1:4] == [
        ["Age, n (%)", "", "", ""],
        ["0", "1 (25.0%)", "1 (50.0%)", "0 (0.0%)"],
        ["1", "3 (75.0%)", "1 (50.0%)", "2 (100.0%)"],
    ]


def test_the_rarest_of_many_categories_share_a_row():
    ports = [f"port {k}" for k in range(25) for _ in range(2 if k >= 19 else 3)]
    content = {"Age": np.arange(69) % 7, "Port": ports, "y": list("abb") * 23}
    assert cells(content, target="y")[0][-1][:2] == ["6 other categories", "12 (17.4%)"]


def test_it_is_in_the_report_and_without_noise_columns():
    shown = study("logistic", csv_of(passengers()), noise_columns=2)
    text = tab_separated(table_one(shown))
    assert "Sex, n (%)" in text
    assert "noise" not in text
    assert "Median (Q1, Q3)" in report_html(shown)


def test_a_small_spread_gets_two_digits():
    content = {"Age": [3.6, 4.0, 4.4, 4.0, 3.9, 4.1], "Port": list("CCQQSS"), "y": list("ababab")}
    found = {row[0]: row[1] for row in cells(content, target="y")[0]}
    assert found["Mean (SD)"] == "4.00 (0.26)"
