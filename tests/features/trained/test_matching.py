"""A model's columns, found in a table as its trainer made them from it."""

import json

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb

from core.boosting.xgboost_json import to_xgboost_json
from logitlab.errors import DataError
from logitlab.features.boosting.model import BoostedModel
from logitlab.features.boosting.tree.named_tree import named_tree
from logitlab.features.trained.file.read import read_trained
from logitlab.features.trained.matched_schema import schema_alone, schema_with
from tests.features.trained.helpers import (
    NUMBERS,
    as_categories,
    as_dummies,
    as_trained,
    assert_equal_probabilities,
    classifier,
    customers,
    on_rows,
    probabilities,
    saved,
    table_of,
)


def agreeing(model, X, frame, **options):
    """The schema, once it has given XGBoost's probabilities."""
    trained, table = as_trained(model), table_of(frame)
    schema = schema_with(trained, table, **options)
    assert_equal_probabilities(probabilities(trained, schema, table), model.predict_proba(X))
    return schema


def notes_of(schema):
    return " ".join(map(str, schema.notes))


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"drop_first": True},
        {"dummy_na": True},
        {"dtype": int},
        {"columns": ["calls", "plan", "plan_type", "senior"]},
    ],
)
@pytest.mark.parametrize("method", ["hist", "exact"])
def test_dummies_go_back_to_their_columns_in_any_order(options, method):
    frame = customers()
    X = as_dummies(frame, **options)
    model = classifier(X, frame.churn, tree_method=method, max_depth=5)
    schema = agreeing(model, X, frame[frame.columns[::-1]])
    assert {each.name for each in schema.features} == set(frame) - {"churn", "tier"}
    agreeing(model, X[3:6], frame[3:6])


def test_a_level_that_the_model_never_saw_answers_no_to_every_level():
    frame = customers()
    X, new = as_dummies(frame), frame.assign(plan=["gold", "silver"] * 200)
    zeroed = as_dummies(new).reindex(columns=X.columns, fill_value=False)
    schema = agreeing(classifier(X, frame.churn), zeroed, new)
    assert "does not name “gold” and “silver”" in notes_of(schema)


def test_levels_that_only_the_model_tells_apart():
    frame = customers()
    spellings = {"basic": "Yes", "one_year": "yes", "two year": "?", "family": "yes "}
    frame["plan"] = frame.plan.replace(spellings)
    for form in (as_dummies, as_categories):
        agreeing(classifier(form(frame), frame.churn), form(frame), frame)


def test_native_categories_of_numbers_and_in_an_order_of_their_own():
    frame = customers()
    X = as_categories(frame).astype({"calls": "category"})
    X["plan"] = X.plan.cat.reorder_categories(X.plan.cat.categories[::-1])
    agreeing(classifier(X, frame.churn, max_depth=5), X, frame)


@pytest.mark.parametrize(
    "levels",
    [["강남구", "서초구", "송파구", "마포구", "종로구"], ["서울", "부산", "제주도", "é", "a"]],
)
def test_korean_levels_whose_names_xgboost_cuts_short(levels):
    frame = customers()
    frame["plan"] = frame.plan.replace(dict(zip(frame.plan.unique(), levels, strict=True)))
    model = classifier(as_categories(frame), frame.churn)
    agreeing(model, as_categories(frame), frame)
    shown = schema_alone(as_trained(model)).features[3].levels
    assert len(shown) == 5
    assert all(each in levels or each.startswith("#") for each in shown)
    if as_trained(model).categories[3].lost_lengths:
        with pytest.raises(
            DataError, match="truncated the non-ASCII names of the 5 categories of “plan”"
        ):
            schema_with(as_trained(model), table_of(frame[:1]))


def test_a_model_without_names_goes_by_position_and_says_so():
    frame = customers()
    X = frame[NUMBERS].to_numpy()
    model = classifier(X, frame.churn)
    schema = agreeing(model, X, frame[["churn", *NUMBERS]], target="churn")
    assert "by position: f0 = “tenure”, f1 = “monthly_fee”" in notes_of(schema)
    agreeing(model, X, frame[frame.columns[::-1]], features=NUMBERS)
    with pytest.raises(DataError, match="it takes 3 and the data offers 8"):
        schema_with(as_trained(model), table_of(frame))


@pytest.mark.slow
def test_what_does_not_match_is_named():
    frame = customers()
    model = classifier(as_dummies(frame), frame.churn)
    with pytest.raises(DataError, match=r"no column “tenure”.*Not matched in the data: “months”"):
        schema_with(as_trained(model), table_of(frame.rename(columns={"tenure": "months"})))
    with pytest.raises(DataError, match="takes numbers for “calls”, but the data has text"):
        schema_with(as_trained(model), table_of(frame.assign(calls=frame.plan)))
    with pytest.raises(DataError, match="takes numbers for “calls”, but the data has text"):
        schema_with(as_trained(model), table_of(frame.assign(calls="2024-01-31")))
    with pytest.raises(DataError, match="has 2 classes, but “tier” has 3"):
        on_rows(model, frame, "tier")
    with pytest.raises(DataError, match="“senior” is one of the model's predictors"):
        on_rows(model, frame, "senior")


def test_an_infinite_threshold_parts_off_the_blanks():
    frame = customers()
    document = json.loads(saved(classifier(frame[["monthly_fee"]], frame.churn)))
    root = document["learner"]["gradient_booster"]["model"]["trees"][0]
    root["split_conditions"][0], root["default_left"][0] = -np.inf, 1
    trained, table = read_trained(json.dumps(document).encode()), table_of(frame)
    X = schema_with(trained, table).transform(frame[["monthly_fee"]].to_numpy())
    assert (trained.ensemble.trees[0].goes_left(0, X) == frame.monthly_fee.isna()).all()


def test_a_derived_number_is_not_taken_for_a_level():
    frame = customers()
    X = pd.DataFrame({"tenure_log": np.log1p(frame.tenure), "plan_length": frame.plan.str.len()})
    with pytest.raises(DataError, match="lacks the columns “tenure_log” and “plan_length”"):
        schema_with(as_trained(classifier(X, frame.churn)), table_of(frame))


@pytest.mark.slow
@pytest.mark.parametrize("form", [as_dummies, as_categories])
@pytest.mark.parametrize("missing", [0, -999])
def test_a_number_that_the_model_takes_for_a_blank(missing, form):
    frame = customers().fillna({"monthly_fee": missing})
    model = classifier(form(frame), frame.churn, missing=missing)
    model.get_booster().set_attr(scikit_learn=json.dumps({"missing": missing}))  # as 1.7 saves it
    schema = agreeing(model, form(frame), frame)
    trained = as_trained(model)
    assert f"{abs(missing)} as missing" in str(trained.notes[0])
    X = schema.transform(schema.read(table_of(frame)).values)
    for round_index in range(6):
        tree = named_tree(BoostedModel("", schema, trained.ensemble), round_index, 1)
        for node, rule in tree.rules.items():
            if rule.level is not None:
                assert rule.levels == (rule.level,)
                says_yes = tree.tree.goes_left(node, X) == rule.yes_is_left
                assert (says_yes == (X[:, rule.column] == 1)).all()


@pytest.mark.slow
@pytest.mark.parametrize("params", [{}, {"num_parallel_tree": 2}, {"booster": "dart"}])
@pytest.mark.parametrize("target", ["churn", "tier"])
def test_our_copy_of_a_model_has_its_shap_values(target, params):
    frame = customers(150)
    X, more = as_categories(frame), {"rate_drop": 0.5} if "booster" in params else {}
    model = classifier(X, frame[target], **params, **more)
    trained, ours, data = on_rows(model, frame, target)
    copy = xgb.Booster(model_file=bytearray(to_xgboost_json(trained.ensemble), "utf-8"))
    np.testing.assert_allclose(
        copy.predict(xgb.DMatrix(ours.schema.transform(data.values)), pred_contribs=True),
        model.get_booster().predict(xgb.DMatrix(X, enable_categorical=True), pred_contribs=True),
        atol=2e-6,
    )
