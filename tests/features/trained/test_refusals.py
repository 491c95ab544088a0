"""What cannot be opened is refused by name, and no damage gets further than a sentence."""

import gzip
import io
import json
import pickle
from functools import cache

import joblib
import numpy as np
import pytest
import xgboost as xgb

from core.boosting.xgboost_json import to_xgboost_json
from logitlab.errors import DataError
from logitlab.features.trained.file.document import looks_like_model
from logitlab.features.trained.file.read import read_trained
from logitlab.features.trained.matched_schema import schema_alone
from tests.features.trained.helpers import NUMBERS, as_categories, classifier, customers, saved


def refusal(raw):
    with pytest.raises(DataError) as caught:
        read_trained(raw)
    return str(caught.value)


@cache
def model():
    frame = customers(150)
    return classifier(as_categories(frame), frame.tier, n_estimators=2, max_cat_to_onehot=1)


def changed(change):
    document = json.loads(saved(model()))
    change(document["learner"]["gradient_booster"]["model"]["trees"][1])
    return json.dumps(document).encode()


@pytest.mark.parametrize(
    ("params", "words"),
    [
        ({"objective": "reg:squarederror"}, "regression model (“reg:squarederror”)"),
        ({"objective": "count:poisson"}, "regression model"),
        ({"objective": "rank:pairwise"}, "ranking model"),
        ({"objective": "binary:hinge"}, "“binary:hinge” gives no probabilities"),
        ({"objective": "binary:logistic", "booster": "gblinear"}, 'booster="gbtree"'),
        (
            {"objective": "multi:softprob", "num_class": 2, "multi_strategy": "multi_output_tree"},
            "vector leaves",
        ),
    ],
)
@pytest.mark.parametrize("form", ["json", "ubj"])
def test_other_kinds_of_model(params, words, form):
    frame = customers(60)
    booster = xgb.train(params | {"nthread": 1}, xgb.DMatrix(frame[NUMBERS], frame.churn), 1)
    assert words in refusal(saved(booster, form))


def test_several_targets_no_trees_and_files_that_only_describe_a_model():
    frame, booster = customers(60), model().get_booster()
    X = frame[NUMBERS]
    assert "several outcomes" in refusal(saved(classifier(X, frame[["churn", "senior"]] * 1)))
    assert "no trees" in refusal(saved(classifier(X, frame.churn, n_estimators=0)))
    assert "configuration" in refusal(booster.save_config().encode())
    assert "dump" in refusal(f"[\n{booster.get_dump(dump_format='json')[0]}]".encode())
    for raw in (b"", b"a,b\n1,2\n", b'{"a": 1}', b"[1]"):
        assert not looks_like_model(raw)
        assert "not a model that XGBoost saved" in refusal(raw)


class Touches:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_a_pickle_is_never_loaded_and_gets_the_line_that_saves_json(tmp_path):
    packed = io.BytesIO()
    joblib.dump(model(), packed, compress=3)
    pickles = [pickle.dumps(model(), protocol) for protocol in range(6)]
    touching = pickle.dumps(Touches(tmp_path / "loaded"))
    for raw in (*pickles, touching, gzip.compress(touching), packed.getvalue()):
        assert looks_like_model(raw)
        assert "pickle" in refusal(raw)
        assert 'model.save_model("model.json")' in refusal(raw)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("name", "place", "value", "words"),
    [
        ("left_children", 1, 0, "tree 2 has a cycle"),
        ("right_children", 0, 1, "tree 2 has a cycle, or two ways"),
        ("left_children", 0, 9999, "tree 2 leads to a node that it does not have"),
        ("right_children", 0, -1, "tree 2 leads to a node that it does not have"),
        ("split_indices", 0, 6, "tree 2 has an impossible value in split_indices"),
        ("split_conditions", -1, float("nan"), "impossible value in split_conditions"),
        ("sum_hessian", -1, 1e9, "impossible value in sum_hessian"),
        ("categories", 0, 77, "impossible value in categories"),
        ("default_left", 0, "1", "“default_left” is missing, or is not as XGBoost writes it"),
    ],
)
def test_damage_is_named(name, place, value, words):
    assert words in refusal(changed(lambda tree: tree[name].__setitem__(place, value)))


def test_a_weight_that_no_training_could_have_had():
    frame = customers(60)
    raw = saved(classifier(frame[NUMBERS], frame.churn, scale_pos_weight=7))
    assert "“scale_pos_weight”" in refusal(raw.replace(b'weight":"7"', b'weight":"-7"'))


@pytest.mark.parametrize("form", ["json", "ubj"])
def test_a_truncated_file_is_called_so(form):
    raw = saved(model(), form)
    for length in range(30, len(raw), 97):
        assert "cut short" in refusal(raw[:length])


@pytest.mark.parametrize(
    ("variable", "limit", "words"),
    [
        ("TREES", 5, "limit of 5 trees"),
        ("NODES", 10, "limit of 10 nodes"),
        ("DEPTH", 2, "deeper than the limit of 2"),
        ("CLASSES", 2, "limit of 2 classes"),
        ("FEATURES", 5, "limit of 5 columns"),
        ("MB", 0, "limit of 0 MB"),
    ],
)
def test_limits(variable, limit, words, monkeypatch):
    monkeypatch.setenv(f"LOGITLAB_MAX_{variable}", str(limit))
    assert words in refusal(saved(model()))
    assert words in refusal(saved(model(), "ubj"))


def test_a_model_at_its_limits_opens(monkeypatch):
    monkeypatch.setenv("LOGITLAB_MAX_TREES", "6")
    monkeypatch.setenv("LOGITLAB_MAX_DEPTH", "3")
    assert len(read_trained(saved(model())).ensemble.trees) == 6


def test_deep_nesting():
    assert "nested" in refusal(b'{"learner": ' + b"[" * 50_000)
    assert "nested" in refusal(b"{i\x07learner" + b"[" * 50_000)


ODD_VALUES = [
    *(None, True, 0, 1, 2, -1, -7, 2**31, 2**70, 10**400, 0.5, -1e38, 1e300, np.nan, np.inf),
    *("", "0", "1", "-1", "3", "99999999999", "[]", "[1,2]", "nan", "c", "\ud800", [], [[]], {}),
]


def places_in(value):
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(min(len(value), 4)):
            yield value, key
            yield from places_in(value[key])


def with_a_value_damaged(raw, rng):
    document = json.loads(raw)
    places = list(places_in(document))
    holder, key = places[rng.integers(len(places))]
    if rng.random() < 0.2:
        del holder[key]
    else:
        holder[key] = ODD_VALUES[rng.integers(len(ODD_VALUES))]
    return json.dumps(document).encode()


def with_bytes_damaged(raw, rng):
    at, length = rng.integers(len(raw)), rng.integers(1, 5)
    return raw[:at] + rng.bytes(rng.choice([0, length, length, length])) + raw[at + length :]


def is_read_soundly(raw, rng):
    """Refused in one line; or a model that predicts, and that XGBoost can take from us."""
    try:
        trained = read_trained(raw)
    except DataError as error:
        assert str(error).splitlines() == [str(error)]  # noqa: PT017
        return False
    schema_alone(trained)
    X = rng.choice([np.nan, -1, 0, 1, 2, 3, 50, 1e30], (8, trained.ensemble.columns))
    np.testing.assert_allclose(trained.ensemble.predict_proba(X).sum(axis=1), 1)
    booster = xgb.Booster(
        {"nthread": 1}, model_file=bytearray(to_xgboost_json(trained.ensemble), "utf-8")
    )
    np.testing.assert_allclose(
        booster.predict(xgb.DMatrix(X, nthread=1), output_margin=True).reshape(len(X), -1),
        trained.ensemble.log_odds(X).T,
        rtol=1e-5,
        atol=1e-5,
    )
    return True


@pytest.mark.slow
@pytest.mark.parametrize(
    ("form", "damage"),
    [("json", with_a_value_damaged), ("json", with_bytes_damaged), ("ubj", with_bytes_damaged)],
)
def test_any_damage_is_refused_or_leaves_a_sound_model(form, damage):
    rng, frame = np.random.default_rng(0), customers(150)
    two = classifier(frame[NUMBERS], frame.churn, n_estimators=2, booster="dart")
    files = [saved(model(), form), saved(two, form)]
    outcomes = [is_read_soundly(damage(files[turn % 2], rng), rng) for turn in range(300)]
    assert 0 < sum(outcomes) < len(outcomes)
