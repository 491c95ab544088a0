"""Opening 1,000 trees of depth 8 and predicting 10,000 rows, against XGBoost doing the same."""

import numpy as np
import pandas as pd
import xgboost as xgb

from benchmarks.measuring import classes_of, in_turns
from logitlab.features.trained.file.read import read_trained
from logitlab.features.trained.matched_schema import schema_with
from logitlab.reading.file import read_table

TREES, DEPTH, ROWS, TRAINING_ROWS = 1000, 8, 10_000, 30_000


def compare(raw, frame, table):
    def theirs():
        return xgb.Booster(model_file=bytearray(raw)).inplace_predict(frame)

    def ours():
        trained = read_trained(raw)
        schema = schema_with(trained, table)
        return trained.ensemble.predict_proba(schema.transform(schema.read(table).values))[:, 1]

    seconds, results = in_turns(
        {"theirs": theirs, "ours": ours, "opening": lambda: read_trained(raw)}
    )
    return (
        f"{len(raw) / 1e6:.0f} MB: XGBoost loads and predicts in {seconds['theirs']:.2f} s; we open"
        f" it in {seconds['opening']:.2f} s ({seconds['opening'] / seconds['theirs']:.2f}×), and"
        f" open, match and predict in {seconds['ours']:.2f} s"
        f" ({seconds['ours'] / seconds['theirs']:.2f}×); probabilities differ by at most"
        f" {np.abs(results['ours'] - results['theirs']).max():.0e}"
    )


def main():
    X, y = classes_of(TRAINING_ROWS + ROWS, 20)
    frame = pd.DataFrame(X.round(3)).add_prefix("x")
    params = {"objective": "binary:logistic", "max_depth": DEPTH, "learning_rate": 0.05}
    booster = xgb.train(params, xgb.DMatrix(frame[ROWS:], y[ROWS:]), TREES)
    table = read_table(frame[:ROWS].to_csv(index=False).encode())
    for form in ("json", "ubj"):
        print(f"{form}, {compare(bytes(booster.save_raw(form)), frame[:ROWS], table)}", flush=True)


if __name__ == "__main__":
    main()
