"""How often “Where is it worst?” names a group by chance, and how often it finds a planted one.

Each simulated file goes through the app's own reading, folds and fits.
"""

import numpy as np
import pandas as pd

from core.precompile import warm_up
from logitlab.catalog import PAGES
from logitlab.features.evaluation.worst_groups import Condition, worst_groups
from logitlab.kit.files import File, table_of
from logitlab.kit.page import models_of
from logitlab.kit.study import resolve_settings
from logitlab.limits.cache import forget_unheld

RUNS, ROWS = 100, 1000
NOISE = {
    "independent rows": {},
    "an outcome in 5% of rows": {"shares": (0.95, 0.05)},
    "200 rows": {"rows": 200},
    "three classes": {"shares": (0.4, 0.3, 0.3)},
    "100 columns": {"columns": 100},
    "people with 5 rows each": {"design": "group"},
    "sampling weights": {"design": "weights"},
    "counts": {"design": "count"},
}
PLANTED = (Condition(1, 0), Condition(3, 1))  # the first level of one, and the second of the other


def predictors(rng, rows, columns):
    """Numbers and categories by turns."""
    return pd.DataFrame(
        {
            f"x{j}": rng.choice(list("abc"), rows) if j % 2 else rng.normal(size=rows).round(3)
            for j in range(columns)
        }
    )


def noise(rng, rows=ROWS, columns=10, shares=(0.5, 0.5), design=None):
    """A file whose outcome has nothing to do with its columns, and its settings."""
    frame = predictors(rng, rows, columns).assign(y=rng.choice(len(shares), rows, p=shares))
    if design == "group":
        people = np.arange(rows) // 5
        frame = frame.iloc[people].assign(group=people, x0=frame.x0.to_numpy())
    elif design == "weights":
        frame["weights"] = rng.lognormal(size=rows).round(3)
    elif design == "count":
        frame = frame.filter(["x1", "x3", "x5", "x7", "y"]).value_counts().reset_index()
    return frame, {design: design} if design else {}


def planted(rng, rows, error_rate):
    """The outcome is x9 = a, but for 10% of rows at random, and `error_rate` of a ninth of them."""
    frame = predictors(rng, rows, 10)
    inside = (frame.x1 == "a") & (frame.x3 == "b")
    is_flipped = rng.random(rows) < np.where(inside, error_rate, 0.1)
    return frame.assign(y=1 * ((frame.x9 == "a") != is_flipped)), {}


def groups_in(name, frame, chosen):
    forget_unheld()
    page = PAGES["multiclass" if name == "logistic" and frame.y.max() > 1 else name]
    settings = page.effective({"data": "file", "target": "y", **chosen})
    table = table_of(File("made-up.csv", frame.to_csv(index=False).encode()), settings)
    study = page.study("made-up.csv", table, resolve_settings(table, settings)[0])
    return worst_groups(study.data, models_of(study)[0].model, 0.5)


def main():
    warm_up()
    rng = np.random.default_rng(0)
    print(f"noise | false alarms in {RUNS} files: linear | trees")
    for name, design in NOISE.items():
        alarms = (
            sum(bool(groups_in(page, *noise(rng, **design))) for _ in range(RUNS))
            for page in ("logistic", "boosting")
        )
        print(name, *alarms, sep=" | ", flush=True)
    print(f"rows | errors in the group | of {RUNS} files: any named | it alone, exactly")
    for rows, error_rate in ((1000, 0.1), (1000, 0.3), (1000, 0.4), (5000, 0.25)):
        found = [groups_in("logistic", *planted(rng, rows, error_rate)) for _ in range(RUNS)]
        exact = sum([group.conditions for group in groups] == [PLANTED] for groups in found)
        print(rows, f"{error_rate:.0%}", sum(map(bool, found)), exact, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
