"""Average marginal effects against statsmodels."""

import numpy as np
import pytest
import statsmodels.api as sm

from logitlab.features.linear.marginal_effects import marginal_effects
from logitlab.features.linear.model import linear_of
from tests.helpers import csv_of, study


def made_up(classes=2, rows=300):
    rng = np.random.default_rng(0)
    a, b, c = rng.uniform(1, 9, rows), rng.normal(size=rows), rng.choice(["p", "q"], rows)
    score = 0.4 * (a - 5) - b + (c == "q") + rng.logistic(size=rows)
    y = np.digitize(score, [0] if classes == 2 else [-1, 1])
    return csv_of({"a": a, "b": b, "c": c, "y": np.array(list("klm"))[y]})


def fitted(page, classes, **chosen):
    shown = study(page, made_up(classes), target="y", test_fraction=0.0, **chosen)
    model = linear_of(shown)
    return shown.data, model, sm.add_constant(model.schema.transform(shown.data.values))


def test_two_classes_match_statsmodels():
    data, model, X = fitted("logistic", 2)
    theirs = sm.Logit(data.y, X).fit(disp=0).get_margeff(dummy=True)
    ours = marginal_effects(data, model)
    assert [row.term for row in ours] == ["a", "b", "c=q"]
    assert [row.estimate for row in ours] == pytest.approx(theirs.margeff, rel=1e-6)
    assert [row.std_error for row in ours] == pytest.approx(theirs.margeff_se, rel=1e-6)


def test_three_classes_match_statsmodels():
    data, model, X = fitted("multiclass", 3, features=("a", "b"))
    theirs = sm.MNLogit(data.y, X).fit(disp=0).get_margeff()
    ours = marginal_effects(data, model)
    assert [row.estimate for row in ours] == pytest.approx(theirs.margeff.T.ravel(), rel=1e-5)
    assert [row.std_error for row in ours] == pytest.approx(theirs.margeff_se.T.ravel(), rel=1e-5)


@pytest.mark.parametrize("chosen", [{"degree": 2}])
def test_a_slope_goes_through_every_term(chosen):
    data, model, X = fitted("logistic", 2, **chosen)
    fit = sm.Logit(data.y, X).fit(disp=0)
    nudge = np.array([1e-4, 0, 0])
    above, below = (
        sm.add_constant(model.schema.transform(data.values + by)) for by in (nudge, -nudge)
    )

    def slope(theta):
        return (fit.model.predict(theta, above) - fit.model.predict(theta, below)).mean() / 2e-4

    steps = 1e-5 * np.eye(len(fit.params))
    gradient = np.array([slope(fit.params + by) - slope(fit.params - by) for by in steps]) / 2e-5
    ours = marginal_effects(data, model)[0]
    assert ours.estimate == pytest.approx(slope(fit.params), rel=1e-5)
    assert ours.std_error == pytest.approx((gradient @ fit.cov_params() @ gradient) ** 0.5, 1e-4)


@pytest.mark.parametrize("chosen", [{"lam": 0.1}, {"balance": True}])
def test_only_the_plain_fit_has_errors(chosen):
    data, model, _ = fitted("logistic", 2, **chosen)
    assert {row.std_error for row in marginal_effects(data, model)} == {None}
