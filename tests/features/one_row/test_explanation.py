import re
from functools import partial

import numpy as np
import pandas as pd
import pytest
import xgboost
from sklearn.linear_model import LogisticRegression

import logitlab
from logitlab.features.one_row.changes import smallest_changes
from logitlab.kit import settings as S
from logitlab.kit.blocks import Click, PickTable, charts_in
from tests.helpers import csv_of, models, study, view, words


def applicants(classes, rows=400):
    rng = np.random.default_rng(classes)
    income, debt = rng.normal(50, 15, rows).round(2), rng.normal(10, 4, rows).round(2)
    region = rng.choice(["east", "north", "west"], rows)
    score = income / 8 - debt / 4 + 1.5 * (region == "west") + rng.logistic(size=rows)
    y = np.searchsorted(np.quantile(score, np.arange(1, classes) / classes), score)
    return pd.DataFrame({"income": income, "debt": debt, "region": region, "y": y})


def by_scikit_learn(frame, **settings):
    shown = study(
        "multiclass" if frame.y.max() > 1 else "logistic", csv_of(dict(frame)), **settings
    )

    def columns(values):
        squares = [values[:, :1] ** 2] if settings else []
        return np.hstack([values[:, :2], values[:, 2:] == [1, 2], *squares])

    fitted = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12)
    fitted.fit(columns(shown.data.values), frame.y)
    return shown, lambda values: fitted.predict_proba(columns(values))


def by_exported_trees(frame):
    shown = study("boosting", csv_of(dict(frame)), n_estimators=15, max_depth=4)
    (model,) = models(shown)
    booster = xgboost.Booster(
        model_file=bytearray(logitlab.to_xgboost_json(model.ensemble).encode())
    )

    def probabilities(values):
        p = booster.inplace_predict(model.schema.transform(values))
        return p if p.ndim == 2 else np.column_stack([1 - p, p])

    return shown, probabilities


def by_xgboost(frame):
    X = frame.astype({"region": "category"}).drop(columns="y")
    fitted = xgboost.XGBClassifier(n_estimators=15, enable_categorical=True, n_jobs=1)
    shown = logitlab.explore(frame, "y", trained=fitted.fit(X, frame.y))._study

    def probabilities(values):
        rows = pd.DataFrame(values, columns=X.columns)
        region = pd.Categorical.from_codes(values[:, 2].astype(int), dtype=X.region.dtype)
        return fitted.predict_proba(rows.assign(region=region))

    return shown, probabilities


@pytest.mark.slow
@pytest.mark.parametrize(
    "fit",
    [by_scikit_learn, partial(by_scikit_learn, squares=("income",)), by_exported_trees, by_xgboost],
)
@pytest.mark.parametrize("classes", [2, 3])
def test_the_smallest_changes_are_those_that_trying_every_value_finds(fit, classes):
    shown, probabilities = fit(applicants(classes))
    data, (model, *_) = shown.data, models(shown)

    def predicted(p):
        return p.argmax(axis=1) if classes > 2 else p[:, 1] >= 0.3

    counts = set()
    for row in data.values[:12]:
        before, expected = int(predicted(probabilities(row[None]))[0]), {}
        for j, column in enumerate(data.values.T):
            tried = np.tile(row, (len(column), 1))
            tried[:, j] = np.sort(column)
            p = probabilities(tried)
            size = -p[:, before] if j == 2 else np.abs(tried[:, j] - row[j])
            if len(changed := np.flatnonzero(predicted(p) != before)):
                best = changed[size[changed].argmin()]
                expected[j] = pytest.approx([tried[best, j], *p[best]], abs=1e-5)
        found = smallest_changes(data, model, row, 0.3)
        assert {each.feature: [each.value, *each.probabilities] for each in found} == expected
        counts.add(len(found))
    assert len(counts) > 1


def hand_made(**settings):
    """The odds are 1 to 3 at x = 0, and triple with each unit of x and for “b”."""
    cells = [(x, kind, 3 ** (x + (kind == "b"))) for x in range(4) for kind in "ab"]
    rows = [(x, kind, y) for x, kind, ones in cells for y in [0] * 3 + [1] * ones]
    content = csv_of(dict(pd.DataFrame(rows, columns=["x", "kind", "y"])))
    return view(study("logistic", content, numeric=("x",), group="none", **settings), "row")


def test_the_reasons_lead_and_a_change_can_be_tried():
    blocks = hand_made(threshold=0.6)
    assert words(blocks).startswith(
        "For this row, the probability of “y = 1” is 25%. The main reasons against it are low x (0)"
        " and kind = a.\n"
    )
    assert "1 | x | 0 | 2 | 75%\nThis describes the model, not a cause" in words(blocks)
    assert "No other predictor can do so alone" in words(blocks)
    (table,) = (each for each in blocks if isinstance(each, PickTable))
    assert table.on_pick(1) == {S.TYPED: ("x=2",)}


def test_a_typed_change_has_the_old_probability_beside_the_new():
    assert (
        "“y = 1” is 50%; it was 25%. The main reason against it is low x (0). The main reason for"
        " it is kind = b."
    ) in words(hand_made(typed=("kind=b",)))


def test_a_probability_just_below_the_threshold_is_not_rounded_up_to_it():
    said = words(hand_made(threshold=0.5, typed=("x=0.99996",)))
    assert "“y = 1” is 49.999%; it was 25%." in said


def test_it_says_when_no_single_column_changes_the_prediction():
    said = words(hand_made(threshold=0.95))
    assert "the prediction is “y = 0”. No single predictor can change that" in said


@pytest.mark.parametrize("page", ["multiclass", "boosting"])
def test_of_three_classes_the_likeliest_is_explained_against_the_runner_up(page):
    for row in (1, 2, 3, 4):
        shown = study(page, csv_of(dict(applicants(3))), row=row, n_estimators=5)
        p = models(shown)[0].probabilities(shown.data.values[[row - 1]])[0]
        _, second, first = p.argsort()
        blocks = view(shown, "row")
        assert re.findall("“y = (.)”", str(blocks[0].text)) == [str(first), str(second)]
        total = charts_in(blocks)[0].figures[0].data[0]["x"][-1]
        assert total == pytest.approx(np.log(p[first] / p[second]))
        if page == "boosting":
            assert charts_in(blocks)[-1].on_click(Click(0, 0, 0))[S.SHOWN_CLASS] == str(first)


def test_no_change_gives_a_combination_of_categories_that_never_occurs():
    rng = np.random.default_rng(0)
    sex = np.array(["male", "female"] * 300)
    state = np.where((sex == "female") & (rng.random(600) < 0.4), "pregnant", "not")
    y = (rng.random(600) < np.where(state == "pregnant", 0.9, 0.1)).astype(int)
    shown = study("logistic", csv_of({"sex": sex, "state": state, "y": y}), target="y")

    def changed(of):
        row = shown.data.values[((sex == of) & (state == "not")).argmax()]
        return [each.feature for each in smallest_changes(shown.data, *models(shown), row, 0.5)]

    assert (changed("female"), changed("male")) == ([1], [])
