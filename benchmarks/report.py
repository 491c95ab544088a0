"""`logitlab report` on 400 rows and on the census file, against pandas and statsmodels."""

import json
import subprocess
import sys
import tempfile
from functools import partial

import pandas as pd

from benchmarks.measuring import classes_of, in_turns, public_file

LIKE_ADULT = (32_561, 6, (9, 16, 7, 15, 6, 5, 2, 42), "income")
SMALL_PEER = """
import sys, pandas as pd, statsmodels.api as sm
frame = pd.read_csv(sys.argv[1])
print(sm.Logit(frame.y, sm.add_constant(frame.drop(columns="y"))).fit(disp=0).summary())
"""
PEER = """
import sys, warnings
import numpy as np, pandas as pd, statsmodels.api as sm
warnings.simplefilter("ignore")
frame = pd.read_csv(sys.argv[1], skipinitialspace=True, header=0 if int(sys.argv[2]) else None)
y = pd.factorize(frame.iloc[:, -1], sort=True)[0]
blocks = {
    name: pd.get_dummies(frame[[name]], drop_first=True, dtype=float) for name in frame.columns[:-1]
}
def fit(names):
    X = sm.add_constant(pd.concat([blocks[name] for name in names], axis=1))
    return sm.Logit(y, X).fit(disp=0)
full = fit(blocks)
print(full.summary(), full.get_margeff(dummy=True).summary())
correlation = pd.concat(blocks.values(), axis=1).corr()
for name, block in blocks.items():
    print(name, 2 * (full.llf - fit([other for other in blocks if other != name]).llf))
    alone = fit([name])
    print(alone.params, alone.bse)
    own, rest = block.columns, correlation.columns.difference(block.columns)
    parts = correlation.loc[own, own], correlation.loc[rest, rest], correlation
    print(np.exp(np.dot([np.linalg.slogdet(part)[1] for part in parts], [1, 1, -1])))
    if block.shape[1] > 1:
        print(pd.crosstab(frame[name], y))
"""


def small_report(folder):
    """A report on 400 rows, where starting Python's libraries is most of the time."""
    X, y = classes_of(400, 3)
    pd.DataFrame(X.round(2), columns=list("abc")).assign(y=y).to_csv(
        path := f"{folder}/small.csv", index=False
    )
    commands = {
        "ours": [sys.executable, "-m", "logitlab", "report", path],
        "peer": [sys.executable, "-c", SMALL_PEER, path],
    }
    ours, peer = seconds_of(commands, 7).values()
    print(f"400 rows: {ours:.2f} s; pandas and statsmodels {peer:.2f} s; {ours / peer:.2f}×")


def seconds_of(commands, rounds):
    running = {name: partial(subprocess.check_output, each) for name, each in commands.items()}
    return in_turns(running, rounds)[0]


def main():
    with tempfile.TemporaryDirectory() as folder:
        small_report(folder)
        path = public_file("adult.csv", LIKE_ADULT, folder)
        command = [
            sys.executable,
            "-m",
            "logitlab",
            "report",
            path,
            "--test-fraction",
            "0",
            "--format",
        ]
        found = json.loads(subprocess.check_output([*command, "json"]))
        commands = {
            "json": [*command, "json"],
            "html": [*command, "html"],
            "peer": [sys.executable, "-c", PEER, path, str(found["reading"]["header_row"])],
        }
        seconds = seconds_of(commands, 3)
    print(
        f"{path.name}: {len(found['coefficients'])} coefficients ({found['estimator']}); pandas and"
        f" statsmodels {seconds['peer']:.1f} s"
    )
    for kind in ("json", "html"):
        print(f"{kind}: {seconds[kind]:.1f} s, {seconds[kind] / seconds['peer']:.2f}×")


if __name__ == "__main__":
    main()
