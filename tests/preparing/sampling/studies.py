"""Simulated studies whose truth is known."""

import numpy as np
import pandas as pd

from tests.helpers import study


def noise(rows=300, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(rows, 3)).round(2), columns=list("abc"))
    return frame.assign(y=rng.integers(0, 2, rows))


def visits(name="patient_id", people=80, each=5, seed=0):
    """Each person has one outcome, which nothing predicts."""
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            name: 1000 + 7 * rng.permutation(people),
            "height": rng.normal(170, 9, people).round(1),
            "drug": rng.integers(0, 2, people),
            "y": rng.integers(0, 2, people),
        }
    )
    rows = frame.loc[frame.index.repeat(each)].reset_index(drop=True)
    return rows.assign(pulse=rng.normal(70, 9, len(rows)).round(1))


def days(seed=0):
    """Prices wander, and the outcome comes in spells that have nothing to do with them."""
    rng = np.random.default_rng(seed)
    prices = pd.DataFrame(rng.normal(size=(1200, 3)).cumsum(0).round(2), columns=list("abc"))
    dates = pd.date_range("2021-01-01", periods=1200)
    return prices.assign(day=dates, y=rng.integers(0, 2, 120).repeat(10))


def content_of(frame):
    return frame.to_csv(index=False).encode()


def studied(frame, page="logistic", **chosen):
    return study(page, content_of(frame), **{"target": "y", **chosen})
