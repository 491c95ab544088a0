import numpy as np
import pytest
from scipy.stats import norm
from sklearn import metrics as theirs

from core import metrics
from core.ranking import ranking, roc_area, roc_influence
from core.rows import Rows
from tests.helpers import csv_of, models, passengers, study, view, words


def scored(seed, rows=60):
    """With many ties."""
    rng = np.random.default_rng(seed)
    actual = np.arange(rows) % 3 == 0
    return actual, (rng.random(rows) * 0.7 + 0.3 * actual * rng.random(rows)).round(1)


def interval(actual, scores, counts=None):
    rows = Rows(places=np.arange(len(actual)), y=actual.astype(np.intp), counts=counts)
    return roc_area(rows, *roc_influence(rows, scores)).interval


def delong_by_pairs(actual, scores):
    """From the table of every positive against every negative, as in the 1988 paper."""
    wins = (np.sign(scores[actual][:, None] - scores[~actual]) + 1) / 2
    variance = sum(wins.mean(axis).var(ddof=1) / wins.shape[1 - axis] for axis in (0, 1))
    return np.clip(norm.interval(0.95, wins.mean(), np.sqrt(variance)), 0, 1)


@pytest.mark.parametrize("seed", range(10))
def test_the_interval_is_that_of_all_pairs(seed):
    actual, scores = scored(seed)
    found = interval(actual, scores)
    assert found == pytest.approx(delong_by_pairs(actual, scores), abs=1e-12)
    assert np.mean(found) == pytest.approx(theirs.roc_auc_score(actual, scores))


def test_the_interval_covers_a_known_area_95_times_in_100():
    rng, actual = np.random.default_rng(0), np.arange(400) < 100
    truth = norm.cdf(1 / np.sqrt(2))  # of two normal classes, one deviation apart
    samples = rng.normal(size=(1000, 400)) + actual
    low, high = np.array([interval(actual, each) for each in samples]).T
    assert 0.93 < np.mean((low < truth) & (truth < high)) < 0.97  # three standard errors


@pytest.mark.parametrize("seed", range(5))
def test_counted_rows_rank_as_their_cases(seed):
    actual, scores = scored(seed)
    counts = np.random.default_rng(seed).integers(1, 9, len(actual))
    counted, cases = ranking(actual, scores, counts), (actual.repeat(counts), scores.repeat(counts))
    assert interval(actual, scores, counts) == pytest.approx(delong_by_pairs(*cases), abs=1e-12)
    for threshold in (0.0, 0.3, 0.35, 2.0):
        expected = theirs.confusion_matrix(cases[0], cases[1] >= threshold)
        assert (counted.confusion_at(threshold) == expected).all()


@pytest.mark.parametrize(
    ("actual", "scores"),
    [([1, 0, 0], [2, 1, 3]), ([1, 1, 0, 0], [4, 3, 2, 1]), ([1, 1, 0, 0], [1, 1, 1, 1])],
    ids=["one positive", "perfect", "constant"],
)
def test_there_is_no_interval_without_a_spread(actual, scores):
    assert interval(np.array(actual) == 1, np.array(scores, float)) is None


def test_gains_part_a_tie_in_proportion():
    ranked = ranking(np.array([1, 1, 0, 0, 1]) == 1, np.array([0.9, 0.6, 0.6, 0.3, 0.1]))
    assert ranked.gains(np.arange(6) / 5) * 3 == pytest.approx([0, 1, 1.5, 2, 2, 3])
    assert [ranked.first_score_past(most) for most in range(6)] == [0.9, 0.6, 0.6, 0.3, 0.1, None]


def test_specificity_is_the_recall_of_the_rest():
    y, predicted = np.random.default_rng(0).integers(3, size=(2, 200))
    confusion = metrics.confusion_matrix(y, predicted, 3)
    for k in range(3):
        expected = theirs.recall_score(y != k, predicted != k)
        assert metrics.specificity(confusion, k).value == pytest.approx(expected)


@pytest.mark.parametrize(
    ("page", "tab", "classes"),
    [
        ("logistic", "evaluation", "ab"),
        ("boosting", "evaluation", "abc"),
        ("compare", "curves", "ab"),
    ],
)
def test_the_pages_give_the_interval_of_the_test_rows(page, tab, classes):
    shown = study(page, csv_of(passengers(200, classes)), n_estimators=3, test_fraction=0.25)
    data, text = shown.data, words(view(shown, tab))
    for model in models(shown):
        p = model.probabilities(data.values, data.test)[:, 1]
        assert "{:.3f} to {:.3f}".format(*delong_by_pairs(data.y[data.test] == 1, p)) in text
