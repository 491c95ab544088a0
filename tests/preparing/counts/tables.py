"""Made-up tables of counts, and the same written out with one row for each case."""

import itertools

import numpy as np

from tests.helpers import csv_of


def survey(classes=("no", "yes"), scale=1):
    """Uneven counts, with blanks, a level that is rare only in cases, and rows without cases."""
    rng = np.random.default_rng(3)
    cells = list(
        itertools.product(["21", "30.5", "38", "52", "67", ""], ["north", "south", "west"])
    )
    rows = [(age, area, round(rng.normal(), 2), label) for age, area in cells for label in classes]
    columns = dict(
        zip(("age", "area", "score", "answer"), map(np.array, zip(*rows, strict=True)), strict=True)
    )
    leaning = np.where((columns["answer"] == classes[-1]) == (columns["area"] == "south"), 3, 1)
    counts = scale * leaning * rng.integers(1, np.where(columns["age"] == "21", 14, 4))
    counts[7] = 0
    return columns | {"Freq": counts}


def seeds(scale=1):
    rng = np.random.default_rng(4)
    hours, soil = np.tile([0, 2, 4, 8, 12, 16, 24], 2), np.repeat(["clay", "sand"], 7)
    sown = scale * rng.integers(5, 40, len(hours))
    sprouted = rng.binomial(sown, 1 / (1 + np.exp(1.5 - hours / 6 - (soil == "sand"))))
    return {"hours": hours, "soil": soil, "sown": sown, "sprouted": sprouted}


def expanded(columns, count="Freq"):
    return {
        name: np.repeat(cells, columns[count]) for name, cells in columns.items() if name != count
    }


def expanded_trials(columns):
    events, trials = columns["sprouted"], columns["sown"]
    outcomes = np.tile([0, 1], len(events)).repeat(
        np.column_stack([trials - events, events]).ravel()
    )
    return expanded(columns, "sown") | {"sprouted": outcomes}


SEPARATED = {
    "x": np.array([1, 2, 3, 3, 4, 5]),
    "z": np.array([2, 7, 1, 1, 5, 3]),
    "y": np.array([0, 0, 0, 1, 1, 1]),
    "Freq": np.array([9, 1, 4, 2, 30, 3]),
}
THREE_SEPARATED = SEPARATED | {"y": np.array([0, 1, 0, 1, 2, 2])}
BY_COUNT, BY_TRIALS = {"count": "Freq"}, {"target": "sprouted", "trials": "sown"}
# The table, how it is counted, and its cases.
PAIRS = {
    "two classes": (csv_of(survey()), BY_COUNT, csv_of(expanded(survey()))),
    "three classes": (csv_of(survey("abc")), BY_COUNT, csv_of(expanded(survey("abc")))),
    "trials": (csv_of(seeds()), BY_TRIALS, csv_of(expanded_trials(seeds()))),
    "three separated": (csv_of(THREE_SEPARATED), BY_COUNT, csv_of(expanded(THREE_SEPARATED))),
    "separated": (csv_of(SEPARATED), BY_COUNT, csv_of(expanded(SEPARATED))),
}
