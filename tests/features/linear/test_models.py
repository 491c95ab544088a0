import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core.linear import newton, path_solver
from logitlab.features.linear import model as linear
from logitlab.features.linear.coefficients.estimates import coefficients, likelihood
from logitlab.features.linear.model import linear_of
from logitlab.features.linear.row_tab import from_intercept
from logitlab.features.linear.sklearn_check import check_sklearn
from logitlab.features.regularization.path import entry_order, marked_path
from logitlab.features.regularization.validation import cross_validation
from logitlab.kit.page import models_of, warnings_of
from tests.helpers import csv_of, models, passengers, study, view, words

CONTENT = csv_of(passengers())
THREE = csv_of(passengers(classes="abc"))


def test_the_table_equals_statsmodels_in_the_files_units():
    shown = study("logistic", CONTENT, blanks="drop", test_fraction=0.0)
    frame = pd.read_csv(io.BytesIO(CONTENT)).assign(y=lambda f: (f.Survived == "Yes") * 1)
    theirs = smf.logit("y ~ Sex + Age + Fare + Port", frame).fit(disp=0, tol=1e-12)
    model = linear_of(shown)
    rows = coefficients(shown.data, model).rows
    assert len(rows) == len(theirs.params)
    for row in rows:
        name = row.term.replace("=", "[T.").replace("intercept", "Intercept") + "]" * (
            "=" in row.term
        )
        expected = (
            theirs.params[name],
            theirs.bse[name],
            theirs.pvalues[name],
            *theirs.conf_int().loc[name],
        )
        assert (row.estimate, row.std_error, row.p, *row.log_interval) == pytest.approx(
            expected, abs=1e-6
        )
    fit = likelihood(shown.data, model)
    assert (fit.aic, fit.pseudo_r2) == pytest.approx((theirs.aic, theirs.prsquared), abs=1e-6)


def test_the_sentence_keeps_odds_probability_and_points_apart():
    shown = study("logistic", CONTENT, term="Age", odds_step=10.0, start=0.5)
    model = linear_of(shown)
    times = np.exp(10 * model.theta[0, 1 + model.schema.names.index("Age")])
    text = words(view(shown, "odds"))
    assert (
        f"When “Age” is higher by 10, the odds of “Survived = Yes” are {100 * (1 - times):.3g}%"
        f" lower (odds ratio {times:.4g})" in text
    )
    assert (
        f"50% would become {times / (1 + times):.2%}, a fall of"
        f" {50 - 100 * times / (1 + times):.2f} percentage points" in text
    )


def test_penalised_fits_show_no_p_values_and_say_why():
    assert "| p |" in words(view(study("logistic", CONTENT), "coefficients"))
    text = words(view(study("logistic", CONTENT, lam=0.1), "coefficients"))
    assert "| p |" not in text
    assert "p-values are not valid under a penalty" in text


def test_a_waterfall_ends_at_the_prediction():
    shown = study("logistic", CONTENT, degree=3, lam=0.01, noise_columns=2)
    model = linear_of(shown)
    for values in shown.data.values[:20]:
        total = from_intercept(shown.data, model, values).total
        assert 1 / (1 + np.exp(-total)) == pytest.approx(
            model.probabilities(values[None])[0, 1], abs=1e-10
        )


@pytest.mark.parametrize(
    ("page", "estimator"), [("logistic", "Firth"), ("multiclass", "light ridge")]
)
def test_separation_names_its_column_and_stays_finite(page, estimator):
    shown = study(
        page,
        data="iris",
        lam=0.0,
        positive="setosa",
        features=("sepal width (cm)", "petal length (cm)"),
    )
    model = linear_of(shown)
    assert (model.estimator, model.separating) == (estimator, ("petal length (cm)",))
    assert "“petal length (cm)”" in str(warnings_of(shown)[0])
    assert np.abs(model.theta).max() < 20


@pytest.mark.slow
def test_complete_separation_by_nearly_collinear_categories_gets_the_ridge():
    rng = np.random.default_rng(0)
    kind = rng.integers(0, 4, 2000)
    shape = (kind % 2) ^ (np.arange(2000) < 2)  # all but two rows follow their kind
    frame = pd.DataFrame({"kind": np.array(list("abcd"))[kind], "y": 1 * (kind > 1)})

    def fitted(shape):
        columns = frame.assign(shape=np.array(["flat", "round"])[shape]).to_dict("list")
        chosen = {"target": "y", "features": ("kind", "shape"), "group": "none"}
        return linear_of(study("logistic", csv_of(columns), **chosen))

    assert fitted(rng.permutation(shape)).estimator == "Firth"
    X = np.column_stack([kind == 1, kind == 2, kind == 3, shape])
    theirs = LogisticRegression(solver="newton-cholesky", tol=1e-12)
    theirs.fit(StandardScaler().fit_transform(X), frame.y)
    ours = fitted(shape)
    assert ours.estimator == "light ridge"
    np.testing.assert_allclose(ours.theta[0, 1:], theirs.coef_[0] / X.std(axis=0), atol=1e-6)


def test_copies_are_left_out_only_of_unpenalised_fits():
    columns = passengers()
    content = csv_of(
        columns | {"Cents": columns["Fare"] * 100, "IsMale": (columns["Sex"] == "male") * 1}
    )
    assert "“Cents” and “IsMale”" in str(linear_of(study("logistic", content)).schema.notes[-1])
    assert "Cents" in linear_of(study("logistic", content, lam=0.1)).schema.names


@pytest.mark.parametrize(("standardise", "verdict"), [(False, "Diverged"), (True, "Converged")])
def test_raw_ages_and_fares_diverge_where_standardised_ones_converge(standardise, verdict):
    shown = study(
        "logistic",
        CONTENT,
        features=("Age", "Fare"),
        rate=0.1,
        iterations=1000,
        standardise=standardise,
    )
    assert verdict in words(view(shown, "descent"))


@pytest.mark.parametrize("page", ["logistic", "multiclass", "regularization"])
@pytest.mark.parametrize("content", [CONTENT, THREE], ids=["two classes", "three"])
@pytest.mark.parametrize(
    "chosen",
    [{}, {"lam": 0.02, "balance": True}, {"lam": 0.02, "mix": 0.5, "l1_ratio": 0.5, "degree": 2}],
)
def test_the_check_against_scikit_learn_agrees(page, content, chosen):
    shown = study(page, content, **chosen)
    for model in models(shown):
        check = check_sklearn(shown.data, model)
        assert check.agrees, check


def test_the_check_can_fail():
    shown = study("logistic", CONTENT)
    model = linear_of(shown)
    assert not check_sklearn(shown.data, model.with_theta(model.theta * 1.01)).agrees


@pytest.mark.slow
def test_cross_validation_equals_a_scikit_learn_pipeline():
    shown = study("regularization", data="wine", l1_ratio=0.0, folds=4)
    data, (path, _) = shown.data, marked_path(shown)
    losses = []
    for fold in data.folds():
        part, held = fold.fitting, fold.held
        ridge = LogisticRegression(
            C=1 / (len(part.train) * path.lams[36]), solver="newton-cholesky", tol=1e-12
        )
        model = make_pipeline(StandardScaler(), ridge).fit(
            data.values[part.train], data.y[part.train]
        )
        losses.append(log_loss(held.y, model.predict_proba(data.values[held.places])))
    found = cross_validation(data, path)
    assert (found.mean[36], found.error[36]) == pytest.approx(
        (np.mean(losses), np.std(losses, ddof=1) / 2), abs=1e-5
    )
    assert found.one_standard_error <= found.best


def test_test_rows_play_no_part_in_choosing_lambda():
    columns, first = passengers(), study("regularization", CONTENT, test_fraction=0.25)
    columns["Fare"][first.data.test] *= 50
    second = study("regularization", csv_of(columns), test_fraction=0.25)
    a, b = (cross_validation(each.data, marked_path(each)[0]).mean for each in (first, second))
    np.testing.assert_array_equal(a, b)


def test_the_most_correlated_feature_enters_first():
    shown = study("regularization", test_fraction=0.0)
    strengths = [abs(np.corrcoef(column, shown.data.y)[0, 1]) for column in shown.data.values.T]
    path, _ = marked_path(shown)
    assert entry_order(shown.data, path)[0] == (
        shown.data.feature_names[np.argmax(strengths)],
        pytest.approx(path.lams[0], rel=1e-5),
    )


@pytest.mark.parametrize("page", ["logistic", "regularization"])
def test_a_fit_that_does_not_converge_says_so(monkeypatch, page):
    monkeypatch.setattr(newton, "MAX_ITERATIONS", 1)
    monkeypatch.setattr(path_solver, "MOST_VALUES", 0)
    shown = study(page, csv_of(passengers(seed=99)), lam=1e-3)
    assert "did not converge" in str(warnings_of(shown)[0])


def test_the_geometry_opens_on_a_corner():
    assert "is exactly zero" in words(view(study("regularization"), "geometry"))


def test_the_threshold_refits_nothing(monkeypatch):
    before = words(view(study("logistic", CONTENT), "evaluation"))
    monkeypatch.delattr(linear, "fit_logistic")
    assert words(view(study("logistic", CONTENT, threshold=0.9), "evaluation")) != before


def test_precision_is_undefined_when_nothing_is_called_positive():
    shown = study("logistic", CONTENT, features=("Sex",), threshold=0.99)
    assert "Precision | TP / (TP + FP) | 0 / 0 = undefined" in words(view(shown, "evaluation"))


def test_the_check_says_what_it_compared_and_why_firth_differs():
    shown = study("logistic", b"a,y\n1,0\n2,0\n3,0\n7,1\n8,1\n9,1\n", test_fraction=0.0)
    (fitted,) = models_of(shown)
    finding = fitted.check(shown)
    assert not finding.agrees
    assert str(finding.text).startswith("scikit-learn (logistic, solver newton-cholesky, C = ∞):")
    assert "scikit-learn has no Firth correction" in str(finding.text)
