import numpy as np
import pytest
from glum import GeneralizedLinearRegressor
from sklearn.datasets import load_breast_cancer

from core import fit_logistic, fit_softmax, regularization_path
from core.linear.losses import targets_for
from core.linear.path_solver import PathSolver
from core.linear.penalties import ElasticNet
from core.linear.problem import Problem
from tests.core.helpers import noisy_classes, optimality_gap, standardised


def duplicated():
    X, y = noisy_classes(200, 5)
    return np.column_stack([X, X[:, :2]]), y


DATA = {
    "breast cancer, separable": lambda: standardised("breast_cancer"),
    "breast cancer, unscaled": lambda: load_breast_cancer(return_X_y=True),
    "wine, separable": lambda: standardised("wine"),
    "iris": lambda: standardised("iris"),
    "duplicated columns": duplicated,
    "four classes": lambda: noisy_classes(300, 8, 4),
    "long": lambda: noisy_classes(6000, 30),
    "wide": lambda: noisy_classes(200, 1000),
    "wide, three classes": lambda: noisy_classes(200, 1000, 3),
}


@pytest.mark.slow
@pytest.mark.parametrize("l1_ratio", [1, 0.5, 0])
@pytest.mark.parametrize("name", DATA)
def test_every_point_meets_the_optimality_conditions(name, l1_ratio):
    X, y = DATA[name]()
    path = regularization_path(X, y, l1_ratio=l1_ratio)
    assert len(path.lams) == 100
    assert (np.diff(path.lams) < 0).all()
    assert path.converged.all()
    for lam, intercept, coef in zip(path.lams, path.intercepts, path.coefs, strict=True):
        assert optimality_gap(X, y, intercept, coef, lam, l1_ratio) < 1e-5
    if l1_ratio:
        assert not path.coefs[0].any()
        assert path.coefs[1].any()


@pytest.mark.parametrize(
    ("name", "largest", "shape"),
    [("breast_cancer", 0.3836832445, (100, 30)), ("wine", 0.3893007413, (100, 3, 13))],
)
def test_lambda_max(name, largest, shape):
    path = regularization_path(*standardised(name))
    assert path.lams[0] == pytest.approx(largest, abs=1e-10)
    assert path.coefs.shape == shape


def test_lasso_path_agrees_with_glum():
    X, y = noisy_classes(500, 15)
    path = regularization_path(X, y)
    theirs = GeneralizedLinearRegressor(
        family="binomial", l1_ratio=1, alpha=list(path.lams), alpha_search=True, gradient_tol=1e-10
    ).fit(X, y)
    assert path.coefs == pytest.approx(theirs.coef_path_, abs=1e-5)
    assert path.intercepts == pytest.approx(theirs.intercept_path_, abs=1e-5)


def test_ridge_shrinks_the_norm():
    path = regularization_path(*standardised("breast_cancer"), l1_ratio=0)
    assert path.lams[0] == pytest.approx(383.6832445)
    assert (np.diff(np.linalg.norm(path.coefs, axis=1)) > 0).all()


def test_given_lambdas_keep_their_order():
    X, y = noisy_classes(100, 4)
    path = regularization_path(X, y, lams=[0.01, 5, 0, 0.1])
    assert path.lams.tolist() == [0.01, 5, 0, 0.1]
    for lam, intercept, coef in zip(path.lams, path.intercepts, path.coefs, strict=True):
        assert optimality_gap(X, y, intercept, coef, lam, 1) < 1e-6
    with pytest.raises(ValueError, match="lams"):
        regularization_path(X, y, lams=[-1])


def test_a_path_on_large_data_meets_the_conditions_though_last_steps_go_unchecked():
    X, y = noisy_classes(12_000, 20)
    X += X[:, :1]
    path = regularization_path(X, y)
    points = zip(path.intercepts, path.coefs, path.lams, strict=True)
    assert max(optimality_gap(X, y, *point, 1) for point in points) < 1e-5
    assert not path.coefs[0].any()


def test_the_first_of_identical_columns_takes_the_whole_lasso_coefficient():
    X, y = noisy_classes(3000, 5)
    with_twins = np.column_stack([X, X[:, 0], 1 - X[:, 1], X[:, 0]])
    alone, path = regularization_path(X, y), regularization_path(with_twins, y)
    assert not path.coefs[:, 5:].any()
    assert path.coefs[:, :5] == pytest.approx(alone.coefs, abs=1e-5)
    assert path.intercepts == pytest.approx(alone.intercepts, abs=1e-5)
    single = fit_logistic(with_twins, y, lam=path.lams[60], l1_ratio=1)
    assert single.coef == pytest.approx(path.coefs[60], abs=1e-5)


@pytest.mark.slow
def test_lasso_on_four_classes_does_not_depend_on_their_order():
    X, y = noisy_classes(300, 8, 4)
    path = regularization_path(X, y)
    assert regularization_path(X, 3 - y).coefs[:, ::-1] == pytest.approx(path.coefs, abs=1e-4)
    single = fit_softmax(X, y, lam=path.lams[60], l1_ratio=1)
    assert single.coef == pytest.approx(path.coefs[60], abs=1e-4)


@pytest.mark.parametrize("l1_ratio", [1, 0.5, 0])
def test_the_kernel_reaches_the_weighted_optimum_by_itself(l1_ratio):
    X, y = noisy_classes(200, 8)
    weights = np.resize([0.5, 1.5], len(y))
    problem = Problem(X, targets_for(y, 2), weights)
    penalty = ElasticNet.of(0.02, l1_ratio, problem.scale, 1)
    theta = PathSolver(problem).solve(problem.intercept_only(), penalty, 1e-9)
    theirs = GeneralizedLinearRegressor(
        family="binomial", alpha=0.02, l1_ratio=l1_ratio, gradient_tol=1e-9
    ).fit(X, y, sample_weight=weights)
    np.testing.assert_allclose(problem.in_given_units(theta)[1][0], theirs.coef_, atol=1e-6)
