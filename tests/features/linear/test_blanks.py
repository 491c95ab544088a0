"""Blanks: their fills against least squares, and what those do to intervals."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.special import expit

from core.linear.filling import learn_filler
from logitlab.catalog import PAGES
from logitlab.export.summary import summary_of
from logitlab.features.linear.coefficients.estimates import coefficients
from logitlab.features.linear.marginal_effects import LinearAverages, marginal_effects
from logitlab.features.linear.model import linear_of
from logitlab.kit.blocks import Words
from logitlab.text.table import PaperTable
from tests.helpers import csv_of, passengers, study, view, words

EFFECT = 0.4


def shown(frame, page="logistic", **chosen):
    return study(
        page, csv_of(frame.astype(object).fillna("").to_dict("list")), target="y", **chosen
    )


def trial(seed, blanks="random", rows=1000):
    """The sicker get the drug more often, and do worse."""
    rng = np.random.default_rng(seed)
    severity, stage = rng.normal(size=rows).round(2), rng.integers(0, 3, rows)
    risk = 0.7 * severity + 0.7 * (stage - 1)
    drug = (1.5 * risk > rng.logistic(size=rows)).astype(int)
    y = (1.2 * risk + EFFECT * drug > rng.logistic(size=rows)).astype(int)
    share = 0.15 + 0.3 * {"none": -1, "random": 0.5, "treatment": drug, "outcome": y}[blanks]
    frame = pd.DataFrame(
        {"drug": drug, "severity": severity, "stage": np.array(list("abc"))[stage]}
    )
    for name in ("severity", "stage"):
        frame[name] = frame[name].mask(rng.random(rows) < share)
    return frame.assign(y=y)


def least_squares(X, x, at):
    return sm.OLS(x, sm.add_constant(X)).fit().predict(sm.add_constant(at, has_constant="add"))


@pytest.mark.slow
@pytest.mark.parametrize("blanks", ["random", "treatment", "outcome"])
def test_intervals_hold_the_truth_with_two_blank_confounders(blanks):
    held = 0
    for seed in range(40):
        ours = shown(trial(seed, blanks))
        low, high = coefficients(ours.data, linear_of(ours)).terms[0].log_interval
        held += low < EFFECT < high
    assert held >= 34


def test_each_of_a_columns_terms_is_its_weighted_regression_on_the_other_features():
    frame = trial(0, "none").assign(w=np.resize([1, 2, 5], 1000))
    frame.loc[frame.index % 3 == frame.drug, "severity"] = np.nan
    ours = shown(frame, weights="w", squares=("severity",), interactions=("severity*drug",))
    schema, blank = linear_of(ours).schema, frame.severity.isna()
    X = pd.DataFrame(schema.transform(ours.data.values), columns=schema.names)
    others = sm.add_constant(X[["drug", "stage=b", "stage=c"]])
    for name, x in (("severity", frame.severity), ("severity²", frame.severity**2)):
        theirs = sm.WLS(x[~blank], others[~blank], frame.w[~blank]).fit().predict(others[blank])
        np.testing.assert_allclose(X[name][blank], theirs, atol=1e-5)
    np.testing.assert_allclose(X["severity·drug"], X.severity * frame.drug)


def test_new_rows_are_filled_in_any_pattern_although_training_had_no_blank():
    ours = shown(trial(0, "none"))
    schema = linear_of(ours).schema
    X, new = schema.transform(ours.data.values), ours.data.values[:9].copy()
    new[:3, 1], new[3:6, 1:], new[6:] = np.nan, np.nan, np.nan
    filled, known = schema.transform(new), [0, 2, 3]
    assert filled[:3, 1] == pytest.approx(least_squares(X[:, known], X[:, 1], X[:3, known]), 1e-5)
    for j in (1, 2, 3):
        assert filled[3:6, j] == pytest.approx(least_squares(X[:, 0], X[:, j], X[3:6, 0]), 1e-5)
    assert filled[6] == pytest.approx(X.mean(axis=0))


def test_fills_are_learnt_although_no_row_is_complete():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(6000, 1)) + rng.normal(size=(6000, 3))
    X[np.arange(6000), np.arange(6000) % 3] = np.nan
    assert learn_filler(X).fill(np.array([[np.nan, 3, 3]]))[0, 0] == pytest.approx(2, abs=0.15)


@pytest.mark.parametrize("rows", [60, 110, 300])
def test_wide_data_is_filled_better_than_by_its_means(rows):
    rng = np.random.default_rng(0)
    truth = 0.7 * rng.normal(size=(rows + 200, 1)) + 0.7 * rng.normal(size=(rows + 200, 100))
    X = np.where(rng.random(truth.shape) < 0.1, np.nan, truth)
    errors = (learn_filler(X[:rows]).fill(X[rows:]) - truth[rows:])[np.isnan(X[rows:])]
    assert np.mean(errors**2) < 0.8 * truth.var()


def test_fills_owe_nothing_to_the_target_or_to_held_out_rows():
    frame = trial(0, "outcome")
    ours = shown(frame)
    fold = ours.data.scoring_folds[0].fitting
    alone = shown(frame.iloc[fold.train].assign(y=np.arange(len(fold.train)) % 2))
    refit, own = linear_of(ours).refit(fold).schema, linear_of(alone).schema
    terms = [refit.names.index(name) for name in own.names]
    values = ours.data.values
    np.testing.assert_allclose(refit.transform(values)[:, terms], own.transform(values), atol=1e-7)


def test_a_column_that_repeats_another_still_does_so_once_filled():
    frame = trial(0, "none")
    twice = frame.assign(twice=(2 * frame.severity).mask(frame.index % 4 == 0))
    assert linear_of(shown(twice)).theta == pytest.approx(linear_of(shown(frame)).theta)


def test_fills_do_not_hide_a_level_that_has_one_class():
    frame = trial(0)
    frame.loc[frame.index[(frame.y == 0) & frame.stage.notna()][:12], "stage"] = "d"
    model = linear_of(shown(frame))
    assert (model.remedy, model.separating) == ("firth", ("stage",))


def test_being_blank_is_a_finding_and_a_term_where_it_goes_with_the_target():
    frame = trial(0, "none")
    blank = np.random.default_rng(1).random(1000) < 0.15 + 0.3 * frame.y
    ours = shown(frame.assign(severity=frame.severity.mask(blank)))
    rates = (f"{100 * frame.y[part].mean():.1f}%" for part in (blank, ~blank))
    said = "“y = 1” is {} of the rows where it is missing, and {} of the others".format(*rates)
    summary, page = summary_of(ours), words(view(ours, "coefficients"))
    assert said in page
    assert said in " ".join(summary["notes"])
    assert f"severity is missing | {blank.sum()} | {frame.y[blank].sum()} |" in page
    assert {test["term"]: test["df"] for test in summary["tests"]} == {
        "drug": 1,
        "severity": 1,
        "stage": 2,
        "blank(severity)": 1,
    }


@pytest.mark.slow
def test_blanks_by_chance_are_no_finding_although_whole_groups_have_them():
    named = {"person": 0, "off": 0}
    for seed in range(20):
        people = trial(seed, rows=100).assign(person=np.arange(100))
        visits = people.loc[people.index.repeat(12)].assign(pulse=np.arange(1200) * 7 % 31)
        features = ("severity", "stage", "pulse")
        for group, frame in (("person", visits), ("off", visits.assign(person=np.arange(1200)))):
            model = linear_of(shown(frame, features=features, group="person"))
            named[group] += any(term.is_blank for term in model.schema.terms)
    assert named["person"] <= 1
    assert named["off"] >= 8


def test_a_column_of_one_value_and_blanks_has_a_term():
    frame = trial(0, "none").assign(note=np.resize(["seen", "", ""], 1000))
    ours = shown(frame, features=("drug", "note"))
    assert linear_of(ours).schema.names == ["drug", "blank(note)"]
    assert "note is missing | 666 |" in words(view(ours, "coefficients"))


def test_an_effect_holds_the_other_columns_fills():
    ours = shown(trial(0), interactions=("severity*drug",))
    data, model = ours.data, linear_of(ours)
    X = pd.DataFrame(model.schema.transform(data.values), columns=model.schema.names)

    def mean(drug, nudge=0.0):
        moved = X.assign(drug=drug, severity=X.severity + nudge)
        moved["severity·drug"] = moved.severity * drug
        return expit(model.theta[0, 0] + moved @ model.theta[0, 1:]).mean()

    averages = LinearAverages(model.schema, model.theta, data.values, np.full(1000, 1e-3))
    assert averages.means(0, np.array([0.0, 1.0]))[:, 1] == pytest.approx([mean(0), mean(1)])
    slope = (mean(X.drug, 1e-5) - mean(X.drug, -1e-5)) / 2e-5
    assert marginal_effects(data, model, 1, 1)[0].estimate == pytest.approx(slope)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["number", "category"])
def test_on_many_rows_an_idle_drug_stays_idle(kind):
    """With one slope for fills and measurements, its log odds ratio would be about −0.06."""
    rng, rows = np.random.default_rng(0), 200_000
    severity = rng.normal(size=rows).round(2) if kind == "number" else rng.choice([-1, 1], rows)
    drug = (rng.random(rows) < expit(1.5 * severity)).astype(int)
    y = (rng.random(rows) < expit(1.2 * severity - 0.3)).astype(int)
    cells = pd.Series(severity if kind == "number" else np.where(severity > 0, "severe", "mild"))
    frame = pd.DataFrame({"severity": cells.mask(rng.random(rows) < 0.15 + 0.3 * drug)})
    ours = shown(frame.assign(drug=drug, y=y))
    (found,) = [row for row in coefficients(ours.data, linear_of(ours)).rows if row.term == "drug"]
    assert abs(found.z) < 2
    (table,) = [block for block in view(ours, "coefficients") if isinstance(block, PaperTable)]
    assert "have their own intercept and their own slope" in str(table.methods)
    assert "blank" not in words([table])


@pytest.mark.slow
@pytest.mark.parametrize(
    "chosen",
    [
        {},
        {"splines": ("severity",), "interactions": ("severity*drug",)},
        {"lam": 0.01, "degree": 2},
    ],
    ids=str,
)
def test_every_tab_draws_a_model_whose_blank_rows_have_their_own_slopes(chosen):
    ours = shown(trial(0, rows=4000), **chosen)
    assert {"blank(severity)·severity", "blank(stage)"} <= linear_of(ours).schema.fill_terms
    for tab in PAGES["logistic"].tabs:
        assert "nan" not in words(view(ours, tab)).split()


@pytest.mark.parametrize("blanks", ["fill", "drop"])
def test_coefficients_say_in_sight_whether_values_were_imputed(blanks):
    blocks = view(study("logistic", csv_of(passengers()), blanks=blanks), "coefficients")
    in_sight = words([block for block in blocks if isinstance(block, Words)])
    assert ("in “Age” and “Port” are imputed" in in_sight) == (blanks == "fill")
