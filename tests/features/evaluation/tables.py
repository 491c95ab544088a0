"""A made-up survey with weights, counts, people and days, of which a test names what it needs."""

import numpy as np

from tests.helpers import csv_of, study

ROWS = 160


def survey(classes=2):
    rng = np.random.default_rng(11)
    a, b = rng.normal(size=(2, ROWS)).round(3)
    score = 1.2 * a - b + rng.logistic(size=ROWS)
    return {
        "a": a,
        "b": b,
        "w": rng.lognormal(0, 0.6, ROWS).round(3),
        "n": rng.integers(1, 4, ROWS),
        "person": rng.permutation(ROWS) % 40,
        "day": rng.permutation(ROWS),
        "y": np.searchsorted(np.quantile(score, np.arange(1, classes) / classes), score),
    }


def sampled_study(page, classes=2, **chosen):
    usual = {"target": "y", "features": ("a", "b"), "n_estimators": 4, "max_depth": 2}
    usual |= {"group": "none", "time": "none"}
    return study(page, csv_of(survey(classes)), **usual | chosen)
