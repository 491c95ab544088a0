"""Numbers near the ends of float64 give the right answer, or a refusal that says why."""

import numpy as np
import pytest

from core import fit_boosting, fit_logistic, fit_softmax, regularization_path
from tests.core.helpers import noisy_classes

X, Y = noisy_classes(80, 3)
LINEAR = [fit_logistic, fit_softmax, regularization_path]


def test_large_values_only_scale_the_coefficients():
    assert fit_logistic(X * 1e139, Y).coef * 1e139 == pytest.approx(fit_logistic(X, Y).coef)


@pytest.mark.parametrize("fit", LINEAR)
def test_values_whose_squares_overflow_are_refused(fit):
    with pytest.raises(ValueError, match="column 1, too large"):
        fit(X * [1, 1e160, 1], Y)


def test_a_linear_fit_ignores_the_scale_of_the_weights():
    weights = np.linspace(0.5, 1, len(Y))
    usual = fit_logistic(X, Y, weights=weights).coef
    assert fit_logistic(X, Y, weights=weights * 1e308).coef == pytest.approx(usual)


@pytest.mark.parametrize("fit", [*LINEAR, fit_boosting])
def test_one_weight_that_drowns_the_others_is_refused(fit):
    with pytest.raises(ValueError, match=r"weights are (so uneven|too large)"):
        fit(X, Y, weights=np.r_[1e200, np.ones(len(Y) - 1)])
