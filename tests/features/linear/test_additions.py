"""Interactions, squares, logs and splines, against statsmodels and through every page."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from logitlab.catalog import PAGES
from logitlab.errors import DataError
from logitlab.features.linear.design_matrix import LinearOptions, design_for
from logitlab.features.linear.model import linear_of
from logitlab.features.logistic.odds import odds_scenario
from logitlab.features.logistic.page import LOGISTIC
from logitlab.features.setup.adjustments_view import in_force
from logitlab.kit import settings as S
from logitlab.kit.page import models_of
from logitlab.kit.plane import surface
from logitlab.kit.setting_types import Settings
from logitlab.kit.study import additions_of, resolve_settings
from logitlab.preparing.added_terms import Additions
from logitlab.sharing.links import DataReference, read_link, write_link
from logitlab.sharing.privacy import link_settings
from logitlab.visit.choices import renamed
from tests.export.test_script import assert_same_model, run_script
from tests.helpers import csv_of, study, view, words

RNG = np.random.default_rng(0)
FRAME = pd.DataFrame(
    {
        "age": RNG.uniform(18, 80, 300).round(1),
        "pay": RNG.lognormal(3, 1, 300).round(2),
        "dose": RNG.normal(0, 2, 300).round(2),
        "ward": RNG.choice(["a", "b", "c"], 300, p=[0.5, 0.3, 0.2]),
        "sex": RNG.choice(["f", "m"], 300, p=[0.6, 0.4]),
    }
)
FRAME["y"] = (RNG.logistic(size=300) < np.log(FRAME.pay) - 2 - FRAME.dose**2 / 4).astype(int)
ADDED = {
    "interactions": ("ward*sex", "pay*sex"),
    "squares": ("dose",),
    "logs": ("pay",),
    "splines": ("age",),
}


def shown(frame=FRAME, page="logistic", **chosen):
    return study(page, csv_of(frame.to_dict("list")), **{"target": "y", **ADDED, **chosen})


@pytest.fixture(scope="module")
def theirs():
    low, *inner, high = np.quantile(FRAME.age, [0.05, 0.35, 0.65, 0.95]).tolist()
    spline = f"cr(age, knots={inner}, lower_bound={low}, upper_bound={high}, constraints='center')"
    formula = f"y ~ {spline} + dose + I(dose**2) + ward * sex + np.log(pay) * sex"
    return smf.logit(formula, FRAME).fit(disp=0, tol=1e-12)


def test_coefficients_and_probabilities_are_those_of_statsmodels(theirs):
    ours = shown(test_fraction=0.0)
    model = linear_of(ours)
    theta = dict(zip(model.schema.names, model.theta[0, 1:], strict=True))
    for own, other in {
        "dose²": "I(dose ** 2)",
        "log(pay)": "np.log(pay)",
        "log(pay)·sex=m": "np.log(pay):sex[T.m]",
        "ward=c·sex=m": "ward[T.c]:sex[T.m]",
    }.items():
        assert theta[own] == pytest.approx(theirs.params[other], abs=1e-6)
    assert model.probabilities(ours.data.values)[:, 1] == pytest.approx(theirs.predict(), abs=1e-7)


def test_the_odds_ratio_and_its_error_depend_on_where_you_stand(theirs):
    ours = shown(test_fraction=0.0, term="pay", odds_step=10.0, odds_at=("pay=10", "sex=m"))
    story = odds_scenario(ours.data, linear_of(ours), ours.settings)
    doubling = theirs.t_test(np.log(2) * theirs.params.index.str.startswith("np.log(pay)"))
    assert story.change.log_odds_change == pytest.approx(doubling.effect[0], abs=1e-6)
    assert story.coefficient.log_interval == pytest.approx(doubling.conf_int()[0], abs=1e-5)
    assert "and differs at other values" in str(words(view(ours, "odds")))


def test_a_level_is_set_against_its_reference_within_the_other_category(theirs):
    ours = shown(test_fraction=0.0, term="ward=c", odds_at=("sex=m",))
    story = odds_scenario(ours.data, linear_of(ours), ours.settings)
    expected = theirs.params["ward[T.c]"] + theirs.params["ward[T.c]:sex[T.m]"]
    assert story.change.log_odds_change == pytest.approx(expected, abs=1e-6)


def test_the_log_of_a_value_that_is_not_positive_is_refused_with_its_rows():
    frame = FRAME.copy()
    frame.loc[[4, 99], "pay"] = [0, -3]
    with pytest.raises(DataError, match="2 rows: 5 and 100"):
        linear_of(shown(frame))


def test_a_picture_and_a_typed_value_may_reach_below_zero():
    ours = shown(x="pay", y="dose", term="pay", odds_at=("pay=-5",))
    assert ours.plane.axes[0].limits[0] < 0
    assert np.isfinite(surface(ours.plane, linear_of(ours))).all()
    for tab in ("model", "odds"):
        assert "no logarithm" in str(words(view(ours, tab)))


def test_each_fold_has_the_knots_of_its_own_training_rows():
    ours = shown()
    for fold in (each.fitting for each in ours.data.folds()):
        schema = design_for(fold, LinearOptions.of(ours.settings)).schema
        (bend,) = schema.terms[schema.names.index("age′")].factors
        own = np.quantile(fold.values[fold.train, 0], [0.05, 0.35, 0.65, 0.95])
        assert bend.knots == pytest.approx(own)


def test_counted_rows_fit_as_the_rows_written_out():
    counts = np.random.default_rng(1).integers(1, 4, len(FRAME))
    counted = shown(FRAME.assign(n=counts), count="n", test_fraction=0.0)
    expanded = shown(FRAME.loc[FRAME.index.repeat(counts)], test_fraction=0.0)
    assert linear_of(counted).theta == pytest.approx(linear_of(expanded).theta, abs=1e-6)


def test_the_degree_does_not_repeat_an_addition():
    terms = linear_of(shown(degree=2, lam=0.1, interactions=("dose*age", "age*dose"))).schema.names
    assert terms.count("dose²") == 1
    assert [name for name in terms if "dose" in name and "age" in name] == [
        "dose·age",
        "dose·age′",
        "dose·age′′",
        "dose²·age",
        "dose²·age′",
        "dose²·age′′",
    ]


def test_levels_that_never_meet_have_no_product_and_a_note():
    frame = FRAME[(FRAME.ward != "c") | (FRAME.sex != "m")]
    schema = linear_of(shown(frame, lam=0.1)).schema
    assert "ward=c·sex=m" not in schema.names
    assert any("ward=c·sex=m" in str(note) for note in schema.notes)


def test_only_additions_that_act_are_said_to_be_in_force():
    ours = shown(axes_only=True, x="dose", y="sex")
    assert linear_of(ours).schema.names == ["dose", "sex=m", "dose²"]
    said = str(in_force(LOGISTIC, ours))
    assert "Squares: dose" in said
    assert "pay" not in said


def test_additions_follow_a_new_name():
    values = renamed({"interactions": ("a*b*c", "d*e"), "logs": ("a*b",)}, {"a*b": "x"})
    assert values == {"interactions": ("x*c", "d*e"), "logs": ("x",)}


def test_the_script_fits_the_same_terms(tmp_path):
    frame = FRAME.astype({"pay": object})
    frame.loc[:5, "pay"] = ""
    ours = shown(frame, splines=("age", "pay"))
    (fitted,) = models_of(ours)
    assert_same_model(run_script(ours, fitted, tmp_path), ours, fitted)


@pytest.mark.parametrize("change", [{"squares": ("ward",)}, {"interactions": ("age*age",)}])
def test_an_addition_that_does_not_fit_is_set_aside_in_a_link_and_refused_otherwise(change):
    ours = shown()
    settings = Settings({**ours.settings.values, **change})
    _, misfits = resolve_settings(ours.table, settings)
    assert {setting.key: (text,) for setting, text in misfits} == change
    with pytest.raises(DataError, match="is not"):
        LOGISTIC.study("data.csv", ours.table, settings)


def test_a_link_names_no_addition_of_a_feature_that_was_removed():
    ours = shown()
    settings, _ = resolve_settings(ours.table, ours.settings.changed({S.FEATURES: ("dose", "sex")}))
    assert additions_of(settings) == Additions(squares=("dose",))


@pytest.mark.parametrize("page", ["logistic", "multiclass", "regularization", "compare"])
def test_a_link_carries_the_additions_and_the_page_lists_them(page):
    ours = shown(page=page)
    link = read_link(PAGES[page], write_link(PAGES[page], link_settings(ours), DataReference()))
    assert {key: link.chosen[key] for key in ADDED} == ADDED
    assert "Splines: age" in str(in_force(PAGES[page], ours))
