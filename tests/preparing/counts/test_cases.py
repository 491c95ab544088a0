"""Reading counts, dividing their cases, and dropping repeats."""

import io

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from core.boosting.binning import bin_edges
from core.weighted_statistics import quantiles
from logitlab.errors import DataError
from logitlab.export.predictions import predictions_csv
from logitlab.features.boosting.training import run_of
from logitlab.preparing.splitting import Splitter, stratified_sample
from tests.helpers import csv_of, models, study, view, words
from tests.preparing.counts.tables import BY_TRIALS, seeds, survey

BY_FREQ = {"target": "answer", "count": "Freq"}
QUARTER = {"test_fraction": 0.25}


def by_file_row(data, rows, size):
    return np.bincount(data.row_numbers[rows] - 1, data.counts[rows], minlength=size)


def test_quantiles_samples_and_bins_are_those_of_the_cases():
    rng = np.random.default_rng(0)
    x, y, counts = rng.normal(size=900), rng.integers(3, size=900), rng.geometric(0.1, 900)
    rows, shares = np.arange(900).repeat(counts), np.linspace(0, 1, 14)
    assert quantiles(x, shares, counts) == pytest.approx(np.quantile(x[rows], shares))
    assert (stratified_sample(y, 50, counts) == rows[stratified_sample(y[rows], 50)]).all()
    X = np.where(y == 0, np.nan, x).astype(np.float32)[:, None]
    assert (bin_edges(X, counts) == bin_edges(X[rows])).all()


@pytest.mark.parametrize("scale", [10, 10**8])
def test_a_rows_cases_are_divided_between_training_and_test(scale):
    columns = survey("abc", scale)
    data, freq = study("multiclass", csv_of(columns), **BY_FREQ, **QUARTER).data, columns["Freq"]
    training, test = (by_file_row(data, rows, len(freq)) for rows in (data.train, data.test))
    assert (training + test == freq).all()
    assert test.sum() == np.ceil(freq.sum() / 4)
    assert np.abs(data.class_cases(data.test) - data.class_cases(data.train) / 3).max() < 2
    assert (np.abs(test - freq / 4) <= 4 * np.sqrt(freq * 3 / 16)).all()


@pytest.mark.slow
def test_the_held_cases_follow_the_hypergeometric_law():
    y, counts = np.zeros(3, dtype=int), np.array([16, 4, 20])
    first = [Splitter(y=y, counts=counts, seed=seed).share(0.125)[1][0] for seed in range(1500)]
    expected = 1500 * stats.hypergeom.pmf(np.arange(6), 40, 16, 5)
    assert stats.chisquare(np.bincount(first), expected).pvalue > 0.01


def test_each_training_case_is_held_out_by_one_fold():
    data = study("logistic", csv_of(seeds()), **BY_TRIALS, **QUARTER, seed=1).data
    folds, training = data.folds(), by_file_row(data, data.train, 14)
    held = [np.bincount(data.row_numbers[f.held.places] - 1, f.held.counts, 14) for f in folds]
    assert (sum(held) == training).all()
    for fold, own in zip(folds, held, strict=True):
        assert (by_file_row(fold.fitting, fold.fitting.train, 14) + own == training).all()
    assert np.ptp([fold.held.class_weights(2) for fold in folds], axis=0).max() <= 1


def test_a_class_with_one_case_stays_in_training_and_one_with_one_row_does_not():
    content = b"x,y,n\n1,a,40\n2,b,40\n3,c,1\n"
    data = study("multiclass", content, target="y", count="n", **QUARTER).data
    assert data.class_cases(data.test).tolist() == [10, 10, 0]
    assert "Only one row is of class “c”" in str(data.notes[-1])


def test_trees_sample_and_validate_on_cases():
    chosen = {"subsample": 0.5, "early_stopping_rounds": 2, "first_leaf": "half", "n_estimators": 2}
    shown = study("boosting", csv_of(seeds(1000)), **BY_TRIALS, **chosen)
    run = run_of(shown)
    assert run.grown.cases + run.grown.watched.cases == shown.data.training_cases
    assert (run.grown.places == run.grown.watched.places).all()
    drawn = round(4 * run.fit.trees[0].nodes["cover"][0])
    assert drawn == pytest.approx(run.grown.cases / 2, rel=0.01)
    assert f"{drawn:,} rows: " in words(view(shown, "tree"))


def test_predictions_carry_their_counts():
    shown = study("logistic", csv_of(seeds()), **BY_TRIALS)
    sheet = pd.read_csv(io.BytesIO(predictions_csv(shown, models(shown)[0])))
    events = sheet[sheet["actual"] == 1].groupby("row")["count"].sum()
    assert events.tolist() == seeds()["sprouted"].tolist()


def test_a_row_is_described_with_all_its_cases():
    shown = study("logistic", b"x,k,n\n1,2,9\n2,0,0\n3,5,8\n", target="k", trials="n", row=2)
    said = words(view(shown, "row"))
    assert "Row 2 is not among the rows in use, so this is row 3" in said
    assert "counts as 3 “k = 0” and 5 “k = 1”." in said
    split = study("logistic", csv_of(seeds()), **BY_TRIALS, **QUARTER, row=1)
    training, test = (by_file_row(split.data, rows, 14)[0] for rows in split.data.parts.values())
    assert f"({training:.0f} for training and {test:.0f} for testing)" in words(view(split, "row"))


def test_a_count_multiplies_trials():
    content = b"x,k,n,c\n1,2,9,3\n2,5,8,10\n"
    data = study("logistic", content, target="k", trials="n", count="c", test_fraction=0.0).data
    assert data.counts.tolist() == [21, 6, 30, 50]


@pytest.mark.parametrize(
    ("last", "chosen", "refusal"),
    [
        ("1,-4", {"count": "n"}, "whole numbers from 0 up, not “-4”; see row 3"),
        ("1,2.5", {"count": "n"}, "not “2.5”; see row 3"),
        ("1,2e12", {"count": "n"}, "more than the limit"),
        ("5,4", {"trials": "n"}, "“y” is above “n” in row 3"),
        ("5,0", {"trials": "n"}, "“y” is above “n” in row 3"),
        ("0.5,4", {"trials": "n"}, "“y” counts cases"),
        ("1,4", {"trials": "n", "cut": 1.0}, "no classes to cut"),
        ("1,4", {"trials": "n", "count": "n"}, "no other use"),
        ("1,4", {"count": "n", "noise_columns": 1}, "Noise columns cannot be added"),
        ("1,4", {"count": "n", "edits": ("1",), "edited": ("x",)}, "cannot be edited"),
    ],
)
def test_what_cannot_be_counted_is_refused(last, chosen, refusal):
    with pytest.raises(DataError, match=refusal):
        study("logistic", f"x,y,n\n1,0,3\n2,1,5\n4,{last}\n".encode(), target="y", **chosen)


def test_rows_without_cases_are_named():
    content = b"x,y,n\n1,0,3\n2,1,\n3,1,0\n4,1,5\n5,0,0\n"
    data = study("logistic", content, target="y", count="n").data
    notes = list(map(str, data.notes))
    assert "Dropped row 2, where “n” has no number." in notes
    assert "Dropped rows 3 and 5, where “n” is 0." in notes
    assert data.row_numbers.tolist() == [1, 4]


def test_repeats_are_dropped_as_pandas_drops_them():
    rng = np.random.default_rng(0)
    columns = {f"c{j}": rng.integers(9, size=60) for j in range(25)} | {"y": np.arange(60) % 2}
    frame = pd.DataFrame(columns).sample(90, replace=True, random_state=0, ignore_index=True)
    content = frame.to_csv(index=False).encode()
    data = study("logistic", content, features=("c0",), drop_repeats=True).data
    assert data.row_numbers.tolist() == (frame.drop_duplicates().index + 1).tolist()
    assert any(f"Dropped {frame.duplicated().sum()} rows that" in str(note) for note in data.notes)
