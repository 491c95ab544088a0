import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.utils.class_weight import compute_sample_weight

from logitlab.features.linear.descent import runs_of
from logitlab.features.linear.model import linear_of
from logitlab.features.linear.small_models import axes_model
from logitlab.features.logistic.cost_tab import derivation_table
from logitlab.features.logistic.page import LOGISTIC
from logitlab.features.regularization.why_zeros import geometry_of
from logitlab.kit.page import warnings_of
from tests.helpers import csv_of, passengers, study, view, words

CONTENT = csv_of(passengers())
FRAME = pd.read_csv(io.BytesIO(CONTENT))
SEPARABLE = b"a,b,y\n1,2,0\n2,1,0\n1,1,0\n8,9,1\n9,7,1\n7,8,1\n"


@pytest.mark.slow
@pytest.mark.parametrize("level", "CQS")
def test_any_level_can_be_set_against_the_others(level):
    chosen = {"x": "Port", "y": "Fare", "levels": (f"Port={level}",), "test_fraction": 0.0}
    measured, at_level = FRAME.Port.notna(), (FRAME.Port == level).astype(float)
    line = np.polyfit(FRAME.Fare[measured], at_level[measured], 1)
    X = np.column_stack([at_level.where(measured, np.polyval(line, FRAME.Fare)), FRAME.Fare])
    theirs = sm.Logit(FRAME.Survived == "Yes", sm.add_constant(X)).fit(disp=0).params.to_numpy()
    assert axes_model(study("logistic", CONTENT, **chosen))[1].theta[0] == pytest.approx(theirs)
    found = geometry_of(study("regularization", CONTENT, partner="Fare", **chosen))
    assert found.free == pytest.approx(theirs[1:] * X.std(axis=0), rel=1e-3)


@pytest.mark.parametrize("tab", ["hand", "sigmoid", "cost", "geometry"])
def test_a_lesson_says_which_level_it_models(tab):
    page = "regularization" if tab == "geometry" else "logistic"
    shown = study(page, CONTENT, x="Port", along="Port", levels=("Port=S",))
    assert "“Port=S” is 1 for that category and 0 for all the others" in words(view(shown, tab))


@pytest.mark.parametrize("balance", [False, True])
@pytest.mark.parametrize(("lam", "mix"), [(0.0, 0.0), (0.05, 0.5)])
def test_cost_and_descent_agree(balance, lam, mix):
    shown = study("logistic", data="election", balance=balance, lam=lam, mix=mix, iterations=10)
    cost = derivation_table(shown.data, linear_of(shown)).rows[-1][-1]
    assert cost == pytest.approx(runs_of(shown, "logistic")[0].lowest_cost, abs=1e-9)


def test_the_balanced_cost_equals_scikit_learns():
    shown = study("logistic", data="breast_cancer", lam=0.0, balance=True, axes_only=True)
    X, y = shown.data.values[shown.data.train], shown.data.y[shown.data.train]
    theirs = LogisticRegression(
        C=1e12, class_weight="balanced", solver="newton-cholesky", tol=1e-10
    )
    weights = compute_sample_weight("balanced", y)
    expected = log_loss(y, theirs.fit(X, y).predict_proba(X), sample_weight=weights)
    assert derivation_table(shown.data, linear_of(shown)).rows[-1][-1] == pytest.approx(expected)


def test_a_tab_is_warned_only_of_the_model_that_it_shows():
    shown = study("logistic", SEPARABLE, test_fraction=0.0)
    warned = {tab for tab in LOGISTIC.tabs if warnings_of(shown, tab)}
    assert set(LOGISTIC.tabs) - warned == {"sigmoid", "descent"}
    assert "Firth" in str(warnings_of(shown)[0])
    assert warnings_of(shown, "coefficients") == warnings_of(shown)
    assert str(*warnings_of(shown, "odds")).endswith("“a” and “b”. See Coefficients.")
    axes = {"x": "sepal length (cm)", "y": "petal width (cm)"}
    features = ("sepal length (cm)", "petal length (cm)", "petal width (cm)")
    shown = study("logistic", data="iris", lam=0.0, positive="setosa", features=features, **axes)
    assert "petal length" in str(warnings_of(shown, "model")[0])
    assert "petal length" not in str(warnings_of(shown, "hand")[0])


@pytest.mark.parametrize(
    ("page", "tab", "claim"),
    [
        ("logistic", "sigmoid", "a steeper sigmoid would always fit better"),
        ("logistic", "hand", "for the Firth estimate."),
        ("regularization", "geometry", "a fit with no penalty does not exist"),
    ],
)
def test_no_lesson_claims_an_optimum_for_separated_classes(page, tab, claim):
    assert claim in words(view(study(page, SEPARABLE, test_fraction=0.0), tab))


@pytest.mark.parametrize(("budget", "slack"), [(0.3, False), (0.95, True)])
def test_a_circle_that_holds_the_best_fit_is_not_said_to_touch(budget, slack):
    shown = study("regularization", data="line", budget=budget)
    found = geometry_of(shown)
    assert (np.linalg.norm(found.free) < found.ridge.budget) == slack
    assert ("ridge changes nothing" in words(view(shown, "geometry"))) == slack
