"""Counts, trials and repeats are offered where they are, and nowhere else."""

import itertools

import numpy as np
import pandas as pd
import pytest

from logitlab.catalog import PAGES
from logitlab.features.setup.counts_view import counting_controls, counting_offers
from logitlab.kit import settings as S
from logitlab.kit.files import File, sample_file, table_of
from logitlab.kit.samples import SAMPLES
from logitlab.kit.study import resolve_settings
from tests.helpers import csv_of, passengers, study
from tests.preparing.counts.tables import expanded, seeds, survey


def opened(columns=None, **chosen):
    settings = PAGES["logistic"].effective({"data": "file", **chosen})
    file = sample_file(settings) if columns is None else File("data.csv", csv_of(columns))
    table = table_of(file, settings)
    return table, resolve_settings(table, settings)[0]


def accepted(columns):
    """The study that the one offer leads to."""
    table, settings = opened(columns)
    (offer,) = counting_offers(table, settings)
    after = settings.changed(offer.changes)
    assert not list(counting_offers(table, after))
    return PAGES["logistic"].study("data.csv", table, after)


def admissions(count="Freq"):
    cells = itertools.product("ABCDEF", ["Male", "Female"], ["Admitted", "Rejected"])
    columns = dict(zip(("Dept", "Gender", "Verdict"), zip(*cells, strict=True), strict=True))
    return columns | {count: np.random.default_rng(0).integers(8, 500, 24)}


def renamed(columns, **names):
    return {names.get(name, name): cells for name, cells in columns.items()}


@pytest.mark.parametrize("name", ["Freq", "count", "n", "빈도", "row_count", "students"])
def test_a_count_is_offered(name):
    columns = admissions(name)
    data = accepted(columns).data
    assert (data.target, data.feature_names) == ("Verdict", ["Dept", "Gender"])
    assert data.cases() == columns[name].sum()


def test_a_count_is_offered_without_its_percentage_and_with_cells_missing():
    columns = {name: cells[:-5] for name, cells in admissions().items()}
    columns["percent"] = 100 * columns["Freq"] / columns["Freq"].sum()
    assert accepted(columns).data.feature_names == ["Dept", "Gender"]


SEEDS = seeds()
TRIALS = {
    "both named": (SEEDS, "sprouted"),
    "trials named": (renamed(SEEDS, sown="n", sprouted="seedlings"), "seedlings"),
    "events named": (renamed(SEEDS, sown="seeds"), "sprouted"),
    "with failures and a rate": (
        SEEDS
        | {"left": SEEDS["sown"] - SEEDS["sprouted"], "r2": SEEDS["sprouted"] / SEEDS["sown"]},
        "sprouted",
    ),
    "the same trials": (SEEDS | {"sown": [40] * 14}, "sprouted"),
}


@pytest.mark.parametrize("case", TRIALS)
def test_events_out_of_trials_are_offered(case):
    columns, events = TRIALS[case]
    data = accepted(columns).data
    assert (data.target, data.classes, data.feature_names) == (
        events,
        ("0", "1"),
        ["hours", "soil"],
    )
    assert data.class_cases(np.arange(len(data.y)))[1] == SEEDS["sprouted"].sum()


def test_groups_that_each_have_one_row_are_a_feature():
    columns = {
        "dept": "ABCDEF",
        "admitted": [60, 37, 32, 26, 14, 4],
        "applicants": [93, 58, 91, 79, 58, 71],
    }
    assert accepted(columns).data.feature_names == ["dept"]
    shown = study("logistic", csv_of(columns), target="admitted", trials="applicants")
    assert shown.data.feature_names == ["dept"]


@pytest.mark.parametrize("digits", [1, 4])
def test_copied_rows_are_counted_and_can_be_dropped(digits):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(200, 4)).round(digits)).add_prefix("x")
    frame = frame.assign(y=rng.integers(2, size=200)).sample(500, replace=True, random_state=0)
    (offer,) = counting_offers(*opened(frame.to_dict("list")))
    assert str(offer.finding).startswith(f"{frame.duplicated().sum()} of the 500 rows repeat")
    assert accepted(frame.to_dict("list")).data.cases() == len(frame.drop_duplicates())


def answers_that_go_together(items, levels, rows=1500):
    rng = np.random.default_rng(0)
    scores = 2 * rng.normal(size=rows) + rng.normal(size=(items, rows))
    return {
        f"q{j}": np.digitize(each, np.linspace(-2, 2, levels + 1)[1:-1])
        for j, each in enumerate(scores)
    }


def shoppers():
    rng = np.random.default_rng(0)
    bought = rng.poisson(3, 300)
    return passengers() | {"count": bought, "total": bought + rng.poisson(9, 300)}


ORDINARY = {
    "passengers": passengers(),
    "a count and a total that are features": shoppers(),
    "few kinds of row": {name: expanded(survey())[name] for name in ("age", "area", "answer")},
    "votes along party lines": answers_that_go_together(16, 2),
    "a number of children": answers_that_go_together(12, 5, rows=60)
    | {"number of children": np.arange(60) % 7 // 2},
    "one code below another": passengers()
    | {"Survived": np.arange(300) % 3, "a": np.arange(300) % 7, "b": 6 + np.arange(300) % 11},
    "ratings": answers_that_go_together(8, 5),
}


@pytest.mark.slow
@pytest.mark.parametrize("case", ORDINARY)
def test_ordinary_data_raises_no_alarm(case):
    assert not list(counting_offers(*opened(ORDINARY[case])))


@pytest.mark.slow
@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_raises_no_alarm(name):
    assert not list(counting_offers(*opened(data=name)))


def test_the_menu_moves_the_target_off_the_count_and_can_be_emptied():
    count_menu, *_ = counting_controls(*opened(admissions(), target="Freq", noise_columns=2))
    assert count_menu.bound.changes("Freq") == {
        S.COUNT: "Freq",
        S.TARGET: "Verdict",
        S.NOISE_COLUMNS: 0,
    }
    assert count_menu.bound.changes(None) == {S.COUNT: None}
