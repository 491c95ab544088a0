import numpy as np
import pytest
import statsmodels.api as sm
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog

from core import fit_logistic, fit_softmax
from core.linear import inference
from core.linear import separation as separating
from core.linear.firth import fit_firth
from core.linear.inference import Likelihood, p_values, redundant_columns, uncertainty_of
from core.linear.separation import find_separation, separated_pairs, separation_by_single_groups
from core.rows import Rows
from tests.core.helpers import noisy_classes, standardised


def rows_of(y, **more):
    return Rows(places=np.arange(len(y)), y=y, **more)


def separation(X, y):
    y = np.asarray(y, dtype=np.intp)
    fit = (fit_logistic if y.max() == 1 else fit_softmax)(X, y)
    return find_separation(X, rows_of(y), fit, np.arange(X.shape[1]))


def test_binary_table_equals_statsmodels():
    X, y = noisy_classes(400, 4)
    X = X * [1, 1000, 0.01, 5] + [0, 40_000, 1, 2000]
    fit = fit_logistic(X, y)
    theta = np.array([[fit.intercept, *fit.coef]])
    errors = uncertainty_of(X, rows_of(y), theta).standard_errors()[1]
    theirs = sm.Logit(y, sm.add_constant(X)).fit(disp=0, tol=1e-12)
    assert theta[0] == pytest.approx(theirs.params, rel=1e-6)
    assert errors == pytest.approx(theirs.bse, rel=1e-6)
    assert p_values(theta[0] / errors) == pytest.approx(theirs.pvalues, rel=1e-5)
    summary = Likelihood.of(y, fit.costs[-1], 5)
    assert (summary.aic, summary.pseudo_r2) == pytest.approx((theirs.aic, theirs.prsquared))


@pytest.mark.parametrize("reference", [0, 2])
def test_multinomial_table_equals_statsmodels(reference):
    X, y = noisy_classes(500, 3, 4)
    X = X * [1, 50, 0.1] + 9
    fit = fit_softmax(X, y)
    theta = np.column_stack([fit.intercept, fit.coef])
    others = [k for k in range(4) if k != reference]
    relabelled = np.argsort([reference, *others])[y]
    theirs = sm.MNLogit(relabelled, sm.add_constant(X)).fit(disp=0, tol=1e-12)
    assert (theta - theta[reference])[others] == pytest.approx(theirs.params.T, rel=1e-6)
    errors = uncertainty_of(X, rows_of(y), theta, reference).standard_errors()
    assert errors[others] == pytest.approx(theirs.bse.T, rel=1e-6)


def test_the_sandwich_keeps_groups_whole_across_its_blocks(monkeypatch):
    monkeypatch.setattr(inference, "BLOCK_ROWS", 50)
    X, y = noisy_classes(400, 3)
    groups = np.random.default_rng(0).integers(0, 30, 400)
    groups[::3] = 7  # larger than a block
    theirs = sm.Logit(y, sm.add_constant(X)).fit(
        disp=0, tol=1e-12, cov_type="cluster", cov_kwds={"groups": groups, "use_correction": False}
    )
    ours = uncertainty_of(X, rows_of(y, groups=groups), theirs.params[None])
    assert ours.standard_errors()[1] == pytest.approx(theirs.bse * np.sqrt(30 / 29), rel=1e-6)


def test_later_copies_are_redundant():
    X, _ = noisy_classes(50, 2)
    flag = (X[:, 0] > 0).astype(float)
    table = np.column_stack([X, 1.8 * X[:, 0] + 32, flag, 1 - flag, np.full(50, 0.1)])
    assert redundant_columns(table).tolist() == [False, False, True, False, True, True]


def test_firth_on_a_two_by_two_table_adds_a_half_to_each_cell():
    X = np.repeat([[0.0], [0.0], [1.0]], [7, 3, 5], axis=0)
    y = np.repeat([0, 1, 1], [7, 3, 5])
    fit = fit_firth(X, y)
    assert fit.stop == "converged"
    assert fit.intercept == pytest.approx(np.log(3.5 / 7.5), abs=1e-6)
    assert fit.coef[0] == pytest.approx(np.log(5.5 / 0.5) - np.log(3.5 / 7.5), abs=1e-6)


def test_firth_converges_under_complete_separation():
    fit = fit_firth(*standardised("breast_cancer"))
    assert fit.stop == "converged"
    assert np.abs(fit.coef).max() < 50


def test_known_separated_data():
    X, y = standardised("breast_cancer")
    assert separation(X, y).complete
    assert separation(X[:, :10], y) is None
    X, y = standardised("iris")
    assert separation(X, y == 0).groups == (2, 3)
    assert separation(X, y == 2) is None
    found = separation(X, y)
    assert (found.complete, found.isolated_classes, found.groups) == (False, (0,), (2, 3))
    X, y = standardised("wine")
    assert all(separation(X, y == k).complete for k in range(3))


def test_one_pure_level_among_many_rows_is_quasi_separation():
    X, y = noisy_classes(20_000, 3)
    level = np.zeros(len(y))
    level[np.flatnonzero(y)[:2]] = 1
    found = separation(np.column_stack([X, level]), y)
    assert (found.complete, found.rows, found.groups) == (False, 2, (3,))


def test_columns_that_only_separate_together_are_named_without_the_noise():
    X, _ = noisy_classes(300, 8)
    found = separation(X, X[:, 2] + X[:, 5] > 0)
    assert (sorted(found.groups), found.each_alone) == ([2, 5], False)


@pytest.mark.slow
@given(seed=st.integers(0, 10_000), rows=st.integers(6, 40), columns=st.integers(1, 5))
def test_separated_rows_equal_those_of_the_full_linear_programme(seed, rows, columns):
    X, y = noisy_classes(rows, columns, seed=seed)
    X = np.round(X) if seed % 2 else (X > 0.5).astype(float)
    signed = (2 * y - 1)[:, None] * np.column_stack([np.ones(rows), X])
    full = linprog(
        np.r_[np.zeros(columns + 1), -np.ones(rows)],
        A_ub=np.hstack([-signed, np.eye(rows)]),
        b_ub=np.zeros(rows),
        bounds=[(None, None)] * (columns + 1) + [(0, 1)] * rows,
    )
    assert separated_pairs(X, y, fit_logistic(X, y)).sum() == round(-full.fun)


@pytest.mark.slow
@given(seed=st.integers(0, 10_000), rows=st.integers(12, 40), classes=st.integers(3, 5))
def test_separated_pairs_of_many_classes_equal_the_full_linear_programmes(seed, rows, classes):
    generator = np.random.default_rng(seed)
    X, y = generator.integers(0, 2 + seed % 3, (rows, 3)).astype(float), np.arange(rows) % classes
    X[:, 0] += (y < 2) * (seed % 4)  # two classes may part from the rest together
    design, unit = np.column_stack([np.ones(rows), X]), np.eye(classes)
    pairs = [(i, k) for i in range(rows) for k in range(classes) if k != y[i]]
    margins = np.array([np.kron(unit[y[i]] - unit[k], design[i]) for i, k in pairs])
    full = linprog(
        np.r_[np.zeros(4 * classes), -np.ones(len(pairs))],
        A_ub=np.hstack([-margins, np.eye(len(pairs))]),
        b_ub=np.zeros(len(pairs)),
        bounds=[(None, None)] * (4 * classes) + [(0, 1)] * len(pairs),
    )
    assert separated_pairs(X, y, fit_softmax(X, y)).sum() == round(-full.fun)


def test_single_columns_prove_a_separation_without_a_fit():
    y = np.array([0, 1, 2, 0, 1, 2, 0, 1])
    X = np.column_stack([[0, 0, 0, 1, 1, 1, 0, 0], [0, 0, 0, 0, 0, 0, 1, 1]]).astype(float)
    found = separation_by_single_groups(X, rows_of(y), np.arange(2))
    assert (found.complete, found.rows, found.groups) == (None, 2, (1,))
    assert separation_by_single_groups(X[:, :1], rows_of(y), np.arange(1)) is None


@pytest.mark.slow
def test_a_programme_that_is_not_quick_is_solved_in_another_process(monkeypatch):
    monkeypatch.setattr(separating, "QUICK_SECONDS", 0.0)
    margins = np.random.default_rng(0).uniform(0.1, 1, (60, 5))
    margins[:20, 0] = 0
    margins[10:20] = -margins[:10]
    found = separating._can_be_positive(margins, np.zeros(5))
    assert found.tolist() == [False] * 20 + [True] * 40
