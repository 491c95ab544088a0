from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from logitlab.errors import DataError
from logitlab.preparing.choices import Choices
from logitlab.preparing.fit_schema import linear_schema, tree_schema
from logitlab.preparing.prepare import prepare
from logitlab.preparing.terms import Amount, Indicator, Term
from logitlab.reading.file import read_table
from logitlab.reading.table import Dialect
from tests.helpers import csv_of, passengers

FIRST = b"grade,size,y\nA,1,0\nB,2,1\nB,3,0\nC,4,1\nB,,1\n"
NAN = np.nan
HEADED = Dialect(header_row=1)  # a few odd rows are too little to find the header by


def trees(data):
    return tree_schema(data.features, data.values, data.train)


def learnt(learn, content=FIRST, **choices):
    data = prepare(read_table(content), Choices(**{"target": "y", **choices}))
    return data, learn(data)


def applied(schema, content):
    return schema.transform(schema.read(read_table(content, HEADED)).values)


def test_a_level_keeps_its_meaning_in_a_file_that_lacks_the_others():
    _, schema = learnt(linear_schema)
    assert schema.names == ["grade=B", "grade=C", "size"]
    assert applied(schema, b"Size;grade\n1,5;b \n2;C\n").tolist() == [[1, 0, 1.5], [0, 1, 2]]


@pytest.mark.parametrize(
    ("learn", "expected"),
    [
        (linear_schema, [[1, 0, 8], [0, 0, 9]]),
        (trees, [[0, 0, 0, NAN], [NAN, NAN, NAN, 7], [0, 0, 0, 8], [1, 0, 0, 9]]),
    ],
)
def test_what_was_never_seen_is_reported(learn, expected):
    _, schema = learnt(learn)
    reading = schema.read(read_table(b"grade,size\nZ,big\n,7\nZ,8\nA,9\n", HEADED))
    assert reading.unseen == {"grade": {"Z": 2}}
    np.testing.assert_array_equal(schema.transform(reading.values)[-len(expected) :], expected)


def test_numbered_levels_match_however_they_are_written():
    _, schema = learnt(trees, b"k,y\n1,0\n2.5,1\n3,1\n", categorical=("k",))
    assert applied(schema, b"k;z\n3,0;a\n2,5;b\n").tolist() == [[0, 0, 1], [0, 1, 0]]


def test_a_missing_column_is_refused_by_name():
    with pytest.raises(DataError, match="no column “size”"):
        applied(learnt(linear_schema)[1], b"grade,z\nA,1\nB,2\n")


def test_a_term_multiplies_factors_of_any_kind():
    data, schema = learnt(linear_schema)
    mixed = replace(schema, terms=(Term("B·(size − 1)²", (Indicator(0, 1), Amount(1, 2, 1.0))),))
    assert mixed.transform(data.values[:4])[:, 0].tolist() == [0, 1, 4, 0]


@pytest.fixture(scope="module")
def passenger_schemas():
    content = csv_of(passengers(80))
    return [learnt(learn, content, target="Survived") for learn in (linear_schema, trees)]


@pytest.mark.slow
@given(rows=st.lists(st.integers(0, 79), min_size=2, max_size=9), order=st.permutations(range(7)))
def test_any_rows_in_any_column_order_read_as_they_did_in_training(passenger_schemas, rows, order):
    columns = passengers(80)
    names = [list(columns)[place] for place in order]
    content = csv_of({name: [columns[name][row] for row in rows] for name in names})
    table = read_table(content, HEADED)
    for data, schema in passenger_schemas:
        read = schema.read(table).values
        np.testing.assert_array_equal(read, data.values[rows])
        # BLAS rounds a fill differently as the number of rows changes.
        np.testing.assert_allclose(schema.transform(read), schema.transform(data.values)[rows])
