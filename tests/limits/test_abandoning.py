"""Work can be abandoned at every stage, and a file with little in it but size is refused."""

import gzip
import sys

import numpy as np
import pytest

from core import progress
from logitlab.errors import DataError
from logitlab.reading.file import read_table
from tests.helpers import csv_of, study, view
from tests.reading.saving import ods, xls, xlsx, zipped

ROWS = [["a", "b", "y"], *([i, i % 7, i % 2] for i in range(40))]
CSV = "".join(f"{a},{b},{y}\n" for a, b, y in ROWS).encode()
MANY = [*ROWS, *ROWS[1:] * 200]
LONG = {
    "blank lines first": lambda: b"\n" * 100_000 + CSV,
    "blank lines last": lambda: CSV * 10 + b"\n" * 100_000,
    "carriage returns": lambda: (CSV + b"1,2,0\n" * 50_000).replace(b"\n", b"\r"),
    "comments": lambda: CSV * 10 + b"#\n" * 20_000,
    "gzip parts": lambda: gzip.compress(CSV) + gzip.compress(b"") * 20_000,
    "xlsx": lambda: xlsx(MANY),
    "xls": lambda: xls(MANY),
    "ods": lambda: ods(MANY),
}


def assert_no_stretch_is_long(work):
    """Counted in calls of functions, which unlike seconds are the same on any machine."""
    stretches = [0]

    def count(*_):
        stretches[-1] += 1

    with progress.watching(lambda *_: stretches.append(0)), progress.one_thread():
        sys.setprofile(count)
        try:
            work()
        finally:
            sys.setprofile(None)
    assert max(stretches) < 200_000 < sum(stretches)


@pytest.mark.slow
@pytest.mark.parametrize("kind", LONG)
def test_no_stretch_of_reading_is_long(kind):
    content = LONG[kind]()
    read_table(CSV)  # imports
    assert_no_stretch_is_long(lambda: read_table(content))


@pytest.mark.slow
def test_no_stretch_of_ranking_many_columns_is_long():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(600, 120)).round(2)
    y = (2 * X[:, :10].sum(axis=1) > rng.logistic(size=600)).astype(int)
    wide = study("logistic", csv_of({f"x{j}": x for j, x in enumerate(X.T)} | {"y": y}), lam=0.01)
    view(study("logistic"), "effects")  # imports
    assert_no_stretch_is_long(lambda: view(wide, "effects"))


@pytest.mark.parametrize("save", [xlsx, xls, ods])
def test_an_abandoned_workbook_is_not_called_damaged(save):
    def watcher(*_):
        raise TimeoutError

    with progress.watching(watcher), pytest.raises(TimeoutError):
        read_table(save(ROWS))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: gzip.compress(b"\n" * 2_000_000 + CSV), "lines are empty"),
        (lambda: CSV * 10 + b"\n" * 2_200_000, "lines are empty"),
        (lambda: CSV * 10 + b"#\n" * 200_001, "200,000 comment lines"),
        (lambda: CSV * 10 + b"1," * 11_000_000, "line of more than 20 MB"),
        (lambda: zipped(**dict.fromkeys(map(str, range(50_001)), b"")), "50,000 files"),
    ],
    ids=["blanks first", "blanks last", "comments", "one line", "files"],
)
def test_bulk_that_is_no_data_is_refused(content, cause, monkeypatch):
    monkeypatch.setenv("LOGITLAB_MAX_ROWS", "1000")
    with pytest.raises(DataError, match=cause):
        read_table(content())
