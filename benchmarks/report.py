"""`logitlab report` on the census file, against pandas and statsmodels making the same tables."""

import json
import subprocess
import sys
import tempfile

from benchmarks.measuring import in_turns, public_file

LIKE_ADULT = (32_561, 6, (9, 16, 7, 15, 6, 5, 2, 42), "income")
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


def main():
    with tempfile.TemporaryDirectory() as folder:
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
        seconds, _ = in_turns(
            {name: lambda c=c: subprocess.check_output(c) for name, c in commands.items()}, 3
        )
    print(
        f"{path.name}: {len(found['coefficients'])} coefficients ({found['estimator']}); pandas and"
        f" statsmodels {seconds['peer']:.1f} s"
    )
    for kind in ("json", "html"):
        print(f"{kind}: {seconds[kind]:.1f} s, {seconds[kind] / seconds['peer']:.2f}×")


if __name__ == "__main__":
    main()
