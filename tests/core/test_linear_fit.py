import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier

from core import fit_logistic, fit_one_vs_rest, fit_softmax, regularization_path
from core.linear.descent import gradient_descent
from core.linear.losses import (
    cross_entropy,
    sigmoid,
    sigmoid_derivative,
    softmax,
    squared_error,
    targets_for,
)
from core.linear.odds import OddsChange
from core.linear.problem import CACHED_VALUES, Problem
from core.metrics import predicted_classes
from tests.core.helpers import noisy_classes, optimality_gap, standardised


def reference(rows, lam):
    strength = 1 / (rows * lam) if lam else np.inf
    return LogisticRegression(C=strength, solver="newton-cholesky", tol=1e-12, max_iter=500)


def test_theta_minus_three_one_one_has_its_boundary_where_the_features_sum_to_three():
    points = np.array([[1, 2], [3, 0], [1, 1.9], [2, 2]])
    h = sigmoid(-3 + points.sum(axis=1))
    assert predicted_classes(np.column_stack([1 - h, h])).tolist() == [1, 1, 0, 1]


def test_the_largest_probability_wins():
    assert predicted_classes(np.array([[0.33, 0.5, 0.17]])).tolist() == [1]


@pytest.mark.parametrize(("coefficient", "ratio"), [(0.5, 1.6487212707), (0.8, 2.2255409285)])
def test_odds_ratios(coefficient, ratio):
    assert OddsChange(coefficient, 1, 0.5).odds_ratio == pytest.approx(ratio, abs=1e-10)


@pytest.mark.parametrize(
    ("start", "odds", "probability", "points"),
    [(0.1, 0.2472823254, 0.1982568985, 9.83), (0.9, 20.0298683564, 0.9524485849, 5.24)],
)
def test_the_same_odds_ratio_moves_probabilities_differently(start, odds, probability, points):
    change = OddsChange(0.8, 1, start)
    assert change.odds_before * change.odds_ratio == pytest.approx(odds, abs=1e-10)
    assert change.probability_after == pytest.approx(probability, abs=1e-10)
    assert round(change.percentage_points, 2) == points


def test_extreme_logits_stay_finite():
    z = np.array([-1e4, 0, 1e4])
    assert cross_entropy(z, [1, 1, 1]) == pytest.approx([1e4, np.log(2), 0])
    assert softmax(z).tolist() == [0, 0, 1]


def test_sigmoid_derivative_matches_finite_differences():
    z = np.linspace(-6, 6, 25)
    assert sigmoid_derivative(z) == pytest.approx((sigmoid(z + 1e-6) - sigmoid(z - 1e-6)) / 2e-6)


def test_only_cross_entropy_is_convex():
    z = np.linspace(-8, 8, 200)
    assert np.diff(cross_entropy(z, 1), 2).min() > 0 > np.diff(squared_error(z, 1), 2).min()


@pytest.mark.parametrize("classes", [2, 4])
def test_gradient_and_hessian_match_finite_differences(classes):
    X, y = noisy_classes(80, 3, classes)
    rng = np.random.default_rng(1)
    problem = Problem(X * [1, 20, 0.1] + 5, targets_for(y, classes), rng.uniform(0.5, 2, 80))
    theta = rng.normal(size=(problem.outputs, 4))
    hessian = problem.hessian(theta, np.ones(theta.shape, bool))
    for index, nudge in enumerate(1e-6 * np.eye(theta.size).reshape(-1, *theta.shape)):
        up, down = problem.at(theta + nudge), problem.at(theta - nudge)
        slope = problem.at(theta).gradient.flat[index]
        assert slope == pytest.approx((up.loss - down.loss) / 2e-6, abs=1e-8)
        assert hessian[index] == pytest.approx(
            (up.gradient - down.gradient).ravel() / 2e-6, abs=1e-8
        )


@pytest.mark.slow
@pytest.mark.parametrize("lam", [0, 1e-3, 0.5])
@pytest.mark.parametrize("rows", [300, 30_000])
def test_logistic_equals_scikit_learn_on_unscaled_columns(rows, lam):
    X, y = noisy_classes(rows, 12)
    X = X * np.geomspace(0.01, 1000, 12) + 3
    ours, theirs = fit_logistic(X, y, lam=lam), reference(rows, lam).fit(X, y)
    assert ours.stop == "converged"
    assert ours.coef == pytest.approx(theirs.coef_[0], rel=1e-6, abs=1e-9)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-7)


@pytest.mark.parametrize("name", ["iris", "wine"])
@pytest.mark.parametrize("lam", [1e-3, 0.1])
def test_softmax_and_one_vs_rest_equal_scikit_learn(name, lam):
    X, y = standardised(name)
    theirs = reference(len(y), lam).fit(X, y)
    ours = fit_softmax(X, y, lam=lam)
    assert ours.predict_proba(X) == pytest.approx(theirs.predict_proba(X), abs=1e-6)
    assert ours.intercept == pytest.approx(theirs.intercept_ - theirs.intercept_.mean(), abs=1e-6)
    each = OneVsRestClassifier(reference(len(y), lam)).fit(X, y)
    assert fit_one_vs_rest(X, y, lam=lam).predict_proba(X) == pytest.approx(
        each.predict_proba(X), abs=1e-6
    )


def test_weights_equal_scikit_learns():
    X, y = noisy_classes(200, 4, 3)
    weights = len(y) / (3 * np.bincount(y))[y]
    theirs = reference(200, 0.01).fit(X, y, sample_weight=weights)
    assert fit_softmax(X, y, lam=0.01, weights=weights).coef == pytest.approx(
        theirs.coef_, abs=1e-7
    )


def test_raw_one_vs_rest_scores_do_not_sum_to_one():
    X, y = standardised("iris")
    sums = fit_one_vs_rest(X, y, lam=1 / 150).raw_scores(X).sum(axis=1)
    assert sums.min() < 0.6 < 1.4 < sums.max()


def test_unpenalised_softmax_on_two_classes_is_logistic_regression():
    X, y = noisy_classes(200, 3)
    vectors = fit_softmax(X, y).coef
    assert vectors[1] - vectors[0] == pytest.approx(fit_logistic(X, y).coef, abs=1e-8)


@given(
    seed=st.integers(0, 10_000),
    rows=st.integers(6, 80),
    columns=st.integers(1, 12),
    classes=st.integers(2, 4),
    lam=st.sampled_from([1e-4, 1e-2, 1.0]),
    l1_ratio=st.sampled_from([0, 0.3, 1]),
)
def test_any_fit_meets_the_optimality_conditions(seed, rows, columns, classes, lam, l1_ratio):
    X, y = noisy_classes(rows, columns, classes, seed)
    X = np.column_stack(
        [X * 10.0 ** (np.arange(columns) % 3 - 1), X[:, 0] / 10, np.full(rows, 7.0)]
    )
    fit = (fit_logistic if classes == 2 else fit_softmax)(X, y, lam=lam, l1_ratio=l1_ratio)
    assert fit.stop == "converged"
    assert optimality_gap(X, y, fit.intercept, fit.coef, lam, l1_ratio) < 1e-7
    assert fit.predict_proba(X).sum(axis=1) == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.parametrize("l1_ratio", [0, 0.01])
def test_many_parameters_reach_the_optimum_without_a_hessian(l1_ratio):
    X, y = noisy_classes(300, 400, 8)
    fit = fit_softmax(X, y, lam=0.05, l1_ratio=l1_ratio)
    assert fit.stop == "converged"
    assert optimality_gap(X, y, fit.intercept, fit.coef, 0.05, l1_ratio) < 1e-6


def test_first_descent_step_by_hand():
    # At θ = 0 every h is ½, so the gradient is mean((½ − y)·[1, x]) = [−1/6, −2/3].
    descent = gradient_descent([[1], [2], [3]], [0, 1, 1], learning_rate=0.3, iterations=1)
    assert descent.costs[0] == pytest.approx(0.693147, abs=1e-6)
    assert descent.thetas[1, 0] == pytest.approx([0.05, 0.2])


@pytest.mark.parametrize(("classes", "l1_ratio"), [(2, 0), (2, 1), (3, 0.5)])
def test_descent_reaches_the_fast_solvers_optimum(classes, l1_ratio):
    X, y = noisy_classes(150, 8, classes)
    fit = (fit_logistic if classes == 2 else fit_softmax)(X, y, lam=0.03, l1_ratio=l1_ratio)
    descent = gradient_descent(X, y, learning_rate=1, iterations=1500, lam=0.03, l1_ratio=l1_ratio)
    assert descent.thetas[-1, :, 1:] == pytest.approx(np.atleast_2d(fit.coef), abs=1e-6)
    assert descent.verdict(fit.costs[-1]) == "converged"


@pytest.mark.parametrize(
    ("rate", "lam", "verdict"),
    [(1e-3, 0, "still falling"), (50, 0, "diverged"), (50, 9, "diverged")],
)
def test_descent_verdicts(rate, lam, verdict):
    X, y = noisy_classes(150, 3)
    descent = gradient_descent(X, y, learning_rate=rate, iterations=300, lam=lam)
    assert descent.verdict(fit_logistic(X, y, lam=lam).costs[-1]) == verdict
    assert np.isfinite(descent.costs).all()


@pytest.mark.parametrize("fit", [fit_logistic, fit_softmax, fit_one_vs_rest, regularization_path])
@pytest.mark.parametrize(
    ("X", "y", "options", "cause"),
    [
        ([1, 2], [0, 1], {}, "2 dimensions"),
        ([[1], [2]], [0, 1, 1], {}, "2 rows but y has 3"),
        ([[1], [2]], [[0], [1]], {}, "1 dimension"),
        ([[1], [np.nan]], [0, 1], {}, "NaN at row 1, column 0"),
        ([[np.inf], [1]], [0, 1], {}, "infinite"),
        ([[1], [2]], [1, 1], {}, "single class"),
        ([[1], [2]], [0, 0.5], {}, "whole numbers"),
        ([[1], [2], [3]], [0, 2, 2], {}, "every class"),
        ([[1], [2]], [0, 1], {"l1_ratio": 2}, "l1_ratio"),
    ],
)
def test_bad_arguments_name_their_cause(fit, X, y, options, cause):
    with pytest.raises(ValueError, match=cause):
        fit(X, y, **options)


def test_other_bad_arguments():
    X, y = noisy_classes(30, 2, 3)
    with pytest.raises(ValueError, match="lam must"):
        fit_softmax(X, y, lam=-1)
    with pytest.raises(ValueError, match="3 classes"):
        fit_logistic(X, y)
    with pytest.raises(ValueError, match="fitted on 2"):
        fit_softmax(X, y).predict_proba(X[:, :1])


@pytest.mark.parametrize(("classes", "lam", "l1_ratio"), [(2, 0, 0), (2, 1e-3, 1), (3, 0, 0)])
def test_large_data_reaches_the_optimum_though_it_starts_from_a_sample(classes, lam, l1_ratio):
    X, y = noisy_classes(40_000, 8, classes)
    X[:, 7] = np.arange(len(X)) % 1000 == 1  # a level so rare that the sample has none of it
    X[:, 6] = X[:, 5] + 0.01 * X[:, 6]
    fit = (fit_logistic if classes == 2 else fit_softmax)(X, y, lam=lam, l1_ratio=l1_ratio)
    assert fit.stop == "converged"
    assert optimality_gap(X, y, fit.intercept, fit.coef, lam, l1_ratio) < 1e-8


@pytest.mark.slow
@pytest.mark.parametrize(("rows", "classes"), [(2701, 3), (2702, 8), (2703, 5), (2704, 9)])
def test_weighted_softmax_on_large_data_matches_scikit_learn_whatever_rows_are_left_over(
    rows, classes
):
    X, y = noisy_classes(rows, 49, classes)
    assert X.size > CACHED_VALUES
    weights = np.linspace(0.5, 1.5, rows)
    ours = fit_softmax(X + 3, y, lam=0.01, weights=weights)
    theirs = reference(rows, 0.01).fit(X + 3, y, sample_weight=weights)
    np.testing.assert_allclose(ours.coef, theirs.coef_, atol=1e-8)
    np.testing.assert_allclose(ours.intercept, theirs.intercept_, atol=1e-7)


def test_rare_levels_reach_the_optimum_with_few_hessians(monkeypatch):
    rng = np.random.default_rng(0)
    levels = np.minimum(rng.geometric(0.2, 1500), 30)
    X = (levels[:, None] == np.unique(levels)[1:]).astype(float)
    X, y = X / X.std(axis=0), (levels + rng.integers(0, 2, len(X))) % 5
    made, hessian = [], Problem.hessian
    monkeypatch.setattr(Problem, "hessian", lambda *a, **k: made.append(1) or hessian(*a, **k))
    ours = fit_softmax(X, y, lam=1e-3)
    theirs = reference(len(X), 1e-3).fit(X, y)
    np.testing.assert_allclose(ours.coef, theirs.coef_, atol=1e-6)
    assert len(made) <= 5
