"""Pipelines as people build them, and random ones."""

from functools import cache

import numpy as np
import xgboost as xgb
from sklearn.compose import ColumnTransformer, make_column_selector
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    MaxAbsScaler,
    MinMaxScaler,
    OneHotEncoder,
    OrdinalEncoder,
    RobustScaler,
    StandardScaler,
)

from tests.features.trained.helpers import NUMBERS, customers

TEXTS = ["plan", "plan_type"]


def predictors(frame):
    return frame.drop(columns=["churn", "tier"])


def behind(*steps, **params):
    params = {"n_estimators": 6, "max_depth": 3, "n_jobs": 1} | params
    return make_pipeline(*steps, xgb.XGBClassifier(**params))


@cache
def usual_pipeline(target="churn", sparse=False):
    numbers = make_pipeline(SimpleImputer(strategy="median", add_indicator=True), RobustScaler())
    columns = ColumnTransformer(
        [
            ("numbers", numbers, NUMBERS),
            ("plan", OneHotEncoder(handle_unknown="ignore"), ["plan"]),
            ("type", OrdinalEncoder(encoded_missing_value=7), ["plan_type"]),
        ],
        remainder="passthrough",
        sparse_threshold=float(sparse),
    )
    frame = customers()
    return behind(columns, max_depth=4).fit(predictors(frame), frame[target])


def awkward_customers(seed, dtype):
    """With a rare plan, and times whose seconds float32 cannot tell apart until they are scaled."""
    frame, rng = customers(200, seed), np.random.default_rng(seed)
    frame.loc[rng.random(200) < 0.04, "plan"] = "trial"
    frame["joined"] = 1_700_000_000 + 3 * frame.tenure + rng.integers(0, 40, 200)
    frame["region"] = rng.integers(1, 4, 200) + frame.churn
    return frame.astype(dict.fromkeys(NUMBERS, dtype))


def random_pipeline(rng):
    """An unfitted pipeline for `awkward_customers`."""

    def one_of(*options):
        return options[rng.integers(len(options))]

    def scaler():
        return one_of(
            StandardScaler(with_mean=one_of(True, False), with_std=one_of(True, True, False)),
            MinMaxScaler(one_of((0, 1), (-1, 3)), clip=one_of(True, False)),
            RobustScaler(with_centering=one_of(True, False)),
            MaxAbsScaler(),
            "passthrough",
        )

    def imputer(*strategies, **options):
        chosen = SimpleImputer(strategy=one_of(*strategies), add_indicator=one_of(True, False))
        return one_of(chosen.set_params(**options), chosen, "passthrough")

    def encoder():
        rare = one_of({}, {"min_frequency": 15}, {"max_categories": 3})
        if one_of(True, True, False):
            return [
                OneHotEncoder(
                    drop=one_of(None, "first", "if_binary"),
                    handle_unknown=one_of("ignore", "infrequent_if_exist"),
                    sparse_output=not as_frames and one_of(True, False),
                    **rare,
                )
            ]
        ordinal = OrdinalEncoder(
            handle_unknown="use_encoded_value",
            unknown_value=one_of(-1, np.nan, 99),
            encoded_missing_value=one_of(-2, np.nan),
            **rare,
        )
        return [ordinal, scaler()]

    as_frames = one_of(True, False, False)
    steps = [imputer("mean", "median", "most_frequent", "constant"), scaler()]
    numbers = one_of(NUMBERS, [0, 1, 2], slice(0, 3), make_column_selector("^(ten|mon|calls)"))
    columns = ColumnTransformer(
        [
            ("numbers", make_pipeline(*one_of(steps, steps[::-1])), numbers),
            ("texts", make_pipeline(imputer("most_frequent", "constant"), *encoder()), TEXTS),
            ("joined", one_of(scaler(), scaler(), "drop"), ["joined"]),
            ("codes", make_pipeline(*encoder()), one_of(["region"], ["region", "senior"], [])),
        ],
        remainder=one_of("drop", "passthrough", StandardScaler()),
        sparse_threshold=one_of(0, 0.3, 1),
        transformer_weights=one_of(None, None, {"numbers": 0.3}),
    )
    last = one_of("passthrough", "passthrough", MaxAbsScaler(), StandardScaler(with_mean=False))
    first = one_of([columns, last], [make_pipeline(columns, last)])
    pipeline = behind(
        *first,
        max_depth=5,
        min_child_weight=0.2,
        tree_method=one_of("hist", "hist", "exact", "approx"),
        missing=one_of(np.nan, np.nan, np.nan, 0, -1),
    )
    return pipeline.set_output(transform="pandas") if as_frames else pipeline
