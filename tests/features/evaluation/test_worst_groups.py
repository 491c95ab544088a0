from dataclasses import dataclass, replace
from uuid import uuid4

import numpy as np
import pytest

from logitlab.export.report import report_html, summary_html
from logitlab.export.summary import summary_of
from logitlab.features.evaluation.worst_groups import Condition, worst_groups
from logitlab.kit import settings as S
from logitlab.preparing.dataset import Dataset
from logitlab.preparing.feature import Feature
from logitlab.preparing.sampling import Sampling
from tests.helpers import csv_of, study, view, words

ROWS = 1500


@dataclass(frozen=True)
class Given:
    """A model whose probabilities of the second class are given."""

    key: str
    p: np.ndarray

    def log_probabilities(self, values, rows):
        return np.log([1 - self.p, self.p]).T


def groups_found(values, y, p, **design):
    key, places = uuid4().hex, np.arange(len(y))
    data = Dataset(
        key=key,
        classes=("a", "b"),
        class_numbers=(0, 1),
        positive=1,
        reference=0,
        features=tuple(Feature(f"x{j}") for j in range(values.shape[1])),
        values=values,
        row_numbers=places + 1,
        train=places,
        test=places[:0],
        notes=(),
        is_for_training=False,
        target="y",
        y=y.astype(np.intp),
        **design,
    )
    return worst_groups(data, Given(key, np.broadcast_to(p, len(y))), 0.5)


@pytest.mark.slow
@pytest.mark.parametrize("design", ["plain", "groups", "weights"])
def test_errors_that_fall_at_random_name_no_group(design):
    rng = np.random.default_rng(0)
    units = np.arange(ROWS) // (10 if design == "groups" else 1)
    sampling = Sampling(
        groups=units if design == "groups" else None,
        weights=rng.lognormal(-1, 1.5, ROWS) if design == "weights" else None,
    )
    for _ in range(12):
        values, y = rng.normal(size=(ROWS, 6))[units], (rng.random(ROWS) < 0.2)[units]
        assert not groups_found(values, y, 0.2, sampling=sampling)


@pytest.mark.parametrize(
    ("cause", "inside"), [("harder", (0.45, 0.55)), ("overconfident", (0.1, 0.9)), ("biased", 0.1)]
)
def test_a_planted_group_is_named_once_with_its_cause(cause, inside):
    rng = np.random.default_rng(1)
    values = rng.integers(0, 3, (ROWS, 5)).astype(float)
    values[:, 4] = np.where(rng.random(ROWS) < 0.9, values[:, 0], 1)  # nearly a copy
    planted = (values[:, 0] == 1) & (values[:, 2] > 0)
    p = np.where(planted, rng.choice(np.ravel(inside), ROWS), 0.1)
    y = rng.random(ROWS) < np.where(planted, 0.5, 0.1)
    (group,) = groups_found(values, y, p)
    assert group.conditions == (Condition(0, 1), Condition(2, 0, ">"))
    assert (group.cause, group.cases) == (cause, planted.sum())
    assert group.accuracy == pytest.approx(((p >= 0.5) == y)[planted].mean())
    assert group.expected_accuracy == pytest.approx(np.maximum(p, 1 - p)[planted].mean())


@pytest.mark.parametrize(("right", "cause"), [(24, "harder"), (17, "unclear")])
def test_a_small_group_is_only_harder_if_the_model_expects_most_of_its_errors(right, cause):
    """Of its 40 rows, 26 are expected to be right, give or take 3. Elsewhere 1 in 20 is wrong."""
    places = np.arange(ROWS)
    inside = places < 40
    p = np.where(inside, np.where(places % 2, 0.65, 0.35), 0.05)
    y = np.where(inside, (p > 0.5) == (places < right), places % 20 == 0)
    (group,) = groups_found(1.0 * inside[:, None], y, p)
    assert (group.accuracy, group.cause) == (pytest.approx(right / 40), cause)


def test_two_separate_groups_are_named_by_one_condition_each():
    rng = np.random.default_rng(2)
    values = rng.uniform(0, 100, (ROWS, 4))
    values[:100, 3] = np.nan
    y = rng.random(ROWS) < np.select([np.isnan(values[:, 3]), values[:, 1] > 90], [0.7, 0.45], 0.1)
    (blank,), (high,) = (group.conditions for group in groups_found(values, y, 0.1))
    assert (blank.feature, np.isnan(blank.value)) == (3, True)
    assert (high.feature, high.relation, high.value) == (1, ">", pytest.approx(90, abs=2))


def test_errors_beyond_those_of_shuffled_predictions_are_no_evidence():
    rng = np.random.default_rng(4)
    values, y = rng.normal(size=(ROWS, 3)), rng.random(ROWS) < 0.5
    is_right = rng.random(ROWS) < np.where(values[:, 0] > 0.7, 0.25, 0.5)
    assert not groups_found(values, y, np.where(y == is_right, 0.51, 0.49))


def clinics(odd_rows, rows_each=1, **settings):
    """The outcome follows x, but at one clinic it goes the other way."""
    rng = np.random.default_rng(3)
    x, places = rng.normal(size=600).round(3), np.arange(600)
    clinic = np.where(places < odd_rows, "Ulleung", rng.choice(["Busan", "Seoul"], 600))
    y = (x + rng.normal(0, 0.2, 600) > 0) != (places < odd_rows)
    columns = {"patient_id": places // rows_each, "x": x, "clinic": clinic, "y": y.astype(int)}
    return study("logistic", csv_of(columns), target="y", **settings)


def test_the_group_reaches_the_tab_and_the_reports_but_not_the_one_page_summary():
    shown = clinics(40)
    finding = "Where clinic = Ulleung (40 rows), accuracy is only"
    assert finding in words(view(shown, "evaluation"))
    assert finding in report_html(shown)
    assert finding not in summary_html(shown)
    (group,) = summary_of(shown)["decisions"]["Logistic regression"]["worst_groups"]
    assert group["conditions"] == [{"column": "clinic", "relation": "=", "value": "Ulleung"}]


@pytest.mark.parametrize(("odd_rows", "rows_each"), [(25, 1), (58, 2)])
def test_a_group_of_few_people_is_not_named(odd_rows, rows_each):
    assert "Where clinic" not in words(view(clinics(odd_rows, rows_each), "evaluation"))


def test_the_search_waits_for_a_sliders_release():
    shown = clinics(40, test_fraction=0.3)
    moved = replace(shown, settings=shown.settings.changed({S.THRESHOLD: 0.37}))
    waiting = "Where is it worst?\nThis updates when you release"
    assert waiting in words(view(replace(moved, before_drag=shown), "evaluation"))
    assert waiting not in words(view(moved, "evaluation"))
