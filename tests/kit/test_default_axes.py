import numpy as np
import pytest

from logitlab.features.linear.model import linear_of
from logitlab.features.logistic.model_tab import boundary_in
from tests.helpers import csv_of, study


def customers(rows=3000):
    """Two flags say most, yet at the typical age nobody is more likely to leave than to stay."""
    rng = np.random.default_rng(0)
    monthly, paper = rng.random((2, rows)) < 0.6
    age = rng.exponential(size=rows).round(3)
    logit = 2.2 * monthly + 2.2 * paper + 0.75 * age - 5.6
    left = logit + rng.logistic(size=rows) > 0
    return csv_of({"monthly": monthly, "paper": paper, "age": age, "left": left})


def is_crossed(shown):
    return boundary_in(shown.plane, linear_of(shown), 0.5).only_class is None


def test_a_pair_that_no_boundary_crosses_gives_way_unless_it_was_chosen():
    assert is_crossed(study("logistic", customers()))
    assert not is_crossed(study("logistic", customers(), x="monthly", y="paper"))


@pytest.mark.parametrize("sample", ["iris", "wine", "breast_cancer", "penguins", "election"])
def test_the_boundary_crosses_each_samples_first_picture(sample):
    assert is_crossed(study("logistic", data=sample))


def test_trees_get_axes_where_no_linear_model_can_be_fitted():
    blanks = ["1", ""] * 20
    content = csv_of({"a": blanks, "b": blanks, "c": blanks, "y": ["p", "q"] * 20})
    assert len(study("boosting", content, features=("a", "b", "c")).axes) == 2
