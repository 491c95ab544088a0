"""The figures of the table for a paper and of its warnings, against statsmodels."""

import csv
import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.stats import chi2

from core.linear.diagnostics import Refits
from logitlab.export.summary import summary_of
from logitlab.features.linear.coefficients.cautions import influence
from logitlab.features.linear.coefficients.cautions_view import remedy_buttons, sensitivity_button
from logitlab.features.linear.coefficients.term_tests import term_tests
from logitlab.features.linear.model import linear_of
from logitlab.features.logistic.odds_tab import findings
from logitlab.kit.blocks import Words
from logitlab.kit.html.tables import pasteable_html, tab_separated
from logitlab.text.table import PaperTable
from tests.helpers import awkward_names, csv_of, models, study, view, words


def applicants(rows=240):
    rng = np.random.default_rng(3)
    score, grade = rng.normal(580, 120, rows).round(), rng.uniform(2, 4, rows).round(2)
    school = rng.choice(list("abc"), rows)
    merit = score / 150 + grade + (school == "a") + rng.logistic(size=rows)
    columns = {"score": score, "grade": grade, "school": school}
    return pd.DataFrame(columns | {"y": (merit > 7.3).astype(int)})


FRAME, ALL = applicants(), "score + grade + school"
COLLINEAR = FRAME.assign(total=FRAME.score + 200 * FRAME.grade + np.resize([9, -9, 0], 240))


def shown(frame=FRAME, page="logistic", **chosen):
    content = csv_of(frame.to_dict("list"))
    return study(page, content, **{"target": "y", "test_fraction": 0.0} | chosen)


def fit(terms, frame=FRAME):
    return smf.glm(f"y ~ {terms}", frame, family=sm.families.Binomial()).fit(tol=1e-12)


def table_of(of):
    return next(block for block in view(of, "coefficients") if isinstance(block, PaperTable))


def lines_of(of):
    return {str(name): list(map(str, cells)) for name, *cells in table_of(of).rows}


def warnings_in(of):
    blocks = view(of, "coefficients")
    return [str(b.text) for b in blocks if isinstance(b, Words) and b.tone == "warning"]


def interval(result, term, step=1):
    ends = np.exp(step * np.array([result.params[term], *result.conf_int().loc[term]]))
    return "{:.2f} ({:.2f}–{:.2f})".format(*ends)


def test_the_json_agrees_with_statsmodels():
    found, full = summary_of(shown()), fit(ALL)
    assert found["deviance"] == pytest.approx(full.deviance)
    rests = ("grade + school", "score + school", "score + grade")
    for test, rest, df in zip(found["tests"], rests, (1, 1, 2), strict=True):
        statistic = fit(rest).deviance - full.deviance
        expected = (df, statistic, chi2.sf(statistic, df))
        assert (test["df"], test["statistic"], test["p"]) == pytest.approx(expected)
    alone = [fit(name) for name in ("score", "grade", "school")]
    for key, name in (("estimate", "params"), ("std_error", "bse")):
        expected = np.concatenate([getattr(each, name).iloc[1:] for each in alone])
        assert [row[key] for row in found["crude"]] == pytest.approx(expected, rel=1e-5)
    R, det = np.corrcoef(full.model.exog[:, 1:].T), np.linalg.det
    vif = {row["term"]: row["value"] for row in found["vif"]}
    assert vif["school"] == pytest.approx(det(R[:2, :2]) * det(R[2:, 2:]) / det(R))
    assert vif["score"] == pytest.approx(
        1 / (1 - smf.ols("score ~ grade + school", FRAME).fit().rsquared)
    )
    slopes = smf.logit(f"y ~ {ALL}", FRAME).fit(disp=0).get_margeff()
    first = found["marginal_effects"][0]
    assert (first["estimate"], first["std_error"]) == pytest.approx(
        (slopes.margeff[2], slopes.margeff_se[2]), rel=1e-5
    )


def test_a_level_has_its_counts_and_both_odds_ratios():
    lines, b = lines_of(shown()), FRAME[FRAME.school == "b"]
    ratios = [interval(fit(terms), "school[T.b]") for terms in ("school", ALL)]
    assert lines["b"] == [str(len(b)), str(b.y.sum()), *ratios, ""]
    assert lines["a"][2:4] == ["1 (reference)"] * 2
    assert lines["Whole model"] == ["240", str(FRAME.y.sum()), "", "", "< 0.001"]


def test_a_column_is_tested_with_all_its_terms_and_an_addition_alone():
    found = summary_of(shown(interactions=("score*school",), squares=("grade",)))
    tests = {row["term"]: (row["df"], row["statistic"]) for row in found["tests"]}
    full = fit("score * school + grade + I(grade**2)").deviance
    for name, df, rest in (
        ("school", 4, "score + grade + I(grade**2)"),
        ("score*school", 2, f"{ALL} + I(grade**2)"),
        ("grade", 2, "score * school"),
        ("square(grade)", 1, "score * school + grade"),
    ):
        assert tests[name] == pytest.approx((df, fit(rest).deviance - full), abs=1e-6)


def test_a_level_that_repeats_another_column_keeps_its_crude_ratio_and_costs_no_test():
    frame = FRAME.assign(club=np.where(FRAME.school == "c", "z", np.resize(["p", "q"], 240)))
    of = shown(frame)
    assert lines_of(of)["z"][2:4] == [interval(fit("club", frame), "club[T.z]"), "left out"]
    test = term_tests(of.data, linear_of(of)).by_name["school"]
    statistic = fit("score + grade + club", frame).deviance - fit(f"{ALL} + club", frame).deviance
    assert (test.df, test.statistic) == pytest.approx((1, statistic))


def test_three_classes_are_tested_together_and_influence_is_one_newton_step():
    frame = FRAME.assign(y=FRAME.y + (np.arange(240) % 3 == 0))
    of = shown(frame, "multiclass")
    model, full = linear_of(of), smf.mnlogit(f"y ~ {ALL}", frame).fit(disp=0)
    rest = smf.mnlogit("y ~ score + grade", frame).fit(disp=0)
    test = term_tests(of.data, model).by_name["school"]
    assert (test.df, test.statistic) == pytest.approx((4, 2 * (full.llf - rest.llf)))
    row = influence(of.data, model).rows[0]
    without = smf.mnlogit(f"y ~ {ALL}", frame.drop(row.number - 1))
    start = full.params.to_numpy().ravel("F")
    change = np.linalg.solve(without.hessian(start), without.score(start))
    move = np.sqrt(change @ np.linalg.solve(full.cov_params(), change))
    assert row.move == pytest.approx(move, rel=1e-5)


def test_a_mistyped_row_is_warned_of_by_cooks_distance():
    frame = FRAME.copy()
    frame.loc[9, ["score", "y"]] = 1900, 0
    of, cooks = shown(frame), fit(ALL, frame).get_influence().cooks_distance[0]
    rows = influence(of.data, linear_of(of)).rows
    assert [row.number - 1 for row in rows] == np.argsort(-cooks)[:5].tolist()
    assert [row.move**2 / 5 for row in rows] == pytest.approx(np.sort(cooks)[:-6:-1], rel=1e-5)
    assert warnings_in(of)[0].startswith("1 row is influential")
    assert "Check row 10 for" in warnings_in(of)[0]
    assert [list(each.changes.values()) for each in remedy_buttons(of, linear_of(of))] == [
        [("10",)]
    ]


def test_leaving_out_counted_rows_says_how_many_cases_go():
    of = shown(FRAME.assign(n=3), count="n")
    (button,) = sensitivity_button(of, linear_of(of))
    assert str(button.label) == "Fit without the 5 most influential rows (15 cases)"


def test_a_collinear_column_is_named_and_one_click_leaves_it_out():
    of = shown(COLLINEAR)
    assert warnings_in(of)[0].startswith("“total” is collinear")
    assert words(view(of, "coefficients")[:1]).endswith("See the warning below.")
    assert list(next(remedy_buttons(of, linear_of(of))).changes.values()) == [
        ("score", "grade", "school")
    ]


def test_the_calculator_and_the_reports_summary_doubt_only_a_collinear_ratio():
    doubt = "“score” is collinear"
    assert doubt in words(view(shown(COLLINEAR, term="score"), "odds"))
    assert doubt in words(findings(shown(COLLINEAR, term="score")))
    assert "is collinear" not in words(view(shown(COLLINEAR, term="school=b"), "odds"))


def test_the_calculator_starts_from_a_chosen_unit():
    said = words(view(shown(term="score", units=("score=50",)), "odds"))
    assert said.startswith("When “score” is higher by 50, ")
    assert f"(odds ratio {np.exp(50 * fit(ALL).params['score']):.4g})" in said


def test_too_few_events_are_warned_of_unless_there_is_a_penalty():
    few = FRAME[:60]
    events = min(few.y.sum(), 60 - few.y.sum())
    assert f"has {events} rows for 4 terms" in warnings_in(shown(few))[0]
    assert not warnings_in(shown(few, lam=0.1))


@pytest.mark.parametrize("page", ["logistic", "multiclass"])
def test_an_opening_sample_has_no_warning(page):
    assert not warnings_in(study(page))


@pytest.mark.parametrize("chosen", [{"lam": 0.1}, {"balance": True}])
def test_a_penalised_or_balanced_table_keeps_only_the_crude_intervals(chosen):
    of = shown(**chosen)
    *_, crude, adjusted = lines_of(of)["b"]
    assert crude == interval(fit("school"), "school[T.b]")
    assert "(" not in adjusted
    assert "tests are not valid" in words([Words(table_of(of).methods)])


def test_copied_text_stays_text():
    table = table_of(study("logistic", csv_of(awkward_names()), target="**결과**"))
    header, *rows, _, methods = csv.reader(io.StringIO(tab_separated(table)), "excel-tab")
    assert {len(row) for row in rows} == {len(header)}
    assert "'@q" in [row[0] for row in rows]
    assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "@"))]
    assert methods[0].startswith("Logistic regression (maximum likelihood) on 120 rows")
    assert "&lt;i&gt;p&lt;/i&gt;" in pasteable_html(table)
    assert "<u>" not in pasteable_html(table)


@pytest.mark.parametrize("chosen", [{}, {"positive": "0"}, {"reference": ("y=1",)}])
def test_softmax_of_two_classes_has_the_logistic_table(chosen):
    softmax, logistic = shown(page="multiclass", **chosen), shown(**chosen)
    assert lines_of(softmax) == lines_of(logistic)
    ours, theirs = (influence(of.data, models(of)[0]).rows for of in (softmax, logistic))
    assert [row.move for row in ours] == pytest.approx([row.move for row in theirs])


def test_a_number_with_two_values_has_a_line_for_each():
    frame = FRAME.assign(sex=np.resize([1, 2, 2], 240))
    lines, second = lines_of(shown(frame)), frame[frame.sex == 2]
    ratios = [interval(fit(terms, frame), "sex") for terms in ("sex", f"{ALL} + sex")]
    assert lines["1"] == ["80", str(frame.y.sum() - second.y.sum()), *["1 (reference)"] * 2, ""]
    assert lines["2"] == ["160", str(second.y.sum()), *ratios, ""]
    assert "sex, per 0.471" in lines_of(shown(frame, per="sd"))


def test_the_methods_give_the_knots_and_explain_the_gaps():
    of = shown(FRAME.assign(twice=2 * FRAME.score), splines=("grade",))
    methods = str(table_of(of).methods)
    knots = [f"{knot:.4g}" for knot in np.quantile(FRAME.grade, [0.05, 0.35, 0.65, 0.95])]
    assert "knots where “grade” is {}, {}, {} and {}.".format(*knots) in methods
    assert "perfectly collinear with others were left out" in methods
    assert "“score” and “twice” are perfectly collinear with the other" in methods
    assert "left out" not in str(table_of(shown()).methods)


def test_the_table_counts_measured_rows_and_its_crude_ratios_rest_on_them():
    frame = FRAME.assign(
        grade=FRAME.grade.mask(np.arange(240) % 4 == 0),
        school=FRAME.school.mask(np.arange(240) % 5 == 0),
    )
    ours = shown(frame.astype(object).fillna(""))
    lines, graded, at_b = lines_of(ours), frame[frame.grade.notna()], frame[frame.school == "b"]
    crude = interval(fit("grade", graded), "grade")
    assert lines["grade, per 1"][:3] == ["180", str(graded.y.sum()), crude]
    crude = interval(fit("school", frame), "school[T.b]")
    assert lines["b"][:3] == [str(len(at_b)), str(at_b.y.sum()), crude]
    assert lines["Whole model"][0] == "240"
    assert "missing values in “grade” and “school” were imputed once" in str(table_of(ours).methods)
    assert "blanks" not in str(table_of(shown()).methods)


def forest_of(of):
    """Each line's log odds ratio, and its interval."""
    forest = view(of, "coefficients")[1].figures[0].to_plotly()
    ends = np.reshape(forest.data[0].x, (-1, 3))[:, :2]
    names = (name.replace("<br>", " ") for name in forest.layout.yaxis.ticktext)
    return dict(zip(names, np.column_stack([forest.data[1].x, ends]), strict=True))


def contrast_in(result, weights):
    test = result.t_test([[weights.get(name, 0) for name in result.params.index]])
    return pytest.approx([test.effect[0], *test.conf_int()[0]], rel=1e-4)


def test_the_forest_compares_a_curved_columns_quartiles_through_all_its_terms():
    low, high = np.quantile(FRAME.grade, [0.25, 0.75], method="inverted_cdf")
    ours, theirs = shown(squares=("grade",)), fit(f"{ALL} + I(grade ** 2)")
    drawn, name = forest_of(ours), f"grade, {high:g} against {low:g}"
    assert sorted(drawn) == [name, "school=b", "school=c", "score, per 100"]
    changes = {"grade": high - low, "I(grade ** 2)": high**2 - low**2}
    assert drawn[name] == contrast_in(theirs, changes)
    assert drawn["score, per 100"] == contrast_in(theirs, {"score": 100})
    assert "Joint test of all its terms: “grade” p " in words(view(ours, "coefficients"))
    assert sorted(forest_of(shown(splines=("grade",)))) == sorted(drawn)


def test_the_forest_takes_an_interaction_at_the_other_columns_typical_value():
    drawn, typical = forest_of(shown(interactions=("score*school",))), FRAME.score.median()
    assert len(drawn) == 4
    changes = {"school[T.b]": 1, "score:school[T.b]": typical}
    theirs = contrast_in(fit("score * school + grade"), changes)
    assert drawn[f"school=b (score = {typical:g})"] == theirs


def test_the_forest_shows_both_sides_of_a_curve_that_turns():
    rng = np.random.default_rng(0)
    x = rng.uniform(-2, 2, 900).round(1)
    frame = pd.DataFrame({"x": x, "y": (2 * x**2 - 2 > rng.logistic(size=900)).astype(int)})
    falling, rising = sorted(forest_of(shown(frame, squares=("x",))).values(), key=min)
    assert falling.max() < 0 < rising.min()


def test_each_class_heads_its_own_part_of_the_table():
    table = table_of(shown(FRAME.assign(y=FRAME.y + (np.arange(240) % 3 == 0)), "multiclass"))
    headings = [str(table.rows[place][0]) for place in sorted(table.headings)]
    assert headings == ["y = 1 against y = 0", "y = 2 against y = 0"]
    assert pasteable_html(table).count("font-weight:bold") == 2


def test_a_refit_starts_near_its_optimum_although_the_dropped_column_mattered():
    frame = FRAME.assign(twin=FRAME.score + np.resize([9, -9, 0], 240))
    full, rest = fit("score + grade + twin", frame), fit("score + grade", frame)
    X, kept = full.model.exog[:, 1:].copy(), np.array([True, True, False])
    refits = Refits(X, frame.y.to_numpy(), full.params.to_numpy()[None])
    slopes = refits.start(kept)[0, 1:] / X[:, kept].std(axis=0)
    assert (abs(slopes - rest.params.iloc[1:]) < rest.bse.iloc[1:] / 4).all()
    assert abs(full.params["score"] - rest.params["score"]) > rest.bse["score"]
    assert refits.deviance(kept) == pytest.approx(rest.deviance)


def test_an_interactions_odds_ratios_are_given_for_each_category_and_at_the_median():
    lines, median = lines_of(shown(interactions=("score*school",))), FRAME.score.median()
    assert lines["score, per 100"][3] == lines["b"][3] == ""
    for school in "abc":
        within = fit(f"score * C(school, Treatment('{school}')) + grade")
        line = lines[f"score, per 100, where school = {school}"]
        assert line[3] == interval(within, "score", 100)
    centred = fit(f"I(score - {median}) * school + grade")
    assert lines[f"b, where score = {median:g}"][3] == interval(centred, "school[T.b]")


def test_the_methods_count_the_rows_dropped_for_missing_values():
    gappy = FRAME.assign(grade=FRAME.grade.mask(FRAME.index < 17))
    assert "Dropped 17 rows with a missing" in str(table_of(shown(gappy, blanks="drop")).methods)


def test_one_rows_reasons_warn_of_collinear_predictors():
    assert "is collinear with" in words(view(shown(COLLINEAR), "row"))
    assert "is collinear with" not in words(view(shown(), "row"))


@pytest.mark.parametrize("tab", ["shap", "row"])
def test_compare_warns_of_collinearity_where_it_shows_the_linear_models_reasons(tab):
    warned = ["is collinear" in words(view(shown(f, "compare"), tab)) for f in (FRAME, COLLINEAR)]
    assert warned == [False, True]


def test_a_column_that_is_balanced_in_every_group_does_not_bring_more_decimals():
    waves = pd.concat(FRAME.assign(person_id=FRAME.index, wave=wave) for wave in (1, 2, 3))
    blocks = view(shown(waves, features=("score", "wave"), group="person_id"), "coefficients")
    (table,) = (each for each in blocks if isinstance(each, PaperTable))
    assert "1.00 (1.00–1.00)" in tab_separated(table)
