"""Adds a folder of small models, saved and scored by whichever XGBoost is first on the path.

    pip install --target /tmp/old --no-deps xgboost==3.0.5
    PYTHONPATH=/tmp/old python tests/features/trained/releases/save.py

Releases before 2.1 need NumPy 1 beside them. A folder that exists is never made again.
"""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import xgboost as xgb

HERE = Path(__file__).parent
SMALL = {"max_depth": 2, "nthread": 1, "eta": 0.4, "lambda": 2.5}
TWO, THREE = {"objective": "binary:logistic"}, {"objective": "multi:softprob", "num_class": 3}
MODELS = {
    "two.json": TWO | {"tree_method": "hist"},
    "three.ubj": THREE | {"tree_method": "hist"},
    "two_logits.ubj": THREE | {"num_class": 2},
    "pruned.ubj": TWO | {"tree_method": "exact", "gamma": 2, "max_depth": 4},
    "dart.ubj": TWO | {"booster": "dart", "rate_drop": 0.5, "one_drop": 1},
    "forest.json": TWO | {"num_parallel_tree": 2, "colsample_bytree": 0.6},
    "raw.json": {"objective": "binary:logitraw", "base_score": 0.3},
    "categories.json": TWO | {"tree_method": "hist"},
}


def matrix_for(name, frame):
    X = pd.get_dummies(frame.drop(columns=["churn", "tier"]))
    y = frame.tier if name.startswith("three") else frame.churn
    if name.startswith("categories"):
        X = frame[["tenure", "plan"]].astype({"plan": "category"})
        return xgb.DMatrix(X, y, enable_categorical=True)
    return xgb.DMatrix(X.to_numpy(float), y.to_numpy(), feature_names=list(X))


def main():
    folder = HERE / xgb.__version__
    folder.mkdir()
    frame, predictions = pd.read_csv(HERE / "customers.csv"), {}
    for name, params in MODELS.items():
        matrix = matrix_for(name, frame)
        booster = xgb.train(SMALL | params, matrix, 2)
        booster.save_model(folder / name)
        scores = booster.predict(matrix)[:20].astype(float)
        predictions[name] = np.round(scores, 9).tolist()
    (folder / "predictions.json").write_text(json.dumps(predictions) + "\n")


if __name__ == "__main__":
    main()
