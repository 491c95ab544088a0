"""Groups and sampling weights in a linear model's results, against statsmodels."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from logitlab.export.summary import summary_of
from logitlab.features.linear import marginal_effects as marginal
from logitlab.features.linear.coefficients.cautions import inflations, influence
from logitlab.features.linear.coefficients.estimates import coefficients
from logitlab.features.linear.coefficients.term_tests import term_tests
from logitlab.features.linear.marginal_effects import marginal_effects
from logitlab.features.linear.model import linear_of
from logitlab.features.linear.sklearn_check import check_sklearn
from logitlab.features.logistic.sigmoid import line_and_sigmoid
from logitlab.features.regularization.path import study_path
from logitlab.features.regularization.why_zeros import geometry_of
from tests.helpers import csv_of, study, view, words

pytestmark = pytest.mark.filterwarnings("ignore:cov_type not fully supported")


def visits(people=80, classes=2):
    rng = np.random.default_rng(0)
    person = np.arange(people).repeat(rng.integers(1, 8, people))
    rows = len(person)
    a, b = rng.normal(size=rows).round(2), rng.normal(50, 9, people).round(1)[person]
    c = rng.choice(list("pqr"), rows)
    score = a + (b - 50) / 20 + (c == "q") + 2 * rng.normal(size=people)[person]
    y = np.digitize(score + rng.logistic(size=rows), [0] if classes == 2 else [-1, 1])
    columns = {"a": a, "b": b, "c": c, "person": person, "w": rng.integers(1, 6, rows), "y": y}
    return pd.DataFrame(columns).sample(frac=1, random_state=0, ignore_index=True)


FRAME, ALL = visits(), "a + b + c"
SAMPLINGS = [{"group": "person"}, {"weights": "w"}, {"group": "person", "weights": "w"}]


def shown(frame=FRAME, page="logistic", **chosen):
    usual = {"target": "y", "features": ("a", "b", "c"), "group": "alone"}
    frame = frame.assign(alone=np.arange(len(frame)))
    return study(page, csv_of(frame.to_dict("list")), **usual | chosen)


def sandwich(terms, group=None, weights=None):
    """The fit, and its covariance with G/(G − 1) as its only correction."""
    groups = FRAME[group].to_numpy() if group else np.arange(len(FRAME))
    weights = FRAME[weights].to_numpy(float) if weights else None
    model = smf.glm(f"y ~ {terms}", FRAME, family=sm.families.Binomial(), var_weights=weights)
    options = {"groups": groups, "use_correction": False}
    result, units = model.fit(tol=1e-12, cov_type="cluster", cov_kwds=options), len(set(groups))
    return result, result.cov_params() * units / (units - 1)


def wald(result, covariance, names):
    return result.params[names] @ np.linalg.solve(
        covariance.loc[names, names], result.params[names]
    )


@pytest.mark.slow
@pytest.mark.parametrize("sampling", SAMPLINGS)
def test_estimates_errors_and_tests_are_the_sandwichs(sampling):
    found, (theirs, covariance) = summary_of(shown(**sampling)), sandwich(ALL, **sampling)
    names = ["Intercept", "a", "b", "c[T.q]", "c[T.r]"]
    for row, name in zip(found["coefficients"], names, strict=True):
        expected = theirs.params[name], covariance[name][name] ** 0.5
        assert (row["estimate"], row["std_error"]) == pytest.approx(expected)
    for test, own in zip(found["tests"], (["a"], ["b"], names[3:]), strict=True):
        assert (test["df"], test["statistic"]) == pytest.approx(
            (len(own), wald(theirs, covariance, own))
        )
    alone, covariance = sandwich("b", **sampling)
    expected = alone.params["b"], covariance["b"]["b"] ** 0.5
    assert (found["crude"][1]["estimate"], found["crude"][1]["std_error"]) == pytest.approx(
        expected
    )


def test_marginal_effects_have_the_sandwichs_errors_in_any_number_of_blocks(monkeypatch):
    frame = visits(1200)
    monkeypatch.setattr(marginal, "VALUES_AT_ONCE", 1)
    ours = shown(frame, group="person", features=("a", "b"))
    options = {"groups": frame.person, "use_correction": False}
    theirs = smf.logit("y ~ a + b", frame).fit(disp=0, cov_type="cluster", cov_kwds=options)
    found, theirs = marginal_effects(ours.data, linear_of(ours)), theirs.get_margeff()
    assert [row.estimate for row in found] == pytest.approx(theirs.margeff)
    errors = theirs.margeff_se * np.sqrt(1200 / 1199)
    assert [row.std_error for row in found] == pytest.approx(errors, rel=1e-5)


def test_softmax_has_the_sandwich_too():
    frame = visits(classes=3)
    ours = shown(frame, "multiclass", group="person", features=("a", "b"))
    theirs = sm.MNLogit(frame.y, sm.add_constant(frame[["a", "b"]])).fit(disp=0, tol=1e-12)
    estimates = theirs.params.to_numpy().T.ravel()
    sums = pd.DataFrame(theirs.model.score_obs(estimates)).groupby(frame.person).sum().to_numpy()
    bread = theirs.cov_params().to_numpy()
    covariance = bread @ sums.T @ sums @ bread * 80 / 79
    found = coefficients(ours.data, model := linear_of(ours)).rows
    assert [row.std_error for row in found] == pytest.approx(np.sqrt(covariance.diagonal()))
    own = [2, 5]
    statistic = estimates[own] @ np.linalg.solve(covariance[np.ix_(own, own)], estimates[own])
    assert term_tests(ours.data, model).by_name["b"].statistic == pytest.approx(statistic)


def test_a_wald_test_leaves_out_what_other_columns_repeat():
    frame = FRAME.assign(d=np.where(FRAME.c == "p", 0, 7))
    ours = shown(frame, group="person", features=("a", "b", "c", "d"))
    tests = term_tests(ours.data, linear_of(ours)).by_name
    theirs, covariance = sandwich("a + b + C(c, Treatment('q'))", "person")
    expected = wald(theirs, covariance, ["C(c, Treatment('q'))[T.r]"])
    assert (tests["c"].df, tests["c"].statistic) == pytest.approx((1, expected))
    assert "d" not in tests


@pytest.mark.slow
def test_whole_weights_give_the_estimates_of_rows_written_out():
    def figures(frame, **chosen):
        ours, path = shown(frame, **chosen), study_path(shown(frame, "regularization", **chosen))
        effects = [row.estimate for row in marginal_effects(ours.data, linear_of(ours))]
        factors = [each.value for each in inflations(ours.data, linear_of(ours))]
        return [*effects, *factors, *path.thetas[30].ravel(), *line_and_sigmoid(ours).line[::100]]

    written = figures(FRAME.loc[FRAME.index.repeat(FRAME.w)])
    assert figures(FRAME, weights="w") == pytest.approx(written, abs=1e-5)
    few = FRAME[:200]
    pair = {"page": "regularization", "x": "a", "y": "b", "partner": "b"}
    ours = geometry_of(shown(few, weights="w", **pair))
    theirs = geometry_of(shown(few.loc[few.index.repeat(few.w)], **pair))
    assert ours.landscape.costs == pytest.approx(theirs.landscape.costs)


@pytest.mark.parametrize("chosen", [{}, {"lam": 0.05}, {"lam": 0.02, "mix": 1.0, "balance": True}])
def test_scikit_learn_agrees_under_weights(chosen):
    ours = shown(weights="w", test_fraction=0.25, **chosen)
    assert check_sklearn(ours.data, linear_of(ours)).agrees


def test_a_heavy_row_is_the_most_influential():
    frame = FRAME.assign(w=np.where(FRAME.index == 17, 60, 1))
    ours = shown(frame, weights="w")
    assert influence(ours.data, linear_of(ours)).rows[0].number == 18


def test_the_sandwich_claims_no_certainty_about_a_level_of_one_class():
    frame = FRAME.assign(c=FRAME.c.mask((FRAME.y == 1) & (FRAME.index < 20), "s"))
    grouped = shown(frame, group="person")
    assert linear_of(grouped).remedy == "firth"
    assert coefficients(grouped.data, linear_of(grouped)).terms[-1].std_error > np.sqrt(2)


def test_the_page_says_how_the_rows_were_sampled():
    page = view(shown(group="person", weights="w"), "coefficients")
    said = words(page) + str(next(block.methods for block in page if hasattr(block, "methods")))
    for part in ("80 groups by “person”", "weighted by “w”", "p (Wald test)", "Wald test | χ²"):
        assert part in said
    assert "not defined with groups or weights" in said
    assert "ratio test" not in said
    assert "too few groups" not in said


def test_few_groups_and_few_groups_of_a_class_are_cautions():
    frame = visits(20)
    frame = frame.assign(y=frame.person % 3 == 0)
    said = words(view(shown(frame, group="person"), "coefficients"))
    assert "too few groups (20) for cluster-robust" in said
    assert "has 7 groups for 4 terms" in said
