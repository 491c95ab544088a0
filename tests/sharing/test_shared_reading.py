"""Shared data holds what the app read, whatever kind of file it was."""

import gzip

import numpy as np
import pytest

from logitlab.sharing.included_data import include, receive
from logitlab.sharing.links import DataReference
from tests.helpers import csv_of, study
from tests.reading.saving import ods, parquet, xls, xlsx, zipped

RNG = np.random.default_rng(0)
COLUMNS = {
    "plot": ["east"] * 3 + RNG.choice(["east", "far west"], 77).tolist(),
    "mass": RNG.integers(1, 50, 80).tolist(),
    "share": RNG.random(80).round(3).tolist(),
    "y": RNG.choice(["no", "yes"], 80).tolist(),
}
ROWS = [list(COLUMNS), *map(list, zip(*COLUMNS.values(), strict=True))]
MERGED = [*ROWS[:2], *([None, *row[1:]] for row in ROWS[2:4]), *ROWS[4:]]
CODED = COLUMNS | {
    "plot": RNG.choice(["01420", "20750", "04880"], 80).tolist(),
    "mass": [{0: "<2.00", 1: "80+", 2: "9 or more"}.get(m % 9, m) for m in COLUMNS["mass"]],
    "share": RNG.choice(["1", "1,3", "2,3", "2"], 80).tolist(),
}
LINES = csv_of(COLUMNS).decode().splitlines()
SPACED = [f' "{plot}"\t{mass:4}  {share} {y} ' for plot, mass, share, y in ROWS]


def text(*lines):
    return "\r\n".join(lines).encode()


FILES = {
    "questions": text(LINES[0], '"Which\nplot?",How heavy?,How much?,Sold?', *LINES[1:]),
    "comments": text('# a,"b', *LINES[:9], "#,,,,,", "% x,y,z,1,2,3", '# 5,"6', *LINES[9:], "#"),
    "spaces": text("# so it begins", "", *SPACED[:9], "   ", '# a "b c d e f', "", *SPACED[9:]),
    "row names": text(SPACED[0], *(f'"{i}"{line}' for i, line in enumerate(SPACED[1:]))),
    "codes and limits": csv_of(CODED),
    "codes with decimal commas": csv_of(CODED | {"x": ["0,5", "1,25"] * 40}, delimiter=";"),
    "gzip": gzip.compress(csv_of(COLUMNS, "utf-16")),
    "zip": zipped(**{"a.csv": "p,q\n1,2\n", "b.csv": csv_of(COLUMNS)}),
    "parquet": parquet(COLUMNS | {"share": np.float32(COLUMNS["share"])}),
    "zipped xlsx": zipped(a=xlsx(MERGED, styled=True)),
    "xls": xls(MERGED, styled=True),
    "ods": ods(MERGED, styled=True),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_link_holds_the_apps_values(kind):
    shown = study("logistic", FILES[kind], target="y")
    assert (shown.table.rows, shown.data.feature_names[:3]) == (80, ["plot", "mass", "share"])
    shared, _ = receive(include(shown, DataReference()).reference)
    for name, column in shared.columns.items():
        own = shown.table.columns[name]
        assert (column.kind, column.labels.names) == (own.kind, own.labels.names)
        np.testing.assert_array_equal(column.numbers.values, own.numbers.values)
