"""Made-up customers, and models that XGBoost trains on them."""

from functools import cache

import numpy as np
import pandas as pd
import xgboost as xgb

from logitlab.features.boosting.model import BoostedModel
from logitlab.features.trained.file.contents import TrainedFile
from logitlab.features.trained.file.read import read_trained
from logitlab.features.trained.matched_data import dataset_with
from logitlab.features.trained.matched_schema import schema_with
from logitlab.preparing.choices import Choices
from logitlab.reading.file import read_table

NUMBERS = ["tenure", "monthly_fee", "calls"]


@cache
def _customers(rows, seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "tenure": rng.integers(0, 72, rows),
            "monthly_fee": np.where(
                rng.random(rows) < 0.1, np.nan, rng.normal(60, 20, rows).round(2)
            ),
            "calls": rng.poisson(2, rows),
            "plan": rng.choice(["basic", "one_year", "two year", "family", "student"], rows),
            "plan_type": rng.choice(np.array(["a_b", "card", "cash", None]), rows),
            "senior": rng.random(rows) < 0.3,
        }
    )
    score = (
        (30 - frame.tenure) / 20
        + frame.monthly_fee.fillna(100) / 40
        + 1.5 * frame.plan.isin(["basic", "student"])
        + 1.5 * frame.plan_type.isna()
        - frame.plan_type.eq("card")
        + frame.senior
        + rng.logistic(size=rows)
    )
    return frame.assign(churn=(score > 2.8).astype(int), tier=np.digitize(score, [1.5, 3.5]))


def customers(rows=400, seed=0):
    return _customers(rows, seed).copy()


def as_categories(frame):
    X = frame.drop(columns=["churn", "tier"], errors="ignore")
    return X.astype(dict.fromkeys(X.select_dtypes(["str", "object"]), "category"))


def as_dummies(frame, **options):
    return pd.get_dummies(frame.drop(columns=["churn", "tier"], errors="ignore"), **options)


def classifier(X, y, fitting=None, **params):
    params = {"n_estimators": 6, "max_depth": 3, "n_jobs": 1} | params
    params["enable_categorical"] = params.get("tree_method") != "exact"
    return xgb.XGBClassifier(**params).fit(X, y, **(fitting or {}))


def saved(model, kind="json"):
    booster = model if isinstance(model, xgb.Booster) else model.get_booster()
    return bytes(booster.save_raw(kind))


def as_trained(model, kind="json"):
    return read_trained(saved(model, kind))


def table_of(frame):
    return read_table(frame.to_csv(index=False).encode())


def on_rows(model, frame, target, **choices):
    """What a replay takes: the model as read, with the frame's columns, and its Dataset."""
    trained = model if isinstance(model, TrainedFile) else as_trained(model)
    table, chosen = table_of(frame), Choices(target=target, **choices)
    schema = schema_with(trained, table, target=target, counting=chosen.counting)
    data = dataset_with(trained, schema, table, chosen)
    return trained, BoostedModel(data.key, schema, trained.ensemble), data


def probabilities(trained, schema, table):
    return trained.ensemble.predict_proba(schema.transform(schema.read(table).values))


def assert_equal_probabilities(ours, theirs):
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=1e-6)
