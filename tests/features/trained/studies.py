from functools import cache

import numpy as np

from logitlab.features.trained.page import TRAINED_PAGE
from logitlab.kit.files import File
from logitlab.kit.setting_types import Settings
from tests.features.trained.helpers import (
    as_categories,
    as_dummies,
    classifier,
    customers,
    saved,
    table_of,
)

TIERS = np.array(["low", "mid", "top"])


def rows(count=400, seed=0):
    frame = customers(count, seed)
    return frame.assign(churn=np.array(["No", "Yes"])[frame.churn], tier=TIERS[frame.tier])


@cache
def xgboost_model(kind):
    frame = customers()
    if kind == "three classes":
        return classifier(as_categories(frame), frame.tier)
    if kind == "nameless":
        return classifier(frame[["tenure", "monthly_fee", "calls"]].to_numpy(), frame.churn)
    if kind == "deep":
        return classifier(as_categories(frame), frame.churn, max_depth=7, min_child_weight=0)
    encoded = as_dummies(frame) if kind == "dummies" else as_categories(frame)
    return classifier(encoded, frame.churn, learning_rate=0.2, reg_lambda=3.5)


def model_file(kind="categories"):
    return File("model.json", saved(xgboost_model(kind)))


def data_file(frame, name="rows.csv"):
    return File(name, frame.to_csv(index=False).encode())


def trained_on(kind, frame=None, **chosen):
    table = None if frame is None else table_of(frame)
    return TRAINED_PAGE.open(
        model_file(kind), "rows.csv", table, Settings({"data": "file", **chosen})
    )


def tab_of(study, tab):
    return study.page.tabs[tab].view(study)
