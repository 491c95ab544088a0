"""Intervals against statsmodels, and how often they hold the truth in simulated studies."""

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit, logit
from sklearn.calibration import calibration_curve
from statsmodels.stats.proportion import proportion_confint

from core import metrics
from core.calibration import calibration
from core.ranking import roc_area, roc_influence
from core.rows import Rows
from logitlab.features.compare.comparison import differences_of
from logitlab.features.compare.differences import _paired, _paired_areas
from tests.helpers import csv_of, study, view, words

STUDIES = 400
LEAST, MOST = 0.915, 0.98  # three standard errors around 95%


def rows_with(y, **more):
    return Rows(places=np.arange(len(y)), y=y.astype(np.intp), **more)


def overconfident(size=240):
    rng = np.random.default_rng(0)
    z = rng.normal(size=size)
    return rng.random(size) < expit(z), expit(1.5 * z + 0.4), rng


@pytest.mark.filterwarnings("ignore:cov_type not fully supported")
@pytest.mark.parametrize("kind", ["plain", "weights", "groups", "both"])
def test_calibration_slope_and_intercept_are_statsmodels(kind):
    y, p, rng = overconfident()
    w = rng.lognormal(size=len(y)) if kind in ("weights", "both") else None
    groups = rng.integers(40, size=len(y)) if kind in ("groups", "both") else None
    found = calibration(rows_with(y, case_weights=w, groups=groups), p)
    units = np.arange(len(y)) if groups is None else groups
    sandwich = {"cov_type": "cluster", "cov_kwds": {"groups": units, "use_correction": False}}
    family, count = sm.families.Binomial(), len(set(units))
    slope = sm.GLM(y, sm.add_constant(logit(p)), family, var_weights=w)
    intercept = sm.GLM(y, np.ones(len(y)), family, offset=logit(p), var_weights=w)
    for ours, model in ((found.slope, slope), (found.intercept, intercept)):
        fit = model.fit(tol=1e-12, **sandwich)
        assert ours.value == pytest.approx(fit.params[-1], abs=1e-6)
        assert ours.error == pytest.approx(fit.bse[-1] * np.sqrt(count / (count - 1)), rel=1e-5)


def test_the_calibration_curve_is_scikit_learns_with_wilsons_intervals():
    y, p, _ = overconfident()
    found = calibration(rows_with(y), p)
    observed, predicted = calibration_curve(y, p, n_bins=10, strategy="quantile")
    assert np.array([found.observed, found.predicted]) == pytest.approx(
        np.array([observed, predicted])
    )
    assert found.intervals == pytest.approx(
        np.array(proportion_confint(24 * observed, 24, method="wilson"))
    )


def test_counted_rows_are_calibrated_as_their_cases():
    y, p, rng = overconfident()
    n = rng.integers(1, 6, len(y))
    counted = calibration(rows_with(y, counts=n), p)
    cases = calibration(rows_with(y.repeat(n)), p.repeat(n))
    assert counted.intervals == pytest.approx(cases.intervals)
    assert counted.slope.interval == pytest.approx(cases.slope.interval)
    assert counted.intercept.interval == pytest.approx(cases.intercept.interval)


@pytest.mark.parametrize("p", [[0.3] * 4, [0.0, 0.1, 0.9, 1.0]], ids=["constant", "perfect"])
def test_there_is_no_slope_unless_the_classes_overlap(p):
    found = calibration(rows_with(np.array([0, 0, 1, 1])), np.array(p))
    assert found.slope is None
    assert np.isfinite([found.intercept.value, *found.intervals.ravel()]).all()


def clinic(rng, people=120, visits=5):
    """Calibrated probabilities, where one person's visits are nearly copies of each other."""
    groups = np.arange(people).repeat(visits)
    z = rng.normal(size=people)[groups] + 0.2 * rng.normal(size=len(groups))
    y = rng.logistic(size=people)[groups] < z
    return rows_with(y, groups=groups, case_weights=rng.uniform(0.5, 1.5, people)[groups]), z


def coverage(intervals, truth):
    low, high = np.transpose(intervals)
    return np.mean((low <= truth) & (truth <= high))


@pytest.mark.slow
def test_the_roc_areas_interval_allows_for_groups():
    rng = np.random.default_rng(0)
    truth, _ = roc_influence(*clinic(rng, 100_000, 1))
    grouped, ungrouped = [], []
    for rows, z in (clinic(rng) for _ in range(STUDIES)):
        for found, each in ((grouped, rows), (ungrouped, rows_with(rows.y))):
            found.append(roc_area(each, *roc_influence(each, z)).interval)
    assert LEAST < coverage(grouped, truth) < MOST
    assert coverage(ungrouped, truth) < 0.75


@pytest.mark.slow
def test_calibrations_intervals_allow_for_groups():
    rng = np.random.default_rng(1)
    found = [calibration(rows, expit(z)) for rows, z in (clinic(rng) for _ in range(STUDIES))]
    assert LEAST < coverage([each.slope.interval for each in found], 1) < MOST
    assert LEAST < coverage([each.intercept.interval for each in found], 0) < MOST
    bins = np.hstack([each.intervals for each in found]).T
    assert LEAST < coverage(bins, np.hstack([each.predicted for each in found])) < MOST


@pytest.mark.slow
def test_the_paired_difference_of_two_equally_good_models_allows_for_groups():
    rng, losses, areas = np.random.default_rng(2), [], []
    for rows, z in (clinic(rng) for _ in range(STUDIES)):
        p = expit(z + 0.7 * rng.normal(size=(2, 120))[:, rows.groups])
        both = np.stack([1 - p, p], axis=2)
        by_row = [metrics.log_losses(rows.y, np.log(each)) for each in both]
        losses.append(_paired(rows, by_row).gain.interval)
        areas.append(_paired_areas(rows, both).gain.interval)
    assert LEAST < coverage(losses, 0) < MOST
    assert LEAST < coverage(areas, 0) < MOST


def compared(columns, **chosen):
    return study("compare", csv_of(columns), target="y", **chosen)


@pytest.mark.slow
def test_compare_cannot_tell_models_apart_that_learn_the_same():
    """With one two-level feature, both give each level its rate."""
    rng, winners = np.random.default_rng(3), []
    for _ in range(30):
        x = rng.integers(2, size=200)
        shown = compared({"x": x, "y": rng.random(200) < 0.3 + 0.4 * x})
        winners.append(differences_of(shown)["log loss"].winner)
    assert winners.count(None) >= 26
    assert "Neither model is clearly better" in words(view(shown, "scores")[:1])


@pytest.mark.parametrize(
    ("logit_of", "verdict"),
    [
        (lambda a, b: 3 * np.sign(a * b), "The trees predict the held-out rows better"),
        (lambda a, b: 3 * (a + b), "The linear model predicts the held-out rows better"),
    ],
    ids=["XOR", "a plane"],
)
def test_compare_names_the_model_that_suits_the_truth(logit_of, verdict):
    rng = np.random.default_rng(4)
    a, b = rng.normal(size=(2, 1000)).round(3)
    shown = compared({"a": a, "b": b, "y": rng.logistic(size=1000) < logit_of(a, b)})
    for tab in ("surfaces", "scores"):
        assert words(view(shown, tab)).startswith(verdict)
