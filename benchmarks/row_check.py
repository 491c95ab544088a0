"""How often the check of a trained model's rows doubts honest ones, and catches each fault.

    python -m benchmarks.row_check [MODELS]

Each model is trained on made-up columns of the usual kinds, with random settings.
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np
import xgboost as xgb
from scipy import sparse
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from core.arrays import Floats, Ints
from logitlab.features.trained.checking.flow import GivenRows
from logitlab.features.trained.checking.verdict import judge_rows
from logitlab.features.trained.file.read import read_trained
from logitlab.features.trained.matched_schema import schema_alone

FAULTS = ("standardised", "min-max", "logarithm", "thousands", "sparse", "missing=-999")
OUTCOMES = ("scored", "noted", "re-read", "stopped")
AMOUNT, SCORE = 0, 1  # every data set has these two columns


def made_up(rng: np.random.Generator, rows: int) -> tuple[Floats, Ints]:
    always = [
        rng.lognormal(10, rng.uniform(0.3, 1.5), rows).round(),
        rng.normal(600, 90, rows) // 1,
    ]
    others = [
        rng.integers(18, 80, rows),
        rng.integers(2010, 2025, rows),
        rng.normal(size=rows),
        rng.beta(2, 5, rows).round(3),
        rng.poisson(1.5, rows),
        rng.exponential(40, rows).round(2) * (rng.random(rows) < 0.3),
        *(rng.random((3, rows)) < [[0.1], [0.3], [0.5]]),
    ]
    X = np.column_stack([*always, *(each for each in others if rng.random() < 0.6)])
    ranks = X.argsort(axis=0).argsort(axis=0) / rows - 0.5
    effects = rng.choice([-3, -1.5, 1.5, 3], X.shape[1])
    score = ranks @ effects + rng.logistic(size=rows)
    return X, np.digitize(score, [-1, 1] if rng.random() < 0.2 else [rng.uniform(0, 2)])


def as_trained_on(fault: str, X: Floats) -> Any:
    changed = X.copy()
    if fault in ("logarithm", "thousands"):
        changed[:, AMOUNT] = np.log(X[:, AMOUNT]) if fault == "logarithm" else X[:, AMOUNT] / 1000
    if fault in ("standardised", "min-max"):
        return (MinMaxScaler() if fault == "min-max" else StandardScaler()).fit_transform(X)
    return sparse.csr_matrix(X) if fault == "sparse" else changed


def row_sets(rng: np.random.Generator, X: Floats, held: Floats) -> Iterator[tuple[str, Floats]]:
    yield "training rows", X
    yield "500 held-out rows", held[:500]
    yield "20 rows", held[:20]
    yield "1 row", held[:1]
    column = np.nan_to_num(held[:, rng.integers(held.shape[1])]) * rng.choice([-1, 1])
    yield "a subgroup", held[column >= np.quantile(column, 0.9)]
    drifted = held[:500].copy()
    drifted[:, AMOUNT] *= rng.choice([0.5, 2])
    drifted[:, SCORE] += np.where(drifted[:, SCORE] > 0, rng.choice([-90, 90]), 0)
    yield "drifted rows", drifted


def outcomes(seed: int, fault: str) -> Iterator[tuple[str, str]]:
    rng = np.random.default_rng(seed)
    size = int(rng.choice([300, 1000, 3000]))
    every, labels = made_up(rng, size + 1000)
    if fault == "missing=-999" or rng.random() < 0.5:
        code = -999 if fault == "missing=-999" or (not fault and rng.random() < 0.4) else np.nan
        every[rng.random(len(every)) < 0.05 + 0.1 * labels * rng.random(), SCORE] = code
        gappy = rng.integers(every.shape[1])
        every[rng.random(len(every)) < 0.03 * (gappy > SCORE), gappy] = np.nan
    X, y, kind = every[:size], labels[:size], rng.integers(4)
    model = xgb.XGBClassifier(
        n_estimators=rng.choice([5, 20, 50]),
        max_depth=rng.integers(2, 7),
        tree_method=rng.choice(["hist", "hist", "exact"]),
        subsample=0.6 if kind == 1 else 1,
        scale_pos_weight=5 if kind == 2 and y.max() == 1 else None,
        missing=-999 if fault == "missing=-999" else np.nan,
        n_jobs=1,
    ).fit(
        as_trained_on(fault, X),
        y,
        sample_weight=(1 + 2 * y) * rng.random(size) if kind == 3 else None,
    )
    trained = read_trained(bytes(model.get_booster().save_raw("ubj")))
    for name, rows in row_sets(rng, X, every[size:]):
        if fault == "missing=-999" and not (rows == -999).any():
            continue
        verdict = judge_rows(GivenRows(trained, schema_alone(trained), rows))
        if (
            verdict.other_scales
            or verdict.other_numberings
            or verdict.suspected_missing is not None
        ):
            yield name, "stopped"
        else:
            yield name, "re-read" if verdict.settled else "noted" if verdict.drifted else "scored"


def main(models: int) -> None:
    print("| Training | Rows |", " | ".join(OUTCOMES), "|")
    for fault in ("", *FAULTS):
        tally: dict[str, Counter[str]] = defaultdict(Counter)
        for seed in range(models if fault else 4 * models):
            for name, outcome in outcomes(seed, fault):
                tally[name][outcome] += 1
        for name, counts in tally.items():
            print(f"| {fault or 'as given'} | {name} |", *(f"{counts[x]} |" for x in OUTCOMES))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 50)
