"""scikit-learn pipelines, against their own predictions."""

import json
import operator
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import xgboost as xgb
from sklearn.compose import make_column_transformer
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    LabelEncoder,
    MinMaxScaler,
    OneHotEncoder,
    StandardScaler,
)

import logitlab
from logitlab.api.saving import pipeline_file
from logitlab.errors import DataError
from logitlab.features.boosting.tree.named_tree import named_tree
from logitlab.features.trained.file.read import read_trained
from logitlab.features.trained.matched_schema import schema_with
from logitlab.features.trained.page import TRAINED_PAGE
from logitlab.features.trained.replay import replayed_run
from logitlab.kit.files import File
from logitlab.kit.setting_types import Settings
from logitlab.reading.file import read_table
from logitlab.sharing.included_data import include_model, receive_model
from logitlab.sharing.links import DataReference
from tests.features.trained.helpers import (
    NUMBERS,
    assert_equal_probabilities,
    customers,
    probabilities,
    table_of,
)
from tests.features.trained.pipelines import (
    awkward_customers,
    behind,
    predictors,
    random_pipeline,
    usual_pipeline,
)
from tests.features.trained.studies import data_file, tab_of
from tests.helpers import words
from tests.visit.browsing import Tab

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")
FIXTURES = Path(__file__).parent / "releases"


def assert_agrees(pipeline, X):
    trained, table = read_trained(pipeline_file(pipeline, X).content), table_of(X)
    ours = probabilities(trained, schema_with(trained, table), table)
    assert_equal_probabilities(ours, pipeline.predict_proba(X))


def study_of(pipeline, frame, **settings):
    table = None if frame is None else table_of(frame)
    file = pipeline_file(pipeline, frame)
    return TRAINED_PAGE.open(file, "rows.csv", table, Settings({"data": "file", **settings}))


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_random_pipelines_give_their_own_probabilities(seed):
    rng = np.random.default_rng(seed)
    dtype, target = rng.choice(["float64", "float32"]), rng.choice(["churn", "tier"])
    frame, new = awkward_customers(0, dtype), awkward_customers(1, dtype)
    pipeline = random_pipeline(rng).fit(predictors(frame), frame[target])
    new.loc[:9, "plan"], new.loc[5:14, "region"] = "gold", 9
    new.loc[10:19, ["tenure", "plan"]] = np.nan
    new.loc[20:29, "calls"] *= 30
    assert_agrees(pipeline, predictors(pd.concat([frame, new])))


@pytest.mark.slow
def test_pipelines_on_arrays_dummies_native_categories_and_codes_for_missing():
    frame = customers()
    numbers, y = frame[NUMBERS], frame.churn
    on_array = behind(SimpleImputer(), StandardScaler()).fit(numbers.to_numpy(), y)
    assert_agrees(on_array, numbers)
    coded = numbers.fillna(-999)
    assert_agrees(
        behind(SimpleImputer(missing_values=-999, add_indicator=True)).fit(coded, y), coded
    )
    native = predictors(frame).astype({"plan": "category", "plan_type": "category"})
    scaling = make_column_transformer((MinMaxScaler(), NUMBERS), remainder="passthrough")
    steps = behind(scaling, enable_categorical=True).set_output(transform="pandas")
    assert_agrees(steps.fit(native, y), native)
    dummies = pd.get_dummies(predictors(frame))
    on_dummies = behind(StandardScaler()).fit(dummies, y)
    ours = logitlab.explore(frame, trained=on_dummies).predict(frame)
    assert_equal_probabilities(ours["P(1)"], on_dummies.predict_proba(dummies)[:, 1])


@pytest.mark.slow
@pytest.mark.parametrize("dtype", ["float32", "float16", "int8"])
def test_a_pipeline_rounds_as_the_scored_frame_does(dtype):
    frame = customers()
    X = frame[["tenure", "calls"]].astype(dtype)
    pipeline = behind(SimpleImputer(), StandardScaler()).fit(X, frame.churn)
    for opened_with, rows in [(None, X), (X, X), (X, X.astype(float))]:
        ours = logitlab.explore(opened_with, trained=pipeline).predict(rows)["P(1)"]
        assert_equal_probabilities(ours, pipeline.predict_proba(rows)[:, 1])


@pytest.mark.parametrize(
    ("levels", "dtype"), [([0.1, 3.3, np.nan, 7], "float32"), ([None, "b", None, "c"], object)]
)
def test_categories_that_are_float32_or_mostly_none(levels, dtype):
    frame = customers()
    X = pd.DataFrame({"plan": pd.Series(np.take(levels, frame.tenure // 18), dtype=dtype)})
    pipeline = behind(SimpleImputer(strategy="most_frequent"), OneHotEncoder()).fit(X, frame.churn)
    ours = logitlab.explore(X, trained=pipeline).predict(X)["P(1)"]
    assert_equal_probabilities(ours, pipeline.predict_proba(X)[:, 1])


def test_an_early_stopped_pipeline_ends_at_its_best_round():
    frame, other = customers(), customers(seed=1)
    watched = StandardScaler().fit(frame[NUMBERS]).transform(other[NUMBERS])
    pipeline = behind(StandardScaler(), n_estimators=60, early_stopping_rounds=3)
    pipeline.fit(frame[NUMBERS], frame.churn, xgbclassifier__eval_set=[(watched, other.churn)])
    assert pipeline[-1].best_iteration < pipeline[-1].get_booster().num_boosted_rounds() - 1
    assert_agrees(pipeline, other[NUMBERS])


def holds(rule, x):
    """What the rule says of values as the file has them."""
    if rule.kind == "levels":
        return np.isin(x, rule.levels)
    if rule.kind == "below":
        return (x.astype(np.float32) < rule.threshold) != (x == rule.exception)
    return x == rule.exception


@pytest.mark.parametrize("sparse", [False, True])
def test_rules_are_true_of_the_files_own_values(sparse):
    frame = customers()
    study = study_of(usual_pipeline(sparse=sparse), frame)
    model, values, kinds = study.trained, study.data.values, set()
    X = model.schema.transform(values)
    for round_index in range(6):
        tree = named_tree(model, round_index, 1)
        for node, rule in tree.rules.items():
            feature = model.schema.terms[rule.column].feature
            x, goes_left = values[:, feature], tree.tree.goes_left(node, X)
            known = ~np.isnan(x)
            assert ((goes_left == rule.yes_is_left) == holds(rule, x))[known].all()
            assert (goes_left[~known] == rule.blanks_left).all()
            kinds.add(rule.kind)
            assert rule.exception is None or rule.exception in x
            if rule.kind == "below" and not sparse:
                assert np.float32(rule.threshold) in x.astype(np.float32)
    assert kinds >= {"below", "levels", "blank"}


def test_the_table_of_nodes_sends_a_missing_value_where_the_pipeline_does():
    frame, missing = customers(), pd.DataFrame(np.nan, [0], NUMBERS)
    pipeline = behind(SimpleImputer(), StandardScaler()).fit(frame[NUMBERS], frame.churn)
    lab, (leaves,) = (
        logitlab.explore(trained=pipeline),
        pipeline[-1].apply(pipeline[:-1].transform(missing)),
    )
    for round_number, leaf in enumerate(leaves, 1):
        next_node, node = lab.view("tree", round=round_number).table("Node")["If missing"], 0
        while pd.notna(next_node[node]):
            node = next_node[node]
        assert node == leaf


@pytest.mark.parametrize("sparse", [False, True])
def test_shap_values_are_xgboosts_summed_by_column(sparse):
    pipeline, X = usual_pipeline(sparse=sparse), predictors(customers(60, 1))
    ours = logitlab.explore(trained=pipeline).predict(X, contributions=True)
    matrix = xgb.DMatrix(pipeline[0].transform(X))
    theirs = pipeline[-1].get_booster().predict(matrix, pred_contribs=True)
    sources = [*NUMBERS, "monthly_fee", *["plan"] * 5, "plan_type", "senior", "base"]
    for name, summed in pd.DataFrame(theirs).T.groupby(sources).sum().iterrows():
        np.testing.assert_allclose(ours[f"shap({name})"], summed, atol=2e-6)


@pytest.mark.slow
@pytest.mark.parametrize(("target", "sparse"), [("churn", True), ("tier", False)])
def test_training_rows_are_recognised_and_every_tab_opens(target, sparse):
    pipeline = usual_pipeline(target, sparse)
    study = study_of(pipeline, customers(), target=target)
    run = replayed_run(study.trained.contents, study.trained, study.data)
    assert (run.fit.params.learning_rate, run.uses_default_bins) == (0.3, True)
    assert not study.trained.warnings
    assert "not taken" not in words(tab_of(study, "tree"))
    for each in (study, study_of(pipeline, None)):
        assert all(tab_of(each, tab) for tab in each.page.tabs)


def test_a_saved_pipeline_keeps_its_classes_names_and_order(tmp_path):
    frame, labels = customers(), LabelEncoder()
    frame["tier"] = np.array(["b", "C", "a"])[frame.tier]
    pipeline = behind(StandardScaler()).fit(frame[NUMBERS], labels.fit_transform(frame.tier))
    path = logitlab.save_pipeline(pipeline, frame, tmp_path / "p.json", classes=labels.classes_)
    theirs = labels.inverse_transform(pipeline.predict(frame[NUMBERS]))
    labs = [logitlab.explore(frame, "tier", trained=each) for each in (path, pipeline)]
    for lab in (logitlab.explore(trained=path), *labs):
        assert (lab.predict(frame).predicted == theirs).all()


def test_the_first_format_still_opens():
    trained = read_trained((FIXTURES / "pipeline-1" / "pipeline.json").read_bytes())
    table = read_table((FIXTURES / "customers.csv").read_bytes())
    theirs = json.loads((FIXTURES / "pipeline-1" / "predictions.json").read_text())
    assert_equal_probabilities(
        probabilities(trained, schema_with(trained, table), table)[:20, 1], theirs
    )
    assert trained.class_names == ("No", "Yes")


def test_a_saved_pipeline_is_uploaded_and_shared_like_any_model(store_folder):
    content, frame = pipeline_file(usual_pipeline(), None).content, customers(80, 1)
    tab = Tab("boosting").upload(content).upload(data_file(frame).content)
    study = tab.scene.study
    theirs = usual_pipeline().predict_proba(predictors(frame))
    assert_equal_probabilities(study.trained.probabilities(study.data.values), theirs)
    included = include_model(study.trained.file, study, DataReference(), DataReference())
    assert receive_model(included.reference)[0].content == content


@pytest.mark.parametrize("output", ["default", "pandas"])
def test_a_pipelines_classifier_alone_is_refused_with_the_way_round(output):
    frame, encoder = customers(60), OneHotEncoder(sparse_output=False)
    pipeline = behind(make_column_transformer((encoder, ["plan"]))).set_output(transform=output)
    with pytest.raises(DataError, match="save_pipeline"):
        logitlab.explore(frame, trained=pipeline.fit(frame, frame.churn)[-1])


class Doubling(StandardScaler):
    pass


@pytest.mark.parametrize(
    ("pipeline", "refusal"),
    [
        (behind(SimpleImputer(), PCA(2)), "step PCA cannot be opened"),
        (behind(FunctionTransformer(operator.neg)), "step FunctionTransformer cannot"),
        (behind(make_column_transformer((Doubling(), NUMBERS))), "step Doubling cannot"),
        (make_pipeline(SimpleImputer(), LogisticRegression()), "ends in LogisticRegression"),
        (behind(StandardScaler(), OneHotEncoder()), "“tenure” both as a number and as categories"),
    ],
)
def test_other_steps_are_refused_by_name(pipeline, refusal):
    frame = customers(60)
    with pytest.raises(DataError, match=refusal):
        logitlab.explore(frame, trained=pipeline.fit(frame[NUMBERS], frame.churn))


def test_a_saved_code_beyond_float32_is_still_explained():
    document = json.loads(pipeline_file(usual_pipeline(), None).content)
    document["pipeline"]["inputs"][9]["steps"] = [["lookup", 1e299]]
    file, chosen = File("p.json", json.dumps(document).encode()), Settings({"data": "file"})
    assert tab_of(TRAINED_PAGE.open(file, "rows.csv", table_of(customers(60)), chosen), "row")


@pytest.mark.parametrize(
    ("path", "value", "refusal"),
    [
        (["format"], 2, "newer version of Logit Lab"),
        (["inputs"], [], "damaged: “inputs”"),
        (["classes"], ["one"], "damaged: “classes”"),
        (["columns", 0, "name"], "calls", "damaged: “name”"),
        (["columns", 0, "categories"], ["a"], "damaged: “steps”"),
        (["columns", 3, "categories"], list(map(str, range(10_001))), "limit of 10,000 categories"),
        (["inputs", 0, "column"], 99, "damaged: “column”"),
        (["inputs", 0, "steps"], [["float32"]] * 51, "damaged: “steps”"),
        *(
            (["inputs", 0, "steps"], [step], "damaged: “steps”")
            for step in (["exec", 1], ["divide", 0], ["add", "1"], ["lookup", 0, 3, 1], [[]], 5)
        ),
    ],
)
def test_a_damaged_file_is_refused(path, value, refusal):
    document = json.loads(pipeline_file(usual_pipeline(), None).content)
    holder = document["pipeline"]
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    with pytest.raises(DataError, match=refusal):
        read_trained(json.dumps(document).encode())
