"""Counted models against statsmodels, scikit-learn and XGBoost, also through the script."""

import numpy as np
import pytest
import statsmodels.api as sm

from logitlab.features.linear.coefficients.estimates import coefficients
from logitlab.kit.page import models_of
from tests.export.test_script import assert_same_model, run_script
from tests.helpers import csv_of, models, study
from tests.preparing.counts.tables import BY_TRIALS, SEPARATED, seeds, survey


def estimates(shown):
    rows = coefficients(shown.data, models(shown)[0]).rows
    return np.array([(row.estimate, row.std_error) for row in rows]).T


@pytest.mark.parametrize("scale", [1, 10**6])
def test_trials_give_the_binomial_regression_of_statsmodels(scale):
    table = seeds(scale)
    X = sm.add_constant(np.column_stack([table["hours"], table["soil"] == "sand"]))
    outcomes = np.column_stack([table["sprouted"], table["sown"] - table["sprouted"]])
    theirs = sm.GLM(outcomes, X, family=sm.families.Binomial()).fit(tol=1e-13)
    ours = estimates(study("logistic", csv_of(table), test_fraction=0.0, **BY_TRIALS))
    np.testing.assert_allclose(ours, [theirs.params, theirs.bse], rtol=1e-6)


@pytest.mark.parametrize("rare_events", [3, 0], ids=["plain", "Firth"])
def test_a_rare_level_among_billions_of_cases_has_its_worked_log_odds_ratio(rare_events):
    content = f"ad,clicks,views\na,4000000,3000000000\nb,{rare_events},7\n".encode()
    shown = study("logistic", content, target="clicks", trials="views", test_fraction=0.0)
    cells = np.array([rare_events, 7 - rare_events, 4e6, 3e9 - 4e6]) + (0 if rare_events else 0.5)
    assert models(shown)[0].remedy == (None if rare_events else "firth")
    assert estimates(shown)[0, 1] == pytest.approx(np.log(cells) @ [1, -1, -1, 1], abs=1e-5)


BY_FREQ = {"target": "answer", "count": "Freq"}
CASES = {
    "count": ("compare", survey(), BY_FREQ | {"lam": 0.01, "blanks": "drop"}),
    "trials": ("compare", seeds(100), BY_TRIALS | {"early_stopping_rounds": 2, "positive": "0"}),
    "balanced": ("compare", survey("abc", 3), BY_FREQ | {"balance": True, "lam": 0.1}),
    "lasso": ("multiclass", survey("abc", 1000), BY_FREQ | {"lam": 0.01, "mix": 0.5}),
    "Firth": ("logistic", SEPARATED, {"target": "y", "count": "Freq", "drop_repeats": True}),
}


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("case", CASES)
def test_the_script_and_the_libraries_give_the_apps_model(case, tmp_path):
    page, columns, chosen = CASES[case]
    shown = study(page, csv_of(columns), n_estimators=5, max_depth=2, **chosen)
    for fitted in models_of(shown):
        assert_same_model(run_script(shown, fitted, tmp_path), shown, fitted)
        assert fitted.check(shown).agrees or case == "Firth"
